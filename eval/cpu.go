package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
)

type cpuCommand struct {
	Before string `arg:"" type:"existingfile" help:"The earlier skillvet binary."`
	After  string `arg:"" type:"existingfile" help:"The later one."`
	selection
	Runs int `default:"3" help:"How many times each binary scans the list."`
}

// Run times the builds in pairs, and swaps which goes first, so that other
// load on the machine and a warm page cache favour neither.
func (cmd *cpuCommand) Run(w *workspace, out io.Writer) error {
	if cmd.Runs < 1 {
		return errors.New("--runs must be 1 or more")
	}
	builds := [2]build{{path: cmd.Before}, {path: cmd.After}}
	return cmd.each(w, false, func(l list) error {
		var ratios []float64
		for run := range cmd.Runs {
			var seconds [2]float64
			for _, i := range []int{run % 2, 1 - run%2} {
				_, cpu, err := builds[i].scan(w, l.skills)
				if err != nil {
					return err
				}
				seconds[i] = cpu.Seconds()
			}
			ratios = append(ratios, seconds[1]/seconds[0])
			fmt.Fprintf(out, "run %d: %.2f CPU s before, %.2f after\n", run+1, seconds[0], seconds[1])
		}
		fmt.Fprintf(out, "%s: %d skills take %.2f times the CPU (the median of %d runs)\n", l.name, len(l.skills), median(ratios), cmd.Runs)
		return nil
	})
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
