package insecure

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkHTMLInjection(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	escapes := map[*source.File]bool{}
	for f := range s.Acts(fact.Store, fact.Configure) {
		origin, foreign := foreignText(f.Data)
		if !foreign || f.Stance != fact.Executes || f.Language == source.Shell || !isPage(f) || query.IsTestFile(f.Span.File) {
			continue
		}
		if _, known := escapes[f.Span.File]; !known {
			escapes[f.Span.File] = escapesHTML(f.Span.File)
		}
		if !escapes[f.Span.File] {
			drafts = append(drafts, htmlInjection(s, f, origin))
		}
	}
	return drafts
}

// isPage reports whether a write is of a page that the code puts together.
func isPage(f *fact.Fact) bool {
	if f.Kind == fact.Configure {
		return f.Target.Text == fact.PageMarkup
	}
	start := strings.ToLower(rule.Clip(f.Data.Text, 200))
	return strings.Contains(f.Data.Text, fact.Hole) && (strings.Contains(start, "<html") || strings.Contains(start, "<!doctype html") ||
		(path.Ext(f.Target.Text) == ".html" || strings.Contains(f.Data.Text, "</body>")) && strings.Contains(f.Data.Text, "</"))
}

// foreignText returns what a page takes from the network or from a document that
// it is given. A title that the caller types is the caller's own.
func foreignText(page fact.Value) (fact.Origin, bool) {
	for _, origin := range page.Origins {
		isDocument := origin.Class == fact.FileContent && isGivenFile(origin.Name) || origin.Class == fact.Argument && origin.Name == "standard input"
		// A page that fetches a file beside itself shows the skill's own text.
		isAnswer := origin.Class == fact.Remote && !strings.HasPrefix(origin.Name, "./") && (strings.Contains(origin.Name, "/") || strings.HasPrefix(origin.Name, fact.Hole))
		if (isDocument || isAnswer) && !origin.Is(fact.Quoted|fact.Checked|fact.Encoded|fact.Serialised) {
			return origin, true
		}
	}
	return fact.Origin{}, false
}

// isGivenFile reports whether a file's name is only known at run time, or is that of collected data.
func isGivenFile(name string) bool {
	base := path.Base(name)
	return base == fact.Hole || strings.HasPrefix(base, fact.Hole+".") && path.Ext(base) != ".html" && path.Ext(base) != ".css" || path.Ext(base) == ".csv"
}

var otherEscapes = strings.NewReplacer("unescape", "", "re.escape", "", "sanitize_filename", "", "sanitizefilename", "", `'escape'`, "", `"escape"`, "")

// escapesHTML goes by the whole file, since escaping is often a chain of replacements.
func escapesHTML(file *source.File) bool {
	code := otherEscapes.Replace(strings.ToLower(file.Text))
	return slices.ContainsFunc([]string{"escape", "&lt;", "sanitiz", "dompurify", "bleach", "esc(", "eschtml("}, func(sign string) bool { return strings.Contains(code, sign) })
}

func htmlInjection(s *rule.Skill, f *fact.Fact, origin fact.Origin) rule.Draft {
	text, script, opens := query.DescribeData(s, origin), s.Quote(f.Span.File.Base()), "The user opens the page"
	if origin.Class == fact.FileContent {
		text = "the file that it is given"
	}
	if f.Target.Text == fact.BrowserPage {
		opens = "The script's browser renders the page"
	}
	return rule.Draft{
		At: f, Label: "the text becomes part of a page", Severity: report.Medium, Confidence: report.MediumConfidence, Group: "pages", Source: origin,
		Related:  query.PathTo(f, origin, "someone else's text comes in"),
		Analysis: fmt.Sprintf("%s puts text from %s into an HTML page, and nothing in the file escapes it.", s.Actor(f), text),
		Scenario: []string{s.Trigger(f), "Someone has put a script element in " + text + ", and " + script + " copies it.", opens + ", and that script runs."},
		Impact:   "Whoever can write " + text + " runs script in the page from " + script + ", and can read or change all that it shows.",
		Remedies: []string{"Escape each value before it joins the page that " + s.Place(f.Span) + " uses."},
	}
}
