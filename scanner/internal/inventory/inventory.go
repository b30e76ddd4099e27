// Package inventory lists what a skill is compared by after its scan: the
// addresses, packages and commands in it, its front matter, and a sketch of its text.
package inventory

import (
	"crypto/sha256"
	"encoding/binary"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/lang/manifest"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/report"
)

// mostListed bounds each list of one skill.
const mostListed = 10_000

type collector struct {
	skill              *rule.Skill
	mentions, commands []report.Mention
	packages           []report.Package
	incomplete         bool
	// seen maps the value of anything listed to its index.
	seen map[string]int
}

// Take lists a skill's inventory. It reads all of the text again, so a scan does it only when asked.
func Take(s *rule.Skill, packages []report.Package) *report.Inventory {
	c := &collector{skill: s, seen: map[string]int{}, incomplete: len(packages) == mostListed}
	c.file(s.Entry)
	for _, file := range s.Files {
		if file != s.Entry {
			c.file(file)
		}
	}
	for _, f := range s.All() {
		c.fact(f)
		c.command(f)
	}
	return &report.Inventory{
		Mentions: c.mentions, Commands: c.commands, Incomplete: c.incomplete,
		FrontMatter: manifest.Fields(s.Entry.Masked), Sketch: sketch(s.Entry.Text),
	}
}

// claim returns the index of a value in a list of the given length, which is
// that length if the value is new, or -1 if there is no room for it.
func (c *collector) claim(value string, length int) int {
	if i, ok := c.seen[value]; ok {
		return i
	}
	if length == mostListed {
		c.incomplete = true
		return -1
	}
	c.seen[value] = length
	return length
}

// add lists a mention, or merges it with an earlier one. The place that is
// kept is the first, unless a later one makes more use of the address.
func (c *collector) add(list *[]report.Mention, m report.Mention, span source.Span) {
	i := c.claim(string(m.Kind)+" "+m.Value, len(*list))
	if i < 0 {
		return
	}
	if i == len(*list) {
		*list = append(*list, m)
	}
	listed, around := &(*list)[i], surroundings(span)
	if listed.Path == "" || m.Download && !listed.Download || m.Site != "" && listed.Site == "" {
		listed.Path, listed.Line, listed.Snippet = span.File.Path, span.Line(), snippet(span, around)
	}
	sum := sha256.Sum256([]byte(around.Text()))
	if span.File.Text == "" {
		sum = sha256.Sum256([]byte(span.File.SHA256()))
	}
	// A sum does not depend on the order of the places.
	listed.Evidence += binary.BigEndian.Uint64(sum[:])
	listed.Site = max(listed.Site, m.Site)
	listed.Requested, listed.Download, listed.Unsafe = listed.Requested || m.Requested, listed.Download || m.Download, listed.Unsafe || m.Unsafe
}

// surroundings is the span's first line, cut short where that is long.
func surroundings(span source.Span) source.Span {
	const before, after = 100, 240
	start, end := span.File.LineRange(span.Line())
	return span.File.Span(max(start, span.Start-before), min(end, span.Start+after))
}

func snippet(span, around source.Span) *report.Snippet {
	masked, end := span.File.Masked, min(span.End, around.End)
	if around.Start == around.End {
		return nil
	}
	head := strings.ToValidUTF8(masked[around.Start:span.Start], "")
	marked := strings.ToValidUTF8(masked[span.Start:end], "")
	tail := strings.ToValidUTF8(masked[end:around.End], "")
	return &report.Snippet{Line: span.Line(), Text: head + marked + tail, From: len(head), To: len(head) + len(marked)}
}
