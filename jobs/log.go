package jobs

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/skillvet/skillvet/internal/telemetry/logging"
)

// logJobs names the job in every line that its work writes. Arguments are only IDs.
func logJobs(logger *slog.Logger) rivertype.Middleware {
	return river.WorkerMiddlewareFunc(func(ctx context.Context, job *rivertype.JobRow, work func(context.Context) error) error {
		ctx = logging.With(ctx, slog.Int64("job_id", job.ID), slog.String("job", job.Kind))
		start := time.Now()
		err := work(ctx)
		if _, snoozed := errors.AsType[*river.JobSnoozeError](err); err != nil && !snoozed {
			logger.WarnContext(ctx, "job failed", "args", string(job.EncodedArgs), "attempt", job.Attempt, "error", err)
		} else {
			logger.DebugContext(ctx, "job ran", "args", string(job.EncodedArgs), "ms", time.Since(start).Milliseconds())
		}
		return err
	})
}
