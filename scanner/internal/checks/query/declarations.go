package query

import (
	"path"
	"regexp"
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

// DeclarationsOf covers the front matter and every document.
func DeclarationsOf(s *rule.Skill) Declarations { return declarations(s, false) }

// InstructionsOf leaves out the skill's name and description. A finding that
// needs review is never lowered by those alone.
func InstructionsOf(s *rule.Skill) Declarations { return declarations(s, true) }

// A key of the front matter, with the lines that continue its value.
var summaryKeys = regexp.MustCompile(`(?m)^(name|description|summary|tags|keywords):.*(\n[ \t-].*)*`)

func withoutSummary(text string) string {
	if end := strings.Index(text, "\n---"); strings.HasPrefix(text, "---") && end > 0 {
		return summaryKeys.ReplaceAllString(text[:end], "") + text[end:]
	}
	return text
}

func declarations(s *rule.Skill, onlyInstructions bool) Declarations {
	var d Declarations
	room := longestDeclaration
	add := func(file *source.File) {
		text := file.Text[:min(len(file.Text), room)]
		room -= len(text)
		d.texts = append(d.texts, sync.OnceValue(func() string {
			if onlyInstructions {
				return lowerASCII(withoutSummary(text))
			}
			return lowerASCII(text)
		}))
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

// Count says how often the documents have a text.
func (d Declarations) Count(text string) int {
	count := 0
	for _, document := range d.texts {
		count += strings.Count(document(), lowerASCII(text))
	}
	return count
}

// Names reports whether the documents have any of the words.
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
	names := []string{owner, strings.ReplaceAll(owner, "-", " ")}
	for _, suffix := range []string{"apis", "api", "ai", "hq", "app", "labs", "suite"} {
		if stem := strings.TrimSuffix(owner, suffix); len(stem) > 3 {
			names = append(names, stem)
		}
	}
	return len(owner) > 2 && d.Names(names...)
}

var placeWords = map[tables.Role][]string{
	tables.StartupItem:    append(strings.Fields("systemctl launchctl plist .service startup start-up autostart 开机 自启"), scheduleWords...),
	tables.ShellProfile:   {"bashrc", "zshrc", "bash_profile", "shell profile", "shell config", "shell rc", "to path", "your path", "$path"},
	tables.GitHook:        {"hook"},
	tables.MCPConfig:      {"mcp"},
	tables.AgentSettings:  {"hook", "settings.json"},
	tables.AuthorizedKeys: {"authorized_keys", "ssh-copy-id"},
}

// CoversWrite reports whether the documents name a file that is written, or its kind.
func (d Declarations) CoversWrite(f *fact.Fact, place tables.Place) bool {
	return d.Covers(report.WritesPath, f.Target.Text, f) || f.Hiding == "" && d.Names(placeWords[place.Role]...)
}
