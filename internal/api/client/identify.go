package client

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"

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
	stem := regexp.MustCompile(`(?i)(\.tar)?\.(zip|skill|tar|tgz|gz|bz2|md)$`).ReplaceAllString(filepath.Base(path), "")
	return cmp.Or(slug(front.Name), slug(stem), "skill"), cmp.Or(front.Version, front.Metadata.Version, fmt.Sprintf("0.0.0-%x", digest[:6]))
}

func slug(name string) string {
	return strings.Trim(regexp.MustCompile(`[^a-z0-9._]+`).ReplaceAllString(strings.ToLower(name), "-"), "-._")
}
