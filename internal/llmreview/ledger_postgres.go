package llmreview

import (
	"context"
	"time"

	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/scanner/report"
)

// DatabaseLedger is the Ledger that all workers share.
type DatabaseLedger struct{ Queries *store.Queries }

// Answer implements Ledger.
func (l DatabaseLedger) Answer(ctx context.Context, key string) ([]byte, error) {
	answer, err := l.Queries.GetModelAnswer(ctx, key)
	if store.Missing(err) {
		return nil, nil
	}
	return answer, err
}

// SaveAnswer implements Ledger.
func (l DatabaseLedger) SaveAnswer(ctx context.Context, key string, answer []byte) error {
	return l.Queries.PutModelAnswer(ctx, key, answer)
}

// Reserve implements Ledger.
func (l DatabaseLedger) Reserve(ctx context.Context, day time.Time, tokens, limit int) (bool, error) {
	changed, err := l.Queries.ReserveModelTokens(ctx, day.Format(time.DateOnly), int64(tokens), int64(limit))
	return changed > 0, err
}

// Settle implements Ledger.
func (l DatabaseLedger) Settle(ctx context.Context, day time.Time, reserved int, used report.ModelUsage) error {
	return l.Queries.SettleModelTokens(ctx, int64(used.Tokens()-reserved), day.Format(time.DateOnly))
}
