package dataflow

import (
	"sync/atomic"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
)

// object is a list, a mapping, an instance of a class, or a handle's settings.
type object struct {
	born   int
	isList bool
	class  *class
	items  []*value
	keys   []string
	fields map[string]*value
	// listed holds the fields of the first keys, to spare repeated walks the map.
	listed []*value
	// rest stands for the members whose key or position is not known.
	rest *value
	// base is an opaque mapping whose members were copied in.
	base *value
	// seenBy is the latest walk that came here.
	seenBy uint64
}

const (
	mostItems  = 4096
	mostFields = 512
	// A list that is built item by item is kept in order only this far.
	mostAppended = 48
)

func (l *Interpreter) newMapping() *value {
	l.clock++
	return &value{Value: record.Unknown, object: &object{born: l.clock}}
}

func (l *Interpreter) newList(items ...*value) *value {
	list := l.newMapping()
	list.object.isList, list.object.items = true, items
	return list
}

// listOf returns a list of any number of one element.
func (l *Interpreter) listOf(element *value) *value {
	list := l.newList()
	list.object.rest = element
	return list
}

func (o *object) put(key string, v *value) {
	if _, present := o.fields[key]; !present {
		if len(o.keys) >= mostFields {
			o.rest = join(o.rest, v)
			return
		}
		if o.fields == nil {
			o.fields = map[string]*value{}
		}
		o.keys = append(o.keys, key)
	} else {
		o.listed = o.listed[:0]
	}
	o.fields[key] = v
}

// fieldValues lists the fields in the order of keys, until the next put.
func (o *object) fieldValues() []*value {
	for _, key := range o.keys[len(o.listed):] {
		o.listed = append(o.listed, o.fields[key])
	}
	return o.listed
}

func (o *object) add(item *value) {
	if len(o.items) < mostAppended || len(o.items) < mostItems && (item.is(number) || len(item.Text) == 1) {
		o.items = append(o.items, item)
	} else {
		o.rest = join(o.rest, item)
	}
}

// extend adds the elements of another value to a list.
func (o *object) extend(from *value) {
	if !from.isList() {
		o.add(element(from))
		return
	}
	for _, item := range from.object.items {
		o.add(item)
	}
	if from.object.rest != nil {
		o.rest = join(o.rest, from.object.rest)
	}
}

// merge copies the members of another value into a mapping.
func (o *object) merge(from *value) {
	for _, choice := range from.alternatives() {
		other := choice.object
		if other == nil || choice.name != "" {
			if len(choice.Origins) > 0 {
				o.base = join(o.base, choice)
			}
			continue
		}
		for _, key := range other.keys {
			if from.choices != nil {
				o.put(key, join(o.fields[key], other.fields[key]))
			} else {
				o.put(key, other.fields[key])
			}
		}
		if other.base != nil {
			o.base = join(o.base, other.base)
		}
		if other.rest != nil || other.isList {
			o.rest = join(o.rest, element(choice))
		}
	}
}

// members lists all that an object holds.
func (o *object) members() []*value {
	members := make([]*value, 0, len(o.items)+len(o.keys)+2)
	members = append(members, o.items...)
	members = append(members, o.fieldValues()...)
	for _, other := range []*value{o.rest, o.base} {
		if other != nil {
			members = append(members, other)
		}
	}
	return members
}

// element returns any one member of a value.
func element(v *value) *value {
	return v.each(func(v *value) *value {
		if v.object == nil || v.name != "" {
			if v.name == listing {
				return v.target
			}
			return blur(v)
		}
		var one *value
		for _, member := range v.object.members() {
			one = join(one, member)
		}
		if one == nil {
			return blur(v)
		}
		return one.withOrigins(record.Union(one.Origins, v.Origins))
	})
}

const (
	deepestMember = 6
	mostVisited   = 400
)

// flat returns a value's text, with the origins of all that it holds.
func (v *value) flat() fact.Value {
	if v.object == nil && v.choices == nil {
		return v.Value
	}
	walk := originWalk{id: walks.Add(1), left: mostVisited}
	walk.visit(v, deepestMember)
	return fact.Value{Text: v.Text, Origins: walk.origins}
}

var walks atomic.Uint64

type originWalk struct {
	id      uint64
	origins []fact.Origin
	left    int
}

// visit reads every direct member, and spends its budget only on nested
// objects, so that padding cannot push a member out of sight.
func (w *originWalk) visit(v *value, depth int) {
	if v == nil {
		return
	}
	if len(v.Origins) > 0 {
		w.origins = record.Union(w.origins, v.Origins)
	}
	for _, choice := range v.choices {
		w.visit(choice, depth)
	}
	o := v.object
	if o == nil || v.name != "" || depth == 0 || w.left == 0 || o.seenBy == w.id {
		return
	}
	o.seenBy = w.id
	w.left--
	for _, item := range o.items {
		w.visit(item, depth-1)
	}
	for _, field := range o.fieldValues() {
		// An instance's neighbours are not its data.
		if o.class == nil || field.object == nil || field.object.class == nil || depth == deepestMember {
			w.visit(field, depth-1)
		}
	}
	w.visit(o.rest, depth-1)
	w.visit(o.base, depth-1)
}
