package dataflow

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/lang/shell"
	"github.com/skillvet/skillvet/scanner/internal/source"
)

// TestEveryRowTakesAnyArguments calls each row of the tables in ways that no
// real program would, since an upload may.
func TestEveryRowTakesAnyArguments(t *testing.T) {
	values := []*value{nothing, unknown, yes, text(""), text("SELECT a FROM b"), text("/"), integer(-1)}
	for _, language := range []source.Language{source.Python, source.JavaScript} {
		file := source.NewFile("a", []byte("a"))
		scan := lang.NewScan(fact.NewSet("a", []*source.File{file}), func(source.Language) lang.FrontEnd { return nil })
		rec := record.NewRecorder(scan)
		l := New(rec, shell.New(rec), func(string) {})
		u := &unit{Unit: lang.Unit{Excerpt: file.Whole(), Language: language}, code: file.Whole(), file: file, agenda: &agenda{}, fuel: mostFuel}
		f := &frame{Interpreter: l, unit: u, scope: l.newScope(nil)}
		values := append(slices.Clip(values), f.newList(), f.newMapping(), f.handle(socketHandle, unknown), join(f.newList(yes), f.newMapping()))
		argumentLists := [][]*value{nil}
		for _, v := range values {
			argumentLists = append(argumentLists, []*value{v}, []*value{v, v, v}, []*value{text("a"), v})
		}
		for _, args := range argumentLists {
			for _, name := range slices.Sorted(maps.Keys(f.library())) {
				c := &call{frame: f, args: args}
				var result *value
				if kind, method, _ := strings.Cut(name, "."); strings.HasPrefix(kind, "#") && method != "" {
					result = c.callMethod(f.handle(kind, unknown), method)
				} else if strings.HasPrefix(kind, "#") {
					result = c.callValue(f.handle(kind, unknown))
				} else {
					result = c.callValue(f.external(name, imported))
				}
				if result == nil {
					t.Errorf("%s gave no value", name)
				}
			}
			for _, method := range slices.Sorted(maps.Keys(methods())) {
				for _, receiver := range values {
					if (&call{frame: f, args: args}).callMethod(receiver, method) == nil {
						t.Errorf("the method %s gave no value", method)
					}
				}
			}
		}
	}
}
