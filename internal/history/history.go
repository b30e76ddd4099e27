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
	// Evidence is no part of the identity. It only pairs equal findings in the best way.
	Evidence string
}

// KeyOf returns a finding's key.
func KeyOf(f report.Finding) Key {
	return Key{Rule: f.Rule, Path: f.Path, Subject: f.Subject, TextHash: f.TextHash, Evidence: f.Evidence}
}

// IDs names each finding after its identity, so that a rescan gives the same
// names. Equal findings are numbered in order.
func IDs(findings []report.Finding) []string {
	ids, seen := make([]string, len(findings)), map[Key]int{}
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
	// States has one entry for each of the snapshot's findings.
	States     []State
	Fixed      []Ref
	Unverified []Ref
}

// tracked is a finding from an earlier snapshot, under its file's latest name.
type tracked struct {
	Key
	// contents is the digest that its file had.
	contents string
	ref      Ref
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

		step := Step{States: slices.Repeat([]State{New}, len(snapshot.Findings))}
		gone := claim(open, snapshot.Findings, files, step.States, Unchanged)
		fixed = claim(fixed, snapshot.Findings, files, step.States, Reintroduced)

		open = nil
		for i, key := range snapshot.Findings {
			open = append(open, tracked{key, files[key.Path].SHA256, Ref{n, i}})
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

func identity(k Key) Key {
	return Key{Rule: k.Rule, Path: k.Path, Subject: k.Subject, TextHash: k.TextHash}
}

// passes are tried in order, strictest first. Each keeps the rule and the text.
var passes = []struct {
	project func(Key) Key
	// orphansOnly limits the pass to findings whose file is gone.
	orphansOnly bool
	// sameContents also requires the two files to have the same bytes.
	sameContents bool
}{
	{project: func(k Key) Key { return k }},
	{project: identity},
	// The file took over the name of another.
	{project: func(k Key) Key { return Key{Rule: k.Rule, TextHash: k.TextHash} }, sameContents: true},
	// The file was renamed and edited at once.
	{project: func(k Key) Key { return Key{Rule: k.Rule, Subject: k.Subject, TextHash: k.TextHash} }, orphansOnly: true},
	// The enclosing function or job was renamed.
	{project: func(k Key) Key { return Key{Rule: k.Rule, Path: k.Path, TextHash: k.TextHash} }},
	// The subject was named after the file.
	{project: func(k Key) Key { return Key{Rule: k.Rule, TextHash: k.TextHash} }, orphansOnly: true},
}

// claim pairs earlier findings one to one with those still marked New, gives
// those the state, and returns the earlier ones that found no partner.
func claim(earlier []tracked, findings []Key, files fileIndex, states []State, state State) []tracked {
	for _, pass := range passes {
		if len(earlier) == 0 {
			break
		}
		project := func(key Key, contents string) Key {
			if key = pass.project(key); pass.sameContents {
				key.Path = contents
			}
			return key
		}
		unclaimed := map[Key][]int{}
		for i, finding := range findings {
			if key := project(finding, files[finding.Path].SHA256); states[i] == New {
				unclaimed[key] = append(unclaimed[key], i)
			}
		}
		var left []tracked
		for _, old := range earlier {
			key := project(old.Key, old.contents)
			if _, exists := files[old.Path]; len(unclaimed[key]) == 0 || (pass.orphansOnly && exists) {
				left = append(left, old)
				continue
			}
			states[unclaimed[key][0]], unclaimed[key] = state, unclaimed[key][1:]
		}
		earlier = left
	}
	return earlier
}
