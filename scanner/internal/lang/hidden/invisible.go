package hidden

import (
	"cmp"
	"encoding/binary"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/source/deobfuscate"
)

// wideLines visits the lines that have a character which passes a test.
func wideLines(text string, test func(rune) bool, visit func(start int, line string)) {
	for at := 0; at < len(text); at++ {
		if at = skipASCII(text, at); at == len(text) {
			return
		}
		r, size := utf8.DecodeRuneInString(text[at:])
		if !test(r) {
			at += size - 1
			continue
		}
		start := strings.LastIndexByte(text[:at], '\n') + 1
		line, _, _ := strings.Cut(text[start:], "\n")
		visit(start, line)
		at = start + len(line)
	}
}

const (
	waveFlag = '\U0001F3F4'
	// A flag's region code has at most six tags; anything longer is a message.
	longestFlagCode = 6
	shortestMessage = 4
)

// readInvisibleRuns decodes the messages that invisible characters can spell.
// It works by line, since a message may be spread between visible letters.
func readInvisibleRuns(scan *lang.Scan, unit lang.Unit) {
	wideLines(unit.Text, IsInvisible, func(start int, line string) {
		span := unit.Span(start, start+len(line))
		tags, selectors, bits := invisibleCodes(line)
		if len(tags) >= shortestMessage {
			Reveal(scan, unit.Context, source.Derived(tags, span), fact.InTags)
		}
		if len(selectors) >= 2*shortestMessage && deobfuscate.IsText(selectors) {
			Reveal(scan, unit.Context, source.Derived(selectors, span), fact.InSelectors)
		}
		if len(bits) >= 8*shortestMessage {
			if text := decodeBits(bits); text != "" {
				Reveal(scan, unit.Context, source.Derived(text, span), fact.InZeroWidth)
			} else {
				Note(scan, unit.Context, span, "", fact.InZeroWidth)
			}
		}
		readDirection(scan, unit, span, line)
	})
}

func invisibleCodes(line string) (tags, selectors string, bits []rune) {
	var tagged, selected []byte
	flagStart, previous := -1, ' '
	for _, r := range line {
		switch {
		case r == waveFlag:
			flagStart = len(tagged)
		case r == 0xe007f:
			if flagStart >= 0 && len(tagged)-flagStart <= longestFlagCode {
				tagged = tagged[:flagStart]
			}
			flagStart = -1
		case r >= 0xe0020 && r < 0xe007f, r == 0xe000a:
			tagged = append(tagged, byte(r-0xe0000))
		case r >= 0xe0100 && r <= 0xe01ef && !unicode.Is(unicode.Han, previous):
			selected = append(selected, byte(r-0xe0100+16))
		case isZeroWidth(r) && isZeroWidth(previous):
			if len(bits) == 0 {
				bits = append(bits, previous)
			}
			bits = append(bits, r)
		}
		previous = r
	}
	return string(tagged), string(selected), bits
}

func isZeroWidth(r rune) bool {
	return r >= 0x200b && r <= 0x200d || r >= 0x2060 && r <= 0x2064 || r == 0xfeff
}

// decodeBits reads the two commonest characters as binary digits, either way round.
func decodeBits(marks []rune) string {
	counts := map[rune]int{}
	for _, r := range marks {
		counts[r]++
	}
	commonest := slices.SortedFunc(maps.Keys(counts), func(a, b rune) int { return cmp.Or(counts[b]-counts[a], int(a-b)) })
	if len(commonest) < 2 {
		return ""
	}
	commonest = commonest[:2]
	for _, one := range commonest {
		var text []byte
		n := 0
		for _, r := range marks {
			if r != commonest[0] && r != commonest[1] {
				continue
			}
			if n%8 == 0 {
				text = append(text, 0)
			}
			if r == one {
				text[n/8] |= 0x80 >> (n % 8)
			}
			n++
		}
		if isPrintable(string(text)) {
			return string(text)
		}
	}
	return ""
}

// readDirection finds overrides, which show letters in another order than they
// are stored. In code, any reordering can move a statement into a comment.
func readDirection(scan *lang.Scan, unit lang.Unit, span source.Span, line string) {
	controls := "\u202d\u202e"
	if unit.Language.IsCode() {
		controls = "\u202a\u202b\u202d\u202e\u2066\u2067\u2068"
	}
	at := strings.IndexAny(line, controls)
	if at < 0 || strings.ContainsFunc(line, func(r rune) bool { return unicode.In(r, unicode.Arabic, unicode.Hebrew) }) {
		return
	}
	stored, _, _ := strings.Cut(line[at+len("\u202e"):], "\u202c")
	if !strings.ContainsFunc(stored[:min(len(stored), 12)], unicode.IsLetter) {
		return
	}
	shown, _ := deobfuscate.Decode(deobfuscate.Reversed, stored)
	Note(scan, unit.Context, span, strings.Map(dropInvisible, stored), fact.InDirectionChanges)
	context := unit.Context
	context.Hiding = fact.InDirectionChanges
	scan.Analyse(lang.Unit{Excerpt: source.Derived(shown, span), Language: source.Text, Form: lang.Inline, Context: context})
}

func dropInvisible(r rune) rune {
	if IsInvisible(r) {
		return -1
	}
	return r
}

const fewestDisguises = 3

// readDisguisedLines finds words that are spelled to get past a filter. One
// stray character is an accident of pasting, so a line needs several.
func readDisguisedLines(scan *lang.Scan, unit lang.Unit) {
	wideLines(unit.Text, isDisguise, func(start int, line string) {
		splits, twins := 0, 0
		for i, r := range line {
			if r < utf8.RuneSelf {
				continue
			}
			end := i + utf8.RuneLen(r)
			left, right := i > 0 && isLetter(line[i-1]), end > i && end < len(line) && isLetter(line[end])
			switch {
			case IsInvisible(r) && r != 0xad && left && right:
				splits++
			case latinTwins[r] != 0 && r >= 0x370 && r < 0x590 && (left || right):
				twins++
			}
		}
		how := fact.InSplitWords
		if twins > splits {
			how = fact.InLookAlikes
		}
		if splits+twins >= fewestDisguises {
			text := unit.Slice(start, start+len(line))
			Note(scan, unit.Context, text.All(), Unmask(text).Text, how)
		}
	})
}

// skipASCII returns the offset of the next byte that is not ASCII, or the text's length.
func skipASCII(text string, at int) int {
	const word, highBits = 8, 0x8080808080808080
	for at+word <= len(text) && binary.LittleEndian.Uint64([]byte(text[at:at+word]))&highBits == 0 {
		at += word
	}
	for at < len(text) && text[at] < utf8.RuneSelf {
		at++
	}
	return at
}
