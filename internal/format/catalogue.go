package format

import (
	"fmt"
	"io"

	"github.com/skillvet/skillvet/scanner/report"
	"github.com/skillvet/skillvet/scanner/rules"
)

// WriteCatalogue lists rules under their categories.
func WriteCatalogue(w io.Writer, terminal Terminal, docs []rules.Doc) error {
	p := page{Terminal: terminal}
	longest := 0
	for _, doc := range docs {
		longest = max(longest, len(doc.ID))
	}
	var category report.Category
	for _, doc := range docs {
		if doc.Category != category {
			if category != "" {
				p.line()
			}
			category = doc.Category
			p.line(p.paint(bold, string(category)+" "+category.Name()))
		}
		severity := p.paint(levelStyles[doc.Severity.Level()], fmt.Sprintf("%-8s", doc.Severity))
		p.line(fmt.Sprintf("  %-*s  ", longest, doc.ID), severity, "  ", Safe(doc.Title))
	}
	p.line()
	p.line(count(len(docs), "rule"), ", each with its worst severity. `skillvet explain RULE` tells more.")
	return p.flush(w)
}

// WriteRule explains one rule.
func WriteRule(w io.Writer, terminal Terminal, doc rules.Doc) error {
	p := page{Terminal: terminal}
	p.line(p.paint(levelStyles[doc.Severity.Level()], doc.ID), ": ", p.paint(bold, doc.Title))
	p.line("  ", p.paint(dim, fmt.Sprintf("%s %s; at worst %s; revision %d", doc.Category, doc.Category.Name(), doc.Severity, doc.Revision)))
	p.section("What it finds", doc.Explanation)
	p.section("Impact", doc.Impact)
	remedies := make([]string, len(doc.Remedies))
	for i, remedy := range doc.Remedies {
		if remedies[i] = remedy.Text + " " + doc.Outcome(remedy); remedy.Safeguard != "" {
			remedies[i] += " (Safeguard: " + remedy.Safeguard + ".)"
		}
	}
	p.steps("How to fix it", remedies)
	p.example("Flagged", doc.Flagged)
	p.example("Repaired", doc.Repaired)
	return p.flush(w)
}
