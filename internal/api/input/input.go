// Package input checks the names and free text that callers send.
package input

import (
	"regexp"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/skillvet/skillvet/internal/api/fault"
)

// MaxText is the most characters in a reason or a comment.
const MaxText = 4000

const maxLine = 100

var namePattern = regexp.MustCompile(`^[\pL\pN_@][\pL\pM\pN._+@~-]*$`)

// Name checks the name of a publisher, skill or version.
func Name(field, name string) error {
	if utf8.RuneCountInString(name) > 128 || !namePattern.MatchString(name) || strings.ContainsFunc(name, invisible) {
		return fault.New(fault.Invalid, "bad_name",
			"The %s must have 1 to 128 letters, digits and the signs . _ - + @ ~, and start with a letter, a digit, _ or @.", field)
	}
	return nil
}

// invisible finds the letters and marks that draw nothing, with which one name could pass for another.
func invisible(r rune) bool {
	return unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
}

// Line trims a short, required text of one line.
func Line(field, text string) (string, error) {
	return required(field, strings.Join(strings.Fields(text), " "), maxLine)
}

// Text trims a required reason or comment.
func Text(field, text string) (string, error) {
	return required(field, strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")), MaxText)
}

func required(field, text string, longest int) (string, error) {
	if text == "" || utf8.RuneCountInString(text) > longest {
		return "", fault.New(fault.Invalid, "bad_"+field, "Give a %s of 1 to %d characters.", field, longest)
	}
	return Storable(text), nil
}

// Clip shortens text that nobody can be asked to correct.
func Clip(text string, longest int) string {
	runes := []rune(Storable(text))
	return string(runes[:min(len(runes), longest)])
}

// Expiry turns a lifetime in days into a time, or nil for zero.
func Expiry(days int) (*time.Time, error) {
	if days < 0 || days > 3650 {
		return nil, fault.New(fault.Invalid, "bad_expiry", "expires_in_days is 1 to 3650, or 0 for no limit.")
	}
	if days == 0 {
		return nil, nil
	}
	return new(time.Now().AddDate(0, 0, days)), nil
}

// Storable replaces what a text column cannot hold: NUL and invalid UTF-8.
func Storable(s string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(s, "\uFFFD"), "\x00", "\uFFFD")
}
