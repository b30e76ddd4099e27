// Package manifest reads front matter and configuration that causes execution.
package manifest

import "github.com/skillvet/skillvet/scanner/internal/front"

// Analyse is the front end for JSON, YAML, TOML, XML, HTML and Config.
func Analyse(*front.Scan, front.Unit) {}

// FrontMatter reads the front matter of a Markdown file, and returns the
// offset at which the body starts.
func FrontMatter(*front.Scan, front.Unit) int { return 0 }
