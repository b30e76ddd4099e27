// Package fault describes the errors that a caller can put right. Any other
// error is the service's own, and its text is never shown.
package fault

import "fmt"

// Kind is the class of a fault. The server maps it to an HTTP status.
type Kind int

// The kinds of fault.
const (
	Invalid Kind = iota
	Unauthenticated
	Forbidden
	NotFound
	Conflict
	Gone
	TooLarge
	TooMany
)

// Error is a refusal with a stable code and a sentence that names the cause.
type Error struct {
	Kind    Kind
	Code    string
	Message string
}

func (e *Error) Error() string { return e.Message }

// New returns a fault with a formatted message.
func New(kind Kind, code, format string, args ...any) error {
	return &Error{Kind: kind, Code: code, Message: fmt.Sprintf(format, args...)}
}

// Missing is the answer both for what does not exist and for what the caller
// may not see, so that names cannot be probed.
func Missing(thing string) error {
	return New(NotFound, "not_found", "There is no such %s, or you may not see it.", thing)
}
