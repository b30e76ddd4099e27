package queue

import "github.com/riverqueue/river"

// Mails is the queue for all that waits on the mail server.
const Mails = "mail"

// Topic is a kind of mail. It says what a job's ID refers to.
type Topic string

// The topics. A digest has no ID.
const (
	Invitation Topic = "invitation"
	Decision   Topic = "decision"
	Reply      Topic = "reply"
	Digest     Topic = "digest"
)

// Announce queues a Mail for each recipient.
type Announce struct {
	Topic Topic `json:"topic"`
	ID    int64 `json:"id,omitempty"`
}

// Kind implements river.JobArgs.
func (Announce) Kind() string { return "announce" }

// InsertOpts implements river.JobArgsWithInsertOpts.
func (Announce) InsertOpts() river.InsertOpts { return river.InsertOpts{Queue: Mails} }

// Mail writes and sends one message. An invitation has no user.
type Mail struct {
	Topic  Topic `json:"topic"`
	ID     int64 `json:"id,omitempty"`
	UserID int64 `json:"user_id,omitempty"`
}

// Kind implements river.JobArgs.
func (Mail) Kind() string { return "mail" }

// InsertOpts implements river.JobArgsWithInsertOpts. The attempts last about two days.
func (Mail) InsertOpts() river.InsertOpts { return river.InsertOpts{Queue: Mails, MaxAttempts: 200} }

// ResetPassword mails a reset link that somebody asked for on the sign-in page.
type ResetPassword struct {
	// UserID is zero if no account has the address.
	UserID int64 `json:"user_id"`
}

// Kind implements river.JobArgs.
func (ResetPassword) Kind() string { return "reset_password" }

// InsertOpts implements river.JobArgsWithInsertOpts.
func (ResetPassword) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: Mails, MaxAttempts: 6}
}
