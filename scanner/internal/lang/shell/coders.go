package shell

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/source/deobfuscate"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// coder returns the model of a program that encodes, or with one of the
// short options decodes.
func coder(encoding deobfuscate.Encoding, decodeOptions string) model {
	return func(r *run, c *call) fact.Value {
		input := r.input(c, c.operands(countOptions))
		if decodeOptions == "" || c.hasShort(decodeOptions) || slices.ContainsFunc(c.args, saysDecode) {
			return record.Decode(encoding, input, c.at.Span)
		}
		return fact.Value{Text: fact.Hole, Origins: record.Treat(input.Origins, record.Everything, fact.Encoded)}
	}
}

// GNU programs take any start of a long option.
func saysDecode(arg fact.Value) bool {
	return len(arg.Text) > 2 && (strings.HasPrefix("--decode", arg.Text) || strings.HasPrefix("--decompress", arg.Text))
}

// decodingHints spare most programs the pattern.
var decodingHints = []string{"64", "32d", "16d", "85d", "hex", "atob", "pack"}

var decodingCall = regexp.MustCompile(`(b(?:16|32|64|85)decode|decode_?base64|decode64|base64_decode|@base(?:32|64)d|\batob|fromhex|unhexlify|Buffer\.from|\b(?:un)?pack1?\b)(\(b?['"])?`)

// decodedInline marks what a one-line program prints, if it decodes its input or a constant.
func (c *call) decodedInline(stdout fact.Value) fact.Value {
	for _, arg := range c.args {
		if !slices.ContainsFunc(decodingHints, func(hint string) bool { return strings.Contains(arg.Text, hint) }) {
			continue
		}
		switch match := decodingCall.FindStringSubmatch(arg.Text); {
		case match == nil:
		case match[2] != "":
			return record.Blur(stdout, record.Decode(deobfuscate.Other, fact.Literal(match[0]), c.at.Span))
		case c.stdin.Text != "":
			return record.Blur(stdout, record.Decode(deobfuscate.Other, c.stdin, c.at.Span))
		}
	}
	return stdout
}

func translate(r *run, c *call) fact.Value {
	if len(c.args) == 2 && strings.Contains(strings.ToLower(c.args[1].Text), "n-za-m") {
		return record.Decode(deobfuscate.Rot13, c.stdin, c.at.Span)
	}
	if c.hasShort("c") {
		return fact.Value{Text: fact.Hole, Origins: record.Treat(c.stdin.Origins, fact.Untrusted, fact.Quoted)}
	}
	return record.Blur(c.stdin)
}

var cipherOptions = tables.NewWordSet("-in -out -k -K -iv -pass -o --output -r --recipient --passphrase -connect")

func cipher(r *run, c *call) fact.Value {
	if c.has("s_client") {
		return socket(r, c)
	}
	if c.has("--verify", "dgst", "rand", "--list-keys") {
		return verify(r, c)
	}
	input, output := c.stdin, fact.Value{}
	if c.has("--export-secret-keys", "--export-secret-key", "--export-secret-subkeys") {
		input = r.read(c.at, fact.Literal("~/.gnupg"))
	}
	for _, option := range c.options(cipherOptions) {
		switch {
		case option.name == "-in" || option.name == "" && c.name == "gpg":
			input = record.Concat("", input, r.read(c.at, option.value))
		case option.name == "-out" || option.name == "-o" || option.name == "--output":
			output = option.value
		}
	}
	result := fact.Value{Text: fact.Hole, Origins: record.Treat(input.Origins, record.Everything, fact.Encrypted)}
	if c.has("-d", "--decrypt") {
		encoding := deobfuscate.Cipher
		if c.has("base64") {
			encoding = deobfuscate.Base64
		}
		result = record.Decode(encoding, input, c.at.Span)
	}
	if output.Text == "" {
		return result
	}
	r.rec.Write(c.at, output, result, source.Excerpt{})
	return fact.Value{}
}

// readsCode reports whether a statement is a shell that takes its code from a pipe.
func readsCode(statement *syntax.Stmt) bool {
	last, ok := statement.Cmd.(*syntax.CallExpr)
	return ok && len(last.Args) > 0 && shells[path.Base(last.Args[len(last.Args)-1].Lit())]
}

// filteredConstant marks what a pipeline makes of fixed text as decoded, whichever filter does that.
func (r *run) filteredConstant(pipeline *syntax.Stmt, output fact.Value) fact.Value {
	head := pipeline
	for {
		pipe, ok := head.Cmd.(*syntax.BinaryCmd)
		if !ok {
			break
		}
		head = pipe.X
	}
	first, ok := head.Cmd.(*syntax.CallExpr)
	if !ok || head == pipeline || len(first.Args) < 2 || first.Args[0].Lit() != "echo" && first.Args[0].Lit() != "printf" {
		return output
	}
	return record.Decode(deobfuscate.Other, fact.Literal(r.text(first)), r.span(pipeline))
}
