package app

import (
	"testing"

	"github.com/skillvet/skillvet/internal/isolate"
)

func TestTwoLargeProcessesFitADefaultPostgres(t *testing.T) {
	// The pool connects on first use, so no database is needed.
	pool, err := connect(t.Context(), Config{DatabaseURL: "postgres://db.example.invalid/skillvet", Scan: isolate.Config{Size: 64}})
	if err != nil {
		t.Fatal(err)
	}
	defer pool.Close()
	const allowed, forSuperusers, outsidePool = 100, 3, 3
	if used := 2 * (pool.Config().MaxConns + outsidePool); used > allowed-forSuperusers {
		t.Errorf("a server and a worker may open %d connections", used)
	}
}
