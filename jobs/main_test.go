package jobs_test

import (
	"os"
	"testing"

	"github.com/skillvet/skillvet/internal/app/apptest"
)

func TestMain(m *testing.M) { os.Exit(apptest.Main(m)) }

func execute(t *testing.T, s *apptest.Service, statement string) {
	t.Helper()
	if _, err := s.Pool.Exec(t.Context(), statement); err != nil {
		t.Fatal(err)
	}
}
