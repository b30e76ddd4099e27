// Package sariftest checks SARIF against the official 2.1.0 schema.
package sariftest

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

// inModule is taken before a test can change directory.
var inModule, _ = os.Getwd()

// Check fails the test unless data is valid, and returns its only run as
// another implementation reads it.
func Check(t testing.TB, data []byte) *sarif.Run {
	t.Helper()
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
	must(t, err)
	must(t, schema(t).Validate(document))
	log, err := sarif.FromBytes(data)
	must(t, err)
	if len(log.Runs) != 1 {
		t.Fatalf("got %d runs, want 1", len(log.Runs))
	}
	return log.Runs[0]
}

// schema reads the copy that go-sarif keeps in an unexported constant. Its own
// Validate checks a re-encoding, which would hide an unknown property.
func schema(t testing.TB) *jsonschema.Schema {
	list := exec.Command("go", "list", "-f", "{{.Dir}}", reflect.TypeFor[sarif.Run]().PkgPath())
	list.Dir = inModule
	dir, err := list.Output()
	must(t, err)
	source, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "schema.go"))
	must(t, err)
	text := source[bytes.IndexByte(source, '`')+1 : bytes.LastIndexByte(source, '`')]
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	must(t, err)
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	must(t, compiler.AddResource("sarif.json", document))
	compiled, err := compiler.Compile("sarif.json")
	must(t, err)
	return compiled
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
