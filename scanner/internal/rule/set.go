// Package rule is the rule engine. It runs a set of checks on a skill's facts
// and turns their drafts into findings. The rules themselves are under checks.
package rule

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
)

// Check queries a skill's facts for one problem.
type Check func(*Skill) []Draft

// Rule is a check and its public name. A rule of a step after the scan has no check.
type Rule struct {
	ID    string
	Check Check
}

// Group is the rules of one folder. Pages has each rule's name.md.
type Group struct {
	Pages fs.FS
	Rules []Rule
}

// Set is the rules that a scan applies, with their pages parsed.
type Set struct {
	// docs are sorted by category and ID.
	docs   []Doc
	checks map[string]Check
}

// NewSet fails if a name is used twice, or a page is missing or incomplete.
func NewSet(groups ...Group) (*Set, error) {
	set := &Set{checks: map[string]Check{}}
	for _, group := range groups {
		for _, rule := range group.Rules {
			if err := set.add(rule, group.Pages); err != nil {
				return nil, fmt.Errorf("rule %s: %w", rule.ID, err)
			}
		}
	}
	slices.SortFunc(set.docs, func(a, b Doc) int {
		return cmp.Or(cmp.Compare(a.Category, b.Category), cmp.Compare(a.ID, b.ID))
	})
	return set, nil
}

func (set *Set) add(rule Rule, pages fs.FS) error {
	if _, taken := set.checks[rule.ID]; taken {
		return errors.New("the name is used twice")
	}
	page, err := fs.ReadFile(pages, fileStem(rule.ID)+".md")
	if err != nil {
		return err
	}
	doc, err := parsePage(rule.ID, string(page))
	if err != nil {
		return err
	}
	set.docs = append(set.docs, doc)
	set.checks[rule.ID] = rule.Check
	return nil
}

// Docs lists the rules' pages by category and ID.
func (set *Set) Docs() []Doc { return slices.Clone(set.docs) }

// Lookup finds a rule's page by its ID.
func (set *Set) Lookup(id string) (Doc, bool) {
	if i := slices.IndexFunc(set.docs, func(doc Doc) bool { return doc.ID == id }); i >= 0 {
		return set.docs[i], true
	}
	return Doc{}, false
}
