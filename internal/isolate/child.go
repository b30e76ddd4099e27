package isolate

import (
	"bufio"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"runtime/metrics"
	"strconv"
	"syscall"
	"time"

	"github.com/skillvet/skillvet/scanner"
	"github.com/skillvet/skillvet/scanner/archive"
	"github.com/skillvet/skillvet/scanner/report"
)

const (
	maxStackBytes = 64 << 20
	// Little outlives a scan, so collecting rarely costs little memory.
	gcPercent = 400
)

type scanFunc func(context.Context, *archive.Bundle, scanner.Options) report.Report

// RunIfChild serves scans and never returns, if a Pool started this process.
// Call it first in main, and in the TestMain of any package that uses a Pool.
func RunIfChild() { runIfChild(scanner.Scan) }

func runIfChild(scan scanFunc) {
	value, isChild := os.LookupEnv(childVariable)
	if !isChild {
		return
	}
	memory, err := strconv.ParseInt(value, 10, 64)
	if err == nil {
		err = capMemory(memory)
	}
	if err != nil {
		exitWith(fmt.Errorf("cap memory: %w", err))
	}
	debug.SetMaxStack(maxStackBytes)
	debug.SetGCPercent(gcPercent)
	debug.SetMemoryLimit(memory / 2)
	// A signal sent to the whole group must not look like a crash while the parent drains.
	signal.Ignore(os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)

	replies := gob.NewEncoder(os.Stdout)
	os.Stdout = os.Stderr // a stray print must not corrupt the replies
	send := func(r reply) {
		if err := replies.Encode(r); err != nil {
			exitWith(err)
		}
	}
	jobs := make(chan job)
	go receive(jobs)
	for j := range jobs {
		progress := startProgress(j.Quiet, send)
		r := j.run(scan, progress.onFile)
		progress.stop()
		r.Bloated = mappedBytes() > memory/4
		send(r)
	}
}

type job struct {
	request
	data []byte
}

// receive keeps reading during a scan, so that the child dies as soon as its
// parent does, however busy it is.
func receive(jobs chan<- job) {
	input := bufio.NewReader(standardInput())
	requests := gob.NewDecoder(input)
	for {
		var j job
		err := requests.Decode(&j.request)
		if err == nil {
			j.data = make([]byte, j.Size)
			_, err = io.ReadFull(input, j.data)
		}
		if err != nil {
			exitWith(err)
		}
		jobs <- j
	}
}

func (j job) run(scan scanFunc, onFile func(string)) reply {
	ctx, cancel := context.WithTimeoutCause(context.Background(), j.Reading, fmt.Errorf("its %s for reading files ran out", j.Reading.Round(time.Millisecond)))
	defer cancel()
	bundle, err := j.open()
	if refusal, ok := errors.AsType[*archive.Error](err); ok {
		return reply{Refusal: refusal}
	} else if err != nil {
		exitWith(err)
	}
	rep := scan(ctx, bundle, scanner.Options{Skip: j.Skip, OnFile: onFile, Inventory: j.Inventory})
	return reply{Report: &rep}
}

func (j job) open() (*archive.Bundle, error) {
	switch j.Source {
	case fromPath:
		return archive.OpenPath(j.Path, j.Limits)
	case fromCheckout:
		return archive.OpenCheckout(j.Path, j.Limits)
	default:
		return archive.Open(j.data, j.Limits)
	}
}

func mappedBytes() int64 {
	sample := []metrics.Sample{{Name: "/memory/classes/total:bytes"}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}

func exitWith(err error) {
	if errors.Is(err, io.EOF) {
		os.Exit(0)
	}
	fmt.Fprintln(os.Stderr, "scan process:", err)
	os.Exit(1)
}
