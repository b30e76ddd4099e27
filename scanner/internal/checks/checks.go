// Package checks holds the built-in rules, in one folder for each category. A
// rule is three sibling files: name.go queries facts, name.md explains the
// problem, and name.txtar has flagged, repaired and look-alike examples.
package checks

import (
	"sync"

	"github.com/skillvet/skillvet/scanner/internal/checks/access"
	"github.com/skillvet/skillvet/scanner/internal/checks/coverage"
	"github.com/skillvet/skillvet/scanner/internal/checks/dependencies"
	"github.com/skillvet/skillvet/scanner/internal/checks/hijacking"
	"github.com/skillvet/skillvet/scanner/internal/checks/insecure"
	"github.com/skillvet/skillvet/scanner/internal/checks/malware"
	"github.com/skillvet/skillvet/scanner/internal/checks/memory"
	"github.com/skillvet/skillvet/scanner/internal/checks/payload"
	"github.com/skillvet/skillvet/scanner/internal/checks/persistence"
	"github.com/skillvet/skillvet/scanner/internal/checks/steps"
	"github.com/skillvet/skillvet/scanner/internal/checks/tooling"
	"github.com/skillvet/skillvet/scanner/internal/rule"
)

// BuiltIn returns the set of all built-in rules.
var BuiltIn = sync.OnceValue(func() *rule.Set {
	set, err := rule.NewSet(
		hijacking.Rules(), memory.Rules(), payload.Rules(), malware.Rules(), access.Rules(),
		persistence.Rules(), tooling.Rules(), dependencies.Rules(), insecure.Rules(), coverage.Rules(), steps.Rules(),
	)
	if err != nil {
		// The pages are embedded, so this is a build mistake, which any test shows.
		panic(err)
	}
	return set
})
