package manifest

import (
	"iter"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/source"
)

// Locked yields the packages of the lock files that name them without their
// addresses: those of Poetry, Cargo, bun and Yarn 2 or later.
func Locked(file *source.File) iter.Seq2[fact.Package, source.Span] {
	var entries []*node
	var read func(*node) fact.Package
	switch text := file.Text; strings.ToLower(file.Base()) {
	case "poetry.lock":
		root, _ := parseTOML(text)
		entries, read = root.get("package").items(), poetryPackage
	case "cargo.lock":
		root, _ := parseTOML(text)
		entries, read = root.get("package").items(), cargoPackage
	case "bun.lock":
		root, _ := parseJSON(text)
		entries, read = root.get("packages").items(), bunPackage
	case "yarn.lock":
		if strings.Contains(text, "__metadata:") {
			root, _ := parseYAML(text, 0, len(text))
			entries, read = root.items(), yarnPackage
		}
	}
	return func(yield func(fact.Package, source.Span) bool) {
		for _, entry := range entries {
			if p := read(entry); p.Name != "" && !yield(p, file.Span(entry.from, entry.from)) {
				return
			}
		}
	}
}

func poetryPackage(entry *node) fact.Package {
	return fact.Package{Ecosystem: "pypi", Name: entry.get("name").value(), Version: entry.get("version").value(), Source: entry.get("source").get("url").value()}
}

// cargoPackage leaves out the project's own crates, which have no source.
func cargoPackage(entry *node) fact.Package {
	_, address, fetched := strings.Cut(entry.get("source").value(), "+")
	if !fetched {
		return fact.Package{}
	}
	if address == "https://github.com/rust-lang/crates.io-index" || address == "https://index.crates.io/" {
		address = ""
	}
	return fact.Package{Ecosystem: "cargo", Name: entry.get("name").value(), Version: "=" + entry.get("version").value(), Source: address}
}

// bunPackage reads ["name@1.2.3", "registry, if not the default", ...].
func bunPackage(entry *node) fact.Package {
	fields := entry.items()
	if len(fields) == 0 {
		return fact.Package{}
	}
	p := resolvedPackage(fields[0].text)
	if len(fields) > 1 && p.Source == "" {
		p.Source = fields[1].text
	}
	return p
}

func yarnPackage(entry *node) fact.Package { return resolvedPackage(entry.get("resolution").value()) }

// resolvedPackage reads "name@1.2.3", "name@npm:1.2.3" or "name@ADDRESS". A workspace or a patch is no download.
func resolvedPackage(resolution string) fact.Package {
	at := strings.IndexByte(resolution[min(1, len(resolution)):], '@') + 1
	if at == 0 {
		return fact.Package{}
	}
	p := fact.Package{Ecosystem: "npm", Name: resolution[:at]}
	reference, _, _ := strings.Cut(strings.TrimPrefix(resolution[at+1:], "npm:"), "::")
	switch protocol, _, found := strings.Cut(reference, ":"); {
	case !found:
		p.Version = reference
	case isAny(protocol, "workspace", "root", "link", "portal", "file", "patch"):
		return fact.Package{}
	default:
		p.Source = reference
	}
	return p
}
