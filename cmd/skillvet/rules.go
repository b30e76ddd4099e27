package main

import (
	"github.com/skillvet/skillvet/internal/output"
	"github.com/skillvet/skillvet/scanner/rules"
)

type rulesCommand struct {
	JSON bool `help:"Print JSON."`
	colourFlag
}

func (cmd *rulesCommand) Run(c *console) error {
	if cmd.JSON {
		return output.WriteJSON(c.out, rules.Catalogue())
	}
	return output.WriteCatalogue(c.out, cmd.terminal(c.out), rules.Catalogue())
}
