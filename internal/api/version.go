package api

import (
	"fmt"
	"time"

	"github.com/skillvet/skillvet/internal/api/fault"
	"github.com/skillvet/skillvet/internal/api/input"
	"github.com/skillvet/skillvet/internal/vetting/history"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/scanner/report"
)

// Ref names a version.
type Ref struct {
	Publisher string `json:"publisher" form:"publisher"`
	Name      string `json:"name" form:"name"`
	Version   string `json:"version" form:"version"`
}

func (r Ref) String() string { return fmt.Sprintf("%s/%s@%s", r.Publisher, r.Name, r.Version) }

// Validate checks that each part is a legal name.
func (r Ref) Validate() error {
	if err := input.Name("publisher", r.Publisher); err != nil {
		return err
	}
	if err := input.Name("skill name", r.Name); err != nil {
		return err
	}
	return input.Name("version", r.Version)
}

// ImportOptions mark an upload as a part of a catalogue's import.
type ImportOptions struct {
	// Import puts the version behind every live upload.
	Import bool `query:"import"`
	// UploadedAt is the version's original date, in RFC 3339. It implies Import.
	UploadedAt string `query:"uploaded_at"`
}

// Date is nil if none was given.
func (o ImportOptions) Date() (*time.Time, error) {
	if o.UploadedAt == "" {
		return nil, nil
	}
	date, err := time.Parse(time.RFC3339, o.UploadedAt)
	if err != nil {
		return nil, fault.New(fault.Invalid, "bad_date", "uploaded_at is a time such as 2025-03-14T09:30:00Z.")
	}
	return &date, nil
}

// SkillFilter narrows the list of skills.
type SkillFilter struct {
	Paging
	// Search is a list of words, all of which must appear in "publisher/name".
	Search    string `query:"q"`
	Publisher string `query:"publisher"`
	// Status is that of the versions that are listed.
	Status   lifecycle.Status `query:"status"`
	Versions Listing          `query:"versions"`
}

// Listing says which of a skill's versions a list shows.
type Listing string

// The listings. The default is LatestVersions.
const (
	LatestVersions Listing = "latest"
	AllVersions    Listing = "all"
)

// PublisherFilter narrows the list on a publisher's page.
type PublisherFilter struct {
	Paging
	Status   lifecycle.Status `query:"status"`
	Versions Listing          `query:"versions"`
}

// Skill is one page of a skill's versions, newest first.
type Skill struct {
	Publisher string `json:"publisher"`
	Name      string `json:"name"`
	Page[Upload]
}

// Upload is a version with the number of findings in each state of history.
type Upload struct {
	Summary
	History map[history.State]int `json:"history"`
}

// Summary is a version as lists show it.
type Summary struct {
	Ref
	Digest string           `json:"digest"`
	Status lifecycle.Status `json:"status"`
	// Verdict is absent while the version is pending.
	Verdict   report.Verdict `json:"verdict,omitempty"`
	ReportURL string         `json:"report_url"`
	// Sequence is that of the latest webhook.
	Sequence int `json:"sequence"`
	// Revision can be sent with a decision, which is refused if the version has changed since.
	Revision    int       `json:"revision"`
	ByModerator bool      `json:"decided_by_moderator"`
	Size        int64     `json:"size"`
	UploadedAt  time.Time `json:"uploaded_at"`
	// ImportedAt is when an imported version arrived. UploadedAt may then be its original date.
	ImportedAt *time.Time `json:"imported_at,omitempty"`
	// Holds are the reasons that need a moderator whatever the findings are.
	Holds []string `json:"holds"`
	// Headline, Severity and Counts describe the findings that are not waived.
	Headline string          `json:"headline,omitempty"`
	Severity report.Severity `json:"severity,omitempty"`
	Counts   Counts          `json:"counts"`
	// Flagged is an approved version with a finding that a moderator has yet to see.
	Flagged    bool       `json:"flagged"`
	FlagReason string     `json:"flag_reason,omitempty"`
	Disputed   bool       `json:"disputed"`
	Rescanning bool       `json:"rescanning"`
	QueuedAt   *time.Time `json:"queued_at,omitempty"`
}

// Counts are findings by level.
type Counts struct {
	Errors   int `json:"errors"`
	Warnings int `json:"warnings"`
	Notes    int `json:"notes"`
}

// Actions lists what a moderator can do with the version as it stands.
func (v Summary) Actions() []Action {
	var actions []Action
	for _, action := range []Action{Approve, Reject, Revoke} {
		if lifecycle.Allowed(lifecycle.State{Status: v.Status, ByModerator: v.ByModerator}, actionTargets[action], lifecycle.Moderator) {
			actions = append(actions, action)
		}
	}
	if v.Status != lifecycle.Pending && v.Status != lifecycle.Held {
		actions = append(actions, Uphold)
	}
	return actions
}

// Publisher is a publisher's standing, and one page of their skills.
type Publisher struct {
	Name            string     `json:"name"`
	SuspendedAt     *time.Time `json:"suspended_at,omitempty"`
	SuspendedReason string     `json:"suspended_reason,omitempty"`
	Revision        int        `json:"revision"`
	// Approved counts all their approved versions, however old.
	Approved int `json:"approved_versions"`
	Page[Summary]
}

// Accepted reports whether a moderator has approved the version with all the findings that it has.
func (v Summary) Accepted() bool {
	return v.Status == lifecycle.Approved && v.ByModerator && !v.Flagged
}

// Barred reports whether a moderator has rejected or revoked the version.
func (v Summary) Barred() bool { return v.ByModerator && v.Status != lifecycle.Approved }
