package dataflow

import (
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

// This file has the calls whose own names say too little, and whose surroundings say what they do.

var (
	postingWords = tables.NewWordSet("publish post tweet reply comment dm")
	buttonWords  = tables.NewWordSet("publish post tweet submit send")
)

// carriesOutCommand records a library's call that says too little alone, such as
// `note.delete()` or a click on a button, where it does what its subcommand is named for.
func (c *call) carriesOutCommand(words []string) {
	command := c.context.Command.Name
	if command == "" || c.node == nil || c.receiver.object != nil && c.receiver.object.class == nil {
		return
	}
	asked := meaningOf(command[strings.LastIndexByte(command, ' ')+1:]).asAction()
	var effect fact.Effect
	switch {
	case len(asked.words) == 0:
	case words[0] == "delete" && len(words) == 1 && asked.acts && len(c.args) == 0:
		effect = fact.Deletes
	case asked.words[0] == "unlock" && (slices.Contains(words, "unlock") || words[len(words)-1] == "command"):
		effect = fact.Grants
	case (postingWords[asked.words[0]] || asked.words[0] == "send") && !slices.Contains(asked.words, "draft") && c.posts(words):
		effect = fact.Messages
	}
	if effect != 0 {
		c.changeAsAsked(effect)
	}
}

func (c *call) changeAsAsked(effect fact.Effect) {
	at := c.at()
	at.Traits |= fact.ByName | fact.Asked
	at.Confidence = report.MediumConfidence
	c.rec.Change(at, effect, record.Unknown)
}

func (c *call) posts(words []string) bool {
	if words[0] != "click" {
		// A robot publishes one value to its topic, and a pool is given work with no keywords.
		return c.method == "publish" && len(c.args) > 1 || c.method == "reply" || c.method == "submit" && len(c.keywords) > 0
	}
	button := c.verb() + " " + c.arg(0).Text[:min(len(c.arg(0).Text), longestName)]
	return buttonWords.Any(tables.Words(button)) || strings.Contains(button, "发布") || strings.Contains(button, "发送")
}

var signedOrders = tables.NewWordSet("withdrawal withdraw transfer permit")

// signsOrder is true of a typed signature that lets its holder take funds. Others only sign in.
func (c *call) signsOrder() bool {
	return (c.method == "signTypedData" || c.method == "sign_typed_data") && c.node != nil && signedOrders.Any(tables.Words(c.span(c.node).Text()))
}
