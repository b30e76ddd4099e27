package main

import "github.com/skillvet/skillvet/internal/llmreview"

// modelFlags are shared by every command that can ask a language model.
type modelFlags struct {
	Model llmreview.Config `embed:"" group:"Second opinion"`
}

// openModel prepares the reviewer, if the flags name a model.
func (cmd *scanCommand) openModel() (err error) {
	if cmd.Model.Enabled() {
		cmd.reviewer, err = llmreview.New(cmd.Model, &llmreview.MemoryLedger{})
	}
	return err
}
