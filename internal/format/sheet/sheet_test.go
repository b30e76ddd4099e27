package sheet_test

import (
	"encoding/csv"
	"slices"
	"strings"
	"testing"

	"github.com/skillvet/skillvet/internal/format/sheet"
)

func TestNoCellIsAFormula(t *testing.T) {
	for text, want := range map[string]string{
		"":              "",
		"scripts/a-b=c": "scripts/a-b=c",
		"it's":          "it's",
		"'quoted'":      "'quoted'",
		"=1+1":          "'=1+1",
		"+1":            "'+1",
		"-1":            "'-1",
		"@scope/name":   "'@scope/name",
		"  =1":          "'  =1",
		"\u200b=1":      "'\u200b=1",
		"＝1":            "'＝1",
		"\t=1":          "'\t'=1",
		"\rtext":        "'\rtext",
		"a;=1":          "a;'=1",
		`a;"=1`:         `a;'"=1`,
		"a\n=1":         "a\n'=1",
		"'=1":           "''=1",
	} {
		if got := sheet.Cell(text); got != want {
			t.Errorf("Cell(%q) = %q, want %q", text, got, want)
		}
		if got := sheet.Plain(want); got != text {
			t.Errorf("Plain(%q) = %q, want %q", want, got, text)
		}
	}
}

func TestRowsReadBackAsCSV(t *testing.T) {
	var out strings.Builder
	w := sheet.NewWriter(&out)
	if err := w.Write("=A1", "a,\"b\"\nc", "技能"); err != nil {
		t.Fatal(err)
	}
	if err := w.Flush(); err != nil {
		t.Fatal(err)
	}
	row, err := csv.NewReader(strings.NewReader(out.String())).Read()
	if want := []string{"'=A1", "a,\"b\"\nc", "技能"}; err != nil || !slices.Equal(row, want) {
		t.Errorf("read %q (%v), want %q", row, err, want)
	}
}
