package vetting

import (
	"context"
	"slices"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/fault"
	"github.com/skillvet/skillvet/internal/input"
	"github.com/skillvet/skillvet/internal/lifecycle"
	"github.com/skillvet/skillvet/internal/store"
)

// maxComments bounds what one report link can add to a page.
const maxComments = 300

// Comment adds to the thread on a finding or, if findingID is empty, to the
// appeal. A publisher's comment puts the version in the queue until a
// moderator answers or decides.
func (s *Service) Comment(ctx context.Context, who account.Principal, v store.Version, findingID, text string) (Comment, error) {
	body, err := input.Text("comment", text)
	if err != nil {
		return Comment{}, err
	}
	byModerator := MayDecide(who, v)
	var row store.Comment
	_, err = s.update(ctx, v, func(c *change) error {
		if err := c.checkThread(ctx, findingID, byModerator); err != nil {
			return err
		}
		threadID, err := c.q.PutThread(ctx, v.ID, findingID, !byModerator)
		if err != nil {
			return err
		}
		row, err = c.q.InsertComment(ctx, store.InsertCommentParams{ThreadID: threadID, Author: who.Name, ByModerator: byModerator, Body: body})
		if err != nil {
			return err
		}
		if c.v.Disputed, err = c.q.AnyOpenThread(ctx, v.ID); err != nil {
			return err
		}
		return c.audit(ctx, who, commentAction(findingID, byModerator), body)
	})
	return Comment{Author: row.Author, ByModerator: row.ByModerator, Body: row.Body, At: row.CreatedAt}, err
}

func (c *change) checkThread(ctx context.Context, findingID string, byModerator bool) error {
	if c.v.Status == lifecycle.Pending {
		return errPending
	}
	comments, err := c.q.ListComments(ctx, c.v.ID)
	switch {
	case err != nil:
		return err
	case len(comments) >= maxComments && !byModerator:
		return fault.New(fault.Conflict, "too_many_comments", "This version has %d comments, which is the limit.", maxComments)
	case slices.ContainsFunc(comments, func(row store.ListCommentsRow) bool { return row.FindingID == findingID }):
		return nil // A thread goes on, even if a rescan dropped its finding.
	case findingID != "":
		_, _, err = c.finding(ctx, findingID)
		return err
	case c.v.Status == lifecycle.Approved && !byModerator:
		return fault.New(fault.Conflict, "nothing_to_appeal", "This version is approved, so there is nothing to appeal.")
	}
	return nil
}

func commentAction(findingID string, byModerator bool) string {
	switch {
	case byModerator:
		return "thread.answered"
	case findingID == "":
		return "version.appealed"
	default:
		return "finding.disputed"
	}
}

func (s *Service) threads(ctx context.Context, v store.Version) ([]Thread, error) {
	rows, err := s.q.ListComments(ctx, v.ID)
	threads := []Thread{}
	for _, row := range rows {
		i := slices.IndexFunc(threads, func(t Thread) bool { return t.FindingID == row.FindingID })
		if i < 0 {
			i, threads = len(threads), append(threads, Thread{FindingID: row.FindingID, Open: row.Open})
		}
		threads[i].Comments = append(threads[i].Comments, Comment{Author: row.Author, ByModerator: row.ByModerator, Body: row.Body, At: row.CreatedAt})
	}
	return threads, err
}

// Thread returns the thread on a finding, or the appeal for an empty ID. It has
// no comments if nobody has started it.
func (r Report) Thread(findingID string) Thread {
	if i := slices.IndexFunc(r.Threads, func(t Thread) bool { return t.FindingID == findingID }); i >= 0 {
		return r.Threads[i]
	}
	return Thread{FindingID: findingID}
}
