package reporting

import (
	"cmp"
	"context"
	"slices"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/api/fault"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/vetting"
	"github.com/skillvet/skillvet/scanner"
	"github.com/skillvet/skillvet/scanner/archive"
	"github.com/skillvet/skillvet/scanner/report"
)

const maxSourceBytes = 1 << 20

// Source returns a file of a version, or its SKILL.md if path is empty.
func (s *Service) Source(ctx context.Context, v store.Version, path string) (api.Source, error) {
	analysis, _, err := s.analysis(ctx, v)
	if err != nil {
		return api.Source{}, err
	}
	release, err := s.core.Reserve(ctx, v.Size)
	if err != nil {
		return api.Source{}, err
	}
	defer release()
	bundle, err := s.core.OpenStored(ctx, v)
	if err != nil {
		return api.Source{}, err
	}
	source := api.Source{Version: s.core.Summarise(v), Path: cmp.Or(path, bundle.Entry), Findings: []api.Finding{}}
	counts := map[string]int{}
	for _, f := range analysis.Findings {
		counts[f.Path]++
		if f.Path == source.Path || slices.ContainsFunc(f.Related, func(l report.Location) bool { return l.Path == source.Path }) {
			source.Findings = append(source.Findings, f)
		}
	}
	found := false
	for _, file := range bundle.Files {
		source.Files = append(source.Files, api.SourceFile{Path: file.Path, Size: len(file.Data), Findings: counts[file.Path]})
		if file.Path == source.Path {
			found = true
			source.Text, source.Omitted = textOf(bundle, file)
		}
	}
	if !found {
		return api.Source{}, fault.Missing("file")
	}
	return source, nil
}

// Download passes the bytes that were uploaded to send. They are not masked, so the audit log records who had them.
func (s *Service) Download(ctx context.Context, who account.Principal, v store.Version, send func(data []byte) error) error {
	release, err := s.core.Reserve(ctx, v.Size)
	if err != nil {
		return err
	}
	defer release()
	data, err := s.q.GetArchive(ctx, v.Digest)
	if store.Missing(err) {
		return vetting.ErrArchiveGone
	} else if err != nil {
		return err
	}
	if err := s.q.Audit(ctx, who.Actor, "archive.downloaded", vetting.RefOf(v).String(), v.Digest); err != nil {
		return err
	}
	return send(data)
}

func textOf(bundle *archive.Bundle, file archive.File) (text, omitted string) {
	switch {
	case file.Link != "":
		return "", "This is a link to " + file.Link + ", which is never followed."
	case len(file.Data) > maxSourceBytes:
		return "", "This file is over 1 MiB, which is too large to show."
	}
	if text, ok := scanner.Sources(bundle)(file.Data); ok {
		return text, ""
	}
	return "", "This is a binary file."
}
