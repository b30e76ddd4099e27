package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

// The kinds of database outage. Each reads as a sentence for the caller.
var (
	ErrUnreachable = errors.New("the database is not answering")
	ErrDiskFull    = errors.New("the database's disk is full, so nothing can be stored")
	ErrReadOnly    = errors.New("the database is read-only, so nothing can be stored")
	ErrOverloaded  = errors.New("the database is out of connections or memory")
)

// Outage returns the error above that err amounts to, or nil.
func Outage(err error) error {
	for _, outage := range []error{ErrUnreachable, ErrDiskFull, ErrReadOnly, ErrOverloaded} {
		if errors.Is(err, outage) {
			return outage
		}
	}
	if pgErr, ok := errors.AsType[*pgconn.PgError](err); ok {
		// See "PostgreSQL Error Codes": 08 is a connection exception, 53 insufficient resources, and 57 operator intervention.
		switch code := pgErr.Code; {
		case code == "53100":
			return ErrDiskFull
		case code == "25006":
			return ErrReadOnly
		case strings.HasPrefix(code, "53"):
			return ErrOverloaded
		case strings.HasPrefix(code, "08"), strings.HasPrefix(code, "57"):
			return ErrUnreachable
		}
		return nil
	}
	if _, unreachable := errors.AsType[*pgconn.ConnectError](err); unreachable || pgconn.SafeToRetry(err) {
		return ErrUnreachable
	}
	return nil
}

// DiskWatch is a pgx tracer that notices a full disk, which a ping does not.
type DiskWatch struct{ full atomic.Bool }

// TraceQueryStart implements pgx.QueryTracer.
func (*DiskWatch) TraceQueryStart(ctx context.Context, _ *pgx.Conn, _ pgx.TraceQueryStartData) context.Context {
	return ctx
}

// TraceQueryEnd implements pgx.QueryTracer.
func (w *DiskWatch) TraceQueryEnd(_ context.Context, _ *pgx.Conn, end pgx.TraceQueryEndData) {
	if end.Err != nil && errors.Is(Outage(end.Err), ErrDiskFull) {
		w.full.Store(true)
	}
}

// Ready returns nil if the database would take an upload, and otherwise one of the errors above.
func Ready(ctx context.Context, pool *pgxpool.Pool) error {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	var readOnly bool
	err := pool.QueryRow(ctx, "SELECT current_setting('transaction_read_only')::boolean").Scan(&readOnly)
	if readOnly {
		return ErrReadOnly
	}
	// A trial write leaves dead rows, so it is made only after a real one has failed.
	if watch, ok := pool.Config().ConnConfig.Tracer.(*DiskWatch); ok && err == nil && watch.full.Load() {
		if err = tryWrite(ctx, pool); err == nil {
			watch.full.Store(false)
		}
	}
	if err != nil {
		return cmp.Or(Outage(err), ErrUnreachable)
	}
	return nil
}

// tryWrite stores a mebibyte as an upload would, and takes it back.
func tryWrite(ctx context.Context, pool *pgxpool.Pool) error {
	tx, err := pool.Begin(ctx)
	if err != nil {
		return err
	}
	return errors.Join(New(tx).PutArchive(ctx, "trial "+rand.Text(), make([]byte, 1<<20)), tx.Rollback(ctx))
}
