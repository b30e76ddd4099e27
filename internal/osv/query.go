// Package osv asks an OSV API (https://google.github.io/osv.dev/api/) about
// packages, caches its answers, and turns them into findings.
package osv

import (
	"path"
	"regexp"
	"strings"

	"deps.dev/util/semver"
	"github.com/package-url/packageurl-go"

	"github.com/skillvet/skillvet/scanner/report"
)

// ecosystem is a registry's name at OSV, and how it orders versions.
type ecosystem struct {
	name     string
	versions semver.System
}

// ecosystems is by type of package URL. System packages are left out, since OSV needs the distribution's release.
var ecosystems = map[string]ecosystem{
	packageurl.TypeNPM:      {"npm", semver.NPM},
	packageurl.TypePyPi:     {"PyPI", semver.PyPI},
	packageurl.TypeGolang:   {"Go", semver.Go},
	packageurl.TypeCargo:    {"crates.io", semver.Cargo},
	packageurl.TypeGem:      {"RubyGems", semver.RubyGems},
	packageurl.TypeComposer: {"Packagist", semver.Composer},
}

// query is one package to ask about. Without a version, OSV answers for all of them.
type query struct {
	ecosystem     ecosystem
	name, version string
}

// key identifies the query in the cache.
func (q query) key() string { return q.ecosystem.name + " " + q.name + " " + q.version }

var registryName = regexp.MustCompile(`^@?[\w][\w.~/-]*$`)

// queryFor returns the query for a package, or the reason why OSV is not asked about it.
func queryFor(p report.Package) (q query, skipped string) {
	purl, err := packageurl.FromString(p.PURL)
	q = query{ecosystems[purl.Type], path.Join(purl.Namespace, purl.Name), purl.Version}
	switch {
	case err != nil || !registryName.MatchString(q.name):
		return q, "Its name is not one that a registry accepts."
	case q.ecosystem.name == "":
		return q, "OSV is not asked about this kind of package."
	case purl.Qualifiers.Map()["repository_url"] != "":
		return q, "It does not come from the public registry, so its name is not sent out."
	case purl.Type == packageurl.TypeGolang:
		// OSV knows modules, and "go install" names a command in one.
		q.name, _, _ = strings.Cut(q.name, "/cmd/")
		q.version = strings.TrimPrefix(q.version, "v")
	}
	return q, ""
}

// queriesFor lists each query once.
func queriesFor(packages []report.Package) (queries []query) {
	seen := map[query]bool{}
	for _, p := range packages {
		if q, skipped := queryFor(p); skipped == "" && !seen[q] {
			seen[q] = true
			queries = append(queries, q)
		}
	}
	return queries
}

// Covers reports whether OSV would be asked about any of the packages.
func Covers(packages []report.Package) bool { return len(queriesFor(packages)) > 0 }

// spell writes one of OSV's versions as the ecosystem does.
func (e ecosystem) spell(version string) string {
	if e.versions == semver.Go {
		return "v" + strings.TrimPrefix(version, "v")
	}
	return version
}

func (e ecosystem) compare(a, b string) int { return e.versions.Compare(e.spell(a), e.spell(b)) }
