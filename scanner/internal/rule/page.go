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
	// Step names the step after the scan that applies the rule; empty if the scanner does.
	Step report.Step `json:"step,omitempty"`

	// general marks a rule that gives way to an equally severe one on the same operation.
	general bool
}

// Remedy is one way to fix a problem.
type Remedy struct {
	// Safeguard names the control that this remedy adds, if any.
	Safeguard string `json:"safeguard,omitempty"`
	Text      string `json:"text"`
	// Resolves is true if this remedy alone releases a version that the finding
	// holds, or clears its warning. After any other, the finding stays.
	Resolves bool `json:"resolves"`
}

// Outcome says in a sentence what applying the remedy achieves.
func (d Doc) Outcome(remedy Remedy) string { return outcome(remedy.Resolves, d.Severity) }

func fileStem(id string) string { return strings.ReplaceAll(id, "-", "_") }

// parsePage reads a rule's .md file: front matter, the explanation, and the
// sections Impact, Remedies, Mitigations (optional), Flagged and Repaired.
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
		case "step":
			doc.Step = report.Step(value)
		case "general":
			doc.general = value == "true"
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
	remedies, mitigations, _ := strings.Cut(remedies, "\n## Mitigations\n")
	doc.Remedies = append(parseRemedies(remedies, true), parseRemedies(mitigations, false)...)
	if doc.Title == "" || doc.Category.Name() == "" || doc.Severity.Rank() < 0 || doc.Revision < 1 ||
		doc.Explanation == "" || doc.Impact == "" || len(doc.Remedies) == 0 {
		return doc, errors.New("the page needs a title, category, severity, revision, explanation, impact and remedy")
	}
	return doc, nil
}

// parseRemedies reads a list. An item is "text", or "[safeguard] text" for a
// remedy that is only offered while that safeguard is missing.
func parseRemedies(list string, resolves bool) []Remedy {
	var remedies []Remedy
	for line := range strings.SplitSeq(list, "\n") {
		text, isItem := strings.CutPrefix(line, "- ")
		if !isItem {
			continue
		}
		remedy := Remedy{Text: text, Resolves: resolves}
		if rest, ok := strings.CutPrefix(text, "["); ok {
			remedy.Safeguard, remedy.Text, _ = strings.Cut(rest, "] ")
		}
		remedies = append(remedies, remedy)
	}
	return remedies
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
