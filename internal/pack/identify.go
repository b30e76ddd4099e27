package pack

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"go.yaml.in/yaml/v4"

	"github.com/skillvet/skillvet/internal/api/input"
	"github.com/skillvet/skillvet/scanner"
	"github.com/skillvet/skillvet/scanner/archive"
)

// Identify suggests a name and a version for the skill at path, from its front
// matter, or else from the path and the digest of its packed form.
func Identify(bundle *archive.Bundle, path string, packed []byte) (name, version string) {
	var front struct {
		Name, Version string
		Metadata      struct{ Version string }
	}
	for _, f := range bundle.Files {
		if f.Path != bundle.Entry {
			continue
		}
		text, _ := scanner.Source(f.Data)
		if rest, found := strings.CutPrefix(text, "---\n"); found {
			header, _, _ := strings.Cut(rest, "\n---")
			// Broken front matter is the scanner's to report; what did parse is used.
			_ = yaml.Unmarshal([]byte(header), &front)
		}
	}
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if filepath.Base(path) == bundle.Entry {
		path = filepath.Dir(path)
	}
	digest := sha256.Sum256(packed)
	stem, _ := Stem(strings.TrimSuffix(filepath.Base(path), ".md"))
	return cmp.Or(slug(front.Name), slug(stem), "skill"), cmp.Or(legal(front.Version), legal(front.Metadata.Version), fmt.Sprintf("0.0.0-%x", digest[:6]))
}

var (
	extension = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(\.tar)?\.(zip|skill|tar|tgz|gz|bz2|xz|7z|rar)$`)
	})
	notInSlug = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^a-z0-9._]+`) })
)

// Stem is a file's name without an archive's extension.
func Stem(name string) (stem string, isArchive bool) {
	stem = extension().ReplaceAllString(name, "")
	return stem, stem != name
}

// legal is empty for a version that the service would refuse.
func legal(version string) string {
	if input.Name("version", version) != nil {
		return ""
	}
	return version
}

func slug(name string) string {
	return strings.Trim(notInSlug().ReplaceAllString(strings.ToLower(name), "-"), "-._")
}
