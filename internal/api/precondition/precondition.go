// Package precondition refuses a stale write, and asks before a drastic one.
// The server puts what the caller sent into the context of every write, and a
// use case checks it while it holds its lock.
package precondition

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"

	"github.com/skillvet/skillvet/internal/api/fault"
)

// Given is what a caller sends with a write, in its query string.
type Given struct {
	// Revision is that of the thing as the caller saw it. Zero skips the check.
	Revision int `query:"revision"`
	// Confirmed is the key of the question that the caller has answered.
	Confirmed string `query:"confirmed"`
	// Asks is true for a person at a browser. A program is never asked.
	Asks bool
}

type givenKey struct{}

// With returns the context of a write.
func With(ctx context.Context, given Given) context.Context {
	return context.WithValue(ctx, givenKey{}, given)
}

func givenIn(ctx context.Context) Given {
	given, _ := ctx.Value(givenKey{}).(Given)
	return given
}

// WithRevision is for a request that has its revision in its body.
func WithRevision(ctx context.Context, revision int) context.Context {
	given := givenIn(ctx)
	given.Revision = cmp.Or(revision, given.Revision)
	return With(ctx, given)
}

// Unchanged refuses the write unless the caller saw the current revision. The
// message says what changed, as a sentence.
func Unchanged(ctx context.Context, current int, format string, args ...any) error {
	if seen := givenIn(ctx).Revision; seen == 0 || seen == current {
		return nil
	}
	return fault.New(fault.Conflict, "stale_revision", "%s Nothing was saved: reload it and look again.", fmt.Sprintf(format, args...))
}

// Question stops a write until the caller sends it again with the question's key.
type Question struct{ Text string }

func (q *Question) Error() string { return q.Text }

// Key depends on the text, so an answer does not cover consequences that have changed since.
func (q *Question) Key() string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(q.Text))) }

// Asks reports whether Confirm can ask, for a question that is costly to work out.
func Asks(ctx context.Context) bool { return givenIn(ctx).Asks }

// Confirm returns a Question, unless the caller has answered it or is a program.
func Confirm(ctx context.Context, format string, args ...any) error {
	question := &Question{Text: fmt.Sprintf(format, args...)}
	if given := givenIn(ctx); given.Asks && given.Confirmed != question.Key() {
		return question
	}
	return nil
}
