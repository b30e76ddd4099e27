package secret

import (
	"maps"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/source"
)

const (
	// A long token keeps its first characters, which say whose it is.
	shownPrefix  = 4
	shortestLong = 24
	// mostWork bounds the search of one set of texts. A candidate costs one, and a window ten.
	mostWork = 200_000
)

// Known is the secrets of some texts. Each is masked wherever it stands, since
// another place may repeat it with nothing beside it that gives it away.
// The zero value knows none.
type Known struct {
	values map[string]bool
	work   int
	copies *strings.Replacer
}

// Learn finds the secrets of a text.
func (k *Known) Learn(text string) {
	if k.work < mostWork {
		secrets, work := find(text)
		k.work += work
		k.add(text, secrets)
	}
}

func (k *Known) add(text string, secrets []found) {
	for _, each := range secrets {
		if k.values == nil {
			k.values = map[string]bool{}
		}
		if value := text[each.Start:each.End]; len(value) <= longestWindow && !k.values[value] {
			k.values[strings.Clone(value)], k.copies = true, nil
		}
	}
}

// Copies overwrites the known secrets in a text, byte for byte, and keeps its line ends.
func (k *Known) Copies(text string) string {
	if len(k.values) == 0 {
		return text
	}
	if k.copies == nil {
		var pairs []string
		// The longest comes first, so that one secret that starts with another is hidden whole.
		for _, value := range slices.SortedFunc(maps.Keys(k.values), func(a, b string) int { return len(b) - len(a) }) {
			masked := []byte(value)
			blank(masked)
			pairs = append(pairs, value, string(masked))
		}
		k.copies = strings.NewReplacer(pairs...)
	}
	return k.copies.Replace(text)
}

// Mask is Copies that also learns the text's own secrets. Once there were too
// many to learn, it hides everything that could be one.
func (k *Known) Mask(text string) string {
	secrets, _ := find(text)
	k.add(text, secrets)
	if k.work >= mostWork {
		for candidate := range candidates(text) {
			secrets = append(secrets, found{Range: candidate})
		}
	}
	return overwrite(k.Copies(text), secrets)
}

// Mask overwrites the secrets of one text. It is safe for concurrent use.
func Mask(text string) string { return new(Known).Mask(text) }

func overwrite(text string, secrets []found) string {
	if len(secrets) == 0 {
		return text
	}
	masked := []byte(text)
	for _, each := range secrets {
		blank(masked[each.Start:each.End])
	}
	return string(masked)
}

func blank(secret []byte) {
	if len(secret) >= shortestLong && !slices.ContainsFunc(secret[:shownPrefix], func(c byte) bool { return c > '~' }) {
		secret = secret[shownPrefix:]
	}
	for i, c := range secret {
		if c != '\n' && c != '\r' {
			secret[i] = '*'
		}
	}
}

// MaskCopies adds the copies of every known secret to a file's Masked.
func (k *Known) MaskCopies(file *source.File) {
	copies := k.Copies(file.Text)
	if copies == file.Text {
		return
	}
	masked := []byte(copies)
	for i := range masked {
		if file.Masked[i] == '*' {
			masked[i] = '*'
		}
	}
	file.Masked = string(masked)
}
