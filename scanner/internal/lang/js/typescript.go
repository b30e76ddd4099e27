package js

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf16"

	esbuild "github.com/evanw/esbuild/pkg/api"
	"github.com/go-sourcemap/sourcemap"

	"github.com/skillvet/skillvet/scanner/internal/lang/ir"
	"github.com/skillvet/skillvet/scanner/internal/source"
)

// ParseTypeScript strips the types with esbuild and lowers the rest. Code that
// esbuild refuses, such as a fragment in a fence, is read as JavaScript, whose
// parser recovers from errors.
func ParseTypeScript(code source.Excerpt) (*ir.Program, error) {
	if !looksTyped(code.Text) {
		if program, err := Parse(code); err != nil || len(program.Errors) == 0 {
			return program, err
		}
	}
	for _, loader := range []esbuild.Loader{esbuild.LoaderTS, esbuild.LoaderTSX} {
		result := esbuild.Transform(code.Text, esbuild.TransformOptions{
			Loader:         loader,
			JSX:            esbuild.JSXPreserve,
			Charset:        esbuild.CharsetUTF8,
			Sourcemap:      esbuild.SourceMapExternal,
			SourcesContent: esbuild.SourcesContentExclude,
			TsconfigRaw:    `{"compilerOptions":{"verbatimModuleSyntax":true}}`,
			LogLevel:       esbuild.LogLevelSilent,
		})
		if len(result.Errors) == 0 {
			return Parse(mapped(code, string(result.Code), result.Map))
		}
		if !strings.Contains(code.Text, "</") && !strings.Contains(code.Text, "/>") {
			break
		}
	}
	return Parse(code)
}

var typeSigns = []string{"interface ", "type ", " as ", "): ", "?: ", ": string", ": number", ": any", ": boolean", "private ", "enum ", "declare "}

// looksTyped spares esbuild the many examples that are plain JavaScript. Type
// arguments count, because `f<T>(x)` also parses as two comparisons.
func looksTyped(code string) bool {
	return strings.Contains(code, "<") || len(code) > longestUntyped || slices.ContainsFunc(typeSigns, func(sign string) bool { return strings.Contains(code, sign) })
}

const longestUntyped = 2000

// mapped locates compiled code in its TypeScript. A source map gives only the
// starts of tokens, so a range ends with the line of its last token.
func mapped(original source.Excerpt, compiled string, sourceMap []byte) source.Excerpt {
	consumer := sync.OnceValue(func() *sourcemap.Consumer {
		consumer, _ := sourcemap.Parse("", sourceMap)
		return consumer
	})
	from, to := &source.File{Text: compiled}, &source.File{Text: original.Text}
	locate := func(offset int) (token, lineEnd int) {
		if consumer() == nil {
			return 0, 0
		}
		line := from.Line(offset)
		lineStart, _ := from.LineRange(line)
		column := offset - lineStart
		if column < longestExactLine {
			column = len(utf16.Encode([]rune(compiled[lineStart:offset])))
		}
		_, _, line, column, _ = consumer().Source(line, column)
		start, end := to.LineRange(line)
		return min(start+column, end), end
	}
	return original.Rewritten(compiled, func(start, end int) (int, int) {
		first, firstEnd := locate(start)
		_, last := locate(max(start, end-1))
		return first, max(last, firstEnd)
	})
}

// Beyond this, columns are taken as bytes, to keep the work linear.
const longestExactLine = 400
