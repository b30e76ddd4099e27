package format

import (
	"fmt"

	"github.com/skillvet/skillvet/scanner/report"
)

func (t *textWriter) modelReview(review *report.ModelReview) {
	if review == nil {
		return
	}
	t.heading("Second opinion")
	if review.Pending {
		t.hang("    ", review.Model+" has yet to answer.")
		return
	}
	var unread []report.ModelCoverage
	for _, c := range review.Coverage {
		if c.State != report.Analysed {
			unread = append(unread, c)
		}
	}
	usage := review.Usage
	t.hang("    ", fmt.Sprintf("%s read %d of %s, using %s in %s; %s came from the cache.",
		review.Model, len(review.Coverage)-len(unread), count(len(review.Coverage), "file"),
		count(usage.Tokens(), "token"), count(usage.Requests, "request"), count(usage.CachedParts, "part")))
	if review.Failure != "" {
		t.hang("    - ", "It did not finish: "+review.Failure)
	}
	for _, c := range unread[:min(len(unread), maxListedGaps)] {
		t.hang("    - ", fmt.Sprintf("%s: %s read (%s)", c.Path, count(c.LinesRead, "line"), c.Reason))
	}
	if review.Discarded > 0 {
		t.hang("    - ", fmt.Sprintf("Discarded %s whose quotation is not in the skill.", count(review.Discarded, "finding")))
	}
	for _, d := range review.Doubts {
		t.hang("    - ", fmt.Sprintf("It doubts %s at %s:%d, which changes nothing: %s", d.Rule, d.Path, d.Line, d.Reason))
	}
}
