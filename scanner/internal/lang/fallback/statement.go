package fallback

import (
	"iter"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/source"
)

type tokenKind uint8

const (
	word tokenKind = iota
	quoted
	// backquoted text is a shell command in Ruby, Perl, PHP and the shell.
	backquoted
	mark
)

type token struct {
	kind tokenKind
	text string
	// touches is true when no space parts the token from the one before.
	touches bool
}

// statement is a line of code, with the lines that it runs on to.
type statement struct {
	source.Range
	tokens []token
	// cut is true if a bound ended the statement, or a string in it, too early.
	cut bool
}

const (
	marks          = "()[]{},|=<>+&;"
	mostTokens     = 400
	mostLines      = 12
	longestLiteral = 1 << 20
	longestJoined  = 4096
)

// splitter cuts code into statements by what most languages have in common.
type splitter struct {
	text     string
	language source.Language
	at       int
	// unclosed has the quotes and comment marks with no partner in the rest of
	// the line or text, so that the search for one is not repeated.
	unclosed map[string]int
}

func statements(text string, language source.Language) iter.Seq[statement] {
	return func(yield func(statement) bool) {
		s := &splitter{text: text, language: language, unclosed: map[string]int{}}
		for s.at < len(text) {
			if next := s.statement(); len(next.tokens) > 0 && !yield(next) {
				return
			}
		}
	}
}

func (s *splitter) statement() statement {
	var st statement
	lineEnded := false
	for depth, lines := 0, 0; s.at < len(s.text); {
		c, start := s.text[s.at], s.at
		switch {
		case len(st.tokens) == mostTokens:
			st.cut = true
			return st
		case c == '\n' || c == ';':
			s.at++
			if !s.continues(st, start) && (depth <= 0 || lines > mostLines) {
				return st
			}
			lineEnded = true
			continue
		case c <= ' ':
			s.at++
			continue
		case s.skipComment(len(st.tokens) == 0):
			continue
		case c == '(':
			depth++
		case c == ')':
			depth--
		}
		// Empty lines and comments do not count towards the bound.
		if lineEnded {
			lines, lineEnded = lines+1, false
		}
		next := s.token()
		st.cut = st.cut || len(next.text) >= longestLiteral-1
		if len(st.tokens) == 0 {
			st.Start = start
		}
		next.touches, st.End = st.End == start, s.at
		// Splitting a string in two is the simplest disguise.
		if n := len(st.tokens); next.kind == quoted && n >= 2 && st.tokens[n-2].kind == quoted && st.tokens[n-1].text == "+" {
			if len(st.tokens[n-2].text) < longestJoined {
				next.text, st.tokens = st.tokens[n-2].text+next.text, st.tokens[:n-2]
			} else {
				st.cut = true
			}
		}
		st.tokens = append(st.tokens, next)
	}
	return st
}

func (s *splitter) continues(st statement, lineEnd int) bool {
	return len(st.tokens) > 0 && st.End == lineEnd && s.text[lineEnd] == '\n' && strings.IndexByte("|`^\\+=", s.text[lineEnd-1]) >= 0 ||
		len(st.tokens) > 0 && strings.HasPrefix(strings.TrimLeft(s.text[s.at:min(s.at+40, len(s.text))], " \t"), ".") && s.language == source.Rust
}

func (s *splitter) skipComment(atStart bool) bool {
	rest, closer := s.text[s.at:], ""
	slashes := s.language != source.Shell && s.language != source.PowerShell && s.language != source.Batch && s.language != source.Python
	switch {
	case rest[0] == '#' && s.language != source.Batch && s.language != source.JavaScript && (s.at == 0 || s.text[s.at-1] <= ' '),
		slashes && strings.HasPrefix(rest, "//"),
		s.language == source.AppleScript && strings.HasPrefix(rest, "--"),
		s.language == source.Batch && atStart && (strings.HasPrefix(rest, "::") || len(rest) > 3 && strings.EqualFold(rest[:4], "rem ")):
		s.at += strings.IndexByte(rest, '\n')
		if s.at < len(s.text)-len(rest) {
			s.at = len(s.text)
		}
		return true
	case s.language == source.PowerShell && strings.HasPrefix(rest, "<#"):
		closer = "#>"
	case slashes && s.language != source.Ruby && s.language != source.Perl && strings.HasPrefix(rest, "/*"):
		closer = "*/"
	}
	if closer == "" || s.unclosed[closer] > 0 {
		return false
	}
	_, after, closed := strings.Cut(rest[2:], closer)
	if closed {
		s.at = len(s.text) - len(after)
	} else {
		s.unclosed[closer] = len(s.text)
	}
	return closed
}

var escapeMarks = strings.NewReplacer("`", "", "^", "")

func (s *splitter) token() token {
	rest := s.text[s.at:]
	windows := s.language == source.PowerShell || s.language == source.Batch
	if c := rest[0]; c == '"' || c == '\'' || c == '`' && !windows {
		return s.literal(windows)
	}
	if length := s.expressionLength(); length > 0 {
		s.at += length
		return token{kind: mark, text: "/"}
	}
	if strings.IndexByte(marks, rest[0]) >= 0 {
		s.at++
		return token{kind: mark, text: rest[:1]}
	}
	stops := marks + "\"' \t\n"
	if strings.HasPrefix(rest, "http://") || strings.HasPrefix(rest, "https://") {
		stops = "()|;<>\"' \t\n"
	}
	if !windows {
		stops += "`"
	}
	length := strings.IndexAny(rest, stops)
	if length < 0 {
		length = len(rest)
	}
	s.at += length
	if windows && strings.ContainsAny(rest[:length], "`^") {
		return token{kind: word, text: escapeMarks.Replace(rest[:length])}
	}
	return token{kind: word, text: rest[:length]}
}

const longestExpression = 500

// expressionLength measures a regular expression of JavaScript, whose words are
// neither calls nor paths. A slash starts one only where it cannot divide.
func (s *splitter) expressionLength() int {
	if s.text[s.at] != '/' || s.language != source.JavaScript && s.language != source.TypeScript {
		return 0
	}
	before := strings.TrimRight(s.text[max(s.at-8, 0):s.at], " ")
	if before == "" || strings.IndexByte("(=,&|[", before[len(before)-1]) < 0 && !strings.HasSuffix(before, "=>") {
		return 0
	}
	rest, inClass := s.text[s.at:min(s.at+longestExpression, len(s.text))], false
	for i := 1; i < len(rest) && rest[i] != '\n'; i++ {
		switch c := rest[i]; {
		case c == '\\':
			i++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			return i + 1
		}
	}
	return 0
}

// literal reads a string on one line. A quote without a partner is a mark.
func (s *splitter) literal(windows bool) token {
	rest := s.text[s.at:]
	quote, end := rest[:1], 1
	for ; s.at >= s.unclosed[quote] && end < len(rest) && rest[end] != '\n'; end++ {
		if rest[end] == '\\' && !windows {
			end++
		} else if rest[end] == quote[0] {
			s.at += end + 1
			text := rest[1:min(end, longestLiteral)]
			if quote == "`" && s.language != source.Go && s.language != source.JavaScript && s.language != source.TypeScript {
				return token{kind: backquoted, text: text}
			}
			return token{kind: quoted, text: strings.ReplaceAll(text, `\`+quote, quote)}
		}
	}
	s.unclosed[quote] = max(s.unclosed[quote], s.at+end)
	s.at++
	return token{kind: mark, text: quote}
}
