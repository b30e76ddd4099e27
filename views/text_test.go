package views

import (
	"context"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/scanner/report"
)

func TestHiddenCharactersAreSpeltOut(t *testing.T) {
	for text, want := range map[string]string{
		"plain\n\t笔记 ✔️":     "plain\n\t笔记 ✔️",
		"a\u202eb\u200b\x00": "a⟨U+202E⟩b⟨U+200B⟩⟨U+0000⟩",
		"\U000E0041\u3164":   "⟨U+E0041⟩⟨U+3164⟩",
	} {
		if got := visible(text); got != want {
			t.Errorf("%q is shown as %q, want %q", text, got, want)
		}
	}
}

func TestProseAddsOnlyCodeElements(t *testing.T) {
	var html strings.Builder
	if err := prose("Runs `a <b>`, then *c* and `d").Render(t.Context(), &html); err != nil {
		t.Fatal(err)
	}
	if want := "Runs <code>a &lt;b&gt;</code>, then *c* and `d"; html.String() != want {
		t.Errorf("got %q, want %q", html.String(), want)
	}
}

func TestASpanIsMarkedOnEachOfItsLines(t *testing.T) {
	got := snippetLines(report.Snippet{Line: 4, Text: "\n笔 one\ntwo three\n\n", From: 5, To: 12})
	if want := []codeLine{{5, "笔 ", "one", ""}, {6, "", "two", " three"}}; !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestAFindingDeepInALongFileIsOnThePageThatItsLinkOpens(t *testing.T) {
	const line = 2*sourcePageLines + 7
	address, err := url.Parse(Access{Path: "/v"}.sourcePath("a.sh", line))
	if err != nil {
		t.Fatal(err)
	}
	window := windowOf(WithFrame(context.Background(), Frame{URL: address}), api.Source{
		Path: "a.sh", Text: strings.Repeat("\n", line-1) + "payload\n",
		Findings: []api.Finding{{Finding: report.Finding{Severity: report.High, Location: report.Location{Path: "a.sh", Line: line, EndLine: line}}}},
	})
	if last := window.lines[len(window.lines)-1]; len(window.lines) != 7 || last.text != "payload" || len(last.notes) != 1 {
		t.Errorf("page %d has %d lines, and ends with %+v", window.page, len(window.lines), last)
	}
}
