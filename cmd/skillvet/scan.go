package main

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/skillvet/skillvet/internal/format"
	"github.com/skillvet/skillvet/internal/isolate"
	"github.com/skillvet/skillvet/internal/llmreview"
	"github.com/skillvet/skillvet/scanner/archive"
	"github.com/skillvet/skillvet/scanner/policy"
)

// lookAhead is how many results may wait for a slow one before them.
const lookAhead = 64

type scanCommand struct {
	Paths     []string `arg:"" name:"path" help:"Skill folders, archives or lone SKILL.md files."`
	Recursive bool     `short:"r" xor:"search" help:"Find every skill under each folder."`
	Enclosing bool     `xor:"search" help:"Scan the skills that hold the given files, and ignore files in no skill."`
	AllFiles  bool     `help:"Also scan Git's own files in a top-level .git. Use it on folders that others made."`
	FailOn    failOn   `enum:"review,block,never,critical,high,medium,low,info" default:"review" help:"Exit 1 from this verdict or severity up: ${enum}."`
	reportFlags
	policyFlag
	indicatorsFlag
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
	targets, err := cmd.targets()
	if err != nil {
		return err
	}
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
	scan := func(target string) format.Result { return cmd.scanOne(ctx, pool, judge, target) }
	for result := range inOrder(targets, pool.Size(), scan) {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		bar.clear()
		if err := writer.Write(result); err != nil {
			return err
		}
		status = max(status, cmd.FailOn.status(result, judge))
		done++
		bar.update(fmt.Sprintf("Scanned %d of %d skills", done, len(targets)))
	}
	bar.clear()
	if err := writer.Close(); err != nil {
		return err
	}
	return status
}

func (cmd *scanCommand) targets() ([]string, error) {
	switch {
	case cmd.Recursive:
		return findSkills(cmd.Paths)
	case cmd.Enclosing:
		return enclosingSkills(cmd.Paths), nil
	default:
		return cmd.Paths, nil
	}
}

func (cmd *scanCommand) scanOne(ctx context.Context, pool *isolate.Pool, judge policy.Policy, target string) format.Result {
	scan := pool.ScanCheckout
	if cmd.AllFiles {
		scan = pool.ScanPath
	}
	result := format.Result{Target: target}
	rep, err := scan(ctx, target)
	if err == nil && cmd.reviewer != nil {
		rep, err = cmd.askModel(ctx, target, rep)
	}
	if refusal, refused := errors.AsType[*archive.Error](err); refused {
		result.Error = refusal
	} else if err != nil {
		result.Error = &archive.Error{Code: archive.CannotRead, Message: "The scan could not be started: " + err.Error()}
	} else {
		rep = judge.Apply(cmd.list.Apply(rep), nil)
		result.Report = &rep
	}
	if cmd.locatesFiles() {
		result.Root, result.Packed = locate(target)
	}
	return result
}

// locate finds what a target's paths are relative to, seen from the working directory.
func locate(target string) (root string, packed bool) {
	root = target
	if cwd, err := os.Getwd(); err == nil && filepath.IsAbs(target) {
		if relative, err := filepath.Rel(cwd, target); err == nil && filepath.IsLocal(relative) {
			root = relative
		}
	}
	entries, err := os.ReadDir(root)
	if err != nil && strings.EqualFold(filepath.Base(root), "SKILL.md") {
		return filepath.ToSlash(filepath.Dir(root)), false
	}
	packed = err != nil
	for len(entries) == 1 && entries[0].IsDir() {
		root = filepath.Join(root, entries[0].Name())
		entries, _ = os.ReadDir(root)
	}
	return filepath.ToSlash(filepath.Clean(root)), packed
}

// inOrder runs work on several targets at once, and yields the results in the
// order of the targets.
func inOrder(targets []string, workers int, work func(string) format.Result) iter.Seq[format.Result] {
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
