package scanner

import (
	"github.com/skillvet/skillvet/scanner/internal/act"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/front"
	"github.com/skillvet/skillvet/scanner/internal/link"
	"github.com/skillvet/skillvet/scanner/internal/manifest"
	"github.com/skillvet/skillvet/scanner/internal/markdown"
	"github.com/skillvet/skillvet/scanner/internal/shell"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/textual"
)

// frontEnds are those of one scan. The ones for code keep state between files.
type frontEnds struct {
	shell  *shell.Shell
	linker *link.Linker
}

func newScan(facts *fact.Set, onFile func(path string)) (*front.Scan, *frontEnds) {
	ends := &frontEnds{}
	scan := front.NewScan(facts, ends.choose)
	recorder := act.NewRecorder(scan)
	ends.shell = shell.New(recorder)
	ends.linker = link.New(recorder, ends.shell, onFile)
	return scan, ends
}

func (e *frontEnds) choose(language source.Language) front.End {
	switch language {
	case source.Markdown, source.Text:
		return markdown.Analyse
	case source.JSON, source.YAML, source.TOML, source.XML, source.HTML, source.Config:
		return manifest.Analyse
	case source.Shell:
		return e.shell.Analyse
	case source.Python, source.JavaScript, source.TypeScript:
		return e.linker.Analyse
	case source.Data, source.Binary:
		return nil
	default:
		return textual.Analyse
	}
}
