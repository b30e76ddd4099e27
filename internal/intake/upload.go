package intake

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/api/fault"
	"github.com/skillvet/skillvet/internal/queue"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/vetting"
	"github.com/skillvet/skillvet/internal/vetting/history"
	"github.com/skillvet/skillvet/scanner/archive"
	"github.com/skillvet/skillvet/scanner/report"
)

// UploadUnnamed is Upload for a client that names no publisher, skill or
// version. Each archive becomes a skill of its own, named for its digest, since
// unrelated skills must not share a history or a waiver.
func (s *Service) UploadUnnamed(ctx context.Context, who account.Principal, body io.Reader) (v store.Version, err error) {
	err = s.receive(body, s.roomToStore(ctx, vetting.UnnamedPublisher), func(data []byte) (err error) {
		sum := sha256.Sum256(data)
		v, _, err = s.admit(ctx, who, api.Ref{Publisher: vetting.UnnamedPublisher, Name: hex.EncodeToString(sum[:16]), Version: "1"}, arrival{}, data)
		return err
	})
	return v, err
}

// Upload stores a version and queues its scan, in one transaction. It reports
// false if the version was there already, with the same bytes.
func (s *Service) Upload(ctx context.Context, who account.Principal, ref api.Ref, body io.Reader) (v store.Version, created bool, err error) {
	return s.upload(ctx, who, ref, arrival{}, body)
}

func (s *Service) upload(ctx context.Context, who account.Principal, ref api.Ref, how arrival, body io.Reader) (v store.Version, created bool, err error) {
	if err := cmp.Or(ref.Validate(), mayUpload(who, ref.Publisher)); err != nil {
		return v, false, err
	}
	owner := ref.Publisher
	if how.imported {
		owner = importOwner
	}
	err = s.receive(body, s.roomToStore(ctx, owner), func(data []byte) (err error) {
		v, created, err = s.admit(ctx, who, ref, how, data)
		return err
	})
	return v, created, err
}

func mayUpload(who account.Principal, publisher string) error {
	if !who.ActsFor(publisher) {
		return fault.New(fault.Forbidden, "forbidden", "You do not act for the publisher %q. An admin can grant that.", publisher)
	}
	return nil
}

func (s *Service) admit(ctx context.Context, who account.Principal, ref api.Ref, how arrival, data []byte) (v store.Version, created bool, err error) {
	bundle, err := archive.Open(data, s.core.Limits())
	if err != nil {
		return v, false, err
	}
	row := store.InsertVersionParams{
		Publisher: ref.Publisher, Name: ref.Name, Version: ref.Version,
		Digest: fmt.Sprintf("sha256:%x", sha256.Sum256(data)), ContentDigest: contentDigest(bundle),
		Size: int64(len(data)), ReportToken: rand.Text(), UploadedBy: who.Name, Imported: how.imported, OriginalDate: how.date,
	}
	if who.UserID != 0 {
		row.UploaderID = &who.UserID
	}
	err = s.core.InTx(ctx, func(tx pgx.Tx, q *store.Queries) (err error) {
		if v, created, err = insertVersion(ctx, q, row, data); err != nil || !created {
			return err
		}
		if err := q.Audit(ctx, who.Actor, "version.uploaded", ref.String(), how.describe(v)); err != nil {
			return err
		}
		return s.queueScan(ctx, tx, v)
	})
	return v, created, err
}

func insertVersion(ctx context.Context, q *store.Queries, row store.InsertVersionParams, data []byte) (v store.Version, created bool, err error) {
	if err := q.EnsurePublisher(ctx, row.Publisher); err != nil {
		return v, false, err
	}
	// The skill's lock makes IDs follow commit order, which history relies on.
	if row.SkillID, err = q.EnsureSkill(ctx, row.Publisher, row.Name); err != nil {
		return v, false, err
	}
	v, err = q.GetVersion(ctx, row.Publisher, row.Name, row.Version)
	if err == nil && v.Digest != row.Digest {
		err = fault.New(fault.Conflict, "version_exists",
			"Version %s exists with other bytes (%s). A version never changes: upload this as a new one.", v.Version, v.Digest)
	}
	if !store.Missing(err) {
		return v, false, err
	}
	if err := q.PutArchive(ctx, row.Digest, data); err != nil {
		return v, false, err
	}
	if v, err = q.InsertVersion(ctx, row); err != nil {
		return v, false, err
	}
	return v, true, q.SetLatestVersion(ctx, v.ID, v.SkillID, row.OriginalDate)
}

func (s *Service) queueScan(ctx context.Context, tx pgx.Tx, v store.Version) error {
	priority, err := scanPriority(ctx, s.q.WithTx(tx), v)
	if err != nil {
		return err
	}
	_, err = s.core.Jobs.InsertTx(ctx, tx, queue.Scan{VersionID: v.ID}, &river.InsertOpts{Priority: priority})
	return err
}

// scanPriority falls as a publisher's backlog grows, so that one publisher's
// flood does not keep the others waiting. Imports come last. River runs 1 first.
func scanPriority(ctx context.Context, q *store.Queries, v store.Version) (int, error) {
	if importing(v) {
		return 4, nil
	}
	backlog, err := q.CountPending(ctx, v.Publisher)
	switch {
	case v.Rescanning || backlog > 20:
		return 3, err
	case backlog > 3:
		return 2, err
	default:
		return 1, err
	}
}

// Check scans an archive under the current policy, and keeps nothing.
func (s *Service) Check(ctx context.Context, who account.Principal, body io.Reader) (checked api.Checked, err error) {
	err = s.receive(body, s.roomToCheck(ctx, who), func(data []byte) (err error) {
		checked, err = s.check(ctx, who, data)
		return err
	})
	return checked, err
}

func (s *Service) check(ctx context.Context, who account.Principal, data []byte) (api.Checked, error) {
	var rep report.Report
	err := ErrNoTurn
	for errors.Is(err, ErrNoTurn) {
		err = s.checks.run(ctx, who.Key(), forEver, func(ctx context.Context) (err error) {
			rep, err = s.config.Scanner.Scan(ctx, data)
			return err
		})
	}
	if err != nil {
		return api.Checked{}, err
	}
	p, _, err := s.core.CurrentPolicy(ctx, s.q)
	if err != nil {
		return api.Checked{}, err
	}
	list, err := s.core.ThreatList(ctx, s.q)
	if err != nil {
		return api.Checked{}, err
	}
	rep = p.Apply(list.Apply(rep), nil)
	return api.Checked{Verdict: rep.Verdict, Analysis: vetting.AnalysisOf(vetting.Scan{Report: rep, IDs: history.IDs(rep.Findings)}, p, rep.Reasons)}, nil
}
