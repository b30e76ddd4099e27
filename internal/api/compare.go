package api

import (
	"time"

	"github.com/skillvet/skillvet/internal/vetting/filediff"
	"github.com/skillvet/skillvet/scanner/report"
)

// Comparison is what changed from one version of a skill to another.
type Comparison struct {
	// From is absent when there is nothing to compare with.
	From *Summary `json:"from,omitempty"`
	To   Summary  `json:"to"`
	// Findings are those of To, each new or unchanged against From.
	Findings   []Finding           `json:"findings"`
	Fixed      []Finding           `json:"fixed"`
	Unverified []Finding           `json:"unverified"`
	Gained     []report.Capability `json:"capabilities_gained"`
	Lost       []report.Capability `json:"capabilities_lost"`
	Files      []filediff.File     `json:"files"`
	// FilesGone means that an archive is no longer stored, so Files is empty.
	FilesGone bool `json:"files_unavailable,omitempty"`
}

// Review is what a moderator decides on: the report, and what changed since the last approved upload.
type Review struct {
	Report  Report     `json:"report"`
	Changes Comparison `json:"changes"`
	Record  Record     `json:"record"`
	// Original is absent unless the version is a near copy of another publisher's earlier skill.
	Original *Original `json:"original,omitempty"`
}

// Record is what moderators have decided that bears on a version. It is read
// on each request, so it includes what they did after the upload.
type Record struct {
	SuspendedAt     *time.Time `json:"publisher_suspended_at,omitempty"`
	SuspendedReason string     `json:"publisher_suspended_reason,omitempty"`
	// Copies have the same files, and Versions are of the same skill. A moderator
	// rejected or revoked each. Either list has at most ten.
	Copies   []Summary `json:"rejected_copies"`
	Versions []Summary `json:"rejected_versions"`
}

// Source is one file of a version, and the list of the others.
type Source struct {
	Version Summary      `json:"version"`
	Files   []SourceFile `json:"files"`
	Path    string       `json:"path"`
	// Text is decoded, with secrets masked. If it cannot be shown, Omitted says why.
	Text    string `json:"text"`
	Omitted string `json:"omitted,omitempty"`
	// Findings are those with any location in this file.
	Findings []Finding `json:"findings"`
}

// SourceFile is an entry in a version's list of files.
type SourceFile struct {
	Path     string `json:"path"`
	Size     int    `json:"size"`
	Findings int    `json:"findings"`
}
