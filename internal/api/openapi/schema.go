package openapi

import (
	"cmp"
	"fmt"
	"path"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/invopop/jsonschema"
)

// RefPrefix starts the address of a named schema.
const RefPrefix = "#/components/schemas/"

// Vocabulary is what reflection cannot see.
type Vocabulary struct {
	// Names renames the types whose Go name says too little or is taken.
	Names map[reflect.Type]string
	// Enums lists the values of each string type that has a fixed set.
	Enums []Enum
	// Fields describes "Schema.field", or "field" wherever it appears.
	Fields map[string]string
	// Parameters describes each parameter by its name.
	Parameters map[string]string
}

// Enum is a string type and its values.
type Enum struct {
	kind   reflect.Type
	values []string
}

// Values makes an Enum.
func Values[T ~string](values ...T) Enum {
	enum := Enum{kind: reflect.TypeFor[T]()}
	for _, value := range values {
		enum.values = append(enum.values, string(value))
	}
	return enum
}

// schemas gives each struct type one named schema.
type schemas struct {
	Vocabulary
	named  jsonschema.Definitions
	owners map[string]reflect.Type
}

func newSchemas(v Vocabulary) *schemas {
	return &schemas{Vocabulary: v, named: jsonschema.Definitions{}, owners: map[string]reflect.Type{}}
}

// of describes a type, and the structs within it by reference. It is nil for nil.
func (s *schemas) of(t reflect.Type) *jsonschema.Schema {
	if t == nil {
		return nil
	}
	return s.reflect(t, nil)
}

// request spells out a body. Its Go type does not say which fields may be left out.
func (s *schemas) request(t reflect.Type, required []string) *jsonschema.Schema {
	schema := s.spellOut(t)
	schema.Required, schema.AdditionalProperties = required, jsonschema.FalseSchema
	return schema
}

func (s *schemas) spellOut(t reflect.Type) *jsonschema.Schema {
	schema := s.reflect(t, t)
	for name, property := range schema.Properties.FromOldest() {
		property.Description = cmp.Or(s.Fields[s.nameOf(t)+"."+name], s.Fields[name])
	}
	return schema
}

// reflect describes t. Every named struct but open becomes a reference.
func (s *schemas) reflect(t, open reflect.Type) *jsonschema.Schema {
	reflector := jsonschema.Reflector{
		// Replies may gain fields.
		AllowAdditionalProperties: true, Anonymous: true, DoNotReference: true,
		Mapper: func(t reflect.Type) *jsonschema.Schema {
			if t == open {
				open = nil
				return nil
			}
			return s.known(t)
		},
	}
	schema := reflector.ReflectFromType(t)
	schema.Version = ""
	return schema
}

func (s *schemas) known(t reflect.Type) *jsonschema.Schema {
	if i := slices.IndexFunc(s.Enums, func(e Enum) bool { return e.kind == t }); i >= 0 {
		schema := &jsonschema.Schema{Type: "string"}
		for _, value := range s.Enums[i].values {
			schema.Enum = append(schema.Enum, value)
		}
		return schema
	}
	if t.Kind() != reflect.Struct || t.Name() == "" || t == reflect.TypeFor[time.Time]() {
		return nil
	}
	name := s.nameOf(t)
	switch owner := s.owners[name]; owner {
	case t:
	case nil:
		s.owners[name] = t
		s.named[name] = s.spellOut(t)
	default:
		panic(fmt.Sprintf("%s and %s are both called %s: rename one in Vocabulary.Names", owner, t, name))
	}
	return &jsonschema.Schema{Ref: RefPrefix + name}
}

// nameOf turns Page[pkg.Summary] into SummaryPage.
func (s *schemas) nameOf(t reflect.Type) string {
	if name, ok := s.Names[t]; ok {
		return name
	}
	name, argument, generic := strings.Cut(t.Name(), "[")
	if generic {
		name = strings.Trim(path.Ext(argument), ".]") + name
	}
	return strings.ToUpper(name[:1]) + name[1:]
}
