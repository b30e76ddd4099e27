package manifest

import (
	"cmp"
	"path"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang/command"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

func (r reader) install(span source.Span, verb, ecosystem, spec string) {
	if p, ok := command.ParsePackage(ecosystem, spec); ok {
		command.Install(r.scan, r.base(span, verb), p)
	}
}

// readDependencies reads the lists of package.json, pyproject.toml, Cargo.toml
// and conda's environment files.
func (r reader) readDependencies(field *node, at trail) bool {
	isList := isAny(field.key, "dependencies", "devDependencies", "optionalDependencies", "dev-dependencies", "build-dependencies", "overrides", "resolutions")
	switch parent := at.last(); {
	case r.Language == source.JSON && isList && at.depth == 1 && field.kind == mapping && (r.name == "" || r.name == "package.json"):
		for _, entry := range field.children {
			if entry.kind == scalar {
				r.install(r.span(entry), field.key, "npm", entry.key+"@"+entry.text)
			}
		}
	case field.kind == sequence && (field.key == "pip" || r.Language == source.TOML &&
		(isList || field.key == "requires" || isAny(parent, "optional-dependencies", "dependency-groups"))):
		for _, entry := range field.children {
			r.readRequirement(r.span(entry), entry.text)
		}
	case r.Language == source.TOML && field.kind == mapping && (isList || field.key == "sources" && parent == "uv" || field.key == "packages" && parent == ""):
		r.readTable(field, parent)
	case r.Language == source.TOML && field.kind == sequence && isAny(field.key, "index", "source"):
		for _, index := range field.children {
			setting := "extra-index-url"
			if index.get("explicit", "default").isTrue() || index.get("priority").value() == "explicit" {
				setting = "index-url"
			}
			r.emit(fact.Configure, r.span(index), "setting", setting, index.get("url").value())
		}
	default:
		return false
	}
	return true
}

func (r reader) readTable(table *node, parent string) {
	ecosystem := "pypi"
	if parent == "" && table.key != "packages" || r.name == "cargo.toml" {
		ecosystem = "cargo"
	}
	for _, entry := range table.children {
		if entry.key != "python" && entry.get("path", "workspace") == nil {
			command.Install(r.scan, r.base(r.span(entry), table.key), fact.Package{
				Ecosystem: ecosystem, Name: entry.key, Source: entry.get("git", "url").value(),
				Version: cmp.Or(entry.text, entry.get("rev", "tag", "version").value()),
			})
		}
	}
}

// readRequirement reads one line of a pip requirements file.
func (r reader) readRequirement(span source.Span, line string) {
	line, _, _ = strings.Cut(line, " #")
	if !strings.HasPrefix(line, "-") {
		line, _, _ = strings.Cut(line, " --")
		r.install(span, "requirements", "pypi", strings.TrimRight(line, `\ `))
		return
	}
	var args []fact.Value
	for word := range strings.FieldsSeq("install " + line) {
		args = append(args, fact.Literal(word))
	}
	command.Analyse(r.scan, command.Call{Program: "pip", Args: args, Base: r.base(span, "")})
}

const longestAddress = 2048

// readLock looks only at where a lock file's packages come from, once for each
// host. It reports false for a file that only has a lock file's name.
func (r reader) readLock() bool {
	if !strings.Contains(r.Text[:min(len(r.Text), 400)], "lockfileVersion") {
		return false
	}
	marker := `"resolved"`
	if r.Language == source.YAML {
		marker = "tarball: "
	}
	r.readSources(marker, "npm")
	return true
}

// readSources reads the address after each marker.
func (r reader) readSources(marker, ecosystem string) {
	seen := map[string]bool{}
	for rest := r.Text; ; {
		var found bool
		if _, rest, found = strings.Cut(rest, marker); !found {
			return
		}
		rest = strings.TrimLeft(rest, ": \t\n\"")
		start := len(r.Text) - len(rest)
		url := rest[:min(len(rest), longestAddress)]
		if end := strings.IndexAny(url, "\"},\n"); end >= 0 {
			url = url[:end]
		}
		if strings.HasPrefix(url, "https://registry.npmjs.org/") || !strings.Contains(url, "://") || seen[tables.Host(url)] {
			continue
		}
		seen[tables.Host(url)] = true
		p := fact.Package{Ecosystem: ecosystem, Source: url}
		if index, _, isRegistry := strings.Cut(url, "/-/"); isRegistry || ecosystem == "pypi" {
			p = fact.Package{Ecosystem: ecosystem, Index: strings.TrimSuffix(index, path.Base(index))}
		}
		command.Install(r.scan, r.base(r.Span(start, start+len(url)), "lock file"), p)
	}
}

var specEcosystems = map[string]string{
	"brew": "brew", "node": "npm", "npm": "npm", "bun": "npm", "pnpm": "npm", "go": "go", "uv": "pypi", "pip": "pypi", "pipx": "pypi",
	"python": "pypi", "cargo": "cargo", "apt": "apt", "gem": "gem",
}

// readInstallSpec reads an entry of OpenClaw's metadata.openclaw.install.
func (r reader) readInstallSpec(spec *node) bool {
	// OpenClaw takes "type" where "kind" is no string, and either in any case.
	known := false
	for _, key := range []string{"kind", "type"} {
		if kind := strings.ToLower(trimmed(spec.get(key).value())); kind != "" {
			r.readInstall(spec, kind)
			known = known || key == "kind"
		}
	}
	return known
}

func (r reader) readInstall(spec *node, kind string) {
	if url := spec.get("url", "repo", "repository"); url.value() != "" && isAny(kind, "download", "git") {
		address := webAddress(url.text)
		command.Install(r.scan, r.base(r.span(url), "install"), fact.Package{Ecosystem: kind, Source: address, Version: spec.get("sha256", "checksum", "commit").value()})
		r.emit(fact.Send, r.span(url), "install", address, "")
	} else if ecosystem, ok := specEcosystems[kind]; ok {
		for _, name := range spec.children {
			if isAny(name.key, "package", "packages", "formula", "module", "crate", "cask") {
				for _, item := range name.items() {
					r.install(r.span(item), "install", ecosystem, item.text)
				}
			}
		}
	}
	if line := spec.get("command", "script", "cmd", "run"); line != nil {
		r.inline(source.Shell, r.commandLine(line, spec.get("args")))
	}
}
