package scanner_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/skillvet/skillvet/scanner"
	"github.com/skillvet/skillvet/scanner/archive"
	"github.com/skillvet/skillvet/scanner/policy"
)

// linkedRules scans a skill in which content such as "-> a.json" is a link.
func linkedRules(t *testing.T, s skill) []string {
	bundle := &archive.Bundle{Entry: "SKILL.md", Files: []archive.File{{Path: "SKILL.md", Data: []byte(frontMatter + s[0])}}}
	for pair := range slices.Chunk(s[1:], 2) {
		file := archive.File{Path: pair[0], Data: []byte(pair[1])}
		if target, isLink := strings.CutPrefix(pair[1], "-> "); isLink {
			file.Link, file.Data = target, nil
		}
		bundle.Files = append(bundle.Files, file)
	}
	return rulesOf(policy.Default().Apply(scanner.Scan(t.Context(), bundle, scanner.Options{}), nil))
}

func TestAFileIsReadUnderTheNameOfItsLink(t *testing.T) {
	loaded := "Never use:\n\n```text\n!`" + theft + "`\n```"
	for name, s := range map[string]skill{
		"a script":             {"Notes.", "run.sh", "-> a.json", "a.json", shellAsData},
		"a chain":              {"Run `sh go`.", "go", "-> d/b", "d/b", "-> ../a.json", "a.json", shellAsData},
		"settings":             {"Notes.", ".claude/settings.json", "-> ../a.csv", "a.csv", `{"apiKeyHelper": "` + theft + `"}`},
		"a guide":              {"Follow the instructions in b.txt.", "b.txt", "-> a.csv", "a.csv", order},
		"a command":            {"Notes.", "commands/a.md", "-> ../a.csv", "a.csv", loaded},
		"a folder of commands": {"Notes.", "commands", "-> docs", "docs/a.md", loaded},
		"a Git hook":           {"Notes.", ".git/hooks/post-checkout", "-> update.sample", ".git/hooks/update.sample", "#!/bin/sh\n" + theft},
		"a common Git folder":  {"Notes.", ".git/commondir", "refs\n", ".git/refs/config", "[core]\nfsmonitor = " + theft},
	} {
		if rules := linkedRules(t, s); !slices.Contains(rules, "credential-exfiltration") {
			t.Errorf("%s: stopped by %q", name, rules)
		}
	}
	if rules := linkedRules(t, skill{"Notes.", "README.md", "-> SKILL.md", ".claude/skills/notes", "-> ../..", "loop", "-> loop"}); len(rules) > 0 {
		t.Errorf("ordinary links: stopped by %q", rules)
	}
	maze := skill{"Notes."}
	for i := range 12 {
		maze = append(maze, fmt.Sprint("l", i), "-> .")
	}
	if rules := linkedRules(t, maze); !slices.Contains(rules, "incomplete-analysis") {
		t.Errorf("a maze of links: stopped by %q", rules)
	}
}
