package python

import "strings"

// joinLines blanks the line breaks and comments that Python ignores: those
// inside brackets and inside the fields of an f-string. The grammar takes some
// of them for the end of a statement. Every offset stays the same.
func joinLines(code string) string {
	j := joiner{text: []byte(code)}
	j.code(0, 0)
	return string(j.text)
}

type joiner struct {
	text []byte
	at   int
}

// deepestField bounds the nesting of f-strings.
const deepestField = 16

// code reads up to the end of the text or, inside an f-string, of the field.
func (j *joiner) code(brackets, fields int) {
	for j.at < len(j.text) {
		switch c := j.text[j.at]; c {
		case '(', '[', '{':
			brackets++
		case ')', ']', '}':
			if brackets = max(brackets-1, 0); brackets == 0 && fields > 0 {
				return
			}
		case ':':
			// A format specification is text, in which # starts no comment.
			if brackets == 1 && fields > 0 {
				return
			}
		case '#':
			for ; j.at < len(j.text) && j.text[j.at] != '\n'; j.at++ {
				if brackets > 0 {
					j.text[j.at] = ' '
				}
			}
			continue
		case '\\':
			j.at++
		case '\n':
			if brackets > 0 {
				j.text[j.at] = ' '
			}
		case '"', '\'':
			j.literal(fields)
			continue
		}
		j.at++
	}
}

// literal reads a string, from its opening quote.
func (j *joiner) literal(fields int) {
	start := j.at
	for start > 0 && j.at-start < 3 && (j.text[start-1]|' ') >= 'a' && (j.text[start-1]|' ') <= 'z' {
		start--
	}
	prefix := strings.ToLower(string(j.text[start:j.at]))
	formatted := (prefix == "f" || prefix == "fr" || prefix == "rf") && fields < deepestField
	quote := string(j.text[j.at])
	if j.has(strings.Repeat(quote, 3)) {
		quote = strings.Repeat(quote, 3)
	}
	for j.at += len(quote); j.at < len(j.text) && !j.has(quote); j.at++ {
		switch c := j.text[j.at]; {
		case c == '\\' && !j.has(`\{`), formatted && j.has("{{"):
			j.at++
		case c == '{' && formatted:
			j.at++
			j.code(1, fields+1)
		}
	}
	j.at += len(quote)
}

func (j *joiner) has(text string) bool {
	return j.at+len(text) <= len(j.text) && string(j.text[j.at:j.at+len(text)]) == text
}
