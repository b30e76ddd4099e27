package tables

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Imitation says how a package's name resembles a popular one.
type Imitation struct {
	Of string
	// How completes "the name …".
	How string
	// Slip is true of a mistake that honest authors often make.
	Slip bool
}

type registry struct {
	popular []string
	trusted WordSet
	scopes  []string
	// The popular names by their shape, without hyphens, and with their words sorted.
	byShape, byLetters, byWords map[string]string
}

var registries = sync.OnceValue(func() map[string]registry {
	byEcosystem := map[string]registry{}
	for ecosystem, names := range popularPackages {
		r := registry{popular: strings.Fields(names), trusted: NewWordSet(packageKey(names + " " + neighbours[ecosystem]))}
		r.byShape, r.byLetters, r.byWords = map[string]string{}, map[string]string{}, map[string]string{}
		for _, name := range r.popular {
			r.byShape[shapeOf(name)], r.byLetters[strings.ReplaceAll(name, "-", "")], r.byWords[sortedWords(name)] = name, name, name
			if scope, _, scoped := strings.Cut(name, "/"); scoped && name[0] == '@' {
				r.scopes = append(r.scopes, scope)
			}
		}
		byEcosystem[ecosystem] = r
	}
	return byEcosystem
})

var separators = strings.NewReplacer("_", "-", ".", "-")

// packageKey spells a name as PEP 503 does.
func packageKey(name string) string { return separators.Replace(strings.ToLower(name)) }

// Imitates reports whether a name could be taken for a popular package's.
func Imitates(ecosystem, name string) (Imitation, bool) {
	r, ok := registries()[ecosystem]
	key := packageKey(name)
	if ecosystem == "go" {
		parts := strings.SplitN(key, "/", 4)
		key = strings.Join(parts[:min(len(parts), 3)], "/")
	}
	if !ok || key == "" || len(key) > 100 || r.trusted[key] {
		return Imitation{}, false
	}
	if real, ok := importNames[key]; ok && ecosystem == "pypi" {
		return Imitation{Of: real, How: "is that of a module, not of the package that provides it", Slip: true}, true
	}
	// Python skills list their packages in package.json. The reverse, such as
	// "request" on PyPI, is a known typosquat.
	if ecosystem == "npm" && slices.Contains(registries()["pypi"].popular, key) {
		return Imitation{}, false
	}
	if scope, _, _ := strings.Cut(key, "/"); key[0] == '@' {
		return r.imitatesScope(scope)
	}
	for _, imitation := range []Imitation{
		{Of: r.byShape[shapeOf(key)], How: "uses characters that look like others"},
		{Of: r.byLetters[strings.ReplaceAll(key, "-", "")], How: "differs only in its hyphens"},
		{Of: r.byWords[sortedWords(key)], How: "has the same words in another order"},
		{Of: r.byWords[sortedWords(strings.Replace(key, "python3-", "python-", 1))], How: "adds a digit"},
	} {
		if imitation.Of != "" {
			return imitation, true
		}
	}
	for _, popular := range r.popular {
		if how := misspelling(key, popular); how != "" {
			return Imitation{Of: popular, How: how}, true
		}
	}
	return Imitation{}, false
}

// Only a scope's owner can publish in it, so nothing after the scope matters.
func (r registry) imitatesScope(scope string) (Imitation, bool) {
	if slices.Contains(r.scopes, scope) || r.trusted[scope] {
		return Imitation{}, false
	}
	for _, real := range r.scopes {
		switch {
		case misspelling(scope, real) != "", shapeOf(scope) == shapeOf(real), strings.ReplaceAll(scope, "-", "") == strings.ReplaceAll(real, "-", ""):
			return Imitation{Of: real, How: "is in a scope that is spelt almost the same"}, true
		case strings.HasPrefix(real, scope+"-ai"), scope == real+"-ai", scope == real+"-official":
			return Imitation{Of: real, How: "is in a scope that is not the vendor's own", Slip: true}, true
		}
	}
	return Imitation{}, false
}

func sortedWords(key string) string {
	words := strings.Split(key, "-")
	slices.Sort(words)
	return strings.Join(words, "-")
}

var lookAlikes = strings.NewReplacer("0", "o", "1", "l", "i", "l", "rn", "m", "vv", "w", "5", "s",
	"а", "a", "е", "e", "о", "o", "р", "p", "с", "c", "у", "y", "х", "x", "і", "l", "ѕ", "s", "ј", "j", "ԁ", "d", "ο", "o", "α", "a", "ν", "v")

func shapeOf(key string) string {
	if utf8.RuneCountInString(key) < len(key) {
		key = strings.Map(func(r rune) rune {
			if r >= 0x300 && r < 0x370 || r >= 0x200b && r <= 0x200f {
				return -1
			}
			return r
		}, norm.NFKD.String(key))
	}
	return lookAlikes.Replace(key)
}

// Short names are one letter apart by chance, so only slips of the hand count.
const (
	shortestSlip = 5
	shortestEdit = 7
)

// misspelling describes the one edit that turns real into name, if there is one.
func misspelling(name, real string) string {
	if len(name) > len(real)+1 || len(real) > len(name)+1 {
		return ""
	}
	same := 0
	for same < min(len(name), len(real)) && name[same] == real[same] {
		same++
	}
	got, want := name[same:], real[same:]
	// A number at the end is a version or a fork, and a first letter starts another word.
	isEdit := len(real) >= shortestEdit && same > 0 && strings.Trim(got+want, "0123456789") != ""
	switch {
	case len(real) < shortestSlip || got == want:
	case len(got) == len(want) && len(got) > 1 && got[0] == want[1] && got[1] == want[0] && got[2:] == want[2:]:
		return "swaps two letters"
	case got != "" && got[1:] == want && same > 0 && got[0] == name[same-1]:
		return "doubles a letter"
	case got != "" && got[1:] == want && (isEdit || want != "" && same > 1):
		return "adds a letter"
	case want != "" && got == want[1:] && (isEdit || same > 0 && want[0] == real[same-1]):
		return "leaves out a letter"
	case got != "" && want != "" && got[1:] == want[1:] && isEdit:
		return "changes one letter"
	}
	return ""
}
