package dataflow

import (
	"slices"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
)

// scope holds the variables of a module, a class or one call of a function.
type scope struct {
	born    int
	parent  *scope
	values  variables
	starred []*value
	// owner is set for the body of a class, whose names its methods do not see.
	owner     *class
	searching bool
}

func (l *Interpreter) newScope(parent *scope) *scope {
	l.clock++
	return &scope{born: l.clock, parent: parent}
}

// lookUp returns a variable, or nil.
func (f *frame) lookUp(from *scope, name string) *value {
	for s := from; s != nil; s = s.parent {
		if v := s.values.get(name); v != nil {
			return v
		}
		if len(s.starred) > 0 && !s.searching {
			s.searching = true
			found := f.starredName(s, name)
			s.searching = false
			if found != nil {
				return found
			}
		}
	}
	return nil
}

func (f *frame) starredName(s *scope, name string) *value {
	for _, from := range s.starred {
		if from.module != nil {
			if found := f.lookUp(from.module.names, name); found != nil {
				return found
			}
		} else if full := from.name + "." + name; f.library()[full] != nil || libraryValues()[full] != nil {
			return f.external(full, imported)
		}
	}
	return nil
}

// holder returns the scope that an assignment without a declaration changes.
func (f *frame) holder(name string) *scope {
	s := f.scope
	for s.values.get(name) == nil && s.parent != nil {
		s = s.parent
	}
	return s
}

// branch is code that may not run. It remembers the variables that it changed.
type branch struct {
	born    int
	outer   *branch
	optIn   bool
	changes []change
	// changed indexes changes, once they are too many to search.
	changed map[variable]bool
}

func (b *branch) hasChanged(key variable) bool {
	if len(b.changes) <= mostSearched {
		return slices.ContainsFunc(b.changes, func(c change) bool { return c.variable == key })
	}
	if b.changed == nil {
		b.changed = map[variable]bool{}
	}
	for _, c := range b.changes[len(b.changed):] {
		b.changed[c.variable] = true
	}
	return b.changed[key]
}

type variable struct {
	scope *scope
	name  string
}

type change struct {
	variable
	before, after *value
}

func (l *Interpreter) set(s *scope, name string, v *value) {
	if b, key := l.branch, (variable{s, name}); b != nil && s.born < b.born && !b.hasChanged(key) {
		b.changes = append(b.changes, change{variable: key, before: s.values.get(name)})
	}
	s.values.put(name, v)
}

// tentatively runs code as a branch, then undoes its assignments and returns them.
func (l *Interpreter) tentatively(optIn bool, run func()) []change {
	l.clock++
	b := &branch{born: l.clock, outer: l.branch, optIn: optIn}
	l.branch = b
	run()
	l.branch = b.outer
	for i := range b.changes {
		c := &b.changes[i]
		c.after = c.scope.values.get(c.name)
		c.scope.values.put(c.name, c.before)
	}
	return b.changes
}

// mergeBranches gives each variable the join of what the two sides left in it.
func (l *Interpreter) mergeBranches(taken, other []change, combine func(taken, other *value) *value) {
	if len(other) == 0 {
		for _, c := range taken {
			l.set(c.scope, c.name, combine(c.after, c.before))
		}
		return
	}
	others := make(map[variable]*value, len(other))
	for _, c := range other {
		others[c.variable] = c.after
	}
	for _, c := range taken {
		alternative, changed := others[c.variable]
		if !changed {
			alternative = c.before
		}
		delete(others, c.variable)
		l.set(c.scope, c.name, combine(c.after, alternative))
	}
	for _, c := range other {
		if _, left := others[c.variable]; left {
			l.set(c.scope, c.name, combine(c.before, c.after))
		}
	}
}

// joinByFlag joins what a value is with a flag and without, noting which
// private data the flag adds and which it takes out.
func joinByFlag(with, without *value) *value {
	if with == nil || without == nil {
		return join(with, without)
	}
	switch adds, has := with.flat().Has(fact.Private), without.flat().Has(fact.Private); {
	case adds && !has:
		with = with.treated(fact.Private, fact.OptedIn)
	case has && (!adds || slices.ContainsFunc(with.Origins, func(o fact.Origin) bool { return o.Is(fact.Redacted) })) && without.object == nil:
		without = without.withOrigins(record.Treat(without.Origins, fact.Private, fact.OptOut))
	}
	return join(with, without)
}

// update changes a member of an object. Where the change may not happen, or
// other methods may run first, the old value stays possible.
func (l *Interpreter) update(o *object, key string, v *value) {
	switch old, b := o.fields[key], l.branch; {
	case b != nil && b.optIn && o.born < b.born:
		if old == nil {
			old = nothing
		}
		v = joinByFlag(v, old)
	case o.class != nil || b != nil && o.born < b.born:
		v = join(old, v)
	}
	o.put(key, v)
}
