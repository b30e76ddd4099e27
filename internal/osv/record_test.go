package osv

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// A requirement is uploaded text, and ruling a release out wrongly would let malware pass.
func TestARequirementNeverRulesOutAVersionThatItAllows(t *testing.T) {
	versions := strings.Fields("0.0.1 0.1.0 1.0.0 1.2.3 1.2.4 1.10.0 2.0.0 10.0.0")
	pieces := slices.Concat(versions, strings.Fields("^ ~ ~= ~> > >= < <= = == != || , - * x 1 1.2 1.* 1.x v ( [ ! + . é 1.2.3-rc.1 99999999999999999999"), []string{" ", " "})
	random := rand.New(rand.NewPCG(1, 2))
	excluded := 0
	for _, kind := range slices.Sorted(maps.Keys(ecosystems)) {
		e := ecosystems[kind]
		for range 20_000 {
			var requirement string
			for range 1 + random.IntN(6) {
				requirement += pieces[random.IntN(len(pieces))]
			}
			n := random.IntN(len(versions) - 1)
			version := versions[n]
			for _, affected := range []interval{{from: version, last: version}, {from: version}, {last: version}, {from: version, fixed: versions[n+1]}} {
				if affected.mayMeet(e, requirement) {
					continue
				}
				excluded++
				if allowed, _ := e.versions.ParseConstraint(requirement); allowed.Match(e.spell(version)) {
					t.Fatalf("%s: %q allows %s, but was said to rule out %+v", kind, requirement, version, affected)
				}
			}
		}
	}
	if excluded < 1000 {
		t.Errorf("only %d requirements ruled anything out", excluded)
	}
}
