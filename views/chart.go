package views

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/scanner/report"
)

// A chart's heights are in pixels and its widths in percent, so that it
// stretches to fit and its text does not.
const (
	chartHeight = 176
	chartFloor  = 152
	tallestBar  = 128
	// fewestSlots keeps the bars of a short history narrow.
	fewestSlots = 5
	mostLabels  = 8
	// leastScale keeps a single finding from filling the chart.
	leastScale = 3
)

// chart is a row of stacked bars.
type chart struct {
	title  string
	series []series
	bars   []bar
}

type series struct {
	label string
	tone  tone
}

// bar has one value for each series, from the bottom up.
type bar struct {
	label  string
	values []int
}

func (b bar) total() (sum int) {
	for _, value := range b.values {
		sum += value
	}
	return sum
}

type segment struct {
	tone      tone
	y, height int
}

// column is a bar as it is drawn.
type column struct {
	x, middle, width string
	label, summary   string
	total, top       int
	segments         []segment
}

func (c chart) columns() []column {
	most := leastScale
	for _, b := range c.bars {
		most = max(most, b.total())
	}
	slot := 100 / float64(max(len(c.bars), fewestSlots))
	labelEvery := (len(c.bars) + mostLabels - 1) / mostLabels
	columns := make([]column, len(c.bars))
	for i, b := range c.bars {
		percent := func(share float64) string { return fmt.Sprintf("%.2f%%", slot*share) }
		col := column{x: percent(float64(i) + 0.25), middle: percent(float64(i) + 0.5), width: percent(0.5), total: b.total(), top: chartFloor}
		var parts []string
		for n, value := range b.values {
			parts = append(parts, fmt.Sprintf("%s %d", strings.ToLower(c.series[n].label), value))
			if value > 0 {
				height := max(value*tallestBar/most, 3)
				col.top -= height
				col.segments = append(col.segments, segment{c.series[n].tone, col.top, height})
			}
		}
		col.summary = b.label + ": " + strings.Join(parts, ", ")
		// Counted from the end, so that the latest bar always has its label.
		if (len(c.bars)-1-i)%labelEvery == 0 {
			col.label = shorten(b.label, 10)
		}
		columns[i] = col
	}
	return columns
}

// wide reports whether the chart needs more room than a phone has.
func (c chart) wide() bool {
	return len(c.bars) > fewestSlots || slices.ContainsFunc(c.bars, func(b bar) bool { return len(b.label) > 8 })
}

func shorten(text string, longest int) string {
	if runes := []rune(text); len(runes) > longest {
		return string(runes[:longest-1]) + "…"
	}
	return text
}

func findingsChart(newestFirst []api.Upload) chart {
	c := chart{title: "Open findings by version", series: []series{{"Errors", bad}, {"Warnings", warn}, {"Notes", info}}}
	for _, v := range slices.Backward(newestFirst) {
		// A scan that is pending or failed has no count, which must not look like zero.
		if v.Verdict == report.Pass || v.Counts != (api.Counts{}) {
			c.bars = append(c.bars, bar{v.Version, []int{v.Counts.Errors, v.Counts.Warnings, v.Counts.Notes}})
		}
	}
	return c
}

func verdictsChart(days []api.Day) chart {
	c := chart{title: "Verdicts by day of upload", series: []series{{"Pass", good}, {"Review", warn}, {"Block", bad}}}
	for _, day := range days {
		label := day.Date
		if date, err := time.Parse(time.DateOnly, day.Date); err == nil {
			label = date.Format("2 Jan")
		}
		c.bars = append(c.bars, bar{label, []int{day.Verdicts[report.Pass], day.Verdicts[report.Review], day.Verdicts[report.Block]}})
	}
	return c
}

func largest(tallies []api.Tally) (most int) {
	for _, tally := range tallies {
		most = max(most, tally.Count)
	}
	return most
}
