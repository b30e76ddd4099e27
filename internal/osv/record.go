package osv

import (
	"regexp"
	"slices"
	"strings"

	"deps.dev/util/semver"
)

// record is the part of an advisory (https://ossf.github.io/osv-schema/) that is used.
type record struct {
	ID        string     `json:"id"`
	Aliases   []string   `json:"aliases,omitempty"`
	Summary   string     `json:"summary,omitempty"`
	Withdrawn string     `json:"withdrawn,omitempty"`
	Affected  []affected `json:"affected,omitempty"`
}

type affected struct {
	Package  packageName    `json:"package"`
	Versions []string       `json:"versions,omitempty"`
	Ranges   []versionRange `json:"ranges,omitempty"`
}

type versionRange struct {
	Type   string  `json:"type"`
	Events []event `json:"events"`
}

// event has exactly one field set.
type event struct {
	Introduced   string `json:"introduced,omitempty"`
	Fixed        string `json:"fixed,omitempty"`
	LastAffected string `json:"last_affected,omitempty"`
}

func (e event) version() string { return e.Introduced + e.Fixed + e.LastAffected }

// isMalware knows the IDs of the OpenSSF's Malicious Packages repository.
func isMalware(id string) bool { return strings.HasPrefix(id, "MAL-") }

func (r record) malicious() bool { return isMalware(r.ID) || slices.ContainsFunc(r.Aliases, isMalware) }

var nameSeparators = regexp.MustCompile(`[-_.]+`)

// entries are what the record says of the query's package. Registries differ in the spellings that they take as one name.
func (r record) entries(q query) []affected {
	plain := func(name string) string { return nameSeparators.ReplaceAllString(strings.ToLower(name), "-") }
	return slices.DeleteFunc(slices.Clone(r.Affected), func(a affected) bool {
		return a.Package.Ecosystem != q.ecosystem.name || plain(a.Package.Name) != plain(q.name)
	})
}

// interval is a run of affected versions. An empty end is open.
type interval struct{ from, fixed, last string }

// intervals leaves out ranges of commits, which say nothing of versions.
func (r record) intervals(q query) (all []interval) {
	for _, entry := range r.entries(q) {
		for _, version := range entry.Versions {
			all = append(all, interval{from: version, last: version})
		}
		for _, each := range entry.Ranges {
			if each.Type != "GIT" {
				all = append(all, each.intervals(q.ecosystem)...)
			}
		}
	}
	return all
}

func (r versionRange) intervals(e ecosystem) (all []interval) {
	events := slices.Clone(r.Events)
	for i := range events {
		if events[i].Introduced == "0" {
			all, events[i] = []interval{{}}, event{} // "0" is before every version.
		}
	}
	events = slices.DeleteFunc(events, func(each event) bool { return each.version() == "" })
	slices.SortStableFunc(events, func(a, b event) int { return e.compare(a.version(), b.version()) })
	for _, each := range events {
		open := len(all) > 0 && all[len(all)-1].endless()
		if each.Introduced != "" && !open {
			all = append(all, interval{from: each.Introduced})
		} else if each.Introduced == "" && open {
			all[len(all)-1].fixed, all[len(all)-1].last = each.Fixed, each.LastAffected
		}
	}
	return all
}

func (i interval) endless() bool { return i.fixed == "" && i.last == "" }

// fixedVersion is the first release after the query's that has the fix, or "".
func (r record) fixedVersion(q query) string {
	fixed, e := "", q.ecosystem
	for _, i := range r.intervals(q) {
		within := i.fixed != "" && (i.from == "" || e.compare(i.from, q.version) <= 0) && e.compare(q.version, i.fixed) < 0
		if within && (fixed == "" || e.compare(i.fixed, fixed) > 0) {
			fixed = e.spell(i.fixed)
		}
	}
	return fixed
}

// affectsAll reports whether the package has no version that the record spares.
func (r record) affectsAll(q query) bool { return slices.Contains(r.intervals(q), interval{}) }

// excludedBy reports whether a requirement, such as "^4.1", surely allows no affected version.
func (r record) excludedBy(q query, requirement string) bool {
	intervals := r.intervals(q)
	if requirement == "" || len(intervals) == 0 {
		return false
	}
	return !slices.ContainsFunc(intervals, func(i interval) bool { return i.mayMeet(q.ecosystem, requirement) })
}

func (i interval) mayMeet(e ecosystem, requirement string) bool {
	if e.versions == semver.Composer {
		return true // The library orders Composer's versions, but panics on its ranges.
	}
	allowed, err := e.versions.ParseConstraint(requirement)
	if err != nil {
		return true
	}
	var bounds []string
	for _, bound := range [][2]string{{">=", i.from}, {"<", i.fixed}, {"<=", i.last}} {
		if bound[1] != "" {
			bounds = append(bounds, bound[0]+bound[1])
		}
	}
	separator := ", "
	if e.versions == semver.NPM {
		separator = " "
	}
	affected, err := e.versions.ParseConstraint(strings.Join(bounds, separator))
	if err != nil {
		return true
	}
	both := affected.Set()
	return both.Intersect(allowed.Set()) != nil || !both.Empty()
}
