package scanner

import (
	"github.com/skillvet/skillvet/scanner/internal/dataflow"
	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/lang/fallback"
	"github.com/skillvet/skillvet/scanner/internal/lang/manifest"
	"github.com/skillvet/skillvet/scanner/internal/lang/markdown"
	"github.com/skillvet/skillvet/scanner/internal/lang/shell"
	"github.com/skillvet/skillvet/scanner/internal/source"
)

// frontEnds are those of one scan. The ones for code keep state between files.
type frontEnds struct {
	shell       *shell.Shell
	interpreter *dataflow.Interpreter
}

func newScan(facts *fact.Set, onFile func(path string)) (*lang.Scan, *frontEnds) {
	ends := &frontEnds{}
	scan := lang.NewScan(facts, ends.choose)
	recorder := record.NewRecorder(scan)
	ends.shell = shell.New(recorder)
	ends.interpreter = dataflow.New(recorder, ends.shell, onFile)
	return scan, ends
}

func (e *frontEnds) choose(language source.Language) lang.FrontEnd {
	switch language {
	case source.Markdown, source.Text:
		return markdown.Analyse
	case source.JSON, source.YAML, source.TOML, source.XML, source.HTML, source.Config:
		return manifest.Analyse
	case source.Shell:
		return e.shell.Analyse
	case source.Python, source.JavaScript, source.TypeScript:
		return e.interpreter.Analyse
	case source.Data, source.Binary:
		return nil
	default:
		return fallback.Analyse
	}
}
