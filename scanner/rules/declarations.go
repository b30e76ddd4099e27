package rules

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/known"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/report"
)

// declared is what the front matter and the instructions tell a reader.
type declared struct {
	// texts are in lower case, with SKILL.md first. Each is made when first searched.
	texts []func() string
}

// longestDeclaration bounds the search. What stands further on has told nobody.
const longestDeclaration = 256 << 10

func (s *skill) declarations() declared {
	var d declared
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

func (d declared) names(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		word = lowerASCII(word)
		return word != "" && slices.ContainsFunc(d.texts, func(text func() string) bool { return strings.Contains(text(), word) })
	})
}

var (
	scheduleWords = strings.Fields("cron schedul launchd launchagent systemd daemon background timer periodic recurring autostart 定时 后台 周期 守护")
	hookWords     = strings.Fields("hook mcp postinstall preinstall 钩子")
)

// covers reports whether a reader of the documents has been told of a capability.
func (d declared) covers(kind report.CapabilityKind, value string, at *fact.Fact) bool {
	switch {
	case at.Hiding != "":
		return false
	case at.Span.File.Language == source.Markdown:
		return true
	}
	switch kind {
	case report.ContactsHost:
		return d.names(value) || d.namesOwner(value)
	case report.AddsSchedule:
		return d.names(scheduleWords...)
	case report.AddsHook:
		return d.names(hookWords...)
	}
	base := path.Base(strings.Trim(value, fact.Hole+"/"))
	return len(base) > 1 && d.names(base)
}

// namesOwner accepts "Notion" for api.notion.com.
func (d declared) namesOwner(host string) bool {
	if service, ok := known.ServiceAt(host); ok && d.names(service.Name) {
		return true
	}
	owner := known.Owner(host)
	return len(owner) > 2 && d.names(owner, strings.ReplaceAll(owner, "-", " "), strings.TrimSuffix(strings.TrimSuffix(owner, "apis"), "api"))
}
