// Package history follows findings from one version of a skill to the next,
// and decides which of them a waiver still covers. It depends only on what was
// uploaded in which order, never on when a scan finished.
package history

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/skillvet/skillvet/scanner/report"
)

// State is what became of a finding since the previous upload.
type State string

// The states. Unverified is a finding that is gone from a file that was not fully analysed.
const (
	New          State = "new"
	Unchanged    State = "unchanged"
	Reintroduced State = "reintroduced"
	Fixed        State = "fixed"
	Unverified   State = "unverified"
)

// Key is what identifies a finding. It has no line number.
type Key struct {
	Rule, Path, Subject, TextHash string
	OtherHashes                   []string
	// Evidence is no part of the identity. It only pairs equal findings in the best way.
	Evidence string
}

// KeyOf returns a finding's key.
func KeyOf(f report.Finding) Key {
	return Key{Rule: f.Rule, Path: f.Path, Subject: f.Subject, TextHash: f.TextHash, OtherHashes: f.OtherHashes, Evidence: f.Evidence}
}

// IDs names each finding after its identity, so that a rescan gives the same
// names. Equal findings are numbered in order.
func IDs(findings []report.Finding) []string {
	ids, seen := make([]string, len(findings)), map[mark]int{}
	for i, f := range findings {
		key := identity(KeyOf(f))
		sum := sha256.Sum256(fmt.Appendf(nil, "%q %d", key, seen[key]))
		ids[i] = fmt.Sprintf("%x", sum[:8])
		seen[key]++
	}
	return ids
}

// Snapshot is one version's scan.
type Snapshot struct {
	Findings []Key
	Files    []report.Coverage
	// Failed means that the scan did not finish, so a missing finding proves nothing.
	Failed bool
	// ReadByModel means that a language model read all of it. Only that shows a model's finding to be fixed.
	ReadByModel bool
}

// Ref points to a finding by its place in the snapshots given to Trace.
type Ref struct{ Snapshot, Finding int }

// Step is the change that one snapshot made.
type Step struct {
	// States and EvidenceChanged have one entry for each of the snapshot's findings.
	States          []State
	EvidenceChanged []bool
	Fixed           []Ref
	Unverified      []Ref
}

// tracked is a finding from an earlier snapshot, under its file's latest name.
type tracked struct {
	Key
	ref Ref
}

// Trace compares each snapshot with those before it. They are in upload order.
func Trace(snapshots []Snapshot) []Step {
	steps := make([]Step, len(snapshots))
	var open, fixed []tracked
	var before []report.Coverage
	for n, snapshot := range snapshots {
		files := indexFiles(snapshot.Files)
		if !snapshot.Failed {
			renames := Renames(before, snapshot.Files)
			follow(open, renames)
			follow(fixed, renames)
			before = snapshot.Files
		}

		step := Step{States: slices.Repeat([]State{New}, len(snapshot.Findings)), EvidenceChanged: make([]bool, len(snapshot.Findings))}
		gone := step.claim(open, snapshot.Findings, Unchanged)
		fixed = step.claim(fixed, snapshot.Findings, Reintroduced)

		open = nil
		for i, key := range snapshot.Findings {
			open = append(open, tracked{key, Ref{n, i}})
		}
		for _, old := range gone {
			_, exists := files[old.Path]
			unread := old.Rule == report.ModelRule && exists && !snapshot.ReadByModel
			if !unread && provesFix(snapshot, files, old.Path) {
				step.Fixed, fixed = append(step.Fixed, old.ref), append(fixed, old)
			} else {
				step.Unverified, open = append(step.Unverified, old.ref), append(open, old)
			}
		}
		steps[n] = step
	}
	return steps
}

func follow(findings []tracked, renames map[string]string) {
	for i, f := range findings {
		if path, renamed := renames[f.Path]; renamed {
			findings[i].Path = path
		}
	}
}

// mark is the part of a key that one pass compares.
type mark struct{ rule, path, subject, text, evidence string }

func identity(k Key) mark {
	return mark{rule: k.Rule, path: k.Path, subject: k.Subject, text: k.TextHash}
}

// passes are tried in order, strictest first. Two findings pair if they share a mark.
var passes = []func(Key) []mark{
	func(k Key) []mark { return []mark{{k.Rule, k.Path, k.Subject, k.TextHash, k.Evidence}} },
	func(k Key) []mark { return []mark{identity(k)} },
	// The enclosing function or job was renamed.
	func(k Key) []mark { return []mark{{rule: k.Rule, path: k.Path, text: k.TextHash}} },
	// The text moved to another file, or its file was renamed and edited at once.
	func(k Key) []mark { return []mark{{rule: k.Rule, subject: k.Subject, text: k.TextHash}} },
	// Its occurrences changed places, or some of them were fixed.
	func(k Key) []mark {
		marks := []mark{{rule: k.Rule, text: k.TextHash}}
		for _, text := range k.OtherHashes {
			marks = append(marks, mark{rule: k.Rule, text: text})
		}
		return marks
	},
	// The flagged text was edited, but it is still about the same job, tool or host.
	func(k Key) []mark {
		if k.Subject == "" || k.Rule == report.ModelRule {
			return nil // Only the text tells these apart.
		}
		return []mark{{rule: k.Rule, path: k.Path, subject: k.Subject}}
	},
}

// claim pairs earlier findings one to one with those still marked New, gives
// those the state, and returns the earlier ones that found no partner.
func (step Step) claim(earlier []tracked, findings []Key, state State) []tracked {
	for _, marksOf := range passes {
		if len(earlier) == 0 {
			break
		}
		unclaimed := map[mark][]int{}
		for i, key := range findings {
			if step.States[i] == New {
				for _, m := range marksOf(key) {
					unclaimed[m] = append(unclaimed[m], i)
				}
			}
		}
		earlier = slices.DeleteFunc(earlier, func(old tracked) bool {
			for _, m := range marksOf(old.Key) {
				for _, i := range unclaimed[m] {
					if step.States[i] == New {
						step.States[i], step.EvidenceChanged[i] = state, findings[i].Evidence != old.Evidence
						return true
					}
				}
			}
			return false
		})
	}
	return earlier
}
