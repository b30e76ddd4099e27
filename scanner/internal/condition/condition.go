// Package condition compiles and runs the conditions of custom rules, which
// are written in a subset of github.com/expr-lang/expr.
package condition

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/vm"
)

// The bounds on one condition, and on one run of it.
const (
	longestSource = 20_000
	mostNodes     = 2000
	mostSteps     = 200_000
	// longestRun is for steps that are few but slow. It is far above what mostSteps plain ones take.
	longestRun = 2 * time.Second
)

// Condition is a checked expression. It is safe for concurrent use.
type Condition struct {
	program *vm.Program
	// variables and literals are those that the source names.
	variables, literals []string
}

// Compile checks a condition's syntax, names and types.
func Compile(source string) (*Condition, error) {
	if len(source) > longestSource {
		return nil, fmt.Errorf("it is longer than %d bytes", longestSource)
	}
	// The optimiser merges loops and computes constants, outside the bounds of a run.
	options := []expr.Option{expr.Env(&run{}), expr.AsBool(), expr.WarnOnAny(), expr.Optimize(false)}
	plain, err := expr.Compile(source, append(options, expr.MaxNodes(mostNodes))...)
	if err != nil {
		return nil, oneLine(err)
	}
	c := &Condition{}
	if err := c.check(plain.Node()); err != nil {
		return nil, err
	}
	c.program, err = expr.Compile(source, append(options, expr.Patch(instrument{}), expr.Function(stepFunction, step))...)
	return c, oneLine(err)
}

// oneLine drops the excerpt that expr draws under a message.
func oneLine(err error) error {
	if located, ok := errors.AsType[*file.Error](err); ok {
		return fmt.Errorf("%s, at line %d, column %d", located.Message, located.Line, located.Column+1)
	}
	return err
}

// Result is what a condition says of a skill.
type Result struct {
	Holds bool
	// Matches are the items that its outermost loops picked out.
	Matches []Match
}

// Run evaluates the condition. An error means that it may or may not hold.
func (c *Condition) Run(skill *Skill) (Result, error) {
	for _, name := range c.variables {
		if reason := skill.missing[name]; reason != "" {
			return Result{}, errors.New(reason)
		}
	}
	r := &run{Variables: skill.Variables, deadline: time.Now().Add(longestRun)}
	out, err := expr.Run(c.program, r)
	if r.stopped != nil {
		return Result{}, r.stopped
	} else if err != nil {
		return Result{}, oneLine(err)
	}
	if holds, _ := out.(bool); holds {
		return Result{Holds: true, Matches: append(r.matches, c.fieldsRead(skill)...)}, nil
	}
	for _, name := range c.variables {
		if reason := skill.partial[name]; reason != "" {
			return Result{}, errors.New(reason)
		}
	}
	return Result{}, nil
}

// fieldsRead lists the values outside any list that a condition looks at.
func (c *Condition) fieldsRead(skill *Skill) (fields []Match) {
	for _, name := range c.variables {
		switch name {
		case "name":
			fields = append(fields, skill.field(name, skill.Name))
		case "description":
			fields = append(fields, skill.field(name, skill.Description))
		case "front_matter":
			for _, key := range slices.Compact(slices.Sorted(slices.Values(c.literals))) {
				if value, ok := skill.FrontMatter[key]; ok {
					fields = append(fields, skill.field(key, value))
				}
			}
		}
	}
	return fields
}
