package logging

import (
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestSparseDropsRepeatsForAWhile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		logger, ctx := Sparse(New(&out, Text, slog.LevelInfo), time.Minute), With(t.Context(), slog.Int("job_id", 7))
		for range 90 {
			logger.ErrorContext(ctx, "down")
			time.Sleep(time.Second)
		}
		logger.Error("other")
		if strings.Count(out.String(), "msg=down job_id=7\n") != 2 || !strings.Contains(out.String(), "msg=other\n") {
			t.Errorf("logged:\n%s", &out)
		}
	})
}
