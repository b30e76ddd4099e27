package format

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/renderer/html"
	"pgregory.net/rapid"

	"github.com/skillvet/skillvet/scanner/report"
)

func toHTML(t testing.TB, markdown string) string {
	var out bytes.Buffer
	source := []byte(markdown)
	if err := html.New(html.WithUnsafe()).Render(&out, source, parser.New().Parse(source)); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestMarkdownKeepsUploadsAsText(t *testing.T) {
	tags, code := regexp.MustCompile(`<[^>]*>`), regexp.MustCompile(`(?s)<code[^>]*>.*?</code>`)
	structure := func(page string) []string { return tags.FindAllString(code.ReplaceAllString(page, ""), -1) }
	want := structure(toHTML(t, render(t, NewMarkdown, hostile("plain"))))
	pieces := []string{
		"`", "``", "```", "~~~", "\n", "\n\n", " ", "    ", "\\", "*", "_", "#", "-", "+", "1.", "1)", ">", "|", "=", "a", "&lt;", "</details>", "<img src=x>",
		"[a](b)", "![a](b)", "[a]: b", "@octocat", "#12", "https://a.example.invalid", "www.example.invalid", "<!--", "---",
	}
	rapid.Check(t, func(rt *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 8).Draw(rt, "pieces"), "") + "z"
		page := toHTML(t, render(t, NewMarkdown, hostile(text)))
		if got := structure(page); !slices.Equal(got, want) {
			rt.Fatalf("%q changed the markup:\n%s", text, page)
		}
		if outside := code.ReplaceAllString(page, ""); regexp.MustCompile(`@|#12|://|www\.`).MatchString(outside) {
			rt.Fatalf("%q left a mention or a link outside code:\n%s", text, page)
		}
	})
}

func TestMarkdownFitsACommentWorstFirst(t *testing.T) {
	many, blocked := sample(), sample()
	many.Findings = slices.Repeat(many.Findings, 500)
	blocked.Target, blocked.Verdict = "worst", report.Block
	got := render(t, NewMarkdown, many, blocked)
	if len(got) > 65536 || !strings.Contains(got, "do not fit") || !strings.HasPrefix(got, "## skillvet\n\n2 skills: 0 pass, 1 review, 1 block.\n\n### Block: `worst`") {
		t.Errorf("got %d bytes that begin %q", len(got), got[:200])
	}
}
