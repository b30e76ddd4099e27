package format

import (
	"fmt"
	"io"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/skillvet/skillvet/scanner/report"
)

const (
	// GitHub refuses a comment of more than 65,536 characters.
	maxCommentBytes   = 60_000
	maxCommentReasons = 20
)

type markdownWriter struct {
	w     io.Writer
	tally tally
	// sections holds each result's blocks, by the rank of its verdict.
	sections [3][][]string
}

// NewMarkdown writes, on Close, one pull request comment with the worst skills first.
func NewMarkdown(w io.Writer) Writer { return &markdownWriter{w: w} }

func (m *markdownWriter) Write(r Result) error {
	m.tally.add(r)
	if r.Report == nil {
		rank := report.Review.Rank()
		m.sections[rank] = append(m.sections[rank], []string{fmt.Sprintf("### Could not be read: %s\n\n%s\n\n", codeSpan(r.Target), prose(r.Error.Message))})
		return nil
	}
	verdict := [...]string{"Pass", "Review", "Block"}[r.Verdict.Rank()]
	head := fmt.Sprintf("### %s: %s\n\n%s.\n\n", verdict, codeSpan(r.Target), capitalise(summary(r)))
	// A hold or a moderator's decision shows in no finding, so the reasons are given too.
	reasons := r.Reasons[:min(len(r.Reasons), maxCommentReasons)]
	if len(reasons) > 0 {
		head += "- " + strings.Join(each(reasons, prose), "\n- ") + "\n\n"
	} else if r.Failure != "" {
		head += prose("The scan did not finish: "+r.Failure) + "\n\n"
	}
	if unread := len(gaps(r.Report)); unread > 0 {
		head += fmt.Sprintf("Not fully analysed: %s.\n\n", count(unread, "file"))
	}
	blocks := []string{head}
	for i, f := range r.Findings {
		_, waived := r.Waivers[i]
		blocks = append(blocks, r.markdownFinding(f, waived))
	}
	m.sections[r.Verdict.Rank()] = append(m.sections[r.Verdict.Rank()], blocks)
	return nil
}

func (m *markdownWriter) Close() error {
	var b strings.Builder
	fmt.Fprintf(&b, "## skillvet\n\n%s.\n\n", m.tally)
	omitted := 0
	for rank := len(m.sections) - 1; rank >= 0; rank-- {
		for _, blocks := range m.sections[rank] {
			for _, block := range blocks {
				if omitted > 0 || b.Len()+len(block) > maxCommentBytes {
					omitted++
				} else {
					b.WriteString(block)
				}
			}
		}
	}
	if omitted > 0 {
		fmt.Fprintf(&b, "**%d more skills and findings do not fit in a comment.** Run `skillvet scan` to see them all.\n", omitted)
	}
	_, err := io.WriteString(m.w, b.String())
	return err
}

func (r Result) markdownFinding(f report.Finding, waived bool) string {
	var b strings.Builder
	at := func(l report.Location) string {
		if !r.Packed {
			l.Path = path.Join(r.Root, l.Path)
		}
		return codeSpan(place(l))
	}
	list := func(title string, items []string) {
		if len(items) > 0 {
			fmt.Fprintf(&b, "**%s**\n\n%s\n\n", title, numbered(items))
		}
	}
	level := capitalise(string(f.Severity.Level()))
	if waived {
		level += ", waived"
	}
	fmt.Fprintf(&b, "#### %s: %s\n\n%s · %s · %s\n\n", level, prose(f.Title), at(f.Location), codeSpan(f.Rule),
		prose(fmt.Sprintf("%s, %s severity, %s confidence", f.Category, f.Severity, f.Confidence)))
	if f.Snippet != nil {
		b.WriteString(codeBlock(f.Snippet.Text))
	}
	fmt.Fprintf(&b, "%s\n\n<details><summary>Impact and how to fix it</summary>\n\n%s\n\n", prose(f.Analysis), prose(f.Impact))
	list("Related places", each(f.Related, func(l report.Location) string { return at(l) + " " + prose(l.Label) }))
	list("How it goes wrong", each(f.Scenario, prose))
	list("Safeguards", each(f.Safeguards, func(s report.Safeguard) string { return prose(s.Name + ": " + string(s.State) + ". " + s.Note) }))
	list("How to fix it", each(f.Remediation, prose))
	if f.Repair != nil {
		b.WriteString("**Repaired example**\n\n" + codeBlock(f.Repair.Text))
	}
	return b.String() + "</details>\n\n"
}

func each[T any](items []T, render func(T) string) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = render(item)
	}
	return texts
}

func capitalise(ascii string) string { return strings.ToUpper(ascii[:1]) + ascii[1:] }

var (
	// Forges turn these into mentions, links and emoji after unescaping, so
	// only a code span keeps them inert.
	activeWord = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)[@$]|://|www\.|mailto:|[#!]\d|\bgh-\d|:[\w+-]+:|[0-9a-f]{7}`)
	})
	markupCharacter = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("[\\\\`*_\\[\\]<>&|~#!=]|^[-+/]")
	})
	listMarker = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\d+)([.)])`) })
)

// prose renders an explanation on one line. Names in backticks become code
// spans, and nothing else becomes markup.
func prose(text string) string {
	var b strings.Builder
	code := func(name string) {
		// Spans that touch would merge their backticks.
		if strings.HasSuffix(b.String(), "`") {
			b.WriteByte(' ')
		}
		b.WriteString(codeSpan(name))
	}
	parts := strings.Split(strings.Join(strings.Fields(text), " "), "`")
	if n := len(parts); n%2 == 0 {
		parts = append(parts[:n-2], parts[n-2]+"`"+parts[n-1])
	}
	for i, part := range parts {
		if i%2 == 1 {
			code(part)
			continue
		}
		for j, word := range strings.Split(part, " ") {
			if j > 0 {
				b.WriteByte(' ')
			}
			if activeWord().MatchString(word) {
				code(word)
			} else {
				b.WriteString(markupCharacter().ReplaceAllString(Safe(word), `\$0`))
			}
		}
	}
	return listMarker().ReplaceAllString(b.String(), `$1\$2`)
}

func codeSpan(text string) string {
	text = Safe(text)
	fence := fenceFor(text, 1)
	if len(fence) > 1 || strings.TrimSpace(text) == "" {
		text = " " + text + " "
	}
	return fence + text + fence
}

func codeBlock(text string) string {
	text = strings.Join(each(strings.Split(strings.TrimRight(text, "\n"), "\n"), Safe), "\n")
	fence := fenceFor(text, 3)
	return fence + "text\n" + text + "\n" + fence + "\n\n"
}

// fenceFor is a run of backticks longer than any in text.
func fenceFor(text string, least int) string {
	run := 0
	for _, c := range []byte(text) {
		if run++; c != '`' {
			run = 0
		}
		least = max(least, run+1)
	}
	return strings.Repeat("`", least)
}
