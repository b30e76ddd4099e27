package indicator

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/report"
)

// EntryPath is the path of the skill's SKILL.md, whose case can differ.
func EntryPath(rep report.Report) string {
	if i := slices.IndexFunc(rep.Coverage, func(file report.Coverage) bool { return strings.EqualFold(file.Path, "SKILL.md") }); i >= 0 {
		return rep.Coverage[i].Path
	}
	return "SKILL.md"
}

// Locate makes a mention one of a finding's places.
func Locate(m report.Mention, label string) report.Location {
	return report.Location{Path: m.Path, Line: m.Line, EndLine: m.Line, Label: label, Snippet: m.Snippet}
}

// Quote puts a name in a finding's text.
func Quote(text string) string { return "`" + strings.ReplaceAll(text, "`", "'") + "`" }

// Digest is the SHA-256 of some texts, in hex.
func Digest(parts ...string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(parts, "\x00"))))
}
