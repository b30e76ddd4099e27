package dataflow

import "slices"

// Most scopes and branches hold fewer variables than this, and searching so few
// costs less than a map.
const mostSearched = 8

// variables maps names to values. The zero value is empty.
type variables struct {
	few  []binding
	many map[string]*value
}

type binding struct {
	name  string
	value *value
}

// get returns a variable, or nil.
func (vs *variables) get(name string) *value {
	if vs.many != nil {
		return vs.many[name]
	}
	for _, b := range vs.few {
		if b.name == name {
			return b.value
		}
	}
	return nil
}

// put sets a variable, or unsets it with nil.
func (vs *variables) put(name string, v *value) {
	if vs.many != nil {
		vs.many[name] = v
		return
	}
	switch at := slices.IndexFunc(vs.few, func(b binding) bool { return b.name == name }); {
	case at >= 0:
		vs.few[at].value = v
	case len(vs.few) < mostSearched:
		vs.few = append(slices.Grow(vs.few, max(mostSearched/2-len(vs.few), 1)), binding{name, v})
	default:
		vs.many = map[string]*value{name: v}
		for _, b := range vs.few {
			vs.many[b.name] = b.value
		}
		vs.few = nil
	}
}

// names lists the variables in a fixed order.
func (vs *variables) names() []string {
	var names []string
	for _, b := range vs.few {
		names = append(names, b.name)
	}
	for name := range vs.many {
		names = append(names, name)
	}
	slices.Sort(names)
	return slices.DeleteFunc(names, func(name string) bool { return vs.get(name) == nil })
}
