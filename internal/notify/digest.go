package notify

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/queue"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/vetting"
)

const digestRows = 10

// digest describes the queue. An empty queue is mailed to nobody.
func (s *Service) digest(ctx context.Context, q *store.Queries) (notice, error) {
	counts, err := q.CountQueue(ctx)
	if err != nil || counts.Waiting == 0 {
		return notice{}, err
	}
	first, err := q.ListQueueHead(ctx, digestRows)
	if err != nil {
		return notice{}, err
	}
	n := notice{subject: api.Count(int(counts.Waiting), "version") + " in the moderation queue", why: "you are a moderator"}
	n.body.say("The queue has %s, of which %d came in the last day. The oldest has waited since %s.",
		api.Count(int(counts.Waiting), "version"), counts.Recent, counts.Oldest.UTC().Format(timeLayout))
	n.body.say("Held: %d\nPublished, but flagged since approval: %d\nDisputed or appealed: %d", counts.Held, counts.Flagged, counts.Disputed)
	n.body.say("The riskiest first:")
	for _, v := range first {
		ref := vetting.RefOf(v)
		var why letter
		why.quote(unlinked(cmp.Or(v.Headline, strings.Join(v.Holds, " "), "No open findings")))
		n.body.say("%s (%s)\n%s\n%s", ref, standing(v), why[0], s.config.PublicURL+ref.Path()+"/review")
	}
	whole := "The whole queue"
	if more := int(counts.Waiting) - len(first); more > 0 {
		whole = fmt.Sprintf("And %d more", more)
	}
	n.body.say("%s:\n%s/queue", whole, s.config.PublicURL)
	n.readers, err = q.ListReaders(ctx, "", string(queue.Digest))
	return n, err
}

func standing(v store.Version) string {
	words := string(v.Status)
	if v.Flagged {
		words += ", flagged"
	}
	if v.Disputed {
		words += ", disputed"
	}
	return words
}
