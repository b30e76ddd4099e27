package format_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	cdx "github.com/CycloneDX/cyclonedx-go"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/format"
	"github.com/skillvet/skillvet/scanner/report"
)

func ok[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// readBOM checks a document against the official schema, which the library's module carries.
func readBOM(t *testing.T, data []byte) (bom cdx.BOM) {
	t.Helper()
	module := strings.TrimSpace(string(ok(exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/CycloneDX/cyclonedx-go").Output())))
	compiler := jsonschema.NewCompiler()
	for _, name := range []string{"bom-1.6.schema.json", "spdx.schema.json", "jsf-0.82.schemax.json"} {
		document := ok(jsonschema.UnmarshalJSON(bytes.NewReader(ok(os.ReadFile(filepath.Join(module, "schema", name))))))
		if err := compiler.AddResource("http://cyclonedx.org/schema/"+strings.Replace(name, "schemax", "schema", 1), document); err != nil {
			t.Fatal(err)
		}
	}
	schema := ok(compiler.Compile("http://cyclonedx.org/schema/bom-1.6.schema.json"))
	if err := schema.Validate(ok(jsonschema.UnmarshalJSON(bytes.NewReader(data)))); err != nil {
		t.Fatal(err)
	}
	if err := cdx.NewBOMDecoder(bytes.NewReader(data), cdx.BOMFileFormatJSON).Decode(&bom); err != nil {
		t.Fatal(err)
	}
	return bom
}

func TestCycloneDX(t *testing.T) {
	var out bytes.Buffer
	err := format.WriteCycloneDX(&out, api.Dependencies{Ref: api.Ref{Publisher: "acme", Name: "notes", Version: "1"}, Listed: true, Items: []api.Dependency{
		{
			Package: report.Package{PURL: "pkg:npm/%40acme/tool@2.0.1", Path: "a\x1b[2J.sh", Line: 3}, State: api.Vulnerable,
			Advisories: []api.Advisory{{ID: "GHSA-1", URL: "https://osv.example.invalid/GHSA-1", Fixed: "2.0.2"}},
		},
		{Package: report.Package{PURL: "pkg:pypi/rich", Requirement: ">=13", Path: "requirements.txt", Line: 1}},
	}})
	if err != nil || bytes.Contains(out.Bytes(), []byte{0x1b}) {
		t.Fatalf("%v: %q", err, out.Bytes())
	}
	bom := readBOM(t, out.Bytes())
	tool, rich, flaw := (*bom.Components)[0], (*bom.Components)[1], (*bom.Vulnerabilities)[0]
	if tool.Group != "@acme" || tool.Name != "tool" || tool.Version != "2.0.1" || *(*tool.Evidence.Occurrences)[0].Line != 3 ||
		rich.Version != "" || (*rich.Properties)[0].Value != ">=13" ||
		(*flaw.Affects)[0].Ref != tool.BOMRef || flaw.Recommendation != "Upgrade to 2.0.2." || bom.Metadata.Component.Group != "acme" {
		t.Errorf("got %s", out.Bytes())
	}
}

func TestCycloneDXTellsNoPackagesFromNoScan(t *testing.T) {
	for want, rep := range map[cdx.CompositionAggregate]*report.Report{
		cdx.CompositionAggregateIncomplete: {Name: "notes"},
		cdx.CompositionAggregateUnknown:    {Failure: "it crashed"},
	} {
		var out bytes.Buffer
		if err := format.NewCycloneDX(&out).Write(format.Result{Target: "notes", Report: rep}); err != nil {
			t.Fatal(err)
		}
		if got := (*readBOM(t, out.Bytes()).Compositions)[0].Aggregate; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
