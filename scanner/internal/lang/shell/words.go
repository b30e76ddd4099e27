package shell

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/source/deobfuscate"
)

// substitutedFile stands for the path that <(command) gives a program. The
// value's origins are those of the command's output.
const substitutedFile = "/dev/fd/63"

// words expands a command's words into its arguments.
func (r *run) words(words []*syntax.Word) []fact.Value {
	values := make([]fact.Value, 0, len(words))
	for _, word := range words {
		expansion, quoted := soleExpansion(word)
		switch {
		case expansion != nil && (expansion.Param.Value == "@" || expansion.Param.Value == "*"):
			values = append(values, r.allArguments(expansion)...)
		case expansion != nil && expansion.Index != nil && r.variables[expansion.Param.Value] != nil:
			values = append(values, r.variables[expansion.Param.Value]...)
		case expansion != nil && !quoted:
			value := r.word(word)
			r.fuel -= len(value.Text) / bytesPerStep
			for field := range strings.FieldsSeq(value.Text) {
				if r.fuel--; r.fuel < 0 {
					break
				}
				values = append(values, part(value, field))
			}
		default:
			values = append(values, r.word(word))
		}
	}
	return values
}

// part returns a piece of a value's text, with the origins that it may hold.
func part(whole fact.Value, text string) fact.Value {
	if record.IsExact(text) && !record.IsExact(whole.Text) {
		return fact.Literal(text)
	}
	return fact.Value{Text: text, Origins: whole.Origins}
}

// soleExpansion returns the variable of a word that is nothing else.
func soleExpansion(word *syntax.Word) (expansion *syntax.ParamExp, quoted bool) {
	parts := word.Parts
	if len(parts) == 1 {
		if inner, ok := parts[0].(*syntax.DblQuoted); ok {
			parts, quoted = inner.Parts, true
		}
	}
	if len(parts) == 1 {
		if expansion, ok := parts[0].(*syntax.ParamExp); ok && expansion.Param != nil && !expansion.Length {
			return expansion, quoted
		}
	}
	return nil, false
}

func (r *run) word(word *syntax.Word) fact.Value {
	if word == nil {
		return fact.Value{}
	}
	return r.parts(word.Parts, "")
}

// parts expands the pieces of a word. escapable lists the characters that a
// backslash quotes there; empty means all.
func (r *run) parts(parts []syntax.WordPart, escapable string) fact.Value {
	if len(parts) == 1 {
		return r.wordPart(parts[0], escapable)
	}
	values := make([]fact.Value, len(parts))
	for i, piece := range parts {
		values[i] = r.wordPart(piece, escapable)
	}
	return record.Concat("", values...)
}

const escapableInQuotes = "$`\"\\\n"

func (r *run) wordPart(piece syntax.WordPart, escapable string) fact.Value {
	switch piece := piece.(type) {
	case *syntax.Lit:
		return r.literal(unquote(piece.Value, escapable))
	case *syntax.SglQuoted:
		if piece.Dollar {
			return r.unescaped(r.literal(piece.Value), piece)
		}
		return r.literal(piece.Value)
	case *syntax.DblQuoted:
		return r.parts(piece.Parts, escapableInQuotes)
	case *syntax.ParamExp:
		return r.parameter(piece)
	case *syntax.CmdSubst:
		defer r.capture()()
		stdout := r.statements(piece.Stmts, fact.Value{})
		if stdout.Text = strings.TrimRight(stdout.Text, "\n"); stdout.Text == "" {
			stdout.Text = fact.Hole
		}
		return stdout
	case *syntax.ProcSubst:
		defer r.capture()()
		return fact.Value{Text: substitutedFile, Origins: r.statements(piece.Stmts, fact.Value{}).Origins}
	case *syntax.ArithmExp:
		r.noteArithmetic(piece)
	}
	r.substitutionsIn(piece)
	return record.Unknown
}

func (r *run) literal(text string) fact.Value {
	if len(r.holes) > 0 && !record.IsExact(text) {
		return fact.Value{Text: text, Origins: r.holes}
	}
	return fact.Literal(text)
}

// A few coded letters may be a colour code; more are a disguise.
const mostInnocentEscapes = 3

func (r *run) unescaped(value fact.Value, node syntax.Node) fact.Value {
	text, disguised := deobfuscate.Unescape(value.Text)
	if disguised > mostInnocentEscapes {
		return record.Decode(deobfuscate.Escapes, value, r.span(node))
	}
	value.Text = text
	return value
}

func unquote(text, escapable string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (escapable == "" || strings.IndexByte(escapable, text[i+1]) >= 0) {
			if i++; text[i] == '\n' {
				continue
			}
		}
		out.WriteByte(text[i])
	}
	return out.String()
}

func (r *run) parameter(expansion *syntax.ParamExp) fact.Value {
	if expansion.Param == nil || expansion.Length {
		return record.Unknown
	}
	value := r.variable(expansion.Param.Value, expansion)
	switch {
	case expansion.Excl && record.IsExact(value.Text):
		return r.variable(value.Text, expansion)
	case expansion.Slice != nil:
		// A few characters of a key are how scripts show that it is set.
		return fact.Value{Text: fact.Hole, Origins: record.Treat(value.Origins, fact.APIKey, fact.Redacted)}
	case expansion.Repl != nil:
		from, to := r.word(expansion.Repl.Orig), r.word(expansion.Repl.With)
		if record.IsExact(value.Text) && from.Text != "" && len(to.Text) <= len(from.Text) {
			return fact.Value{Text: strings.ReplaceAll(value.Text, from.Text, to.Text), Origins: value.Origins}
		}
		return fact.Value{Text: fact.Hole, Origins: edited(value.Origins, from)}
	case expansion.Exp == nil:
		return value
	}
	other := r.word(expansion.Exp.Word)
	switch expansion.Exp.Op {
	case syntax.DefaultUnset, syntax.DefaultUnsetOrNull:
		return either(value, other)
	case syntax.AssignUnset, syntax.AssignUnsetOrNull:
		r.variables[expansion.Param.Value] = []fact.Value{either(value, other)}
		return either(value, other)
	case syntax.AlternateUnset, syntax.AlternateUnsetOrNull:
		return other
	case syntax.ErrorUnset, syntax.ErrorUnsetOrNull:
		return value
	}
	if strings.Contains(value.Text, "://") && other.Text == "/" {
		return value
	}
	return record.Blur(value)
}

func (r *run) variable(name string, node syntax.Node) fact.Value {
	if values, ok := r.variables[name]; ok {
		return record.Concat(" ", values...)
	}
	switch position, err := strconv.Atoi(name); {
	case name == "@" || name == "*" || name == "OPTARG":
		return record.Concat(" ", r.allArguments(node)...)
	case name == "0" || name == "BASH_SOURCE":
		return fact.Literal(record.OwnPath(r.span(node).File))
	case name == "IFS":
		return fact.Literal(" ")
	case err != nil:
		return r.rec.Variable(r.at(node), name)
	case r.inFunction && position <= len(r.arguments):
		return r.arguments[position-1]
	case r.inFunction && len(r.arguments) > 0:
		return record.Blur(r.arguments[len(r.arguments)-1])
	case r.takesArguments && !r.inFunction:
		return record.Sourced(fact.Argument, "$"+name, r.span(node))
	}
	return record.Unknown
}

func (r *run) allArguments(node syntax.Node) []fact.Value {
	switch {
	case r.inFunction && len(r.arguments) > 0:
		return r.arguments
	case r.takesArguments && !r.inFunction:
		return []fact.Value{record.Sourced(fact.Argument, "$@", r.span(node))}
	}
	return []fact.Value{record.Unknown}
}
