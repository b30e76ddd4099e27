// Command eval measures skillvet binaries on pinned lists of public skills.
package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/alecthomas/kong"
)

type commands struct {
	Workspace workspace `embed:""`

	Score  scoreCommand  `cmd:"" help:"Print recall, false alarms and agreement with audits."`
	Plant  plantCommand  `cmd:"" help:"Print the share of attack passages that are stopped once planted in real skills."`
	Diff   diffCommand   `cmd:"" help:"Print what changed between two builds."`
	CPU    cpuCommand    `cmd:"" name:"cpu" help:"Compare the CPU time of two builds."`
	Unpack unpackCommand `cmd:"" help:"Write the skills of a list to a folder, for reading."`
	Split  splitCommand  `cmd:"" help:"Divide a new list into the study part and the test part."`
}

func main() {
	if err := run(os.Args[1:], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "eval:", err)
		os.Exit(1)
	}
}

func run(args []string, out io.Writer) error {
	userCache, err := os.UserCacheDir()
	if err != nil {
		return err
	}
	var cli commands
	parser := kong.Must(&cli, kong.Name("eval"),
		kong.Description("Measure skillvet binaries on pinned lists of public skills."),
		kong.Vars{"cache": filepath.Join(userCache, "skillvet-eval")},
		kong.BindTo(out, (*io.Writer)(nil)))
	command, err := parser.Parse(args)
	if err != nil {
		return err
	}
	return command.Run(&cli.Workspace)
}
