package views

import (
	"slices"
	"strings"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/vetting/history"
	"github.com/skillvet/skillvet/scanner/report"
)

// setting is what surrounds a finding on a page. The zero value offers no link and no form.
type setting struct {
	Access
	// report is set where the finding is of the current scan, so that it can be disputed or waived.
	report *api.Report
	// version is the zero value for a scan that no status rests on.
	version api.Summary
	// compared is true if there is an earlier version for "new" to refer to.
	compared bool
	// brief folds the advice away, so that a diff comes sooner.
	brief  bool
	review *report.ModelReview
}

func (a Access) showsSource() bool { return a.Path != "" && a.Who.Known() }

func (s setting) discusses() bool { return s.report != nil && s.Who.Can(account.Discuss) }

func (s setting) thread(findingID string) api.Thread {
	if s.report == nil {
		return api.Thread{}
	}
	return s.report.Thread(findingID)
}

func (s setting) doubts(f api.Finding) []report.Doubt {
	if s.review == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.review.Doubts), func(d report.Doubt) bool {
		return d.Rule != f.Rule || d.Path != f.Path || d.Line != f.Line
	})
}

// unfolded chooses the findings that a reader needs first. The rest are a click away.
func (s setting) unfolded(f api.Finding, index int) bool {
	const most = 10
	return s.discussed(f) || !f.Waived && (index == 0 || f.Stops() && index < most)
}

// discussed reports whether somebody may be waiting to read the finding's thread.
func (s setting) discussed(f api.Finding) bool {
	return s.thread(f.ID).Open || s.thread(f.ID).Answered()
}

func withHistory(findings []api.Finding, states ...history.State) []api.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f api.Finding) bool { return !slices.Contains(states, f.History) })
}

func byEvidence(findings []api.Finding) (changed, same []api.Finding) {
	for _, f := range findings {
		if f.EvidenceChanged {
			changed = append(changed, f)
		} else {
			same = append(same, f)
		}
	}
	return changed, same
}

// strayThreads are those whose finding a rescan has dropped.
func strayThreads(r api.Report) []api.Thread {
	return slices.DeleteFunc(slices.Clone(r.Threads), func(t api.Thread) bool {
		return t.FindingID == "" || slices.ContainsFunc(r.Findings, func(f api.Finding) bool { return f.ID == t.FindingID })
	})
}

func (s setting) effectText(f api.Finding) string {
	switch {
	case f.Waived:
		return "Waived"
	case f.Stops() && s.version.Accepted():
		return "Accepted by a moderator"
	case f.Effect == report.Block:
		return "Blocks"
	case f.Effect == report.Review && !s.version.Barred():
		return "Needs review"
	default:
		return ""
	}
}

func indicatorLabel(indicator report.Indicator) string {
	if indicator.Kind != report.FileIndicator && indicator.Kind != report.PayloadIndicator {
		return strings.ReplaceAll(string(indicator.Kind), "_", " ") + " " + visible(indicator.Value)
	}
	return string(indicator.Kind) + " " + indicator.Value[:min(len(indicator.Value), 12)]
}
