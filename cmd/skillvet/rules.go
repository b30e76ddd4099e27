package main

import (
	"github.com/skillvet/skillvet/internal/format"
	"github.com/skillvet/skillvet/scanner/rules"
)

type rulesCommand struct {
	JSON bool `help:"Print JSON."`
	colourFlag
}

func (cmd *rulesCommand) Run(c *console) error {
	if cmd.JSON {
		return format.WriteJSON(c.out, rules.Catalogue())
	}
	return format.WriteCatalogue(c.out, cmd.terminal(c.out), rules.Catalogue())
}
