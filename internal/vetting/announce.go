package vetting

import (
	"context"
	"slices"

	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/queue"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/webhook"
)

// publishMove tells registries of the status that the version has just got.
func (c *Change) publishMove(ctx context.Context, reason string) (err error) {
	data := c.eventData()
	data.Reason, data.Headline = store.Text(reason), c.Version.Headline
	if data.Finding, err = c.headlineFinding(ctx); err != nil {
		return err
	}
	return webhook.Publish(ctx, c.Tx, c.s.Jobs, c.Version.ID, data)
}

// AnnounceComment tells those who asked. Call it last: it takes the feed's lock.
func (c *Change) AnnounceComment(ctx context.Context, findingID string, row store.Comment) error {
	if err := c.mail(ctx, queue.Reply, row.ID); err != nil {
		return err
	}
	data := c.eventData()
	data.Comment = &webhook.Comment{
		FindingID: findingID, Comment: api.Comment{Author: row.Author, ByModerator: row.ByModerator, Body: row.Body, At: row.CreatedAt.UTC()},
	}
	return webhook.Publish(ctx, c.Tx, c.s.Jobs, c.Version.ID, data)
}

// mail only queues a job, so the mail server has no part in a change.
func (c *Change) mail(ctx context.Context, topic queue.Topic, id int64) error {
	if !c.s.config.Mail {
		return nil
	}
	_, err := c.s.Jobs.InsertTx(ctx, c.Tx, queue.Announce{Topic: topic, ID: id}, nil)
	return err
}

func (c *Change) eventData() webhook.Version {
	v := c.Version
	return webhook.Version{
		Publisher: v.Publisher, Name: v.Name, Version: v.Version, Digest: v.Digest,
		Status: v.Status, Verdict: v.Verdict, ReportURL: c.s.reportURL(v), Sequence: int(v.Sequence),
	}
}

// headlineFinding is the first of the worst findings that are not waived, as in summarise.
func (c *Change) headlineFinding(ctx context.Context) (*webhook.Finding, error) {
	v := c.Version
	if v.Severity == "" {
		return nil, nil
	}
	scan, p, err := c.judged(ctx)
	for i, f := range scan.Findings {
		if p.Severity(f) == v.Severity && !slices.Contains(v.Waived, scan.IDs[i]) {
			return &webhook.Finding{ID: scan.IDs[i], Rule: f.Rule, Category: f.Category, Severity: v.Severity, Title: f.Title, Path: f.Path, Line: f.Line}, err
		}
	}
	return nil, err
}
