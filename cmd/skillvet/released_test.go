package main

import (
	"cmp"
	"flag"
	"fmt"
	"go/types"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/invopop/jsonschema"
	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/skillvet/skillvet/internal/api/openapi"
	"github.com/skillvet/skillvet/internal/app/apptest"
	"github.com/skillvet/skillvet/scanner/policy"
	"github.com/skillvet/skillvet/scanner/rules"
)

// Each file in testdata/released lists one part of what has been released, a
// name to a line. Lines may be added, and never removed or changed.
var release = flag.Bool("release", false, "add this build's names to testdata/released")

func wantReleased(t *testing.T, name string, current []string) {
	t.Helper()
	released := releasedNames(t, name)
	for _, line := range released {
		if !slices.Contains(current, line) {
			t.Errorf("released, and now missing or changed: %s", line)
		}
	}
	if *release {
		addReleased(t, name, current)
	}
}

func releasedNames(t *testing.T, name string) []string {
	text, err := os.ReadFile(filepath.Join("testdata/released", name))
	must(t, err)
	return strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
}

func addReleased(t *testing.T, name string, current []string) {
	all := slices.Compact(slices.Sorted(slices.Values(append(releasedNames(t, name), current...))))
	writeFile(t, filepath.Join("testdata/released", name), strings.Join(all, "\n")+"\n")
}

func TestReleasedRuleNamesStillWork(t *testing.T) {
	for _, id := range releasedNames(t, "rules.txt") {
		invoke(t, "", "explain", id).expect(t, exitPass)
		if _, err := policy.Parse([]byte("rules: {" + id + ": critical}")); err != nil {
			t.Errorf("a policy cannot name %s: %v", id, err)
		}
	}
	if *release {
		var ids []string
		for _, doc := range rules.Catalogue() {
			ids = append(ids, doc.ID)
		}
		addReleased(t, "rules.txt", ids)
	}
}

func TestReleasedFlagsAndVariablesRemain(t *testing.T) {
	var names []string
	for _, command := range newParser(&console{}).Model.Children {
		names = append(names, command.Name)
		for _, f := range command.Flags {
			names = append(names, command.Name+" --"+f.Name)
			if f.Short != 0 {
				names = append(names, fmt.Sprintf("%s -%c", command.Name, f.Short))
			}
			for _, variable := range f.Envs {
				names = append(names, command.Name+" $"+variable)
			}
		}
	}
	wantReleased(t, "flags.txt", names)
}

func TestReleasedRoutesAndJSONFieldsRemain(t *testing.T) {
	s := apptest.Start(t, func(o *apptest.Options) { o.NoWorkers = true })
	var routes, fields []string
	for _, route := range s.Server.Routes() {
		routes = append(routes, fmt.Sprint(route.Method, " ", route.Path, " ", route.Need))
	}
	wantReleased(t, "routes.txt", routes)

	doc := s.Server.OpenAPI()
	for name, schema := range doc.Components.Schemas {
		for field, property := range schema.Properties.FromOldest() {
			fields = append(fields, fmt.Sprint(name, ".", field, " ", schemaType(property)))
			for _, value := range property.Enum {
				fields = append(fields, fmt.Sprint(name, ".", field, " = ", value))
			}
		}
	}
	for _, tag := range doc.Tags {
		for _, op := range tag.Operations {
			fields = append(fields, fmt.Sprint(op.ID, " ", op.Method, " ", op.Path))
			for _, parameter := range op.Parameters {
				fields = append(fields, fmt.Sprint(op.ID, " ", parameter.In, " ", parameter.Name))
			}
			for status := range op.Responses {
				fields = append(fields, fmt.Sprint(op.ID, " answers ", status))
			}
		}
	}
	wantReleased(t, "json.txt", fields)
}

func schemaType(schema *jsonschema.Schema) string {
	if schema.Items != nil {
		return "[]" + schemaType(schema.Items)
	}
	return cmp.Or(schema.Type, strings.TrimPrefix(schema.Ref, openapi.RefPrefix))
}

func TestReleasedGoNamesRemain(t *testing.T) {
	const module = "github.com/skillvet/skillvet/"
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes, Dir: "../..", Context: t.Context()},
		"./jobs", "./migrations", "./scanner", "./scanner/archive", "./scanner/policy", "./scanner/report", "./scanner/rules", "./server", "./views")
	must(t, err)
	var names []string
	public := aliases{}
	for _, pkg := range loaded {
		if len(pkg.Errors) > 0 {
			t.Fatal(pkg.Errors)
		}
		public.add(pkg.Types.Scope())
	}
	for _, pkg := range loaded {
		for _, name := range pkg.Types.Scope().Names() {
			names = append(names, public.exportedNames(strings.TrimPrefix(pkg.PkgPath, module), pkg.Types.Scope().Lookup(name))...)
		}
	}
	wantReleased(t, "go.txt", names)
}

// aliases has the exported name of each internal type that has one.
type aliases map[string]string

func (a aliases) add(scope *types.Scope) {
	for _, name := range scope.Names() {
		if alias, ok := scope.Lookup(name).(*types.TypeName); ok && alias.Exported() && alias.IsAlias() {
			a[types.Unalias(alias.Type()).String()] = alias.Type().String()
		}
	}
}

// exportedNames describes an object, and the fields and methods of a type.
func (a aliases) exportedNames(parent string, object types.Object) []string {
	if !object.Exported() {
		return nil
	}
	name := parent + "." + object.Name()
	if _, isType := object.(*types.TypeName); !isType {
		return []string{name + " " + a.usableType(object.Type())}
	}
	names := []string{name}
	if fields, ok := object.Type().Underlying().(*types.Struct); ok {
		for field := range fields.Fields() {
			names = append(names, a.exportedNames(name, field)...)
		}
	}
	for _, method := range typeutil.IntuitiveMethodSet(object.Type(), nil) {
		names = append(names, a.exportedNames(name, method.Obj())...)
	}
	return names
}

// usableType writes a type without the names of its parameters. One that
// involves an internal package is left out, since no other module can write it.
func (a aliases) usableType(t types.Type) string {
	if signature, ok := t.(*types.Signature); ok {
		t = types.NewSignatureType(nil, nil, nil, unnamed(signature.Params()), unnamed(signature.Results()), signature.Variadic())
	}
	text := qualifiedName.ReplaceAllStringFunc(t.String(), func(name string) string {
		if name = cmp.Or(a[name], name); strings.Contains(name, "/internal/") {
			return name
		}
		return path.Base(name)
	})
	if strings.Contains(text, "/internal/") {
		return "(internal)"
	}
	return text
}

var qualifiedName = regexp.MustCompile(`\w[\w./-]*`)

func unnamed(tuple *types.Tuple) *types.Tuple {
	var variables []*types.Var
	for v := range tuple.Variables() {
		variables = append(variables, types.NewParam(0, nil, "", v.Type()))
	}
	return types.NewTuple(variables...)
}
