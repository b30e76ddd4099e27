package views

import (
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/scanner/report"
)

// tone is a class that gives a colour. Each has its own shape too, so that
// colour is never the only sign.
type tone string

const (
	good    tone = "good"
	warn    tone = "warn"
	bad     tone = "bad"
	info    tone = "info"
	neutral tone = "neutral"
)

// shapes are outlines on a grid of 16.
var shapes = map[tone]string{
	good:    "M14.5 8a6.5 6.5 0 1 1-13 0 6.5 6.5 0 0 1 13 0ZM5.2 8.2l2 2 3.6-4",
	warn:    "M8 1.8 15 14H1L8 1.8ZM8 6.3v3.4M8 11.7v.1",
	bad:     "M5.3 1.5h5.4l3.8 3.8v5.4l-3.8 3.8H5.3l-3.8-3.8V5.3l3.8-3.8ZM5.8 5.8l4.4 4.4M10.2 5.8l-4.4 4.4",
	info:    "M3.5 2h9A1.5 1.5 0 0 1 14 3.5v9a1.5 1.5 0 0 1-1.5 1.5h-9A1.5 1.5 0 0 1 2 12.5v-9A1.5 1.5 0 0 1 3.5 2ZM8 7.5V11M8 5v.1",
	neutral: "M14.5 8a6.5 6.5 0 1 1-13 0 6.5 6.5 0 0 1 13 0ZM5.5 8h5",
}

func statusTone(status lifecycle.Status) tone {
	switch status {
	case lifecycle.Approved:
		return good
	case lifecycle.Held:
		return warn
	case lifecycle.Rejected, lifecycle.Revoked:
		return bad
	default:
		return neutral
	}
}

func verdictTone(verdict report.Verdict) tone {
	return [...]tone{good, warn, bad}[verdict.Rank()]
}

func severityTone(severity report.Severity) tone {
	switch severity.Level() {
	case report.Error:
		return bad
	case report.Warning:
		return warn
	default:
		return info
	}
}

func safeguardTone(state report.SafeguardState) tone {
	switch state {
	case report.Enforced:
		return good
	case report.Documented:
		return warn
	case report.Absent:
		return bad
	default:
		return neutral
	}
}

func coverageTone(state report.CoverageState) tone {
	if state == report.Analysed {
		return good
	}
	return warn
}
