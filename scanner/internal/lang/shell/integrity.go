package shell

import (
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

// verify is a checksum or signature program. A check guards what follows only
// if its failure stops the script.
func verify(r *run, c *call) fact.Value {
	files := c.operands(digestOptions)
	signed := c.has("--verify", "-verify", "verify-blob") || c.name == "minisign"
	checks := signed || c.hasShort("c") || c.has("--check")
	if checks && !signed {
		for line := range strings.Lines(r.input(c, files).Text) {
			if words := strings.Fields(line); len(words) > 1 {
				files = append(files, fact.Literal(strings.TrimPrefix(words[len(words)-1], "*")))
			}
		}
	}
	for _, file := range files {
		r.rec.Hashed(c.at, file)
	}
	if !checks {
		return record.Unknown
	}
	guard := record.Enforced(fact.Integrity, c.at.Span)
	switch {
	case !r.failureStops:
		guard.State, guard.Note = report.Documented, "The script goes on when the check fails."
	case signed:
		guard.Note = fact.BySignature
	}
	r.context = r.context.Guarded(guard)
	return record.Unknown
}

var (
	digestOptions = tables.NewWordSet("-a --algorithm")
	hexDigest     = regexp.MustCompile(`\b[0-9a-fA-F]{64,128}\b`)
)

func setOptions(r *run, c *call) fact.Value {
	if c.hasShort("e") || c.has("errexit") && c.has("-o") {
		r.failureStops = true
	} else if c.has("+e") {
		r.failureStops = false
	}
	return fact.Value{}
}

// tested runs a statement whose exit status decides what runs next. stops says
// whether its failure keeps the code that it guards from running.
func (r *run) tested(statement *syntax.Stmt, stdin fact.Value, stops bool) fact.Value {
	outer := r.failureStops
	r.failureStops = stops
	stdout := r.statement(statement, stdin, false)
	if r.failureStops == stops {
		r.failureStops = outer
	}
	return stdout
}

// comparesDigest reports whether a test compares something with a digest that the script holds.
func (r *run) comparesDigest(test syntax.Node) bool {
	text := r.text(test)
	if !strings.Contains(text, "= ") || len(text) > 1000 {
		return false
	}
	found := hexDigest.MatchString(text)
	syntax.Walk(test, func(node syntax.Node) bool {
		if expansion, ok := node.(*syntax.ParamExp); ok && expansion.Param != nil {
			value := record.Concat("", r.variables[expansion.Param.Value]...).Text
			found = found || len(value) <= 128 && hexDigest.MatchString(value)
		}
		return !found
	})
	return found
}
