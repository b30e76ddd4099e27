package api

import (
	"time"

	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/scanner/report"
)

// Overview is the state of the whole service.
type Overview struct {
	Statuses map[lifecycle.Status]int `json:"statuses"`
	// Days has the verdicts of the last two weeks' uploads, by UTC day, oldest first.
	Days       []Day   `json:"days"`
	QueueAge   []Tally `json:"queue_age"`
	MostWaived []Tally `json:"most_waived"`
	// Rules has each rule that ever stopped a version, the busiest first.
	Rules []RuleRecord `json:"rules"`
}

// Day counts the verdicts on one day's uploads.
type Day struct {
	Date     string                 `json:"date"`
	Verdicts map[report.Verdict]int `json:"verdicts"`
}

// Tally is one bar of a chart.
type Tally struct {
	Label string `json:"label"`
	Count int    `json:"count"`
}

// AuditFilter narrows the audit log.
type AuditFilter struct {
	Paging
	// Search is a list of words, all of which must appear.
	Search string `query:"q"`
	// PeopleOnly leaves out what the service did by itself.
	PeopleOnly bool `query:"people_only"`
}

// AuditEntry is one row of the audit log.
type AuditEntry struct {
	Actor  string    `json:"actor"`
	Action string    `json:"action"`
	Target string    `json:"target"`
	Detail string    `json:"detail"`
	At     time.Time `json:"at"`
}
