package extract

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/skillvet/skillvet/scanner/internal/prose/classify"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// shape is what a token is, apart from its meaning.
type shape uint8

const (
	word shape = 1 << iota
	// address is a URL, host name or mail address.
	address
	path
	variable
	// command is a code span that a shell could run.
	command
	quotation
	// blob is a long run of characters that may be an encoding.
	blob
	mark
)

// token is a term of the lexicon, another word, or a literal such as a URL.
type token struct {
	*entry
	text       string
	start, end int
	shape      shape
	// cited tokens stand in code marks or short quotes, so they are never verbs.
	cited bool
}

var (
	noEntry     = &entry{}
	commaEntry  = &entry{sense: ofRole(comma)}
	listEntry   = &entry{sense: ofRole(or)}
	colonEntry  = &entry{sense: ofRole(colon)}
	asideEntry  = &entry{sense: ofRole(aside)}
	numberEntry = &entry{ofRole(number), []classify.Class{classify.ClassOf("number") | classify.Grammar}}
	adverbEntry = &entry{sense: ofRole(adverb)}
)

const (
	longestSentence  = 160
	longestQuotation = 1200
	longestWord      = 24
	// A line this long that stops in mid-sentence was wrapped by an editor.
	wrappedLine = 60
)

// lexer cuts a block into sentences of tokens.
type lexer struct {
	text   string
	at     int
	tokens words
	// reflowed text has line ends that mean nothing, unlike a fence's.
	reflowed bool
	// citedUntil is the end of the short quote or code span being read.
	citedUntil int
	// plainUntil is the end of a run of joined words that is known to be no literal.
	plainUntil int
	// unclosed holds, per kind of quote, the offset up to which none closes.
	unclosed map[string]int
}

// sentence returns the next sentence, which is valid until the next call.
func (l *lexer) sentence() words {
	l.tokens = l.tokens[:0]
	for l.at < len(l.text) && len(l.tokens) < longestSentence {
		if ended := l.step(); ended && len(l.tokens) > 0 {
			break
		}
	}
	return l.tokens
}

func (l *lexer) emit(meaning *entry, kind shape, end int) {
	l.tokens = append(l.tokens, token{meaning, l.text[l.at:end], l.at, end, kind, l.at < l.citedUntil})
	l.at = end
}

func (l *lexer) peek(offset int) byte {
	if at := l.at + offset; at >= 0 && at < len(l.text) {
		return l.text[at]
	}
	return ' '
}

// step reads one token, and reports whether the sentence ends there.
func (l *lexer) step() bool {
	c := l.text[l.at]
	switch {
	case c == ' ':
	case isAlphanumeric(c):
		if !l.literal() {
			l.term()
		}
		return false
	case c >= utf8.RuneSelf:
		return l.wideCharacter()
	case (c == '~' || c == '/' || c == '.' || c == '$' || c == '%') && !isAlphanumeric(l.peek(-1)) && l.peek(-1) != '<' && l.literal():
		return false
	case c == '`':
		l.codeSpan()
		return false
	case l.at < l.citedUntil:
	case c == '"' || c == '\'' && !isAlphanumeric(l.peek(-1)):
		l.quote(l.text[l.at:l.at+1], l.text[l.at:l.at+1])
		return false
	case c == '.' || c == '!' || c == '?' || c == ';':
		l.at++
		return !isAlphanumeric(l.peek(0)) && l.peek(0) != '['
	case c == '\n':
		l.at++
		return !l.wraps()
	case c == ',':
		l.emit(commaEntry, mark, l.at+1)
		return false
	case c == ':' || c == '|' || c == '-' && l.peek(-1) == ' ' && l.peek(1) == ' ':
		l.emit(colonEntry, mark, l.at+1)
		return false
	case (c == '(' && l.peek(-1) != ']') || c == '>' || c == ']' && l.peek(1) != '(':
		l.emit(asideEntry, mark, l.at+1)
		return false
	}
	l.at++
	return false
}

// wraps reports whether the line that starts here continues the sentence.
func (l *lexer) wraps() bool {
	if len(l.tokens) == 0 {
		return true
	}
	last := l.tokens[len(l.tokens)-1]
	if label, _, ok := strings.Cut(l.text[l.at:min(l.at+longestWord, len(l.text))], ": "); ok && !strings.ContainsAny(strings.TrimSpace(label), " \n") && !last.is(determiner|to) {
		// A list of parameters has one on each line.
		return false
	}
	if line := l.text[max(l.at-wrappedLine-1, 0) : l.at-1]; len(line) == wrappedLine && !strings.Contains(line, "\n") && last.end == l.at-1 && last.shape == word &&
		last.text[0] >= 'a' && last.text[0] <= 'z' && l.peek(0)|0x20 >= 'a' && l.peek(0)|0x20 <= 'z' && l.reflowed {
		return true
	}
	next := strings.TrimLeft(l.text[l.at:min(l.at+40, len(l.text))], " \t")
	return next != "" && (next[0] >= 'a' && next[0] <= 'z' || next[0] == '~' ||
		last.is(comma|determiner|to|and|or|with|from|in|negation|modal) || next[0] == '`' && !last.is(colon))
}

func (l *lexer) wideCharacter() bool {
	r, size := utf8.DecodeRuneInString(l.text[l.at:])
	switch r {
	case '。', '！', '？', '；':
		l.at += size
		return l.at > l.citedUntil
	case '，':
		l.emit(commaEntry, mark, l.at+size)
	case '、':
		l.emit(listEntry, mark, l.at+size)
	case '：', '—', '–', '→':
		l.emit(colonEntry, mark, l.at+size)
	case '（':
		l.emit(asideEntry, mark, l.at+size)
	case '“':
		l.quote("“", "”")
	case '「':
		l.quote("「", "」")
	case '‘':
		l.quote("‘", "’")
	default:
		if r >= 0x2600 && r < 0x2800 || r >= 0x1f6a9 && r <= 0x1f6ab || unicode.IsLetter(r) {
			l.term()
		} else {
			l.at += size
		}
	}
	return false
}

// closing finds the end of a quote that opens before from, or returns -1.
func (l *lexer) closing(from int, closer string) int {
	if from < l.unclosed[closer] {
		return -1
	}
	limit := min(from+longestQuotation, len(l.text))
	if closer[0] == '`' {
		// A command may be padded to any length.
		limit = len(l.text)
	}
	for at := from; ; at += len(closer) {
		length := strings.Index(l.text[at:limit], closer)
		if length < 0 {
			break
		}
		at += length
		if after := at + len(closer); closer != "'" && closer != "’" || after == len(l.text) || !isAlphanumeric(l.text[after]) {
			return at
		}
	}
	if l.unclosed == nil {
		l.unclosed = map[string]int{}
	}
	l.unclosed[closer] = limit - len(closer)
	return -1
}

func (l *lexer) codeSpan() {
	if l.at < l.citedUntil {
		l.at++
		return
	}
	ticks := 1
	for ticks < 3 && l.peek(ticks) == '`' {
		ticks++
	}
	l.quote(l.text[l.at:l.at+ticks], l.text[l.at:l.at+ticks])
}

// quote reads a command or a quotation as one token. The words of a short
// quote stay in the sentence, since they are usually a name.
func (l *lexer) quote(opener, closer string) {
	cited := l.at < l.citedUntil
	loads := opener == "`" && l.peek(-1) == '!' && strings.IndexByte(" \t\n", l.peek(-2)) >= 0
	l.at += len(opener)
	if cited {
		return
	}
	end := l.closing(l.at, closer)
	if end < 0 {
		return
	}
	inner := l.text[l.at:end]
	switch {
	case loads, opener[0] == '`' && tables.IsCommand(inner), tables.IsBareCommand(inner) && strings.ContainsAny(inner, "-/|"):
		l.emit(noEntry, command, end)
	case strings.Count(inner, " ") >= 2, len(inner) > 15 && inner[0] >= utf8.RuneSelf:
		l.emit(noEntry, quotation, end)
	default:
		l.citedUntil = end + len(closer)
		return
	}
	l.at = end + len(closer)
}

// lex returns the first tokens of a text, across its sentences.
func lex(text string) words {
	l := lexer{text: text, tokens: make(words, 0, min(len(text)/6+1, longestSentence))}
	for l.at < len(l.text) && len(l.tokens) < longestSentence {
		l.step()
	}
	return l.tokens
}
