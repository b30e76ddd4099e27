package treesitter

/*
#include <stdint.h>
#include "arena.h"
#include "library.h"
#include "parse.h"
#include "tables.h"

// The binding links these but keeps their pointers to itself.
void *tree_sitter_python(void);
void *tree_sitter_javascript(void);
void *tree_sitter_typescript(void);
void *tree_sitter_tsx(void);
*/
import "C"

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unsafe"

	sitter "github.com/smacker/go-tree-sitter"
	_ "github.com/smacker/go-tree-sitter/javascript"            // links the grammar
	_ "github.com/smacker/go-tree-sitter/python"                // links the grammar
	_ "github.com/smacker/go-tree-sitter/typescript/tsx"        // links the grammar
	_ "github.com/smacker/go-tree-sitter/typescript/typescript" // links the grammar
	"golang.org/x/text/unicode/norm"
)

// The build fails unless the types that are shared with C have one size on both
// sides. The binding's Node is the library's TSNode and a pointer.
var (
	_ [C.sizeof_TSNode]byte   = [unsafe.Sizeof(sitter.Node{}) - unsafe.Sizeof(uintptr(0))]byte{}
	_ [C.sizeof_TSSymbol]byte = [unsafe.Sizeof(sitter.Symbol(0))]byte{}
	_ [C.sizeof_FlatNode]byte = [unsafe.Sizeof(node{})]byte{}
)

// Grammar is a language's parser and the names of its nodes.
type Grammar struct {
	kinds, fields []string
	language      unsafe.Pointer
	spell         func(name string) string
}

// The grammars are loaded on first use.
var (
	Python     = load(C.tree_sitter_python(), norm.NFKC.String)
	JavaScript = load(C.tree_sitter_javascript(), unescapeName)
	TypeScript = load(C.tree_sitter_typescript(), unescapeName)
	TSX        = load(C.tree_sitter_tsx(), unescapeName)
)

var installArena = sync.OnceFunc(func() { C.install_arena() })

var nameEscape = regexp.MustCompile(`\\u(?:[[:xdigit:]]{4}|\{[[:xdigit:]]+\})`)

func unescapeName(name string) string {
	if !strings.Contains(name, `\`) {
		return name
	}
	return nameEscape.ReplaceAllStringFunc(name, func(escape string) string {
		code, _ := strconv.ParseInt(strings.Trim(escape, `\u{}`), 16, 32)
		return string(rune(code))
	})
}

func load(pointer unsafe.Pointer, spell func(string) string) func() *Grammar {
	return sync.OnceValue(func() *Grammar {
		installArena()
		tables := unsafe.Pointer(C.expand_tables(pointer))
		if tables == nil {
			panic("treesitter: the grammar has another ABI, or memory ran out")
		}
		language := sitter.NewLanguage(pointer)
		g := &Grammar{language: tables, spell: spell, kinds: make([]string, language.SymbolCount()), fields: make([]string, C.ts_language_field_count((*C.TSLanguage)(pointer))+1)}
		for id := range g.kinds {
			g.kinds[id] = language.SymbolName(sitter.Symbol(id))
		}
		for id := range g.fields {
			g.fields[id] = language.FieldName(id)
		}
		return g
	})
}
