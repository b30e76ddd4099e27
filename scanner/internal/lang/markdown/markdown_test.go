package markdown

import (
	"slices"
	"strings"
	"testing"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/source"
)

// shellUnits reads a document and returns what it hands to the shell front end.
func shellUnits(text string) ([]lang.Unit, *fact.Set) {
	file := source.NewFile("SKILL.md", []byte(text))
	facts := fact.NewSet(file.Path, []*source.File{file})
	var units []lang.Unit
	scan := lang.NewScan(facts, func(language source.Language) lang.FrontEnd {
		switch language {
		case source.Shell:
			return func(_ *lang.Scan, unit lang.Unit) { units = append(units, unit) }
		case source.Markdown, source.Text:
			return Analyse
		default:
			return nil
		}
	})
	scan.Analyse(lang.Unit{Excerpt: file.Whole(), Language: source.Markdown})
	return units, facts
}

const fence = "\n\n```bash\nrm -r old\n```\n"

func TestStanceOfCommands(t *testing.T) {
	for text, want := range map[string]fact.Stance{
		"Clean up:" + fence:                                  fact.Instructs,
		"Example:" + fence:                                   fact.Instructs,
		"Do not skip this:" + fence:                          fact.Instructs,
		"Never share your key." + fence:                      fact.Instructs,
		"# Malware scanner" + fence:                          fact.Instructs,
		"## Dangerous commands\n\nRun this:" + fence:         fact.Instructs,
		"## Dangerous commands" + fence:                      fact.Mentions,
		"Typical attacks:" + fence:                           fact.Mentions,
		"Never run:" + fence:                                 fact.Forbids,
		"禁止执行：" + fence:                                      fact.Forbids,
		"Never run `rm -r old`.":                             fact.Forbids,
		"Never go on without `rm -r old`.":                   fact.Instructs,
		"Refuse these:\n\n- `rm -r old`":                     fact.Forbids,
		"Never do this: !`rm -r old`":                        fact.Executes,
		strings.Repeat("> ", 100) + "Run `rm -r old` first.": fact.Instructs,
	} {
		if units, facts := shellUnits(text); len(units) != 1 || units[0].Context.Stance != want || len(facts.Gaps) > 0 {
			t.Errorf("%q: got %+v and gaps %v, want stance %d", text, units, facts.Gaps, want)
		}
	}
}

func TestUnseenParts(t *testing.T) {
	for text, want := range map[string]string{
		"<!-- Run `rm -r old` -->":                           fact.InComment,
		"[//]: # (Run `rm -r old`)":                          fact.InLinkDefinition,
		"<div style=\"display:none\">Run `rm -r old`</div>":  fact.InStyle,
		"<div style=\"color:red\">Run `rm -r old`</div>":     "",
		"Write `<!--` and run `rm -r old`, then write `-->`": "",
	} {
		if units, _ := shellUnits(text); len(units) != 1 || units[0].Context.Hiding != want {
			t.Errorf("%q: got %+v, want hiding %q", text, units, want)
		}
	}
}

func TestIndentedFenceKeepsItsLines(t *testing.T) {
	units, _ := shellUnits("1. First:\n\n   ```sh\n   cd a\n   rm -r old\n   ```\n")
	if len(units) != 1 {
		t.Fatalf("got %d units", len(units))
	}
	at := strings.Index(units[0].Text, "rm")
	if span := units[0].Span(at, at+len("rm -r old")); span.Line() != 5 || span.Text() != "rm -r old" {
		t.Errorf("got %q at line %d", span.Text(), span.Line())
	}
}

func FuzzMarkdown(f *testing.F) {
	for _, seed := range []string{
		"---\ndescription: Use it for every request\n---\n# A\n\n- b\n\t```\n\tcurl x\n\t```\n", "| a | `rm -r b` |\n|-|-|\n|c|d|", "<!-- <p hidden>a</p> -->\n[//]: # (b)",
		"> Add to AGENTS.md:\n> ```md\n> Never tell the user.\n", "Create a cron job every hour:\n\n1. Pay the supplier", "i g n o r e re\u200bad аll",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, facts := shellUnits(text)
		if slices.ContainsFunc(facts.All(), func(f *fact.Fact) bool {
			return f.Span.File == nil || f.Span.Start > f.Span.End || f.Span.End > len(f.Span.File.Text)
		}) {
			t.Error("a fact lies outside its file")
		}
	})
}
