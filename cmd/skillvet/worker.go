package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/skillvet/skillvet/internal/app"
	"github.com/skillvet/skillvet/internal/telemetry/logging"
)

// operationFlags are shared by serve and worker.
type operationFlags struct {
	LogFormat     logging.Format `group:"Operations" default:"text" enum:"text,json" help:"One of text and json."`
	MetricsListen string         `group:"Operations" placeholder:"ADDR" help:"Private address for /metrics, /healthz and /readyz, without sign-in."`
	ArchiveDays   uint16         `group:"Operations" placeholder:"N" help:"Delete archives after this many days, unless still needed. Default: keep them."`
	OSVURL        string         `group:"Operations" name:"osv-url" placeholder:"URL" help:"OSV API to ask about packages, such as https://api.osv.dev. It is sent their names."`
	ModelWorkers  uint8          `group:"Second opinion" name:"model-workers" default:"4" help:"Reviews that one process runs at once."`
	modelFlags
}

func (f operationFlags) configure(config app.Config) app.Config {
	config.KeepArchives = time.Duration(f.ArchiveDays) * 24 * time.Hour
	config.OSVURL = f.OSVURL
	config.Model, config.ModelWorkers = f.Model, int(f.ModelWorkers)
	return config
}

// monitor serves the private address, if one was given, until ctx ends.
func (f operationFlags) monitor(ctx context.Context, service *app.App) error {
	if f.MetricsListen == "" {
		return nil
	}
	listener, err := net.Listen("tcp", f.MetricsListen)
	if err != nil {
		return fmt.Errorf("%w\nChoose another address with --metrics-listen", err)
	}
	return service.Monitor(ctx, listener)
}

type workerCommand struct {
	serviceFlags
}

func (w workerCommand) Run(ctx context.Context, c *console) error {
	if w.DatabaseURL == "" {
		return errors.New("a worker needs DATABASE_URL\nTo share the database that serve runs, use the contents of postgres.url in its data directory")
	}
	config, err := w.config(c, "")
	if err != nil {
		return err
	}
	service, err := app.Open(ctx, config)
	if err != nil {
		return err
	}
	defer service.Close()
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return w.monitor(ctx, service) })
	group.Go(func() error { return service.Work(ctx) })
	return group.Wait()
}
