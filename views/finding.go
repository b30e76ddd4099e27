package views

import (
	"slices"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/history"
	"github.com/skillvet/skillvet/internal/vetting"
	"github.com/skillvet/skillvet/scanner/report"
)

// setting is what surrounds a finding on a page. The zero value offers no link and no form.
type setting struct {
	Access
	// report is set where the finding is of the current scan, so that it can be disputed or waived.
	report *vetting.Report
	// compared is true if there is an earlier version for "new" to refer to.
	compared bool
	// brief folds the advice away, so that a diff comes sooner.
	brief  bool
	review *report.ModelReview
}

func (a Access) showsSource() bool { return a.Path != "" && a.Who.Known() }

func (s setting) discusses() bool { return s.report != nil && s.Who.Can(account.Discuss) }

func (s setting) thread(findingID string) vetting.Thread {
	if s.report == nil {
		return vetting.Thread{}
	}
	return s.report.Thread(findingID)
}

func (s setting) doubts(f vetting.Finding) []report.Doubt {
	if s.review == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.review.Doubts), func(d report.Doubt) bool {
		return d.Rule != f.Rule || d.Path != f.Path || d.Line != f.Line
	})
}

// unfolded chooses the findings that a reader needs first. The rest are a click away.
func (s setting) unfolded(f vetting.Finding, index int) bool {
	const most = 10
	return s.thread(f.ID).Open || !f.Waived && (index == 0 || f.Stops() && index < most)
}

func withHistory(findings []vetting.Finding, states ...history.State) []vetting.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f vetting.Finding) bool { return !slices.Contains(states, f.History) })
}

// strayThreads are those whose finding a rescan has dropped.
func strayThreads(r vetting.Report) []vetting.Thread {
	return slices.DeleteFunc(slices.Clone(r.Threads), func(t vetting.Thread) bool {
		return t.FindingID == "" || slices.ContainsFunc(r.Findings, func(f vetting.Finding) bool { return f.ID == t.FindingID })
	})
}

func effectText(f vetting.Finding) string {
	switch {
	case f.Waived:
		return "Waived"
	case f.Effect == report.Block:
		return "Blocks"
	case f.Effect == report.Review:
		return "Needs review"
	default:
		return ""
	}
}

func indicatorLabel(indicator report.Indicator) string {
	if indicator.Kind == report.HostIndicator {
		return "host " + visible(indicator.Value)
	}
	return string(indicator.Kind) + " " + indicator.Value[:min(len(indicator.Value), 12)]
}
