package main

import (
	"github.com/skillvet/skillvet/internal/output"
)

// reportFlags choose how results are printed.
type reportFlags struct {
	Format string `short:"f" enum:"text,json" default:"text" help:"Output format: ${enum}."`
	Quiet  bool   `short:"q" help:"Show no progress."`
	colourFlag
}

func (f reportFlags) locatesFiles() bool { return false }

func (f reportFlags) openWriter(c *console) (output.Writer, error) {
	if f.Format == "json" {
		return output.NewJSON(c.out), nil
	}
	return output.NewText(c.out, f.terminal(c.out)), nil
}
