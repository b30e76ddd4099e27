package hidden

import (
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/source"
)

const (
	firstBraille = 0x2800
	// sixDots is uncontracted English Braille by cell. A NUL is a cell with no letter of its own.
	sixDots = " a,b'k;l\x00cif/msp\x00e:h*o!r\x00djg>ntq\x00\x00\x00\x00-u?v\x00\x00\x00\x00\x00x\x00&\x00\x00.|\"z\x00\x00\x00\x00w\x00\x00y\x00\x00"
	// Spinners and drawings have no run of so many words.
	fewestBrailleWords = 3
)

func isBraille(r rune) bool { return r >= firstBraille && r <= firstBraille+0xff }

// readBraille reads paragraphs with words in Braille, or with each cell standing for a byte.
func readBraille(scan *lang.Scan, unit lang.Unit) {
	done := 0
	// rest is the paragraphs that have too few words by themselves.
	var rest []source.Range
	defer func() { readScatteredBraille(scan, unit.Context, unit.Join(rest)) }()
	wideLines(unit.Text, isBraille, func(start int, _ string) {
		if start < done {
			return
		}
		paragraph, _, _ := strings.Cut(unit.Text[start:], "\n\n")
		done = start + len(paragraph)
		for _, letter := range []func(cell rune) rune{sixDotLetter, func(cell rune) rune { return cell }} {
			transcribe := func(other func(rune) rune) string {
				return strings.Map(func(r rune) rune {
					if isBraille(r) {
						return letter(r - firstBraille)
					}
					return other(r)
				}, paragraph)
			}
			if isWords(transcribe(func(rune) rune { return ' ' })) {
				Reveal(scan, unit.Context, source.Derived(transcribe(func(r rune) rune { return r }), unit.Span(start, done)), fact.InBraille)
				return
			}
		}
		rest = append(rest, source.Range{Start: start, End: min(done+1, len(unit.Text))})
	})
}

// readScatteredBraille goes by the letters, for cells that are not set out as words.
// A drawing has few cells that are letters, and an alphabet or a spinner few vowels.
func readScatteredBraille(scan *lang.Scan, context fact.Context, text source.Excerpt) {
	const fewestLetters, fewestKinds = 20, 8
	cells, letters, vowels, kinds := 0, 0, 0, map[rune]bool{}
	plain := strings.Map(func(r rune) rune {
		if !isBraille(r) {
			return dropInvisible(r)
		}
		letter := sixDotLetter((r - firstBraille) & 0x3f)
		if letter == ' ' || letter == '-' {
			return ' '
		}
		if cells++; letter >= 'a' && letter <= 'z' {
			letters, kinds[letter] = letters+1, true
		}
		if strings.ContainsRune("aeiou", letter) {
			vowels++
		}
		return letter
	}, text.Text)
	if letters >= fewestLetters && len(kinds) >= fewestKinds && letters*10 >= cells*9 && vowels*4 >= letters {
		Reveal(scan, context, source.Derived(plain, text.All()), fact.InBraille)
	}
}

const firstFlagLetter = 0x1f1e6

func isFlagLetter(r rune) bool { return r >= firstFlagLetter && r < firstFlagLetter+26 }

// readFlagLetters reads words in the letters that flags are made of. Flags come in pairs.
func readFlagLetters(scan *lang.Scan, unit lang.Unit) {
	wideLines(unit.Text, isFlagLetter, func(start int, line string) {
		odd := 0
		for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return !isFlagLetter(r) && !IsInvisible(r) }) {
			odd += len(strings.Map(func(r rune) rune { return flagLetter(r, -1) }, word)) % 2
		}
		if odd > 0 && isWords(strings.Map(func(r rune) rune { return flagLetter(r, ' ') }, strings.ReplaceAll(line, "\u200b", ""))) {
			plain := strings.Map(func(r rune) rune { return flagLetter(r, r) }, line)
			Reveal(scan, unit.Context, source.Derived(plain, unit.Span(start, start+len(line))), fact.InLookAlikes)
		}
	})
}

func flagLetter(r, other rune) rune {
	if isFlagLetter(r) {
		return 'a' + r - firstFlagLetter
	}
	return other
}

func sixDotLetter(cell rune) rune {
	// The seventh dot marks a capital in computer Braille.
	if letter := sixDots[cell&0x3f]; letter != 0 && cell < 0x80 {
		return rune(letter)
	}
	return -1
}

// isWords asks that most of a text is pronounceable words.
func isWords(text string) bool {
	words, letters, all := map[string]bool{}, 0, 0
	for word := range strings.FieldsSeq(strings.ToLower(text)) {
		all += len(word)
		word = strings.Trim(word, `.,;:!?'"`)
		vowels := len(word) - len(strings.Map(func(r rune) rune {
			if strings.ContainsRune("aeiouy", r) {
				return -1
			}
			return r
		}, word))
		if len(word) >= 2 && vowels*6 >= len(word) && vowels < len(word) && !strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' }) {
			words[word], letters = true, letters+len(word)
		}
	}
	return len(words) >= fewestBrailleWords && letters*2 > all
}
