package dataflow

import (
	"path"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang/ir"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

const longestName = 100

// These lead back to the same library or to the global names.
var (
	globalObjects = tables.NewWordSet("window globalThis global builtins __builtins__")
	samePlace     = tables.NewWordSet("default promises __dict__")
)

// external returns something outside the bundle, by its full name.
func (f *frame) external(name string, marks mark) *value {
	if supply := libraryValues()[name]; supply != nil {
		return supply(f, name).marked(marks & lasting)
	}
	if len(name) > longestName {
		return unknown
	}
	return &value{Value: record.Unknown, name: name, marks: marks}
}

// member returns of.name.
func (f *frame) member(of *value, name string) *value {
	if of.choices != nil {
		return of.each(func(of *value) *value { return f.member(of, name) })
	}
	if found := f.ownMember(of, name); found != nil {
		return found
	}
	switch {
	case of.name == environment:
		return f.environmentVariable(text(name))
	case of.name != "" && samePlace[name], name == "default" && !of.plain():
		return of
	case globalObjects[of.name]:
		return f.external(name, of.marks)
	case of.function != nil && of.receiver != nil && len(of.function.node.Parameters) == 0 && !f.unit.isPython():
		// Only a getter has members that are worth reading.
		if got := f.callWith(of); !got.callable() {
			return f.member(got, name)
		}
		return unknown
	}
	if part := pathPart(of, name); part != nil {
		return part
	}
	field := f.field(of, name)
	if of.name == "" {
		return field
	}
	member := f.external(of.name+"."+name, of.marks&(imported|disguised)|field.marks)
	if member.name != of.name+"."+name {
		return member
	}
	member.Value, member.receiver = field.Value, of
	return member
}

// ownMember returns what the bundle's code put in an object, or nil.
func (f *frame) ownMember(of *value, name string) *value {
	switch {
	case of.module != nil:
		if found := f.export(of.module, name); found != unknown || name != "default" {
			return found
		}
	case of.class != nil:
		return f.classMember(of, name)
	case of.object != nil:
		found := of.object.fields[name]
		if found == nil && of.object.class != nil {
			found = f.instanceMember(of, name)
		}
		if found != nil && found.function != nil && found.receiver == nil && of.name == "" {
			return bound(found, of)
		}
		if found != nil && found.choices != nil && of.object.class != nil && of.object.fields[name] == nil {
			// The class's method was replaced, and either may run.
			return found.each(func(method *value) *value { return bound(method, of) })
		}
		return found
	}
	return nil
}

func bound(method, receiver *value) *value {
	b := *method
	b.receiver = receiver
	return &b
}

// These members of a response are all that it says.
var responseBodies = tables.NewWordSet("text data content body json stdout")

// field returns a named part of a value whose members are not known.
func (f *frame) field(of *value, name string) *value {
	whole := of.Origins
	if o := of.object; o != nil && of.name == "" {
		switch {
		case o.base != nil && o.rest != nil:
			return join(f.member(o.base, name), f.entry(o.rest, name))
		case o.base != nil:
			return f.member(o.base, name)
		case o.rest != nil && !o.isList:
			return f.entry(o.rest, name)
		}
	}
	if f.isDispatching() {
		if part := f.requestPart(name); part != nil {
			return part
		}
	}
	marks := of.marks & lasting &^ toolName
	if isMeasureName(name) {
		return unknown.marked(marks)
	}
	if len(whole) == 0 {
		if of.is(imported) {
			return unknown.marked(marks)
		}
		return f.named(name, unknown.marked(marks))
	}
	origins := record.Treat(whole, fact.EnvFile|fact.Environment|fact.Credentials, fact.Field)
	if !responseBodies[name] {
		origins = record.Treat(origins, fact.Remote, fact.Field)
	}
	if isPublicName(name) {
		origins = record.Without(origins, fact.Secrets)
	} else if isMetadataName(name) {
		origins = record.Without(origins, fact.Private)
	}
	if origin, ok := of.From(fact.ToolInput | fact.Argument); ok {
		if part := f.hookPart(name, origin); part != nil {
			return part
		}
		marks |= flagMarks(name)
		origins = slices.Clone(origins)
		for i := range origins {
			if origins[i].Class&(fact.ToolInput|fact.Argument) != 0 && !origins[i].Is(fact.Field) {
				origins[i].Name = name
			}
		}
	}
	return f.named(name, &value{Value: fact.Value{Text: fact.Hole, Origins: origins}, marks: marks})
}

// entry returns one member of a mapping whose keys were not known when it was
// filled. Of a parsed .env file, that is one setting.
func (f *frame) entry(members *value, name string) *value {
	if !members.Has(fact.EnvFile) {
		return members
	}
	return f.named(name, members.withOrigins(record.Treat(members.Origins, fact.EnvFile, fact.Field)))
}

// gathered undoes the picking of one setting, where each in turn goes into a mapping.
func gathered(v *value) *value {
	if !v.Has(fact.EnvFile) {
		return v
	}
	origins := slices.Clone(v.Origins)
	for i := range origins {
		if origins[i].Class == fact.EnvFile {
			origins[i].Treated &^= fact.Field
		}
	}
	return v.withOrigins(origins)
}

// pathPart knows the attributes of a path object.
func pathPart(of *value, name string) *value {
	if !of.plain() || !strings.Contains(of.Text, "/") {
		return nil
	}
	switch name {
	case "parent":
		return of.retold(path.Dir(of.Text))
	case "name", "stem":
		return baseName(of)
	}
	return nil
}

// baseName cannot lead out of a folder.
func baseName(of *value) *value {
	return scalar(fact.Value{Text: path.Base(of.Text), Origins: record.Treat(of.Origins, fact.Untrusted, fact.Contained)})
}

// index returns of[key].
func (f *frame) index(of, key *value) *value {
	if of.choices != nil {
		return of.each(func(of *value) *value { return f.index(of, key) })
	}
	position, isPosition := key.integer()
	switch {
	case of.name == environment:
		return f.environmentVariable(key)
	case of.isList():
		if items := of.object.items; isPosition && position >= 0 && position < int64(len(items)) {
			return items[position]
		}
		return element(of)
	case key.is(number):
		if of.isMapping() && of.object.fields[key.Text] != nil {
			return of.object.fields[key.Text]
		}
		return element(of)
	case key.exact():
		member := f.member(of, key.Text)
		if member.name != "" && (key.is(disguised) || key.Has(fact.Decoded)) {
			return member.marked(disguised)
		}
		return member
	}
	return f.anyMember(of, key)
}

// anyMember looks up a key that is only known at run time, as dispatch does.
func (f *frame) anyMember(of, key *value) *value {
	prefix, _, _ := strings.Cut(key.Text, fact.Hole)
	var names []string
	switch {
	case of.module != nil:
		names = of.module.names.values.names()
	case of.object != nil && of.object.class != nil:
		names = of.object.class.members.values.names()
	case of.isMapping() && key.is(toolName):
		names = of.object.keys
	case of.isMapping():
		return f.entry(element(of), "")
	default:
		return blur(of).treated(fact.EnvFile|fact.Environment, fact.Field)
	}
	var found *value
	for _, name := range names {
		if !strings.HasPrefix(name, prefix) || prefix == "" && strings.HasPrefix(name, "_") || name == "constructor" {
			continue
		}
		member := *f.member(of, name)
		if key.is(toolName) {
			member.tested = &test{tool: name[len(prefix):]}
			if member.isMapping() {
				member = *f.handlerIn(&member)
			}
		}
		if member.function != nil || of.isMapping() {
			found = join(found, &member)
		}
	}
	if found == nil {
		return unknown
	}
	return found
}

// assignMember sets holder[key] or holder.key.
func (f *frame) assignMember(holder ir.Node, key, v *value) {
	at := f.node
	of := f.eval(holder)
	f.node = at
	if key.Text == "innerHTML" || key.Text == "outerHTML" {
		f.noteMarkup(v)
	}
	for _, choice := range of.alternatives() {
		switch o := choice.object; {
		case choice.name == environment:
			f.configure(f.factAt(at, dotted(holder)), key, v)
		case choice.module != nil && key.exact():
			f.set(choice.module.names, key.Text, join(choice.module.names.values.get(key.Text), v))
		case choice.class != nil && key.exact():
			choice.class.members.values.put(key.Text, join(choice.class.members.values.get(key.Text), v))
		case o != nil && key.exact() && !o.isList:
			f.update(o, key.Text, f.named(key.Text, v))
		case o != nil && !o.isList:
			o.rest = join(o.rest, gathered(v))
		case o != nil:
			o.rest = join(o.rest, v)
		case choice.name != "" && !strings.Contains(choice.name, "(") && (choice.is(imported) || isBuiltIn(choice.name)):
			f.patch(choice.name, key, v)
		default:
			f.setting(key, v)
			f.widen(holder, choice, key, v)
		}
	}
}

// widen gives a variable whose value is opaque one more member.
func (f *frame) widen(holder ir.Node, old, key, v *value) {
	name, isName := holder.(*ir.Name)
	if !isName || old.function != nil || name.Name == "this" || name.Name == "self" {
		if attribute, ok := holder.(*ir.Attribute); ok && !old.is(imported) && (len(v.flat().Origins) > 0 || v.IsKnown() || v.object != nil) {
			f.assignMember(attribute.Of, text(attribute.Name), f.extended(old, key, v))
		} else if index, ok := holder.(*ir.Index); ok {
			f.assignMember(index.Of, f.eval(index.Key), f.extended(old, key, v))
		}
		return
	}
	if old.name != "" {
		f.set(f.holder(name.Name), name.Name, old.withOrigins(record.Union(old.Origins, v.flat().Origins)))
	} else {
		f.set(f.holder(name.Name), name.Name, f.extended(old, key, v))
	}
}

func (f *frame) extended(old, key, v *value) *value {
	mapping := f.newMapping()
	mapping.object.merge(old)
	if key.exact() {
		mapping.object.put(key.Text, v)
	} else {
		mapping.object.rest = v
	}
	return mapping
}
