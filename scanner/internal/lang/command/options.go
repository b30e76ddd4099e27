package command

import (
	"slices"
	"strings"
)

// options are a command's words, sorted into flags and operands.
type options struct {
	flags    []flag
	operands []string
}

type flag struct{ name, value string }

// parse reads words. takesValue says which flags use the word after them; any
// flag may have its value after "=". After "--", or once there are `most`
// operands, every word is an operand; 0 means no such limit.
func parse(words []string, takesValue func(name string) bool, most int) options {
	var o options
	for i := 0; i < len(words); i++ {
		word := words[i]
		switch {
		case word == "--":
			o.operands = append(o.operands, words[i+1:]...)
			return o
		case len(word) < 2 || word[0] != '-' || most > 0 && len(o.operands) >= most:
			o.operands = append(o.operands, word)
		default:
			name, value, attached := strings.Cut(word, "=")
			if !attached && takesValue(name) && i+1 < len(words) && !strings.HasPrefix(words[i+1], "--") {
				i++
				value = words[i]
			}
			o.flags = append(o.flags, flag{name, value})
		}
	}
	return o
}

// among returns a test for the words of a space-separated list.
func among(list string) func(string) bool {
	return func(word string) bool { return isAmong(word, list) }
}

func isAmong(word, list string) bool {
	for each := range strings.SplitSeq(list, " ") {
		if each == word {
			return word != ""
		}
	}
	return false
}

// values lists what the named flags were given.
func (o options) values(names string) []string {
	var values []string
	for _, f := range o.flags {
		if isAmong(f.name, names) {
			values = append(values, f.value)
		}
	}
	return values
}

// value is the last of the values, as in most programs.
func (o options) value(names string) string {
	values := o.values(names)
	if len(values) == 0 {
		return ""
	}
	return values[len(values)-1]
}

func (o options) has(names string) bool { return len(o.values(names)) > 0 }

func (o options) operand(i int) string {
	if i < len(o.operands) {
		return o.operands[i]
	}
	return ""
}

func (o options) from(i int) []string { return o.operands[min(i, len(o.operands)):] }

// Line joins the words of a command so that a shell would split them again.
func Line(words []string) string {
	quoted := slices.Clone(words)
	for i, word := range quoted {
		if word == "" || strings.ContainsAny(word, " \t\n'\"\\|&;<>()`#") {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
