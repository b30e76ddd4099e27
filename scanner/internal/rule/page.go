package rule

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/skillvet/skillvet/scanner/report"
)

// Doc is a rule's entry in the catalogue. Its texts are plain, with
// `backticks` around names and a blank line between paragraphs.
type Doc struct {
	ID       string          `json:"id"`
	Revision int             `json:"revision"`
	Category report.Category `json:"category"`
	// Severity is the worst that the rule reports.
	Severity    report.Severity `json:"severity"`
	Title       string          `json:"title"`
	Explanation string          `json:"explanation"`
	Impact      string          `json:"impact"`
	Remedies    []Remedy        `json:"remedies"`
	Flagged     *report.Example `json:"flagged,omitempty"`
	Repaired    *report.Example `json:"repaired,omitempty"`
	// Coverage marks a rule about what was not analysed. No policy may lower it.
	Coverage bool `json:"coverage,omitempty"`
}

// Remedy is one way to fix a problem.
type Remedy struct {
	// Safeguard names the control that this remedy adds, if any.
	Safeguard string `json:"safeguard,omitempty"`
	Text      string `json:"text"`
}

func fileStem(id string) string { return strings.ReplaceAll(id, "-", "_") }

// parsePage reads a rule's .md file: front matter, the explanation, and the
// sections Impact, Remedies, Flagged and Repaired.
func parsePage(id, page string) (Doc, error) {
	doc := Doc{ID: id}
	// A checkout may have turned the line ends into CRLF.
	page = strings.ReplaceAll(page, "\r\n", "\n")
	head, body, _ := strings.Cut(strings.TrimPrefix(page, "---\n"), "\n---\n")
	for line := range strings.SplitSeq(head, "\n") {
		switch key, value, _ := strings.Cut(line, ": "); key {
		case "title":
			doc.Title = value
		case "category":
			doc.Category = report.Category(value)
		case "severity":
			doc.Severity = report.Severity(value)
		case "revision":
			doc.Revision, _ = strconv.Atoi(value)
		case "coverage":
			doc.Coverage = value == "true"
		default:
			return doc, fmt.Errorf("unknown front matter line %q", line)
		}
	}
	explanation, body, _ := strings.Cut(body, "\n## Impact\n")
	impact, body, _ := strings.Cut(body, "\n## Remedies\n")
	remedies, body, _ := strings.Cut(body, "\n## Flagged\n")
	flagged, repaired, _ := strings.Cut(body, "\n## Repaired\n")
	doc.Explanation, doc.Impact = strings.TrimSpace(explanation), strings.TrimSpace(impact)
	doc.Flagged, doc.Repaired = parseExample(flagged), parseExample(repaired)
	for line := range strings.SplitSeq(strings.TrimSpace(remedies), "\n") {
		if text, ok := strings.CutPrefix(line, "- "); ok {
			doc.Remedies = append(doc.Remedies, parseRemedy(text))
		}
	}
	if doc.Title == "" || doc.Category.Name() == "" || doc.Severity.Rank() < 0 || doc.Revision < 1 ||
		doc.Explanation == "" || doc.Impact == "" || len(doc.Remedies) == 0 {
		return doc, errors.New("the page needs a title, category, severity, revision, explanation, impact and remedy")
	}
	return doc, nil
}

// parseRemedy reads "text", or "[safeguard] text" for a remedy that is only
// offered while that safeguard is missing.
func parseRemedy(line string) Remedy {
	if rest, ok := strings.CutPrefix(line, "["); ok {
		safeguard, text, _ := strings.Cut(rest, "] ")
		return Remedy{Safeguard: safeguard, Text: text}
	}
	return Remedy{Text: line}
}

func parseExample(section string) *report.Example {
	opening, text, ok := strings.Cut(strings.TrimSpace(section), "\n")
	if !ok {
		return nil
	}
	return &report.Example{
		Language: strings.TrimLeft(opening, "`"),
		Text:     text[:max(strings.LastIndexByte(text, '\n'), 0)],
	}
}
