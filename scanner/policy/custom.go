package policy

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/skillvet/skillvet/scanner/internal/condition"
	"github.com/skillvet/skillvet/scanner/report"
	"github.com/skillvet/skillvet/scanner/rules"
)

const (
	mostCustomRules = 100
	longestMessage  = 1000
)

// CustomRule is an operator's own rule. It gives one finding for a skill that meets its condition.
type CustomRule struct {
	// Name is the Rule of its findings.
	Name     string          `json:"name" yaml:"name"`
	Severity report.Severity `json:"severity" yaml:"severity"`
	// When is the condition, in the language of github.com/expr-lang/expr.
	When string `json:"when" yaml:"when"`
	// Message explains the rule to a publisher.
	Message string `json:"message" yaml:"message"`
}

var customName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]*$`)

func (p Policy) customProblems() (problems []error) {
	if len(p.CustomRules) > mostCustomRules {
		return []error{fmt.Errorf("custom_rules has %d rules; the most is %d", len(p.CustomRules), mostCustomRules)}
	}
	for i, r := range p.CustomRules {
		label := r.Name
		fail := func(format string, a ...any) {
			problems = append(problems, fmt.Errorf("custom rule %s %w", label, fmt.Errorf(format, a...)))
		}
		if len(r.Name) > 64 || !customName.MatchString(r.Name) {
			label = fmt.Sprint(i + 1)
			fail("has the name %q; use up to 64 letters, digits, hyphens, underscores and dots", r.Name)
		} else if _, builtIn := rules.Lookup(r.Name); builtIn || r.Name == report.ModelRule {
			fail("has the name of a built-in rule")
		} else if slices.ContainsFunc(p.CustomRules[:i], func(earlier CustomRule) bool { return earlier.Name == r.Name }) {
			fail("is defined twice")
		}
		if r.Severity.Rank() < 0 {
			fail("has the severity %q; use %s", r.Severity, severities)
		}
		if strings.TrimSpace(r.Message) == "" || utf8.RuneCountInString(r.Message) > longestMessage {
			fail("needs a message of up to %d characters", longestMessage)
		}
		if strings.ContainsRune(r.Message+r.When, 0) {
			fail("holds a NUL character")
		} else if _, err := compile(r.When); err != nil {
			fail("has a mistake in when: %w", err)
		}
	}
	return problems
}

// compiled caches conditions by their source, since a Policy is a plain value.
var compiled = struct {
	sync.Mutex
	conditions map[string]*condition.Condition
}{conditions: map[string]*condition.Condition{}}

func compile(source string) (*condition.Condition, error) {
	if strings.TrimSpace(source) == "" {
		return nil, errors.New("it is empty")
	}
	compiled.Lock()
	defer compiled.Unlock()
	if c, ok := compiled.conditions[source]; ok {
		return c, nil
	}
	c, err := condition.Compile(source)
	if err != nil {
		return nil, err
	}
	if len(compiled.conditions) == 10*mostCustomRules {
		clear(compiled.conditions)
	}
	compiled.conditions[source] = c
	return c, nil
}
