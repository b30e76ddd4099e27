package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/internal/format"
	"github.com/skillvet/skillvet/scanner/rules"
)

type explainCommand struct {
	Rule string `arg:"" help:"A rule's ID, as 'skillvet rules' lists it."`
	JSON bool   `help:"Print JSON."`
	colourFlag
}

func (cmd *explainCommand) Run(c *console) error {
	id := strings.ToLower(cmd.Rule)
	doc, found := rules.Lookup(id)
	switch {
	case found && cmd.JSON:
		return format.WriteJSON(c.out, doc)
	case found:
		return format.WriteRule(c.out, cmd.terminal(c.out), doc)
	}
	if similar := similarRules(id); len(similar) > 0 {
		return fmt.Errorf("there is no rule %q; did you mean %s?", cmd.Rule, strings.Join(similar, ", "))
	}
	return fmt.Errorf("there is no rule %q; `skillvet rules` lists them", cmd.Rule)
}

// similarRules lists the rules of a category, or those that share a word with id.
func similarRules(id string) []string {
	var similar []string
	for _, doc := range rules.Catalogue() {
		shared := func(word string) bool { return len(word) > 3 && strings.Contains(doc.ID, word) }
		if strings.EqualFold(string(doc.Category), id) || slices.ContainsFunc(strings.Split(id, "-"), shared) {
			similar = append(similar, doc.ID)
		}
	}
	return similar
}
