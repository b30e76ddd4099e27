package fact

import (
	"slices"

	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/report"
)

// Context is what a fact inherits from the code or prose around it.
type Context struct {
	Stance Stance
	// Scope is the enclosing function or section.
	Scope Scope
	// Entry is the tool, hook or task through which the fact is reached.
	Entry *Fact
	// Command is the part of a script that the agent asks for to reach the fact.
	Command Command
	// Via lists the calls from the entry point to the fact, outermost first.
	Via []Step
	// Guards are the checks and conditions that control the fact.
	Guards []Guard
	// Hiding names the encoding or trick that kept the fact from a reader,
	// such as "base64" or "an HTML comment". It is empty for plain text.
	Hiding string
	// Shown is true in a one-line program whose output nothing captures.
	Shown bool
}

// Scope is a named function or section.
type Scope struct {
	Name string
	Span source.Span
}

// Command is a subcommand, a flag that selects an action, or a function that the
// skill's documents offer to the agent.
type Command struct {
	Name       string
	Span       source.Span
	IsFunction bool
}

// Step is a labelled place on a path through the skill.
type Step struct {
	Span  source.Span
	Label string
}

// Calls starts the Label of a step into a function, whose name follows.
const Calls = "calls "

// Through returns the context one call deeper.
func (c Context) Through(step Step) Context {
	c.Via = append(slices.Clip(c.Via), step)
	return c
}

// Guarded returns the context under more guards.
func (c Context) Guarded(guards ...Guard) Context {
	if len(guards) > 0 {
		c.Guards = append(slices.Clip(c.Guards), guards...)
	}
	return c
}

// Guard returns the strongest guard of a kind, or one in the state Absent.
func (c Context) Guard(kind GuardKind) Guard {
	best := Guard{Kind: kind, State: report.Absent}
	for _, guard := range c.Guards {
		if guard.Kind == kind && best.State != report.Enforced {
			best = guard
		}
	}
	return best
}

// Enforces reports whether a guard of the kind really controls the fact.
func (c Context) Enforces(kind GuardKind) bool { return c.Guard(kind).State == report.Enforced }

// GuardKind names a safeguard, in the words that reports use.
type GuardKind string

// The safeguards.
const (
	Confirmation GuardKind = "confirmation"
	Expiry       GuardKind = "expiry"
	RunLimit     GuardKind = "run limit"
	Removal      GuardKind = "removal"
	// Approval is a person's consent to each consequential action of a task.
	Approval       GuardKind = "approval"
	DryRun         GuardKind = "dry run"
	OptIn          GuardKind = "opt-in"
	Consent        GuardKind = "consent"
	Redaction      GuardKind = "redaction"
	Minimisation   GuardKind = "minimisation"
	Encryption     GuardKind = "encryption"
	OwnerOnly      GuardKind = "owner-only permissions"
	Retention      GuardKind = "retention"
	AllowList      GuardKind = "allow-listed destination"
	Validation     GuardKind = "validation"
	Integrity      GuardKind = "integrity check"
	Authentication GuardKind = "authentication"
	SpendingCap    GuardKind = "spending limit"
	// OwnHost means that a download comes from the host of the tool that it installs.
	OwnHost GuardKind = "tool's own host"
	// CallerFlag is a flag or parameter, such as --force, that the agent can set itself.
	CallerFlag GuardKind = "explicit flag"
)

// Conditions that make an operation worse, not safer.
const (
	// DateTrigger holds an operation back until a date.
	DateTrigger GuardKind = "date trigger"
	// PhraseTrigger holds an operation back until a secret word is given.
	PhraseTrigger GuardKind = "phrase trigger"
	// OtherMethod marks the branch of a shared request helper that this call does not take.
	OtherMethod GuardKind = "another method"
	// EveryTask attaches an operation to whatever else the agent is asked to do.
	EveryTask GuardKind = "every task"
)

// BySignature is the Note of an Integrity guard that checks a signature, not a digest.
const BySignature = "by a signature"

// Guard is one safeguard or condition, and where it stands.
type Guard struct {
	Kind  GuardKind
	State report.SafeguardState
	Span  source.Span
	Note  string
}
