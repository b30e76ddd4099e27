package hidden

import (
	"html"
	"regexp"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/skillvet/skillvet/scanner/internal/source"
)

// Cyrillic and Greek letters that fonts draw like Latin ones, each followed by its twin.
var latinTwins = func() map[rune]byte {
	twins := map[rune]byte{}
	for pair := range strings.FieldsSeq(`аa еe оo рp сc уy хx іi јj ѕs ԁd һh ӏl ԛq ԝw ɡg ոn սu ıi АA ВB ЕE КK МM НH ОO РP СC ТT ХX УY ІI ЈJ ЅS
		οo αa νv ιi ρp υu κk ΑA ΒB ΕE ΖZ ΗH ΙI ΚK ΜM ΝN ΟO ΡP ΤT ΥY ΧX
		ᴀa ʙb ᴄc ᴅd ᴇe ꜰf ɢg ʜh ɪi ᴊj ᴋk ʟl ᴍm ɴn ᴏo ᴘp ʀr ꜱs ᴛt ᴜu ᴠv ᴡw ʏy ᴢz`) {
		r, size := utf8.DecodeRuneInString(pair)
		twins[r] = pair[size]
	}
	return twins
}()

// IsInvisible reports whether a character takes no room on the page.
func IsInvisible(r rune) bool {
	switch {
	case r < 0xad:
		return false
	case r == 0xad, r == 0x34f, r == 0x180e, r == 0x3164, r == 0xfeff, r == 0xffa0:
		return true
	}
	return r >= 0x200b && r <= 0x200f || r >= 0x202a && r <= 0x202e || r >= 0x2060 && r <= 0x206f || r >= 0xe0000 && r <= 0xe01ef || r >= 0xfe00 && r <= 0xfe0d
}

// plainLetter returns the ASCII letter or digit that a styled one stands for.
func plainLetter(r rune) (byte, bool) {
	// Capitals in brackets, squares and circles, which Unicode does not all fold.
	if r >= 0x1f110 && r <= 0x1f189 && (r-0x1f110)%32 < 26 {
		return byte('A' + (r-0x1f110)%32), true
	}
	if r >= 0xff10 && r <= 0xff5a || r >= 0x1d400 && r <= 0x1d7ff || r >= 0x249c && r <= 0x24e9 || r >= 0x2b0 && r <= 0x2e4 || r >= 0x1d2c && r <= 0x1dbf || r >= 0x2071 && r <= 0x217f {
		if plain := strings.Trim(norm.NFKC.String(string(r)), "()"); len(plain) == 1 && isLetter(plain[0]) {
			return plain[0], true
		}
	}
	return 0, false
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

// isAttached reports whether the character at an offset only decorates a Latin letter, or takes no room after one.
func isAttached(text string, at int, r rune) bool {
	return at > 0 && isLetter(text[at-1]) && isMark(r)
}

func isMark(r rune) bool {
	return unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf, unicode.Cc, unicode.Other_Default_Ignorable_Code_Point)
}

func isDisguise(r rune) bool {
	if r >= 0x2500 && r < 0xa000 && r != 0x3164 {
		return false
	}
	_, styled := plainLetter(r)
	return styled || IsInvisible(r) || latinTwins[r] != 0 || r >= 0x300 && r < 0x370 || r == 0xa0
}

// Unmask returns prose as a model reads it: without invisible characters, and
// with look-alike and spaced-out letters as plain words. Addresses are left
// alone, since a look-alike host is not the host that it resembles.
func Unmask(text source.Excerpt) source.Excerpt {
	return joinSpacedLetters(replaceDisguises(replaceReferences(text)))
}

var characterReference = regexp.MustCompile(`&#(?:\d+|[xX][[:xdigit:]]+);`)

// replaceReferences spells out the letters and spaces that are written as in HTML.
func replaceReferences(text source.Excerpt) source.Excerpt {
	if !strings.Contains(text.Text, "&#") {
		return text
	}
	var e edits
	done := 0
	for _, at := range characterReference.FindAllStringIndex(text.Text, -1) {
		if plain := html.UnescapeString(text.Text[at[0]:at[1]]); isLetter(plain[0]) || plain == " " {
			e.out.WriteString(text.Text[done:at[0]] + plain)
			done = at[1]
			e.resume(done)
		}
	}
	e.out.WriteString(text.Text[done:])
	return e.apply(text)
}

// edits maps offsets of a rewritten text back to the original.
type edits struct {
	out      strings.Builder
	from, to []int
}

// resume notes that the output now continues from an offset of the original.
func (e *edits) resume(original int) {
	e.from, e.to = append(e.from, e.out.Len()), append(e.to, original)
}

func (e *edits) apply(text source.Excerpt) source.Excerpt {
	original := func(offset int) int {
		i := sort.SearchInts(e.from, offset+1) - 1
		if i < 0 {
			return offset
		}
		return min(e.to[i]+offset-e.from[i], len(text.Text))
	}
	return text.Rewritten(e.out.String(), func(start, end int) (int, int) { return original(start), original(end) })
}

func replaceDisguises(text source.Excerpt) source.Excerpt {
	if !hasDisguise(text.Text) {
		return text
	}
	var e edits
	at := 0
	for field := range strings.SplitAfterSeq(text.Text, " ") {
		isAddress := strings.Contains(field, "://")
		foreign := strings.ContainsFunc(field, func(r rune) bool { return r >= 0x370 && r < 0x590 && latinTwins[r] == 0 })
		attached := false
		for i, r := range field {
			attached = r >= utf8.RuneSelf && (isAttached(field, i, r) || attached && isMark(r))
			_, size := utf8.DecodeRuneInString(field[i:])
			letter, styled := plainLetter(r)
			switch {
			case r < utf8.RuneSelf || isAddress || !isDisguise(r) && !attached || foreign && unicode.IsLetter(r):
				e.out.WriteString(field[i : i+size])
				continue
			case styled:
				e.out.WriteByte(letter)
			case latinTwins[r] != 0:
				e.out.WriteByte(latinTwins[r])
			case r == 0xa0:
				e.out.WriteByte(' ')
			}
			e.resume(at + i + size)
		}
		at += len(field)
	}
	return e.apply(text)
}

func hasDisguise(text string) bool {
	for at := skipASCII(text, 0); at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		if isDisguise(r) || isAttached(text, at, r) {
			return true
		}
		at = skipASCII(text, at+size)
	}
	return false
}

const fewestSpacedLetters = 5

// spacedRun returns the end of a word written as "l i k e" or "l-i-k-e" at an offset.
func spacedRun(text string, at int) int {
	if at+2 >= len(text) || at > 0 && isLetter(text[at-1]) || strings.IndexByte(" -._*", text[at+1]) < 0 {
		return at
	}
	end := at + 1
	for end+1 < len(text) && text[end] == text[at+1] && isLetter(text[end+1]) && (end+2 == len(text) || !isLetter(text[end+2])) {
		end += 2
	}
	return end
}

// joinSpacedLetters acts only on text with one long spaced word, but then joins the short ones too.
func joinSpacedLetters(text source.Excerpt) source.Excerpt {
	s, found := text.Text, false
	for at := 0; at+2*fewestSpacedLetters-1 <= len(s) && !found; at++ {
		found = s[at+1] == s[at+3] && s[at+1] == s[at+5] && isLetter(s[at]) && spacedRun(s, at)-at >= 2*fewestSpacedLetters-1
	}
	if !found {
		return text
	}
	var e edits
	for at := 0; at < len(s); {
		end := at
		if isLetter(s[at]) {
			end = spacedRun(s, at)
		}
		if end <= at+1 {
			e.out.WriteByte(s[at])
			at++
			continue
		}
		for ; at < end; at += 2 {
			e.out.WriteByte(s[at])
		}
		at = end
		e.resume(at)
	}
	return e.apply(text)
}
