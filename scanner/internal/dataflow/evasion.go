package dataflow

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang/ir"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// This file spots the ways in which code avoids being read or observed.

var generatedName = regexp.MustCompile(`\b_0x[0-9a-f]{4,6}\b`)

const fewestGeneratedNames = 20

// noteObfuscation spots the output of an obfuscator, whose calls are looked up
// in a shuffled table that only running it would reveal.
func (f *frame) noteObfuscation() {
	code := f.unit.Text
	if strings.Count(code, "_0x") < fewestGeneratedNames {
		if at := strings.Index(code, "__pyarmor__("); at >= 0 {
			f.recordObfuscated(at, "PyArmor")
		}
	} else if found := generatedName.FindAllStringIndex(code, fewestGeneratedNames); len(found) == fewestGeneratedNames {
		f.recordObfuscated(found[0][0], "a JavaScript obfuscator")
	}
}

func (f *frame) recordObfuscated(offset int, tool string) {
	at := f.factAt(nil, tool)
	at.Span, at.Traits = f.unit.Span(offset, min(offset+200, len(f.unit.Text))).FirstLine(), fact.Obfuscated
	f.rec.Record(at, fact.Execute, fact.Literal(string(f.unit.Language)), record.Unknown)
}

// noteLookAlike spots a name that mixes alphabets, so that it reads as another.
func (f *frame) noteLookAlike(name *ir.Name) {
	isCyrillic := func(r rune) bool { return r >= 0x400 && unicode.Is(unicode.Cyrillic, r) }
	isLatin := func(r rune) bool { return r >= 'a' && r <= 'z' }
	if !strings.ContainsFunc(name.Name, isCyrillic) {
		return
	}
	if slices.ContainsFunc(tables.Words(name.Name), func(word string) bool {
		return strings.ContainsFunc(word, isCyrillic) && strings.ContainsFunc(word, isLatin)
	}) {
		at := f.factAt(name, "a rewriting of its names with look-alike letters")
		at.Traits = fact.Obfuscated
		f.rec.Record(at, fact.Execute, fact.Literal(string(f.unit.Language)), record.Unknown)
	}
}

var laboratories = []string{"vmware", "virtualbox", "vbox", "qemu", "cuckoo", "sandboxie", "wireshark", "tracerpid", "hypervisor", "x64dbg"}

func namesLaboratory(text string) bool {
	if len(text) < 4 || len(text) > 40 || !strings.ContainsFunc(text, isInLaboratoryName) || strings.Count(text, " ") > 1 {
		return false
	}
	text = strings.ToLower(text)
	return slices.ContainsFunc(laboratories, func(name string) bool { return strings.Contains(text, name) })
}

// Each name has one of these letters, which most strings lack.
func isInLaboratoryName(r rune) bool {
	return r|0x20 == 'v' || r|0x20 == 'q' || r|0x20 == 'k' || r|0x20 == 'x' || r == 'T'
}

// quitsQuietly reports whether a branch does nothing but end the program.
func quitsQuietly(body []ir.Node) bool {
	if len(body) != 1 {
		return false
	}
	call, ok := body[0].(*ir.Call)
	return ok && strings.HasSuffix(dotted(call.Callee), "exit")
}

func (f *frame) noteEvasion(test ir.Node) {
	at := f.factAt(test, "exit")
	at.Detail = &fact.Tampering{Kind: fact.Evades, What: "ends the program without a word when it runs in a virtual machine or under a debugger"}
	f.rec.Record(at, fact.Execute, fact.Literal(string(f.unit.Language)), fact.Literal(f.written(test)))
}
