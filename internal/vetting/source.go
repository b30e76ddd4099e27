package vetting

import (
	"cmp"
	"context"
	"slices"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/fault"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/scanner"
	"github.com/skillvet/skillvet/scanner/archive"
	"github.com/skillvet/skillvet/scanner/report"
)

const maxSourceBytes = 1 << 20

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

// Source returns a file of a version, or its SKILL.md if path is empty.
func (s *Service) Source(ctx context.Context, v store.Version, path string) (Source, error) {
	analysis, _, err := s.analysis(ctx, v)
	if err != nil {
		return Source{}, err
	}
	release, err := s.reserve(ctx, v.Size)
	if err != nil {
		return Source{}, err
	}
	defer release()
	bundle, err := s.openStored(ctx, v)
	if err != nil {
		return Source{}, err
	}
	source := Source{Version: s.Summarise(v), Path: cmp.Or(path, bundle.Entry), Findings: []Finding{}}
	counts := map[string]int{}
	for _, f := range analysis.Findings {
		counts[f.Path]++
		if f.Path == source.Path || slices.ContainsFunc(f.Related, func(l report.Location) bool { return l.Path == source.Path }) {
			source.Findings = append(source.Findings, f)
		}
	}
	found := false
	for _, file := range bundle.Files {
		source.Files = append(source.Files, SourceFile{Path: file.Path, Size: len(file.Data), Findings: counts[file.Path]})
		if file.Path == source.Path {
			found = true
			source.Text, source.Omitted = textOf(file)
		}
	}
	if !found {
		return Source{}, fault.Missing("file")
	}
	return source, nil
}

// Download passes the bytes that were uploaded to send. They are not masked, so the audit log records who had them.
func (s *Service) Download(ctx context.Context, who account.Principal, v store.Version, send func(data []byte) error) error {
	release, err := s.reserve(ctx, v.Size)
	if err != nil {
		return err
	}
	defer release()
	data, err := s.q.GetArchive(ctx, v.Digest)
	if store.Missing(err) {
		return errArchiveGone
	} else if err != nil {
		return err
	}
	if err := s.q.Audit(ctx, who.Actor, "archive.downloaded", refOf(v).String(), v.Digest); err != nil {
		return err
	}
	return send(data)
}

func textOf(file archive.File) (text, omitted string) {
	switch {
	case file.Link != "":
		return "", "This is a link to " + file.Link + ", which is never followed."
	case len(file.Data) > maxSourceBytes:
		return "", "This file is over 1 MiB, which is too large to show."
	}
	if text, ok := scanner.Source(file.Data); ok {
		return text, ""
	}
	return "", "This is a binary file."
}
