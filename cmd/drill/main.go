// Command drill measures a skillvet that it starts itself, under load and
// under faults. Run it from a checkout; docs/performance.md has the figures.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"github.com/skillvet/skillvet/internal/drill"
)

type commands struct {
	Binary string        `type:"existingfile" help:"The skillvet to run. Default: build this checkout."`
	Limit  time.Duration `default:"30m" help:"Give up after this long."`
	Keep   bool          `help:"Keep the logs and the database, as after a failure."`

	Latency    drill.Latency    `cmd:"" help:"Time from upload to webhook at a steady rate."`
	Throughput drill.Throughput `cmd:"" help:"Skills a second, end to end."`
	Fairness   drill.Fairness   `cmd:"" help:"One publisher's wait during another's flood, and their slow scans."`
	Import     drill.Import     `cmd:"" help:"Import a catalogue, kill the command halfway, and finish."`
	Memory     drill.Memory     `cmd:"" help:"Peak memory under simultaneous uploads at the size limit."`
	Pages      drill.Pages      `cmd:"" help:"Time to answer each kind of page with a large database."`
	Incidents  drill.Incidents  `cmd:"" help:"Search, clones and uploads with a large database and threat list."`
	Faults     drill.Faults     `cmd:"" help:"Kill everything in turn, and check that nothing is lost."`
}

func main() {
	var cli commands
	command := kong.Parse(&cli, kong.Description("Put a private skillvet under load and through faults."))
	command.FatalIfErrorf(cli.run(command))
}

func (cli *commands) run(command *kong.Context) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	ctx, cancel := context.WithTimeout(ctx, cli.Limit)
	defer cancel()

	dir, err := os.MkdirTemp("", "skillvet-drill-")
	if err != nil {
		return err
	}
	defer func() {
		if err != nil || cli.Keep {
			fmt.Fprintln(os.Stderr, "The logs and the database are in", dir)
		} else {
			err = os.RemoveAll(dir)
		}
	}()
	if cli.Binary == "" {
		if cli.Binary, err = drill.Build(ctx, dir); err != nil {
			return err
		}
	}
	site, err := drill.NewSite(ctx, cli.Binary, dir, true)
	if err != nil {
		return err
	}
	command.BindTo(ctx, (*context.Context)(nil))
	command.BindTo(os.Stdout, (*io.Writer)(nil))
	return errors.Join(command.Run(site), site.Close())
}
