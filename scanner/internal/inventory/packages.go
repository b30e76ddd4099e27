package inventory

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/package-url/packageurl-go"

	"github.com/skillvet/skillvet/internal/indicator"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang/manifest"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

// purlTypes has the ecosystems whose name differs from their type of package URL.
var purlTypes = map[string]string{"go": "golang", "apt": "deb", "node": "npm", "uv": "pypi"}

const longestName = 214

// Packages lists what a skill installs, and what its lock files pin.
func Packages(s *rule.Skill) []report.Package {
	c := &collector{skill: s, seen: map[string]int{}}
	for f := range s.Acts(fact.Install) {
		if p, ok := f.Detail.(*fact.Package); ok {
			c.install(*p, f.Span)
		}
	}
	for _, file := range s.Files {
		if !isLockFile(file) {
			continue
		}
		if file.Base() == "pnpm-lock.yaml" {
			c.pnpmLock(file)
		}
		for p, span := range manifest.Locked(file) {
			c.install(p, span)
		}
		for a := range urls(file.Masked) {
			if purl, ok := tarball(a.host, file.Masked[a.pathStart:a.end]); ok {
				c.list(purl, "", file.Span(a.start, a.end))
			}
		}
	}
	return c.packages
}

func isLockFile(file *source.File) bool {
	return strings.Contains(file.Base(), "lock") || file.Base() == "npm-shrinkwrap.json"
}

// pnpmLock reads the keys, such as "  '@scope/name@1.2.3':", since this lock file has no addresses.
func (c *collector) pnpmLock(file *source.File) {
	at := 0
	for line := range strings.Lines(file.Masked) {
		key, indented := strings.CutPrefix(strings.TrimRight(line, " \n"), "  ")
		key, isKey := strings.CutSuffix(key, ":")
		key, _, _ = strings.Cut(strings.Trim(key, `'"/`), "(")
		if sign := strings.LastIndexByte(key, '@'); indented && isKey && sign > 0 && len(key) < 2*longestName && key[0] != ' ' {
			purl := newPURL(packageurl.TypeNPM, key[:sign])
			if purl.Version = pinned(purl.Type, key[sign+1:]); purl.Version != "" {
				c.list(purl, "", file.Span(at, at))
			}
		}
		at += len(line)
	}
}

func (c *collector) install(p fact.Package, span source.Span) {
	if p.Name == "" || len(p.Name) > longestName {
		return
	}
	purl, requirement := newPURL(cmp.Or(purlTypes[p.Ecosystem], p.Ecosystem), c.skill.Mask(p.Name)), rule.Clip(c.skill.Mask(p.Version), 100)
	if version := pinned(purl.Type, requirement); version != "" {
		purl.Version, requirement = version, ""
	}
	// Only the host of another source is named, since the rest can hold a token.
	if index := cmp.Or(p.Source, p.Index); index != "" && !tables.IsOfficialIndex(index) && !tables.IsReputableIndex(index) {
		purl.Qualifiers = packageurl.Qualifiers{{Key: "repository_url", Value: cmp.Or(tables.Host(index), "unknown")}}
	}
	c.list(purl, requirement, span)
}

func newPURL(kind, name string) packageurl.PackageURL {
	if kind == packageurl.TypePyPi {
		name = indicator.PyPIName(name)
	}
	slash := strings.LastIndexByte(name, '/')
	return packageurl.PackageURL{Type: kind, Namespace: name[:max(slash, 0)], Name: name[slash+1:]}
}

var exactVersion = regexp.MustCompile(`^v?\d+(\.\d+)*([-+.]?[A-Za-z][0-9A-Za-z.+-]*|-[0-9.]+)?$`)

// pinned returns the one version that a requirement allows, or "".
func pinned(kind, requirement string) string {
	version := strings.TrimLeft(requirement, "= ")
	partial := strings.Count(version, ".") < 2 && (kind == packageurl.TypeNPM || kind == packageurl.TypeGolang)
	// To Cargo, a bare version means that one or a later compatible one.
	caret := kind == packageurl.TypeCargo && version == requirement
	if !exactVersion.MatchString(version) || partial || caret || strings.Contains(strings.ToLower(version), ".x") {
		return ""
	}
	if kind == packageurl.TypeGolang {
		return version
	}
	return strings.TrimPrefix(version, "v")
}

// The paths of packages at their registries, which lock files list.
var (
	npmTarball = regexp.MustCompile(`^/((?:@[^/]+/)?[^/]+)/-/[^/]+?-(\d+\.\d+\.\d+[^/]*)\.tgz$`)
	pypiFile   = regexp.MustCompile(`^/packages/.*/([\w.-]+?)-(\d[\w.!+]*?)(?:\.tar\.gz|-[^/]+\.whl)$`)
)

// tarball returns the package that an address downloads from its registry, if it does.
func tarball(host, route string) (packageurl.PackageURL, bool) {
	kind, pattern := packageurl.TypeNPM, npmTarball
	if host == "files.pythonhosted.org" {
		kind, pattern = packageurl.TypePyPi, pypiFile
	} else if !strings.HasSuffix(route, ".tgz") || !tables.IsOfficialIndex(host) && !tables.IsReputableIndex(host) {
		return packageurl.PackageURL{}, false
	}
	match := pattern.FindStringSubmatch(route)
	if match == nil {
		return packageurl.PackageURL{}, false
	}
	purl := newPURL(kind, match[1])
	purl.Version = match[2]
	return purl, true
}

func (c *collector) list(purl packageurl.PackageURL, requirement string, span source.Span) {
	if purl.Name == "" {
		return
	}
	text := purl.ToString()
	if i := c.claim(text, len(c.packages)); i == len(c.packages) {
		c.packages = append(c.packages, report.Package{PURL: text, Requirement: requirement, Path: span.File.Path, Line: span.Line()})
	} else if i >= 0 && c.packages[i].Requirement != requirement {
		// One range must not vouch for what another allows.
		c.packages[i].Requirement = ""
	}
}
