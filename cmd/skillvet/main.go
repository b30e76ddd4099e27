// Command skillvet vets AI-agent skills, from the command line or as a service.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/skillvet/skillvet/internal/format"
	"github.com/skillvet/skillvet/internal/isolate"
)

// commands lists the subcommands. Each has its own file, and a Run method that
// may ask for a context.Context and a *console.
type commands struct {
	Serve          serveCommand      `cmd:"" help:"Run the service: the API, the pages and the workers."`
	Scan           scanCommand       `cmd:"" help:"Scan skills on this machine. Needs no database."`
	Worker         workerCommand     `cmd:"" help:"Run the service's background jobs alone."`
	Rules          rulesCommand      `cmd:"" help:"List the rules."`
	Explain        explainCommand    `cmd:"" help:"Explain one rule, with examples."`
	Submit         submitCommand     `cmd:"" help:"Pack a skill and upload it to a skillvet service."`
	Import         importCommand     `cmd:"" help:"Upload a whole catalogue to a skillvet service."`
	OpenClawPolicy openClawCommand   `cmd:"" name:"openclaw-policy" help:"Answer one OpenClaw install-policy request from standard input."`
	Completion     completionCommand `cmd:"" help:"Print a completion script for bash, zsh or fish."`
	Version        versionCommand    `cmd:"" help:"Print the versions of skillvet and its rules."`
}

// exitStatus is an error that has been reported already.
type exitStatus int

const (
	exitPass exitStatus = iota
	exitFindings
	exitTrouble
	exitInterrupted exitStatus = 130
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func main() {
	isolate.RunIfChild()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second signal ends a command that is slow to drain.
	context.AfterFunc(ctx, stop)
	os.Exit(int(run(ctx, os.Args[1:], &console{in: os.Stdin, out: os.Stdout, err: os.Stderr})))
}

func newParser(c *console) *kong.Kong {
	return kong.Must(&commands{},
		kong.Name("skillvet"),
		kong.Description("Vet AI-agent skills for malicious behaviour and missing safeguards."),
		kong.DefaultEnvars("SKILLVET"),
		kong.Writers(c.out, c.err),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.Bind(c),
	)
}

func run(ctx context.Context, args []string, c *console) exitStatus {
	switch {
	case len(args) == 0:
		args = []string{"--help"}
	case args[0] == "help":
		args = append(args[1:], "--help")
	case args[0] == completeCommand:
		return printCompletions(c, args[1:])
	case args[0] == "--version":
		args = []string{"version"}
	}
	command, err := newParser(c).Parse(args)
	if err != nil {
		fmt.Fprintf(c.err, "skillvet: %s\nRun `skillvet --help` for usage.\n", format.Safe(err.Error()))
		return exitTrouble
	}
	command.BindTo(ctx, (*context.Context)(nil))
	err = command.Run()
	if status, reported := errors.AsType[exitStatus](err); reported || err == nil {
		return status
	}
	if ctx.Err() != nil {
		return exitInterrupted
	}
	for line := range strings.SplitSeq(err.Error(), "\n") {
		fmt.Fprintln(c.err, "skillvet:", format.Safe(line))
	}
	return exitTrouble
}
