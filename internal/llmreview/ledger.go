package llmreview

import (
	"context"
	"sync"
	"time"

	"github.com/skillvet/skillvet/scanner/report"
)

// Ledger keeps answers and counts tokens. The service shares one between its
// workers through the database.
type Ledger interface {
	// Answer returns what was saved under key, or nil.
	Answer(ctx context.Context, key string) ([]byte, error)
	SaveAnswer(ctx context.Context, key string, answer []byte) error
	// Reserve sets tokens aside unless that would take the day over limit.
	// Reserving first keeps concurrent reviews within the cap.
	Reserve(ctx context.Context, day time.Time, tokens, limit int) (bool, error)
	// Settle replaces a reservation by what was used.
	Settle(ctx context.Context, day time.Time, reserved int, used report.ModelUsage) error
}

// MemoryLedger is a Ledger for one run of a command, which counts as one day.
type MemoryLedger struct {
	mu      sync.Mutex
	answers map[string][]byte
	tokens  int
}

// Answer implements Ledger.
func (l *MemoryLedger) Answer(_ context.Context, key string) ([]byte, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.answers[key], nil
}

// SaveAnswer implements Ledger.
func (l *MemoryLedger) SaveAnswer(_ context.Context, key string, answer []byte) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.answers == nil {
		l.answers = map[string][]byte{}
	}
	l.answers[key] = answer
	return nil
}

// Reserve implements Ledger.
func (l *MemoryLedger) Reserve(_ context.Context, _ time.Time, tokens, limit int) (bool, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.tokens+tokens > limit {
		return false, nil
	}
	l.tokens += tokens
	return true, nil
}

// Settle implements Ledger.
func (l *MemoryLedger) Settle(_ context.Context, _ time.Time, reserved int, used report.ModelUsage) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.tokens += used.Tokens() - reserved
	return nil
}
