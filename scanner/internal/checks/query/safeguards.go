package query

import (
	"slices"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/report"
)

// Safeguards returns the state of each kind of guard on a fact.
func Safeguards(f *fact.Fact, kinds ...fact.GuardKind) []fact.Guard {
	guards := make([]fact.Guard, len(kinds))
	for i, kind := range kinds {
		guards[i] = f.Guard(kind)
	}
	return guards
}

// Treatment returns a safeguard that is in force if the data had a treatment.
func Treatment(f *fact.Fact, kind fact.GuardKind, origin fact.Origin, treated fact.Treatment) fact.Guard {
	if origin.Is(treated) {
		return fact.Guard{Kind: kind, State: report.Enforced}
	}
	return f.Guard(kind)
}

func AnyEnforced(guards []fact.Guard) bool {
	return slices.ContainsFunc(guards, func(g fact.Guard) bool { return g.State == report.Enforced })
}

// Missing lists the safeguards that are not in force, for a sentence.
func Missing(guards []fact.Guard) string {
	var names []string
	for _, guard := range guards {
		if guard.State != report.Enforced {
			names = append(names, string(guard.Kind))
		}
	}
	return rule.List(names, "or")
}

func Consent(f *fact.Fact) fact.Guard {
	guard := f.Guard(fact.Consent)
	for _, kind := range []fact.GuardKind{fact.Confirmation, fact.OptIn} {
		if f.Enforces(kind) {
			guard = f.Guard(kind)
		}
	}
	guard.Kind = fact.Consent
	return guard
}
