package views

import (
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/invopop/jsonschema"

	"github.com/skillvet/skillvet/internal/api/openapi"
)

// fieldRow is a parameter, or a field of a body.
type fieldRow struct {
	name, description string
	required          bool
	schema            *jsonschema.Schema
}

func fieldRows(object *jsonschema.Schema) (rows []fieldRow) {
	if object == nil || object.Properties == nil {
		return nil
	}
	for name, schema := range object.Properties.FromOldest() {
		rows = append(rows, fieldRow{name, schema.Description, slices.Contains(object.Required, name), schema})
		for _, inner := range fieldRows(schema) {
			inner.name = name + "." + inner.name
			rows = append(rows, inner)
		}
	}
	return rows
}

func parameterRows(op *openapi.Operation) (rows []fieldRow) {
	for _, p := range op.Parameters {
		rows = append(rows, fieldRow{p.Name, strings.TrimSpace("In the " + p.In + ". " + p.Description), p.Required, p.Schema})
	}
	return rows
}

// typeOf puts a schema into words, and gives the named schema that they end with, if any.
func typeOf(schema *jsonschema.Schema) (words, named string) {
	switch {
	case schema.Ref != "":
		return "", strings.TrimPrefix(schema.Ref, openapi.RefPrefix)
	case len(schema.Enum) > 0:
		return "`" + strings.ReplaceAll(strings.Trim(fmt.Sprint(schema.Enum), "[]"), " ", "` `") + "`", ""
	case len(schema.OneOf) > 0:
		words, named = typeOf(schema.OneOf[0])
		return "null or " + words, named
	case schema.Items != nil:
		words, named = typeOf(schema.Items)
		return "list of " + words, named
	case schema.Properties == nil && schema.AdditionalProperties != nil:
		words, named = typeOf(schema.AdditionalProperties)
		return "map to " + words, named
	case schema.Format == "date-time":
		return "time", ""
	default:
		return schema.Type, ""
	}
}

func sortedKeys[M ~map[string]V, V any](m M) []string { return slices.Sorted(maps.Keys(m)) }

func tagAnchor(tag openapi.Tag) string {
	return strings.ReplaceAll(strings.ToLower(tag.Name), " ", "-")
}

// curlExample is a command that calls the operation, with its variable parts in capitals.
func curlExample(base string, op *openapi.Operation) string {
	command := []string{"curl"}
	if op.Method != http.MethodGet {
		command[0] += " -X " + op.Method
	}
	if len(op.Security) > 0 {
		command[0] += ` -H "Authorization: Bearer $TOKEN"`
	}
	address := base + op.Path
	for _, p := range op.Parameters {
		address = strings.ReplaceAll(address, "{"+p.Name+"}", "$"+strings.ToUpper(p.Name))
	}
	var before string
	if body := op.RequestBody; body != nil {
		switch schema := body.Content["application/json"].Schema; {
		case schema == nil:
			command = append(command, "-F file=@skill.zip")
		case op.Method == http.MethodPut && len(schema.Required) == 0:
			// An example with no fields would put every one back to its default.
			file := path.Base(op.Path) + ".json"
			before = fmt.Sprintf("curl -H \"Authorization: Bearer $TOKEN\" -o %s \\\n  \"%s\"\n# Edit %[1]s, then send all of it back.\n", file, address)
			command = append(command, "--json @"+file)
		default:
			command = append(command, "--json '"+bodyExample(schema)+"'")
		}
	}
	return before + strings.Join(append(command, `"`+address+`"`), " \\\n  ")
}

func bodyExample(object *jsonschema.Schema) string {
	var fields []string
	for _, row := range fieldRows(object) {
		if value := `"…"`; row.required {
			if row.schema.Items != nil {
				value = "[…]"
			}
			fields = append(fields, fmt.Sprintf("%q: %s", row.name, value))
		}
	}
	return "{" + strings.Join(fields, ", ") + "}"
}
