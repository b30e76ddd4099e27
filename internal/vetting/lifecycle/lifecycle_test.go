package lifecycle

import (
	"slices"
	"testing"

	"github.com/skillvet/skillvet/scanner/report"
)

var (
	causes    = []Cause{FirstScan, Rescan, Waiver, PolicyChange, Reinstatement, ModelReview, Moderator, Indicator, Burst}
	improving = []Cause{Waiver, Rescan, PolicyChange, Reinstatement, ModelReview, Indicator, Burst}
)

func either(status Status) []State { return []State{{status, false}, {status, true}} }

// table is the status table of docs/moderation.md, row by row.
var table = []struct {
	from []State
	to   []Status
	by   []Cause
}{
	{either(Pending), []Status{Approved, Held, Rejected}, []Cause{FirstScan}},
	{either(Held), []Status{Approved}, improving},
	{[]State{{Rejected, false}}, []Status{Approved, Held}, improving},
	{either(Held), []Status{Rejected}, []Cause{Moderator, Rescan, PolicyChange, Indicator, Burst}},
	{either(Approved), []Status{Revoked}, []Cause{Moderator, Rescan, PolicyChange, Indicator, Burst}},
	{[]State{{Revoked, false}}, []Status{Approved, Held}, []Cause{Indicator, Burst}},
	{slices.Concat(either(Held), either(Rejected), either(Revoked)), []Status{Approved}, []Cause{Moderator}},
}

func TestOnlyTheMovesOfTheTableAreAllowed(t *testing.T) {
	for _, status := range Statuses {
		for _, from := range either(status) {
			for _, to := range Statuses {
				for _, cause := range causes {
					want := false
					for _, row := range table {
						want = want || slices.Contains(row.from, from) && slices.Contains(row.to, to) && slices.Contains(row.by, cause)
					}
					if got := Allowed(from, to, cause); got != want {
						t.Errorf("%+v to %s by %s: allowed is %t, want %t", from, to, cause, got, want)
					}
				}
			}
		}
	}
}

func TestOnlyAPassWithoutAHoldApproves(t *testing.T) {
	for _, status := range []Status{Pending, Held, Rejected, Revoked} {
		for _, cause := range causes {
			for _, j := range []Judgement{{Verdict: report.Review}, {Verdict: report.Block}, {Verdict: report.Pass, Hold: true}, {Verdict: "unheard of"}, {}} {
				if Next(State{Status: status}, j, cause) == Approved {
					t.Errorf("%s was approved by %s on %+v", status, cause, j)
				}
			}
		}
	}
}
