package main

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"strings"

	"github.com/skillvet/skillvet/internal/format"
	"github.com/skillvet/skillvet/internal/gitrepo"
	"github.com/skillvet/skillvet/internal/isolate"
	"github.com/skillvet/skillvet/internal/llmreview"
	"github.com/skillvet/skillvet/scanner/archive"
	"github.com/skillvet/skillvet/scanner/policy"
	"github.com/skillvet/skillvet/scanner/report"
)

// lookAhead is how many results may wait for a slow one before them.
const lookAhead = 64

type scanCommand struct {
	Paths     []string `arg:"" name:"path" help:"Skill folders, archives, lone SKILL.md files or git URLs."`
	Recursive bool     `short:"r" xor:"search" help:"Find every skill and plugin in each folder or archive."`
	Enclosing bool     `xor:"search" help:"Scan the skills that hold the given files, and ignore files in no skill."`
	AllFiles  bool     `help:"Also scan Git's own files in a top-level .git. Use it on folders that others made."`
	FailOn    failOn   `enum:"review,block,never,critical,high,medium,low,info" default:"review" help:"Exit 1 from this verdict or severity up: ${enum}."`
	MaxFetch  byteSize `group:"Limits" default:"1GiB" help:"Largest download from a git URL."`
	reportFlags
	policyFlag
	indicatorsFlag
	baselineFlags
	limitFlags
	modelFlags

	reviewer *llmreview.Reviewer
}

func (cmd *scanCommand) Run(ctx context.Context, c *console) error {
	judge, err := cmd.loadPolicy()
	if err != nil {
		return err
	}
	if err := cmd.loadIndicators(); err != nil {
		return err
	}
	if err := cmd.openModel(); err != nil {
		return err
	}
	if err := cmd.loadBaseline(); err != nil {
		return err
	}
	notes := newProgress(c.err, cmd.Quiet)
	find := finder{limits: cmd.archiveLimits(), note: notes.note}
	defer find.close()
	targets, err := cmd.targets(ctx, &find)
	if err != nil {
		return err
	}
	cmd.expect(targets)
	writer := cmd.newWriter(c.out)
	config := cmd.poolConfig()
	config.Inventory = len(judge.CustomRules) > 0 || cmd.Indicators != ""
	if len(targets) == 1 {
		config.Size = 1
	}
	pool := isolate.NewPool(config)
	defer pool.Close()

	bar := newProgress(c.err, cmd.Quiet || len(targets) < 2)
	defer bar.clear()
	status, done := exitPass, 0
	scan := func(t target) format.Result { return cmd.scanOne(ctx, pool, judge, t) }
	for result := range inOrder(targets, pool.Size(), scan) {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		bar.clear()
		cmd.applyBaseline(targets[done], &result, judge)
		if err := writer.Write(result); err != nil {
			return err
		}
		status = max(status, cmd.FailOn.status(result, judge))
		done++
		bar.update(fmt.Sprintf("Scanned %d of %d skills", done, len(targets)))
	}
	bar.clear()
	if err := errors.Join(writer.Close(), cmd.finishBaseline(notes)); err != nil {
		return err
	}
	return status
}

func (cmd *scanCommand) targets(ctx context.Context, find *finder) (targets []target, err error) {
	if cmd.Enclosing {
		return atPaths(enclosingSkills(cmd.Paths)), nil
	}
	var paths []string
	var remote []target
	for _, name := range cmd.Paths {
		// A file's name, which somebody else may have chosen, can look like user@host:path.
		if address, isURL := gitrepo.Parse(name); isURL && (strings.Contains(name, "://") || !exists(name)) {
			remote = append(remote, find.inRepository(ctx, address, int64(cmd.MaxFetch))...)
		} else {
			paths = append(paths, name)
		}
	}
	if targets = atPaths(paths); cmd.Recursive {
		targets, err = find.search(paths, true)
	}
	return append(targets, remote...), err
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

func (cmd *scanCommand) scanOne(ctx context.Context, pool *isolate.Pool, judge policy.Policy, t target) format.Result {
	result := format.Result{Target: t.name}
	if rep, err := cmd.analyse(ctx, pool, t); err != nil {
		result.Error = asRefusal(err, "The scan could not be started: ")
	} else {
		rep = judge.Apply(cmd.list.Apply(rep), nil)
		result.Report = &rep
	}
	if cmd.locatesFiles() {
		result.Root, result.Packed = t.locate()
	}
	return result
}

// analyse adds the model's review, if one is set up. The command line always asks, whatever the policy's scope.
func (cmd *scanCommand) analyse(ctx context.Context, pool *isolate.Pool, t target) (rep report.Report, err error) {
	open := func(limits archive.Limits) (*archive.Bundle, error) { return archive.OpenCheckout(t.name, limits) }
	switch {
	case t.read != nil:
		var data []byte
		if data, err = t.read(); err != nil {
			return rep, err
		}
		open = func(limits archive.Limits) (*archive.Bundle, error) { return archive.Open(data, limits) }
		rep, err = pool.Scan(ctx, data)
	case cmd.AllFiles:
		open = func(limits archive.Limits) (*archive.Bundle, error) { return archive.OpenPath(t.name, limits) }
		rep, err = pool.ScanPath(ctx, t.name)
	default:
		rep, err = pool.ScanCheckout(ctx, t.name)
	}
	if err != nil || cmd.reviewer == nil {
		return rep, err
	}
	bundle, err := open(cmd.archiveLimits())
	if err != nil {
		return rep, err
	}
	return cmd.reviewer.Review(ctx, bundle, rep)
}

// inOrder runs work on several targets at once, and yields the results in the
// order of the targets.
func inOrder[T any](targets []T, workers int, work func(T) format.Result) iter.Seq[format.Result] {
	return func(yield func(format.Result) bool) {
		pending, stop := make(chan chan format.Result, lookAhead+workers), make(chan struct{})
		defer close(stop)
		go func() {
			defer close(pending)
			running := make(chan struct{}, workers)
			for _, target := range targets {
				result := make(chan format.Result, 1)
				select {
				case pending <- result:
				case <-stop:
					return
				}
				running <- struct{}{}
				go func() {
					result <- work(target)
					<-running
				}()
			}
		}()
		for result := range pending {
			if !yield(<-result) {
				return
			}
		}
	}
}
