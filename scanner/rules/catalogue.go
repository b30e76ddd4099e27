// Package rules holds the checks and their explanations. A rule is three
// sibling files: name.go queries facts, name.md explains the problem, and
// name.txtar has flagged, repaired and look-alike examples.
package rules

import (
	"cmp"
	"embed"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/skillvet/skillvet/scanner/report"
)

// analysisRevision rises when a front end changes what rules can see.
const analysisRevision = 1

//go:embed *.md
var pages embed.FS

// Doc is a rule's entry in the catalogue. Its texts are plain, with
// `backticks` around names and a blank line between paragraphs.
type Doc struct {
	ID       string          `json:"id"`
	Revision int             `json:"revision"`
	Category report.Category `json:"category"`
	// Severity is the worst that the rule reports.
	Severity    report.Severity `json:"severity"`
	Title       string          `json:"title"`
	Explanation string          `json:"explanation"`
	Impact      string          `json:"impact"`
	Remedies    []Remedy        `json:"remedies"`
	Flagged     *report.Example `json:"flagged,omitempty"`
	Repaired    *report.Example `json:"repaired,omitempty"`
	// Coverage marks a rule about what was not analysed. No policy may lower it.
	Coverage bool `json:"coverage,omitempty"`
}

// Remedy is one way to fix a problem.
type Remedy struct {
	// Safeguard names the control that this remedy adds, if any.
	Safeguard string `json:"safeguard,omitempty"`
	Text      string `json:"text"`
}

// A page that does not parse is a build mistake, which any test run shows.
var docs = sync.OnceValue(func() map[string]Doc {
	byID := make(map[string]Doc, len(checks))
	for id := range checks {
		page, err := pages.ReadFile(fileStem(id) + ".md")
		if err == nil {
			byID[id], err = parsePage(id, string(page))
		}
		if err != nil {
			panic(fmt.Sprintf("rule %s: %v", id, err))
		}
	}
	return byID
})

// Catalogue lists every rule by category and ID.
func Catalogue() []Doc { return slices.Clone(catalogue()) }

var catalogue = sync.OnceValue(func() []Doc {
	return slices.SortedFunc(maps.Values(docs()), func(a, b Doc) int {
		return cmp.Or(cmp.Compare(a.Category, b.Category), cmp.Compare(a.ID, b.ID))
	})
})

// Lookup finds a rule by its ID.
func Lookup(id string) (Doc, bool) {
	doc, ok := docs()[id]
	return doc, ok
}

// Version identifies the rule set. It changes with any rule's revision.
func Version() string { return version() }

var version = sync.OnceValue(func() string {
	var revisions []string
	for _, doc := range Catalogue() {
		revisions = append(revisions, fmt.Sprint(doc.ID, doc.Revision))
	}
	return fmt.Sprintf("%d-%s", analysisRevision, digest(revisions...)[:8])
})
