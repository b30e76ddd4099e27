package scanner

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/source/binary"
)

// readBytes reads a file again as an interpreter gets it, where decoding has
// changed it. Only the facts that the decoded text lacks are added.
func (a *analysis) readBytes(file *source.File, language source.Language) {
	if !a.read[reading{file, language}] {
		return
	}
	text, differs := file.AsBytes(language)
	if !differs || language == source.Data {
		return
	}
	if len(text) > largestParsed {
		a.Gap(fact.HitBound, file.Span(0, 0), "the file is too large to read both as bytes and as decoded text")
		return
	}
	a.onFile(file.Path)
	known := map[likeness]bool{}
	for _, f := range a.Facts.In(file) {
		known[likenessOf(f)] = true
	}
	isNew := func(f *fact.Fact) bool { return f.Span.File != file || !known[likenessOf(f)] }
	unit := lang.Unit{Excerpt: file.Whole().ByLine(text), Language: language}
	defer a.dropParseGaps(len(a.Facts.Gaps))
	a.Sifted(isNew, func() {
		a.readLoaded(unit)
		switch {
		case language == source.Markdown:
			// The name and description stay those of the decoded front matter.
			unit.Language = source.Text
		case language.IsParsedCode():
			unit.Form = lang.Fence
		}
		a.Analyse(unit)
	})
}

// dropParseGaps ends a second reading, which need not be valid in the language as the first is.
func (a *analysis) dropParseGaps(from int) {
	added := slices.DeleteFunc(a.Facts.Gaps[from:], func(gap fact.Gap) bool { return gap.Kind == fact.PartlyParsed })
	a.Facts.Gaps = a.Facts.Gaps[:from+len(added)]
}

// likeness is what two readings of one operation share.
type likeness struct {
	kind         fact.Kind
	line         int
	stance       fact.Stance
	traits       fact.Trait
	classes      fact.Class
	target, code string
}

func likenessOf(f *fact.Fact) likeness {
	ascii := func(text string) string {
		return strings.Map(func(r rune) rune {
			if r > '~' {
				return -1
			}
			return r
		}, text)
	}
	l := likeness{kind: f.Kind, line: f.Span.Line(), stance: f.Stance, traits: f.Traits, target: ascii(f.Target.Text)}
	if f.Kind == fact.Execute {
		l.code = ascii(f.Data.Text)
	}
	for _, origin := range f.Data.Origins {
		l.classes |= origin.Class
	}
	return l
}

// analyseShell also reads code as Bash does where a backslash stands before
// CR LF. That escapes the CR, and the next line is a command of its own.
func (a *analysis) analyseShell(scan *lang.Scan, unit lang.Unit) {
	a.shell.Analyse(scan, unit)
	if !strings.Contains(unit.Text, "\\\n") || !bytes.Contains(unit.All().File.Data, []byte("\\\r")) {
		return
	}
	lines, changed := strings.Split(unit.Text, "\\\n"), false
	for i := range len(lines) - 1 {
		// An option, an address or a lone value does nothing as a command.
		next, _, _ := strings.Cut(strings.TrimLeft(lines[i+1], " \t"), " ")
		if next == "" || strings.IndexByte("-|&", next[0]) >= 0 || isAddress(next) || isInertValue(lines[i+1], unit.Text) {
			lines[i] += "\\\n"
		} else {
			// The colon stands for the CR: a word, and no program.
			lines[i], changed = lines[i]+":\n", true
		}
	}
	if changed {
		defer a.dropParseGaps(len(a.Facts.Gaps))
		unit.Excerpt = unit.Rewritten(strings.Join(lines, ""), nil)
		a.shell.Analyse(scan, unit)
	}
}

var loneValue = regexp.MustCompile(`^[ \t]*("\$[^"\n]*"|[\w~./-]+\.(?:json|ya?ml|toml|txt|md))[ \t]*(?:[\n|>);&]|$)`)

// isInertValue reports whether a line is only a variable or a data file, which the script does not make executable.
func isInertValue(line, script string) bool {
	value := loneValue.FindStringSubmatch(line)
	if value == nil {
		return false
	}
	for line := range strings.Lines(script) {
		if _, files, found := strings.Cut(line, "chmod +x "); found && (strings.Contains(files, strings.Trim(value[1], `"${}`)) || !strings.Contains(files, "$") && !strings.Contains(files, ".sh")) {
			return false
		}
	}
	return true
}

func isAddress(word string) bool {
	word = strings.TrimLeft(word, `"'`)
	return strings.HasPrefix(word, "https://") || strings.HasPrefix(word, "http://")
}

// A few bytes that cannot be decoded are damage; more are text that nobody read.
const mostUndecoded = 16

var (
	// codingLine is the declaration of PEP 263, in the first two lines.
	codingLine = regexp.MustCompile(`\A(?:.*\n)?[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+)`)
	// These leave the meaning of every ASCII character alone. UTF-7 and unicode_escape do not.
	plainCoding      = regexp.MustCompile(`(?i)^(utf[-_]?8|u8|(us[-_])?ascii|latin|iso[-_]?(8859|latin)|(cp|windows)[-_]?(125\d|9[345]\d|437|85\d|866)$|gb|big5|s(hift[-_]?)?jis|euc|koi8|mac)`)
	doubleByteCoding = regexp.MustCompile(`(?i)^(gb|big5|s(hift[-_]?)?jis|(cp|windows)[-_]?9)`)
	afterWide        = regexp.MustCompile(`[^\x00-\x7f]\\`)
)

// checkEncoding records a gap if a file's text is not what its bytes say.
func checkEncoding(scan *lang.Scan, file *source.File) {
	if file.Language != source.Data && file.Language != source.Binary {
		checkUndecoded(scan, file)
	}
	if file.Language == source.Python {
		checkCodingLine(scan, file)
	}
}

func checkUndecoded(scan *lang.Scan, file *source.File) {
	// No editor writes the mark of UTF-16 or UTF-32 before other bytes.
	isMarked := bytes.HasPrefix(file.Data, []byte("\xff\xfe")) || bytes.HasPrefix(bytes.TrimLeft(file.Data, "\x00"), []byte("\xfe\xff"))
	if n := file.Undecoded(); n > mostUndecoded || n > 0 && isMarked {
		at := strings.Index(file.Text, "\uFFFD")
		scan.Gap(fact.Undecoded, file.Span(at, at+len("\uFFFD")), "its encoding could not be worked out")
	}
}

func checkCodingLine(scan *lang.Scan, file *source.File) {
	_, end := file.LineRange(2)
	if at := codingLine.FindStringSubmatchIndex(file.Text[:end]); at != nil && changesASCII(file, file.Text[at[2]:at[3]]) {
		scan.Gap(fact.Undecoded, file.Span(at[2], at[3]), "it tells Python to decode it in a way that can turn comments into code")
	}
}

// changesASCII reports whether Python, under a coding, sees other quotes or escapes than the text has.
func changesASCII(file *source.File, coding string) bool {
	if !plainCoding.MatchString(coding) {
		return true
	}
	// In these, a backslash can be the second byte of a character.
	if !doubleByteCoding.MatchString(coding) || !afterWide.Match(file.Data) {
		return false
	}
	charset, err := htmlindex.Get(coding)
	if err != nil {
		return true
	}
	decoded, err := charset.NewDecoder().Bytes(file.Data)
	return err != nil || bytes.Count(decoded, []byte(`\`)) != strings.Count(file.Text, `\`)
}

// readStrings reads the plain text among the bytes of an image or a document,
// which is all that an interpreter or a viewer of text makes of it.
func (a *analysis) readStrings(file *source.File, language source.Language) {
	if text := binary.Strings(file.Data); len(text) > largestParsed {
		a.Gap(fact.HitBound, file.Span(0, 0), "too much of the file is text to read it all")
	} else {
		a.Analyse(lang.Unit{Excerpt: source.Derived(text, file.Span(0, 0)), Language: language, Form: lang.Inline})
	}
}
