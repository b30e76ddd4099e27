// Package store is the service's SQL. The files in queries/ are the source;
// sqlc generates the Go beside them.
package store

import (
	"context"
	"errors"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/skillvet/skillvet/internal/api/fault"
	"github.com/skillvet/skillvet/internal/api/input"
)

// Missing reports whether a query for one row found none.
func Missing(err error) bool { return errors.Is(err, pgx.ErrNoRows) }

// OrMissing turns a query that found no row into a fault that names the thing.
func OrMissing(err error, thing string) error {
	if Missing(err) {
		return fault.Missing(thing)
	}
	return err
}

// Duplicate reports whether a write broke a unique constraint.
func Duplicate(err error) bool {
	pgErr, ok := errors.AsType[*pgconn.PgError](err)
	return ok && pgErr.Code == "23505"
}

// Text makes any string fit a text column.
func Text(s string) string { return input.Storable(s) }

// Audit records who did what. Call it in the transaction that makes the change.
func (q *Queries) Audit(ctx context.Context, actor, action, target, detail string) error {
	return q.InsertAudit(ctx, InsertAuditParams{
		Actor: Text(actor), Action: action, Target: Text(target), Detail: Text(detail),
	})
}

var likeEscaper = strings.NewReplacer(`\`, `\\`, "%", `\%`, "_", `\_`)

// Words turns a search into one lower-case pattern for each word, for LIKE ALL.
func Words(search string) []string {
	patterns := []string{}
	for word := range strings.FieldsSeq(strings.ToLower(Text(search))) {
		patterns = append(patterns, "%"+likeEscaper.Replace(word)+"%")
	}
	return patterns
}
