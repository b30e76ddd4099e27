// Package threatlist is a list of indicators, each with an action, and what it
// makes of a report. The service and `skillvet scan --indicators` share it.
package threatlist

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/internal/api/input"
	"github.com/skillvet/skillvet/internal/indicator"
	"github.com/skillvet/skillvet/scanner/report"
)

// Entry is one row of a list.
type Entry struct {
	indicator.Indicator
	Action indicator.Action
	Reason string
}

// NewEntry checks a row as somebody typed it. An empty kind is guessed from the value.
func NewEntry(kind, value, action, reason string) (e Entry, err error) {
	if e.Action = indicator.Action(word(action)); !slices.Contains(indicator.Actions, e.Action) {
		return e, fmt.Errorf("the action is %q; use block, review or trust", action)
	}
	if e.Indicator, err = indicator.Parse(report.IndicatorKind(word(kind)), input.Storable(value)); err != nil {
		return e, err
	}
	if !slices.Contains(indicator.Kinds, e.Kind) {
		return e, fmt.Errorf("a %s can be searched for but not listed; list its file or its host", e.Kind)
	}
	if e.Reason, err = input.Text("reason", reason); err != nil {
		return e, fmt.Errorf("the reason needs 1 to %d characters", input.MaxText)
	}
	if e.Action == indicator.Trust {
		if !slices.Contains([]report.IndicatorKind{report.HostIndicator, report.URLIndicator, report.RangeIndicator}, e.Kind) {
			return e, errors.New("only a host, a URL or an IP range can be trusted")
		}
		if e.IsShared() {
			return e, fmt.Errorf("anyone can publish on %s; trust the vendor's own account or subdomain", e.Text)
		}
	}
	return e, e.CheckBreadth()
}

// word reads "IP range" as "ip_range".
func word(text string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(strings.ToLower(text), "-", " ")), "_")
}
