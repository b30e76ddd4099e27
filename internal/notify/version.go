package notify

import (
	"context"
	"fmt"
	"slices"

	"github.com/skillvet/skillvet/internal/queue"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/vetting"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
)

var consequences = map[lifecycle.Status]string{
	lifecycle.Approved: "It may be published.",
	lifecycle.Held:     "It waits for a moderator. Meanwhile you can upload a corrected version, or dispute a finding.",
	lifecycle.Rejected: "It may not be published. You can upload a corrected version, or appeal.",
	lifecycle.Revoked:  "It may no longer be published. You can upload a corrected version, or appeal.",
}

// decision tells a publisher's accounts. It links to the page that needs sign-in, since mail gets forwarded.
func (s *Service) decision(ctx context.Context, q *store.Queries, id int64) (notice, error) {
	row, err := q.GetDecision(ctx, id)
	if err != nil {
		return notice{}, err
	}
	d, ref := row.Decision, vetting.RefOf(row.Version)
	n := notice{subject: fmt.Sprintf("%s was %s", ref, d.ToStatus), why: "you act for " + ref.Publisher}
	reason := d.Reason
	switch {
	case d.FromStatus == d.ToStatus:
		n.subject = fmt.Sprintf("%s stays %s", ref, d.ToStatus)
		n.body.say("%s, a moderator, looked at %s and kept it %s.", oneLine(d.Actor), ref, d.ToStatus)
	case d.Cause == lifecycle.Moderator:
		n.body.say("%s by %s, a moderator.", n.subject, oneLine(d.Actor))
	case d.Cause == lifecycle.FirstScan:
		reason = unlinked(reason)
		n.body.say("%s by the scan.", n.subject)
	default:
		reason = unlinked(reason)
		n.body.say("%s after %s.", n.subject, d.Cause.Agent())
	}
	if reason != "" {
		n.body.say("The reason:")
		n.body.quote(reason)
	}
	if now := row.Version.Status; now != d.ToStatus {
		n.body.say("That has changed since: it is now %s.", now)
	} else {
		n.body.say("%s", consequences[now])
	}
	n.body.say("Read the report:\n%s", s.config.PublicURL+ref.Path())
	n.readers, err = q.ListReaders(ctx, ref.Publisher, string(queue.Decision))
	return n, err
}

// reply tells the other side of a thread.
func (s *Service) reply(ctx context.Context, q *store.Queries, id int64) (notice, error) {
	row, err := q.GetComment(ctx, id)
	if err != nil {
		return notice{}, err
	}
	c, ref := row.Comment, vetting.RefOf(row.Version)
	scan, err := vetting.LoadScan(ctx, q, *row.Version.ScanID)
	if err != nil {
		return notice{}, err
	}
	thread, anchor := "the appeal", "#appeal"
	if row.FindingID != "" {
		thread, anchor = "the thread on a finding", "#thread-"+row.FindingID
	}
	if i := slices.Index(scan.IDs, row.FindingID); i >= 0 {
		thread = "the thread on " + oneLine(scan.Findings[i].Rule)
	}
	var n notice
	if c.ByModerator {
		n = notice{subject: "A moderator wrote about " + ref.String(), why: "you act for " + ref.Publisher}
		n.body.say("%s, a moderator, wrote in %s of %s:", oneLine(c.Author), thread, ref)
		n.body.quote(c.Body)
		n.readers, err = q.ListReaders(ctx, ref.Publisher, string(queue.Reply))
	} else {
		n = notice{subject: "The publisher replied about " + ref.String(), why: "you wrote in this thread"}
		n.body.say("The publisher replied in %s of %s:", thread, ref)
		n.body.quote(unlinked(c.Body + "\n(" + c.Author + ")"))
		n.readers, err = answeredModerators(ctx, q, c)
	}
	n.readers = slices.DeleteFunc(n.readers, func(reader store.ListReadersRow) bool { return c.AuthorID != nil && *c.AuthorID == reader.ID })
	n.body.say("Answer on the page, not by mail:\n%s", s.config.PublicURL+ref.Path()+anchor)
	return n, err
}

// answeredModerators are those who wrote in the thread, if c directly follows a
// moderator's comment. So whoever holds a report link cannot fill their mailboxes.
func answeredModerators(ctx context.Context, q *store.Queries, c store.Comment) ([]store.ListReadersRow, error) {
	earlier, err := q.ListEarlierComments(ctx, c.ThreadID, c.ID)
	if err != nil || len(earlier) == 0 || !earlier[0].ByModerator {
		return nil, err
	}
	moderators, err := q.ListReaders(ctx, "", string(queue.Reply))
	return slices.DeleteFunc(moderators, func(m store.ListReadersRow) bool {
		return !slices.ContainsFunc(earlier, func(e store.ListEarlierCommentsRow) bool { return e.AuthorID != nil && *e.AuthorID == m.ID })
	}), err
}
