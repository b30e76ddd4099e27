package moderation

import (
	"context"
	"slices"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/api/fault"
	"github.com/skillvet/skillvet/internal/api/input"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/vetting"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/scanner"
)

// maxComments bounds what one report link can add to a page.
const maxComments = 300

// Comment adds to the thread on a finding or, if findingID is empty, to the
// appeal. A publisher's comment puts the version in the queue until a
// moderator answers or decides.
func (s *Service) Comment(ctx context.Context, who account.Principal, v store.Version, findingID, text string) (api.Comment, error) {
	body, err := input.Text("comment", text)
	if err != nil {
		return api.Comment{}, err
	}
	// Whoever disputes a finding about a secret may paste it, and a comment reaches report links and webhooks.
	if masked, ok := scanner.Source([]byte(body)); ok {
		body = masked
	}
	byModerator := MayDecide(who, v)
	var row store.Comment
	_, err = s.core.Update(ctx, v, func(c *vetting.Change) error {
		if err := s.checkThread(ctx, c, findingID, byModerator); err != nil {
			return err
		}
		if byModerator {
			// An answer takes the thread off the queue, so it must not cover a comment that was not read.
			if err := checkRevision(ctx, c.Version); err != nil {
				return err
			}
		}
		c.Version.Revision++
		threadID, err := c.Queries.PutThread(ctx, v.ID, findingID, !byModerator)
		if err != nil {
			return err
		}
		row, err = c.Queries.InsertComment(ctx, store.InsertCommentParams{ThreadID: threadID, Author: who.Name, AuthorID: who.UserID, ByModerator: byModerator, Body: body})
		if err != nil {
			return err
		}
		if c.Version.Disputed, err = c.Queries.AnyOpenThread(ctx, v.ID); err != nil {
			return err
		}
		detail := body
		if scan, err := vetting.LoadScan(ctx, c.Queries, *c.Version.ScanID); err != nil {
			return err
		} else if i := slices.Index(scan.IDs, findingID); i >= 0 {
			detail += "\nOn " + describeFinding(scan.Findings[i])
		}
		if err := c.Audit(ctx, who, commentAction(findingID, byModerator), detail); err != nil {
			return err
		}
		return c.AnnounceComment(ctx, findingID, row)
	})
	return api.Comment{Author: row.Author, ByModerator: row.ByModerator, Body: row.Body, At: row.CreatedAt}, err
}

func (s *Service) checkThread(ctx context.Context, c *vetting.Change, findingID string, byModerator bool) error {
	if c.Version.Status == lifecycle.Pending {
		return api.ErrPending
	}
	comments, err := c.Queries.ListComments(ctx, c.Version.ID)
	switch {
	case err != nil:
		return err
	case len(comments) >= maxComments && !byModerator:
		return fault.New(fault.Conflict, "too_many_comments", "This version has %d comments, which is the limit.", maxComments)
	case slices.ContainsFunc(comments, func(row store.ListCommentsRow) bool { return row.FindingID == findingID }):
		return nil // A thread goes on, even if a rescan dropped its finding.
	case findingID != "":
		_, _, err = s.finding(ctx, c, findingID)
		return err
	case c.Version.Status == lifecycle.Approved && !byModerator:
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
