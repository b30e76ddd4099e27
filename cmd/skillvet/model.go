package main

import (
	"context"

	"github.com/skillvet/skillvet/internal/llmreview"
	"github.com/skillvet/skillvet/scanner/archive"
	"github.com/skillvet/skillvet/scanner/report"
)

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

// askModel adds the model's review. The command line always asks, whatever the policy's scope.
func (cmd *scanCommand) askModel(ctx context.Context, target string, rep report.Report) (report.Report, error) {
	open := archive.OpenCheckout
	if cmd.AllFiles {
		open = archive.OpenPath
	}
	bundle, err := open(target, cmd.archiveLimits())
	if err != nil {
		return rep, err
	}
	return cmd.reviewer.Review(ctx, bundle, rep)
}
