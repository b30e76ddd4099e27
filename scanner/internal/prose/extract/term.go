package extract

import (
	"strings"
	"unicode/utf8"
)

// term reads the longest term of the lexicon, or else one word.
func (l *lexer) term() {
	var buffer [longestWord]byte
	key, first := l.unit(l.at, buffer[:0])
	meaning, end := noEntry, first
	terms := lexicon()
	node := terms.slot(keyAfter(root, key))
	switch {
	case node.entry != nil:
	case key[0] >= '0' && key[0] <= '9' && !hasLetters(key, 3):
		meaning = numberEntry
	case len(key) > 4 && string(key[len(key)-2:]) == "ly":
		meaning = adverbEntry
	case node.key == 0 && undoLeet(key):
		node = terms.slot(keyAfter(root, key))
	}
	for at := first; ; {
		if node.entry != nil {
			meaning, end = node.entry, at
		}
		if at < len(l.text) && strings.IndexByte(" -_\n", l.text[at]) >= 0 {
			at++
		}
		if at >= len(l.text) || node.initials&initial(l.text[at]) == 0 || l.text[at] < utf8.RuneSelf && !isAlphanumeric(l.text[at]) {
			break
		}
		key, at = l.unit(at, buffer[:0])
		node = terms.slot(keyAfter(node, key))
	}
	// A run of unknown Chinese characters is one word.
	if last := len(l.tokens) - 1; meaning == noEntry && last >= 0 && l.text[l.at] >= utf8.RuneSelf {
		if previous := &l.tokens[last]; previous.entry == noEntry && previous.shape == word && previous.end == l.at {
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
