package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/skillvet/skillvet/internal/isolate"
	"github.com/skillvet/skillvet/scanner/archive"
)

// The Go runtime and the parsers' tables need this much before any scan starts.
const minScanMemory = 256 << 20

// archiveLimitFlags bound what is read.
type archiveLimitFlags struct {
	MaxUpload   byteSize `group:"Limits" default:"100MiB" help:"Largest archive."`
	MaxUnpacked byteSize `group:"Limits" default:"250MiB" help:"Largest total of a skill's files."`
	MaxFiles    int      `group:"Limits" default:"10000" help:"Most files in a skill."`
	MaxDepth    int      `group:"Limits" default:"2" help:"Levels of nested archives to unpack."`
}

// limitFlags are shared by every command that scans.
type limitFlags struct {
	archiveLimitFlags
	ScanMemory    byteSize      `group:"Limits" default:"1GiB" help:"Memory cap of each scan process."`
	ScanTimeout   time.Duration `group:"Limits" default:"20s" help:"Deadline of one attempt at a scan."`
	ScanProcesses int           `group:"Limits" placeholder:"N" help:"Scans to run at once. Default: one per core."`
}

// AfterApply is kong's hook for checks on embedded flags.
func (f archiveLimitFlags) AfterApply() error {
	switch {
	case f.MaxFiles < 1 || f.MaxFiles > 100_000_000:
		return errors.New("--max-files must be from 1 to 100000000")
	case f.MaxDepth < 0:
		return errors.New("--max-depth cannot be negative")
	}
	return nil
}

func (f limitFlags) AfterApply() error {
	switch {
	case f.ScanProcesses < 0:
		return errors.New("--scan-processes cannot be negative")
	case f.ScanTimeout <= 0:
		return errors.New("--scan-timeout must be positive, such as 20s")
	case f.ScanMemory < minScanMemory:
		return errors.New("--scan-memory must be at least 256MiB")
	}
	return f.archiveLimitFlags.AfterApply()
}

func (f archiveLimitFlags) archiveLimits() archive.Limits {
	limits := archive.Limits{UploadBytes: int64(f.MaxUpload), UnpackedBytes: int64(f.MaxUnpacked), Files: f.MaxFiles, Depth: f.MaxDepth}
	if f.MaxDepth == 0 {
		limits.Depth = -1
	}
	return limits
}

func (f limitFlags) poolConfig() isolate.Config {
	return isolate.Config{Size: f.ScanProcesses, MemoryBytes: int64(f.ScanMemory), Timeout: f.ScanTimeout, Limits: f.archiveLimits()}
}

// byteSize is a flag such as 100MiB, 5MB or 4096.
type byteSize int64

var byteUnits = map[string]float64{
	"": 1, "b": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9,
	"k": 1 << 10, "m": 1 << 20, "g": 1 << 30, "kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30,
}

func (s *byteSize) UnmarshalText(text []byte) error {
	whole := strings.ToLower(strings.TrimSpace(string(text)))
	digits := strings.TrimRight(whole, "kmgib")
	number, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	size := number * byteUnits[whole[len(digits):]]
	if inRange := size >= 1 && size <= 1<<50; err != nil || !inRange {
		return fmt.Errorf("%q is not a size such as 100MiB", text)
	}
	*s = byteSize(size)
	return nil
}
