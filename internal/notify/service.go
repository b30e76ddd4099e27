// Package notify chooses the recipients of each mail, and writes it.
//
// A job holds only IDs. Its message is written as it is sent, so that nothing
// reaches a person who has lost access, or switched the kind off, meanwhile.
package notify

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/mail"
	"github.com/skillvet/skillvet/internal/queue"
	"github.com/skillvet/skillvet/internal/store"
)

// Config sets up a Service.
type Config struct {
	// Sender is nil if no mail is sent.
	Sender *mail.Sender
	// PublicURL is where browsers reach the service, without a trailing slash.
	PublicURL string
	// DigestHour is the hour, in UTC, from which a day's digest is due.
	DigestHour int
}

// Service sends mail, and keeps each person's settings for it.
type Service struct {
	config   Config
	pool     *pgxpool.Pool
	q        *store.Queries
	jobs     *queue.Client
	accounts *account.Service
}

// New returns a Service on a migrated database.
func New(pool *pgxpool.Pool, jobs *queue.Client, accounts *account.Service, config Config) *Service {
	return &Service{config: config, pool: pool, q: store.New(pool), jobs: jobs, accounts: accounts}
}

// Enabled reports whether there is a mail server.
func (s *Service) Enabled() bool { return s.config.Sender != nil }

// notice is a message, and who should get it.
type notice struct {
	subject string
	body    letter
	readers []store.ListReadersRow
	// why ends the sentence "You get this mail because".
	why string
}

func (s *Service) notice(ctx context.Context, q *store.Queries, topic queue.Topic, id int64) (notice, error) {
	switch topic {
	case queue.Decision:
		return s.decision(ctx, q, id)
	case queue.Reply:
		return s.reply(ctx, q, id)
	case queue.Digest:
		return s.digest(ctx, q)
	default:
		return notice{}, fmt.Errorf("there is no mail about %q", topic)
	}
}

// Announce queues one job for each reader, so that one refused address holds up no other.
// A day's digest is queued once, however often it is announced.
func (s *Service) Announce(ctx context.Context, tx pgx.Tx, about queue.Announce) error {
	q := s.q.WithTx(tx)
	if about.Topic == queue.Digest {
		if due, err := q.ClaimDigestDay(ctx, int32(s.config.DigestHour)); err != nil || due == 0 {
			return err
		}
	}
	n, err := s.notice(ctx, q, about.Topic, about.ID)
	if err != nil || len(n.readers) == 0 {
		return err
	}
	jobs := make([]river.InsertManyParams, len(n.readers))
	for i, reader := range n.readers {
		jobs[i].Args = queue.Mail{Topic: about.Topic, ID: about.ID, UserID: reader.ID}
	}
	_, err = s.jobs.InsertManyTx(ctx, tx, jobs)
	return err
}

// Send sends one message, unless it is no longer wanted. messageID must be the same on each attempt.
func (s *Service) Send(ctx context.Context, job queue.Mail, messageID string) error {
	if job.Topic == queue.Invitation {
		return s.sendInvitation(ctx, job.ID)
	}
	n, err := s.notice(ctx, s.q, job.Topic, job.ID)
	i := slices.IndexFunc(n.readers, func(reader store.ListReadersRow) bool { return reader.ID == job.UserID })
	if err != nil || i < 0 {
		return err
	}
	settings := s.config.PublicURL + "/account#mail"
	n.body.say("-- \nYou get this mail because %s. To switch it off:\n%s", n.why, settings)
	return s.config.Sender.Send(ctx, mail.Message{ID: messageID, To: n.readers[i].Email, Subject: n.subject, Body: n.body.String(), Unsubscribe: settings})
}
