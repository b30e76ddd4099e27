package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/skillvet/skillvet/internal/format"
	"github.com/skillvet/skillvet/internal/format/openclaw"
	"github.com/skillvet/skillvet/internal/isolate"
	"github.com/skillvet/skillvet/scanner/archive"
)

type openClawCommand struct {
	OnReview openclaw.Decision `enum:"block,warn" default:"block" help:"The answer for a skill that needs review: ${enum}. Only newer OpenClaw releases know warn."`
	Deadline time.Duration     `default:"7s" help:"Block if the scan takes longer. Keep it below OpenClaw's timeoutMs."`
	policyFlag
	limitFlags
}

// Run exits 0 whatever it decides, since the host reads any other status as a
// broken policy and shows no reason.
func (cmd *openClawCommand) Run(ctx context.Context, c *console) error {
	response, err := cmd.decide(ctx, c)
	if err != nil {
		response = openclaw.Answer(openclaw.Block, "skillvet could not vet this install: "+err.Error())
	}
	return format.WriteJSON(c.out, response)
}

func (cmd *openClawCommand) decide(ctx context.Context, c *console) (none openclaw.Response, err error) {
	req, err := openclaw.ReadRequest(c.in)
	if err != nil {
		return none, err
	}
	judge, err := cmd.loadPolicy()
	if err != nil {
		return none, err
	}
	if req.IsProbe() {
		return openclaw.Answer(openclaw.Allow, "skillvet is ready."), nil
	}

	ctx, cancel := context.WithTimeoutCause(ctx, cmd.Deadline, fmt.Errorf("the scan took more than %s", cmd.Deadline))
	defer cancel()
	config := cmd.poolConfig()
	config.Inventory = len(judge.CustomRules) > 0
	// Leave time to scan again without a file that hangs its parser.
	config.Size, config.Timeout = 1, min(config.Timeout, cmd.Deadline*2/3)
	pool := isolate.NewPool(config)
	defer pool.Close()
	rep, err := pool.ScanPath(ctx, req.SourcePath)
	if _, refused := errors.AsType[*archive.Error](err); refused && req.TargetType == "plugin" {
		return none, fmt.Errorf(`it vets skills, and this is a plugin; set security.installPolicy.targets to ["skill"]. %w`, err)
	}
	if err != nil {
		return none, err
	}
	return openclaw.Decide(judge.Apply(rep, nil), cmd.OnReview), nil
}
