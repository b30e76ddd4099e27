package views

import (
	"fmt"
	"strings"

	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/scanner/report"
)

func statusSentence(r api.Report) string {
	switch {
	case r.Status == lifecycle.Pending:
		return "Scanning…"
	case r.Status == lifecycle.Approved:
		return "Approved: this version may be published"
	case r.Status == lifecycle.Held:
		return "Held for review"
	case r.ByModerator:
		return capital(r.Status) + " by a moderator"
	case len(r.Decisions) > 0:
		return capital(r.Status) + " by " + r.Decisions[len(r.Decisions)-1].Cause.Agent()
	default:
		return capital(r.Status)
	}
}

func verdictSentence(verdict report.Verdict) string {
	switch verdict {
	case report.Pass:
		return "Pass: nothing here stops publication"
	case report.Block:
		return "Block: this would be rejected"
	default:
		return "Review: this would be held for a moderator"
	}
}

func decisionSentence(d api.Decision) string {
	switch {
	case d.From == d.To:
		return visible(d.By) + " upheld the status"
	case d.Cause == lifecycle.Moderator:
		return fmt.Sprintf("%s by %s", capital(d.To), visible(d.By))
	case d.Cause == lifecycle.FirstScan:
		return capital(d.To) + " by the scan"
	default:
		return capital(d.To) + " after " + d.Cause.Agent()
	}
}

// reasonTarget is the anchor of the finding that a reason is about, or empty.
func reasonTarget(reason string, findings []api.Finding) string {
	for _, f := range findings {
		at := f.Path
		if f.Line > 0 {
			at = fmt.Sprintf("%s:%d", f.Path, f.Line)
		}
		if f.Stops() && strings.HasPrefix(reason, f.Title+" (") && strings.HasSuffix(reason, " at "+at) {
			return "#" + findingAnchor(f.ID)
		}
	}
	return ""
}

func actionLabel(action api.Action, status lifecycle.Status) string {
	if action == api.Uphold {
		return "Keep it " + string(status)
	}
	return capital(action)
}

// badgeMarkdown is the line that puts a version's badge in a README.
func badgeMarkdown(v api.Summary, linked bool) string {
	site, _, _ := strings.Cut(v.ReportURL, "/r/")
	image := fmt.Sprintf("![skillvet: approved](%s%s/badge.svg)", site, VersionPath(v.Ref))
	if !linked {
		return image
	}
	return fmt.Sprintf("[%s](%s%s)", image, site, v.PublicPath())
}
