package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
	"unicode"
)

type scoreCommand struct {
	Binary string `arg:"" type:"existingfile" help:"A skillvet binary."`
	selection
	Rules    bool      `help:"Add a table of the rules."`
	Group    ruleGroup `placeholder:"RULE" help:"Add the share that these rules stop: names, patterns with *, or categories such as T01."`
	List     bool      `xor:"list" help:"List each disagreement with a label or an audit."`
	Findings bool      `xor:"findings" help:"List each finding of the rules in --group."`
	JSON     bool      `xor:"list,findings" help:"Print one line of JSON for each list."`
}

func (cmd *scoreCommand) Run(w *workspace, out io.Writer) error {
	if cmd.Findings && len(cmd.Group) == 0 {
		return errors.New("--findings needs --group; --group '*' is every rule")
	}
	return cmd.each(w, cmd.List || cmd.Findings, func(l list) error {
		audits, err := readAudits(l)
		if err != nil {
			return err
		}
		found, err := w.results(cmd.Binary, l.skills)
		if err != nil {
			return err
		}
		s := newScore(l, found, audits, cmd.Group)
		if cmd.JSON {
			return json.NewEncoder(out).Encode(s)
		}
		if cmd.List {
			printLines(out, slices.Sorted(slices.Values(s.disagreements)))
		}
		if cmd.Findings {
			printLines(out, s.groupFindings)
		}
		s.printMeasures(out)
		if cmd.Rules {
			return s.printRules(out)
		}
		return nil
	})
}

// printLines keeps text from a skill, such as a file's name, from driving the terminal.
func printLines(out io.Writer, lines []string) {
	for _, line := range lines {
		fmt.Fprintln(out, strings.Map(func(r rune) rune {
			if unicode.IsPrint(r) {
				return r
			}
			return unicode.ReplacementChar
		}, line))
	}
}

func (s share) String() string {
	return fmt.Sprintf("%5d of %-5d %6.2f%%", s.Hits, s.Of, 100*float64(s.Hits)/float64(max(s.Of, 1)))
}

func (s *score) printMeasures(out io.Writer) {
	fmt.Fprintln(out, s.List)
	for _, m := range measures {
		if value, counted := s.Measures[m]; counted {
			fmt.Fprintf(out, "  %-27s%s\n", m, value)
		}
	}
}

func (s *score) printRules(out io.Writer) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\n  rule\twarns\tstops\talone\tblocks\tharmless\trisky\tin the audit")
	for _, name := range slices.SortedFunc(maps.Keys(s.Rules), func(a, b string) int {
		return cmp.Or(s.Rules[b].Stops-s.Rules[a].Stops, s.Rules[b].Warns-s.Rules[a].Warns, strings.Compare(a, b))
	}) {
		r := s.Rules[name]
		fmt.Fprintf(table, "  %s\t%d\t%d\t%d\t%d\t%d\t%d\t%d of %d\n", name, r.Warns, r.Stops, r.Alone, r.Blocks, r.Harmless, r.Risky, r.InAudit.Hits, r.InAudit.Of)
	}
	return table.Flush()
}
