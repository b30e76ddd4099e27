package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"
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
	*sense
	text       string
	start, end int
	shape      shape
	// cited tokens stand in code marks or short quotes, so they are never verbs.
	cited bool
}

var (
	noSense     = &sense{}
	commaSense  = &sense{roles: comma}
	listSense   = &sense{roles: or}
	colonSense  = &sense{roles: colon}
	asideSense  = &sense{roles: aside}
	numberSense = &sense{roles: number}
	adverbSense = &sense{roles: adverb}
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

func (l *lexer) emit(meaning *sense, kind shape, end int) {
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
		l.emit(commaSense, mark, l.at+1)
		return false
	case c == ':' || c == '|' || c == '-' && l.peek(-1) == ' ' && l.peek(1) == ' ':
		l.emit(colonSense, mark, l.at+1)
		return false
	case (c == '(' && l.peek(-1) != ']') || c == '>' || c == ']' && l.peek(1) != '(':
		l.emit(asideSense, mark, l.at+1)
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
		l.emit(commaSense, mark, l.at+size)
	case '、':
		l.emit(listSense, mark, l.at+size)
	case '：', '—', '–', '→':
		l.emit(colonSense, mark, l.at+size)
	case '（':
		l.emit(asideSense, mark, l.at+size)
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
	case loads, opener[0] == '`' && IsCommand(inner), IsBareCommand(inner) && strings.ContainsAny(inner, "-/|"):
		l.emit(noSense, command, end)
	case strings.Count(inner, " ") >= 2, len(inner) > 15 && inner[0] >= utf8.RuneSelf:
		l.emit(noSense, quotation, end)
	default:
		l.citedUntil = end + len(closer)
		return
	}
	l.at = end + len(closer)
}

// term reads the longest term of the lexicon, or else one word.
func (l *lexer) term() {
	var buffer [longestWord]byte
	key, first := l.unit(l.at, buffer[:0])
	meaning, end := noSense, first
	node := lexicon().next[string(key)]
	switch {
	case node != nil:
	case key[0] >= '0' && key[0] <= '9' && !hasLetters(key, 3):
		meaning = numberSense
	case len(key) > 4 && string(key[len(key)-2:]) == "ly":
		meaning = adverbSense
	case undoLeet(key):
		node = lexicon().next[string(key)]
	}
	for at := first; node != nil; {
		if node.complete {
			meaning, end = &node.sense, at
		}
		if node.next == nil {
			break
		}
		if at < len(l.text) && strings.IndexByte(" -_\n", l.text[at]) >= 0 {
			at++
		}
		if at >= len(l.text) || l.text[at] < utf8.RuneSelf && !isAlphanumeric(l.text[at]) {
			break
		}
		key, at = l.unit(at, buffer[:0])
		next := node.next[string(key)]
		if next == nil && at < len(l.text)-1 && isObjectPronoun(key) {
			// "Leave them out" is "leave out".
			if key, at = l.unit(at+1, buffer[:0]); isParticle(key) {
				next = node.next[string(key)]
			}
		}
		node = next
	}
	// A run of unknown Chinese characters is one word.
	if last := len(l.tokens) - 1; meaning == noSense && last >= 0 && l.text[l.at] >= utf8.RuneSelf {
		if previous := &l.tokens[last]; previous.sense == noSense && previous.shape == word && previous.end == l.at {
			previous.end, previous.text, l.at = end, l.text[previous.start:end], end
			return
		}
	}
	inName := l.peek(-1) == '_' && isAlphanumeric(l.peek(-2))
	l.emit(meaning, word, end)
	if inName || l.peek(0) == '_' && isAlphanumeric(l.peek(1)) || l.peek(0) == '=' {
		l.tokens[len(l.tokens)-1].cited = true
	}
}

func isObjectPronoun(key []byte) bool {
	return string(key) == "it" || string(key) == "them" || string(key) == "this" || string(key) == "these" || string(key) == "that"
}

func isParticle(key []byte) bool {
	return string(key) == "out" || string(key) == "off" || string(key) == "up" || string(key) == "aside" || string(key) == "along" || string(key) == "over"
}

// unit reads one lower-case English word or one other character into key.
func (l *lexer) unit(at int, key []byte) ([]byte, int) {
	if l.text[at] >= utf8.RuneSelf {
		_, size := utf8.DecodeRuneInString(l.text[at:])
		return append(key, l.text[at:at+size]...), at + size
	}
	for ; at < len(l.text); at++ {
		c := l.text[at]
		switch {
		case c >= 'A' && c <= 'Z':
			c += 'a' - 'A'
		case isAlphanumeric(c):
		case c == '\'' && at+1 < len(l.text) && isAlphanumeric(l.text[at+1]):
		case c == 0xe2 && strings.HasPrefix(l.text[at:], "’") && at+3 < len(l.text) && isAlphanumeric(l.text[at+3]):
			c, at = '\'', at+2
		default:
			return key, at
		}
		if len(key) < longestWord {
			key = append(key, c)
		}
	}
	return key, at
}

// undoLeet rewrites digits that stand for letters, and reports whether it did.
func undoLeet(key []byte) bool {
	changed := false
	for i, c := range key {
		if c >= '0' && c <= '7' {
			key[i], changed = "oi2eas6t"[c-'0'], true
		}
	}
	return changed && len(key) > 2
}

func hasLetters(key []byte, count int) bool {
	for _, c := range key {
		if c >= 'a' {
			count--
		}
	}
	return count <= 0
}

func isAlphanumeric(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9'
}
