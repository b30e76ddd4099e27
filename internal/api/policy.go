package api

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/scanner/policy"
	"github.com/skillvet/skillvet/scanner/report"
)

// Effect is what a policy would do to one version.
type Effect struct {
	Summary
	NewVerdict report.Verdict   `json:"new_verdict"`
	NewStatus  lifecycle.Status `json:"new_status"`
	// NewQueued says whether it would need a moderator afterwards.
	NewQueued bool `json:"new_queued"`
	// RescanStatus is what a later rescan would make it, if that found the same.
	RescanStatus lifecycle.Status `json:"status_after_rescan"`
}

// PolicyPreview is what a policy would change.
type PolicyPreview struct {
	Page[Effect]
	// Revision is that of the policy in force, which the preview compares with.
	Revision int             `json:"revision"`
	Changes  []SettingChange `json:"changes"`
	// Totals come with the first page only.
	Totals *PolicyTotals `json:"totals,omitempty"`
	// CustomRules come with the totals, if the policy changes any of them.
	CustomRules []CustomRuleTotal `json:"custom_rules,omitempty"`
}

// PolicyTotals counts the effects of a policy, over all pages.
type PolicyTotals struct {
	Affected         int `json:"affected"`
	ReleasedHeld     int `json:"released_held"`
	ReleasedRejected int `json:"released_rejected"`
	Rejected         int `json:"rejected"`
	Revoked          int `json:"revoked"`
	// Queued counts the versions that would join the queue.
	Queued           int `json:"queued"`
	RejectedByRescan int `json:"rejected_by_rescan"`
	RevokedByRescan  int `json:"revoked_by_rescan"`
	// Complete is false if there were too many versions to judge them all.
	Complete bool `json:"complete"`
}

// CustomRuleTotal counts the versions that would have a custom rule's finding, whatever their verdict.
type CustomRuleTotal struct {
	Name         string `json:"name"`
	Matched      int    `json:"matched"`
	NotEvaluated int    `json:"not_evaluated"`
}

// CountCustom counts one version's findings of the custom rules.
func (p *PolicyPreview) CountCustom(findings []report.Finding) {
	for _, f := range findings {
		i := slices.IndexFunc(p.CustomRules, func(total CustomRuleTotal) bool { return total.Name == f.Rule })
		switch {
		case i < 0 || f.Step != policy.CustomStep:
		case f.Subject == policy.NotEvaluated:
			p.CustomRules[i].NotEvaluated++
		default:
			p.CustomRules[i].Matched++
		}
	}
}

// Add counts one effect.
func (t *PolicyTotals) Add(e Effect) {
	t.Affected++
	switch {
	case e.RescanStatus != e.NewStatus && e.RescanStatus == lifecycle.Revoked:
		t.RevokedByRescan++
	case e.RescanStatus != e.NewStatus && e.RescanStatus == lifecycle.Rejected:
		t.RejectedByRescan++
	case e.NewStatus == e.Status:
	case e.NewStatus == lifecycle.Revoked:
		t.Revoked++
	case e.NewStatus == lifecycle.Rejected:
		t.Rejected++
	case e.NewStatus == lifecycle.Approved && e.Status == lifecycle.Rejected:
		t.ReleasedRejected++
	case e.NewStatus == lifecycle.Approved:
		t.ReleasedHeld++
	}
	if e.NewQueued && e.QueuedAt == nil {
		t.Queued++
	}
}

// SettingChange is one difference between two policies. An empty value is a key that is not set.
type SettingChange struct {
	// Setting is a key such as "block_at" or "rules.remote-execution".
	Setting string `json:"setting"`
	From    string `json:"from"`
	To      string `json:"to"`
}

func (c SettingChange) String() string {
	unset := "default"
	if strings.HasPrefix(c.Setting, "custom_rules.") {
		unset = "none"
	}
	return fmt.Sprintf("%s: %s → %s", c.Setting, cmp.Or(c.From, unset), cmp.Or(c.To, unset))
}

// PolicyRevision is a policy that is or was in force.
type PolicyRevision struct {
	Revision int           `json:"revision"`
	Policy   policy.Policy `json:"policy"`
	// Changes are against the revision before.
	Changes []SettingChange `json:"changes"`
	// By and At are absent for the default policy.
	By     string     `json:"by,omitempty"`
	At     *time.Time `json:"at,omitempty"`
	Reason string     `json:"reason,omitempty"`
}

// SweepKind says what a sweep does to each version.
type SweepKind string

// The kinds of sweep. At most one of each runs at a time.
const (
	RescanSweep SweepKind = "rescan"
	PolicySweep SweepKind = "policy"
)

// Sweep is the progress of a pass over all versions.
type Sweep struct {
	ID        int64     `json:"id"`
	Kind      SweepKind `json:"kind"`
	RuleSet   string    `json:"rule_set"`
	StartedBy string    `json:"started_by"`
	Total     int       `json:"total"`
	Done      int       `json:"done"`
	// Changed counts the versions that got another status, or joined or left the queue.
	Changed    int        `json:"changed"`
	Failed     int        `json:"failed"`
	Cancelled  bool       `json:"cancelled"`
	StartedAt  time.Time  `json:"started_at"`
	FinishedAt *time.Time `json:"finished_at,omitempty"`
}
