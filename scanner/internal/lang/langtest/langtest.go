// Package langtest runs front ends on one file, for their tests.
package langtest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/skillvet/skillvet/scanner/internal/dataflow"
	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/lang/fallback"
	"github.com/skillvet/skillvet/scanner/internal/lang/manifest"
	"github.com/skillvet/skillvet/scanner/internal/lang/markdown"
	"github.com/skillvet/skillvet/scanner/internal/lang/shell"
	"github.com/skillvet/skillvet/scanner/internal/source"
)

// Analyse returns the facts of a file, and fails the test if any lies outside it.
func Analyse(t *testing.T, name, text string) *fact.Set {
	t.Helper()
	file := source.NewFile(name, []byte(text))
	var sh *shell.Shell
	var interpreter *dataflow.Interpreter
	scan := lang.NewScan(fact.NewSet(name, []*source.File{file}), func(language source.Language) lang.FrontEnd {
		switch language {
		case source.Shell:
			return sh.Analyse
		case source.Python, source.JavaScript, source.TypeScript:
			return interpreter.Analyse
		case source.Markdown, source.Text:
			return markdown.Analyse
		case source.JSON, source.YAML, source.TOML, source.XML, source.HTML, source.Config:
			return manifest.Analyse
		}
		return fallback.Analyse
	})
	recorder := record.NewRecorder(scan)
	sh = shell.New(recorder)
	interpreter = dataflow.New(recorder, sh, func(string) {})
	scan.Analyse(lang.Unit{Excerpt: file.Whole(), Language: file.Language})
	interpreter.Finish()
	scan.Run(manifest.Embedded, lang.Unit{Excerpt: file.Whole(), Language: file.Language})
	for _, f := range scan.Facts.All() {
		if span := f.Span; span.File != file || span.Start < 0 || span.End < span.Start || span.End > len(file.Text) {
			t.Fatalf("%q has the span %d to %d, outside its file", f.Verb, span.Start, span.End)
		}
	}
	return scan.Facts
}

// Case is a file, and parts of the descriptions of the facts that it must give.
// A part that starts with "!" must be in none.
type Case struct {
	File, Text string
	Want       []string
}

// Fuzz checks that no text in a file of the name crashes its front end.
func Fuzz(f *testing.F, name string, seeds map[string]Case) {
	for _, c := range seeds {
		if c.File == name {
			f.Add(c.Text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) { Analyse(t, name, text) })
}

// Run checks each case in a subtest.
func Run(t *testing.T, cases map[string]Case) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var got []string
			for _, f := range Analyse(t, c.File, c.Text).All() {
				got = append(got, describe(f))
			}
			for _, want := range c.Want {
				part, absent := strings.CutPrefix(want, "!")
				if slices.ContainsFunc(got, func(line string) bool { return strings.Contains(line, part) }) == absent {
					t.Errorf("want %q, got:\n%s", want, strings.Join(got, "\n"))
				}
			}
		})
	}
}

var (
	kindNames = map[fact.Kind]string{
		fact.Read: "read", fact.Change: "change", fact.Store: "store", fact.Send: "send", fact.Execute: "execute", fact.Configure: "configure", fact.Install: "install",
		fact.Schedule: "schedule", fact.Hook: "hook", fact.Tool: "tool", fact.Promise: "promise", fact.Declaration: "declare", fact.Format: "format",
	}
	classNames = []struct {
		class fact.Class
		name  string
	}{{fact.APIKey, "key"}, {fact.Credentials, "credentials"}, {fact.Environment, "environment"}, {fact.Remote, "remote"}, {fact.Decoded, "decoded"}, {fact.ToolInput, "request"}}
)

// describe gives "LINE: KIND TARGET", then "from CLASS" or "= DATA", then details.
func describe(f *fact.Fact) string {
	text := fmt.Sprintf("%d: %s %s", f.Span.Line(), kindNames[f.Kind], f.Target.Text)
	for _, row := range classNames {
		if f.Data.Has(row.class) {
			text += " from " + row.name
		}
	}
	if f.Has(fact.ShellOnSocket) {
		text += " with a shell"
	}
	switch detail := f.Detail.(type) {
	case *fact.Task:
		text += fmt.Sprintf(" [%s %s once=%t expires=%t]", detail.Scheduler, detail.Interval, detail.Once, f.Enforces(fact.Expiry))
	case *fact.Package:
		text += " [" + strings.Join(strings.Fields(strings.Join([]string{detail.Ecosystem, detail.Version, detail.Source, detail.Index, detail.ExtraIndex}, " ")), " ") + "]"
	}
	return text + " = " + f.Data.Text
}
