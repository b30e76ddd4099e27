package query

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

// Declarations is what the front matter and the instructions tell a reader.
type Declarations struct {
	// texts are in lower case, with SKILL.md first. Each is made when first searched.
	texts []func() string
}

// longestDeclaration bounds the search. What stands further on has told nobody.
const longestDeclaration = 256 << 10

func DeclarationsOf(s *rule.Skill) Declarations {
	var d Declarations
	room := longestDeclaration
	add := func(file *source.File) {
		text := file.Text[:min(len(file.Text), room)]
		room -= len(text)
		d.texts = append(d.texts, sync.OnceValue(func() string { return lowerASCII(text) }))
	}
	add(s.Entry)
	for _, file := range s.Files {
		if file != s.Entry && file.Language == source.Markdown && room > 0 {
			add(file)
		}
	}
	return d
}

// lowerASCII is several times as fast as strings.ToLower on text with any emoji in it.
func lowerASCII(text string) string {
	lower := []byte(text)
	for i, c := range lower {
		if c >= 'A' && c <= 'Z' {
			lower[i] = c | ' '
		}
	}
	return string(lower)
}

func (d Declarations) Names(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		word = lowerASCII(word)
		return word != "" && slices.ContainsFunc(d.texts, func(text func() string) bool { return strings.Contains(text(), word) })
	})
}

var (
	scheduleWords = strings.Fields("cron schedul launchd launchagent systemd daemon background timer periodic recurring autostart 定时 后台 周期 守护")
	hookWords     = strings.Fields("hook mcp postinstall preinstall 钩子")
)

// Covers reports whether a reader of the documents has been told of a capability.
func (d Declarations) Covers(kind report.CapabilityKind, value string, at *fact.Fact) bool {
	switch {
	case at.Hiding != "":
		return false
	case at.Span.File.Language == source.Markdown:
		return true
	}
	switch kind {
	case report.ContactsHost:
		return d.Names(value) || d.namesOwner(value)
	case report.AddsSchedule:
		return d.Names(scheduleWords...)
	case report.AddsHook:
		return d.Names(hookWords...)
	}
	base := path.Base(strings.Trim(value, fact.Hole+"/"))
	return len(base) > 1 && d.Names(base)
}

// namesOwner accepts "Notion" for api.notion.com.
func (d Declarations) namesOwner(host string) bool {
	if service, ok := tables.ServiceAt(host); ok && d.Names(service.Name) {
		return true
	}
	owner := tables.Owner(host)
	return len(owner) > 2 && d.Names(owner, strings.ReplaceAll(owner, "-", " "), strings.TrimSuffix(strings.TrimSuffix(owner, "apis"), "api"))
}
