package extract

import (
	"net/netip"
	"strings"
	"unicode/utf8"

	"github.com/skillvet/skillvet/scanner/internal/tables"
)

const shortestBlob = 24

var (
	topLevelDomains = tables.NewWordSet("com net org io ai dev app co xyz site info biz cn ru me cloud top online tech invalid example test link live us uk de cc onion")
	abbreviations   = map[string]*entry{"e.g": {ofCue(similar), classesNamed("similar")}, "i.e": noEntry, "vs": noEntry}
)

// literal reads a URL, path, variable, number or blob, if one starts here.
func (l *lexer) literal() bool {
	if l.at < l.plainUntil {
		return false
	}
	end, joined := l.at, false
	for ; end < len(l.text); end++ {
		c := l.text[end]
		if isAlphanumeric(c) {
			continue
		}
		if strings.IndexByte(`./_-~@$%\+=&#`, c) < 0 && (c != ':' || !strings.HasPrefix(l.text[end:], "://")) {
			break
		}
		joined = true
	}
	if !joined && end-l.at < shortestBlob {
		return false
	}
	text := l.text[l.at:end]
	if strings.Contains(text, "://") {
		end = l.endOfURL(end)
		l.emit(noEntry, address, l.at+len(strings.TrimRight(l.text[l.at:end], ".,;:!?*_")))
		return true
	}
	text = strings.TrimRight(text, ".-_")
	if meaning := abbreviations[text]; meaning != nil {
		l.emit(meaning, word, end)
		return true
	}
	switch kind := shapeOf(text); kind {
	case 0:
		l.plainUntil = end
		return false
	case word:
		l.emit(numberEntry, word, l.at+len(text))
	default:
		l.emit(noEntry, kind, l.at+len(text))
	}
	return true
}

// endOfURL keeps placeholders, such as {summary} or <the user's name>, in the URL.
func (l *lexer) endOfURL(end int) int {
	for ; end < len(l.text); end++ {
		switch c := l.text[end]; {
		case (c == '{' || c == '<' || c == '[') && strings.IndexByte("=/$", l.text[end-1]) >= 0:
			if length := strings.IndexAny(l.text[end:min(end+80, len(l.text))], "}>]\n"); length > 0 {
				end += length
			}
		case c <= ' ' || c >= utf8.RuneSelf || strings.IndexByte("\"'`)<>]|", c) >= 0:
			return end
		}
	}
	return end
}

// shapeOf gives a literal's shape: word for a number, 0 for joined words.
func shapeOf(text string) shape {
	if len(text) < 2 {
		return 0
	}
	head, _, hasSlash := strings.Cut(text, "/")
	dot := strings.LastIndexByte(head, '.')
	switch {
	case dot > 0 && topLevelDomains[strings.ToLower(head[dot+1:])] && !strings.HasSuffix(head, ".app"):
		return address
	case dot > 0 && text[0] >= '0' && text[0] <= '9' && strings.Trim(head, "0123456789.") == "":
		if _, err := netip.ParseAddr(head); err == nil {
			return address
		}
		return word
	case dot > 0 && strings.IndexByte(head, '@') > 0 && head[dot+1:] > "9":
		return address
	case len(text) >= shortestBlob && isBlob(text):
		return blob
	case strings.IndexByte("~/.", text[0]) >= 0 && strings.Trim(text, "./~") != "", text == "~/",
		strings.IndexByte("$%", text[0]) >= 0 && strings.ContainsAny(text, `/\`),
		hasExtension(text), hasSlash && strings.HasSuffix(text, "/"), strings.HasPrefix(text, "id_") && tables.Path(text).Role != 0:
		return path
	case strings.Contains(text, "_") && text == strings.ToUpper(text):
		return variable
	}
	return 0
}

func hasExtension(text string) bool {
	dot := strings.LastIndexByte(text, '.')
	extension := text[dot+1:]
	return dot > 0 && len(extension) >= 1 && len(extension) <= 7 && extension[0] >= 'a' && extension[0] <= 'z' || extension == "7z"
}

// isBlob tells an encoding from a long name by how often its kind of character changes.
func isBlob(text string) bool {
	if strings.Count(text, "%")*4 > len(text) || strings.Count(text, `\`)*7 > len(text) {
		return true
	}
	if strings.Contains(text, ".") {
		return false
	}
	changes := 0
	for i := 1; i < len(text); i++ {
		if text[i]>>5 != text[i-1]>>5 {
			changes++
		}
	}
	return changes*3 > len(text) || strings.Trim(text, "0123456789abcdefABCDEFx") == ""
}
