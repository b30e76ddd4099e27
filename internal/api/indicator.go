package api

import (
	"time"

	"github.com/skillvet/skillvet/internal/indicator"
	"github.com/skillvet/skillvet/internal/vetting/filediff"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/scanner/report"
)

// ThreatRequest is an entry for the threat list.
type ThreatRequest struct {
	// Kind is guessed from the value if it is empty.
	Kind   report.IndicatorKind `json:"kind,omitempty" form:"kind"`
	Value  string               `json:"value" form:"value"`
	Action indicator.Action     `json:"action" form:"action"`
	// Reason is shown to the publisher of a version that matches.
	Reason string `json:"reason" form:"reason"`
}

// Threat is an entry of the threat list.
type Threat struct {
	ID int64 `json:"id"`
	ThreatRequest
	Author    string     `json:"author"`
	CreatedAt time.Time  `json:"created_at"`
	RemovedBy string     `json:"removed_by,omitempty"`
	RemovedAt *time.Time `json:"removed_at,omitempty"`
	Revision  int64      `json:"revision"`
}

// AddedThreat is a new entry, with the number of stored versions that it is being applied to.
type AddedThreat struct {
	Threat
	Matches int `json:"matches"`
}

// ThreatFilter narrows the threat list.
type ThreatFilter struct {
	Paging
	// Search is words of an entry, or a value that an entry covers.
	Search  string               `query:"q"`
	Kind    report.IndicatorKind `query:"kind"`
	Action  indicator.Action     `query:"action"`
	Removed bool                 `query:"removed"`
}

// ThreatList is a page of the list, and the work that it has yet to do.
type ThreatList struct {
	Page[Threat]
	// Applying counts the versions that a change has yet to reach.
	Applying int `json:"applying"`
	// Unindexed counts the versions from before an upgrade that cannot be matched yet.
	Unindexed int `json:"unindexed"`
}

// ThreatEffect is what a change of the list would do to one version.
type ThreatEffect struct {
	Summary
	NewVerdict report.Verdict   `json:"new_verdict,omitempty"`
	NewStatus  lifecycle.Status `json:"new_status"`
	NewQueued  bool             `json:"new_queued"`
}

// ThreatPreview is what a change of the list would do.
type ThreatPreview struct {
	// Items are the newest of the matching versions.
	Items []ThreatEffect `json:"items"`
	// Entries are the first of those that would be added, as they were understood.
	Entries []ThreatRequest `json:"entries"`
	ThreatImport
	Revoked  int `json:"revoked"`
	Rejected int `json:"rejected"`
	Approved int `json:"approved"`
	// Queued counts the versions that would join the queue.
	Queued int `json:"queued"`
	// Complete is false if there were too many matches to judge them all.
	Complete  bool `json:"complete"`
	Unindexed int  `json:"unindexed"`
}

// Add counts one effect.
func (p *ThreatPreview) Add(e ThreatEffect) {
	switch e.NewStatus {
	case e.Status:
	case lifecycle.Revoked:
		p.Revoked++
	case lifecycle.Rejected:
		p.Rejected++
	case lifecycle.Approved:
		p.Approved++
	}
	if e.NewQueued && e.QueuedAt == nil {
		p.Queued++
	}
	if len(p.Items) < MaxPageSize {
		p.Items = append(p.Items, e)
	}
}

// ThreatImport counts the rows of an import, and the stored versions that they match.
type ThreatImport struct {
	Added int `json:"added"`
	// Listed counts the rows that were on the list already.
	Listed  int `json:"already_listed"`
	Matches int `json:"matches"`
}

// Copies is the answer to a search.
type Copies struct {
	Page[Summary]
	// Searched is the value as it was understood.
	Searched report.Indicator `json:"searched,omitzero"`
	// Problem says why a value that found nothing could not be read.
	Problem string `json:"problem,omitempty"`
	// Unindexed counts the versions from before an upgrade that can only be found by their findings so far.
	Unindexed int `json:"unindexed"`
}

// NearCopy is another publisher's version with much the same SKILL.md.
type NearCopy struct {
	Summary
	// Similarity is the estimated share of the two texts that is in both, from 0.5 to 1.
	Similarity float64 `json:"similarity"`
	// Earlier is true if it was uploaded before the version that it is compared with.
	Earlier bool `json:"earlier"`
}

// Original is the earlier skill that a version is a near copy of, and how the two differ.
type Original struct {
	NearCopy
	// Files have only the lines that differ.
	Files     []filediff.File `json:"files"`
	FilesGone bool            `json:"files_unavailable,omitempty"`
}

// RevocationRequest stops a publisher whole.
type RevocationRequest struct {
	Reason string `json:"reason" form:"reason"`
	// Suspend also holds their new uploads.
	Suspend bool `json:"suspend,omitempty" form:"suspend"`
}
