package scanner

import (
	"github.com/skillvet/skillvet/scanner/internal/front"
	"github.com/skillvet/skillvet/scanner/internal/manifest"
	"github.com/skillvet/skillvet/scanner/internal/markdown"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/textual"
)

type frontEnds struct{}

func (*frontEnds) choose(language source.Language) front.End {
	switch language {
	case source.Markdown, source.Text:
		return markdown.Analyse
	case source.JSON, source.YAML, source.TOML, source.XML, source.HTML, source.Config:
		return manifest.Analyse
	case source.Data, source.Binary:
		return nil
	default:
		return textual.Analyse
	}
}
