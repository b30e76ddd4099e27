package scanner

import (
	"sync"

	"github.com/skillvet/skillvet/scanner/archive"
	"github.com/skillvet/skillvet/scanner/internal/lang/secret"
	"github.com/skillvet/skillvet/scanner/internal/source"
)

// Source returns a file's text as the scanner numbers its lines: UTF-8 with
// LF line ends and secrets masked. It reports false for a binary file. It knows
// only the file's own secrets; to show a file of a skill, use Sources.
func Source(data []byte) (string, bool) { return Sources()(data) }

// Sources returns a function like Source that also masks each secret of any
// file in the bundles. The function is not safe for concurrent use.
func Sources(bundles ...*archive.Bundle) func(data []byte) (string, bool) {
	known := sync.OnceValue(func() *secret.Known {
		var known secret.Known
		for _, bundle := range bundles {
			for _, file := range bundle.Files {
				text, _ := source.Decode(file.Data)
				known.Learn(text)
			}
		}
		return &known
	})
	return func(data []byte) (string, bool) {
		text, ok := source.Decode(data)
		if text == "" {
			return "", ok
		}
		return known().Mask(text), true
	}
}

// Text is Source without the masks, for a file that is the caller's own.
func Text(data []byte) (string, bool) { return source.Decode(data) }
