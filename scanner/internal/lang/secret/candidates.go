package secret

import (
	"iter"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

type class uint8

const (
	lower class = 1 << iota
	upper
	digit
	joiner
)

var classes = func() (table [256]class) {
	for kind, members := range map[class]string{
		lower: "abcdefghijklmnopqrstuvwxyz", upper: "ABCDEFGHIJKLMNOPQRSTUVWXYZ", digit: "0123456789", joiner: "-_+/.~",
	} {
		for _, c := range []byte(members) {
			table[c] = kind
		}
	}
	return table
}()

const (
	shortestToken    = 16
	shortestPassword = 6
	longestKeyBlock  = 16 << 10
)

// ownKind is a kind of secret that is known without the library.
type ownKind string

const (
	unknownKind     ownKind = ""
	namedKey        ownKind = "generic-api-key"
	namedPassword   ownKind = "generic-password"
	addressPassword ownKind = "generic-credential-uri"
)

// candidates yields, in one pass, what could be a secret: a random-looking
// token, a private key, or the password in a URL or an assignment.
func candidates(text string) iter.Seq2[source.Range, ownKind] {
	return func(yield func(source.Range, ownKind) bool) {
		for end := 0; end < len(text); end++ {
			start := end
			var seen class
			for ; end < len(text) && classes[text[end]] != 0; end++ {
				seen |= classes[text[end]]
			}
			if end-start < len("//u") && (end-start != 2 || text[start] != '/') {
				continue
			}
			candidate, kind := source.Range{Start: start, End: end}, unknownKind
			switch word := text[start:end]; {
			case word[0] == '/' && word[1] == '/' && end < len(text) && text[end] == ':':
				candidate, kind = passwordInURL(text, end+1), addressPassword
			case word == "-----BEGIN":
				candidate = keyBlock(text, start)
			case namesPassword(word):
				candidate, kind = assignedPassword(text, end), namedPassword
			case len(word) < shortestToken || seen&(upper|digit) == 0 || !looksRandom(word) && !hasIssuersPrefix(word):
				continue
			}
			if candidate.End > candidate.Start {
				if key, issuer := issued(text, candidate); issuer != unknownKind {
					candidate, kind = key, issuer
				}
				if !yield(candidate, kind) {
					return
				}
				end = max(end, candidate.End-1)
			}
		}
	}
}

// looksRandom reports whether a stretch of the word changes between digits,
// capitals and small letters more often than names do.
func looksRandom(word string) bool {
	if strings.HasPrefix(word, "sha512-") || strings.HasPrefix(word, "//registry.npmjs.org/") && strings.HasSuffix(word, ".tgz") {
		return false
	}
	// An account on a blockchain is public; its key has 64 digits.
	if strings.HasPrefix(word, "0x") && len(word) == len("0x")+40 {
		return false
	}
	const enough = 7
	score := 0
	for i := 1; i < len(word); i++ {
		switch before, now := classes[word[i-1]], classes[word[i]]; {
		case before == joiner || now == joiner:
		case before != now && (before == digit || now == digit):
			score += 4
		case before == lower && now == upper:
			score += 3
		case before == lower && now == lower:
			score = max(score-1, 0)
		}
		if score >= 2*enough {
			return !isPlaceholder(word)
		}
	}
	return false
}

// These tokens are short, or have few digits, so they do not always look random.
var issuersPrefixes = strings.Fields("AKIA ASIA sk_live_ rk_live_ glpat- hf_ ghp_ gho_ ghs_")

func hasIssuersPrefix(word string) bool {
	return slices.ContainsFunc(issuersPrefixes, func(prefix string) bool { return strings.HasPrefix(word, prefix) }) && !isPlaceholder(word)
}

const shortestNamed = 24

// isNamedSecret reports whether a candidate is the value of a variable or header
// that holds a secret. The library passes over those with few distinct
// characters, as hex has, and those that a formatter moved to the next line.
func isNamedSecret(text string, candidate source.Range) bool {
	value, lead := text[candidate.Start:candidate.End], text[max(candidate.Start-reach, 0):candidate.Start]
	if len(value) < shortestNamed || len(value) > 256 || strings.ContainsAny(value, "./:\n") || strings.Count(value, "-")+strings.Count(value, "_") > 3 ||
		strings.HasPrefix(text[candidate.End:], "(") || isPublicName(lead) {
		return false
	}
	if strings.HasSuffix(lead, "Bearer ") {
		return true
	}
	name := strings.TrimRight(lead, " \t\n\"'`(=:")
	assigns := strings.ContainsAny(lead[len(name):], "=:")
	name = name[strings.LastIndexFunc(name, func(r rune) bool { return r > '~' || classes[r] == 0 })+1:]
	return assigns && !strings.EqualFold(name, "key") && tables.IsSecretName(name)
}

var placeholderParts = strings.Fields(`example your xxxx placeholder dummy fake sample changeme change_me redacted replace
	1234567 abcdefg abc123 0000000 a1b2c3 ... *** password passwd secret_here`)

// isPlaceholder judges only the end of a path, whose folders prove nothing.
func isPlaceholder(value string) bool {
	if strings.HasPrefix(value, "//") {
		value = value[strings.LastIndexByte(value, '/'):]
	}
	value = strings.ToLower(value[:min(len(value), 120)])
	return slices.ContainsFunc(placeholderParts, func(part string) bool { return strings.Contains(value, part) })
}

func namesPassword(word string) bool {
	if last := word[len(word)-1] | ' '; last != 'd' || len(word) < len("passwd") {
		return false
	}
	return strings.EqualFold(word[len(word)-len("passwd"):], "passwd") || strings.EqualFold(word[max(len(word)-len("password"), 0):], "password")
}

func assignedPassword(text string, at int) source.Range {
	rest := text[at:min(at+reach, len(text))]
	value := strings.TrimLeft(rest, "\"' \t:=>")
	if !strings.ContainsAny(rest[:len(rest)-len(value)], ":=") {
		return source.Range{}
	}
	length := strings.IndexAny(value+"\n", "\"'` \t\r\n,;")
	return passwordAt(text, at+len(rest)-len(value), length)
}

func passwordInURL(text string, at int) source.Range {
	rest := text[at:min(at+reach, len(text))]
	length := strings.IndexAny(rest, "@/\"' \t\r\n")
	if length < 0 || rest[length] != '@' {
		return source.Range{}
	}
	return passwordAt(text, at, length)
}

// passwordAt leaves out code and plain words, which stand where passwords do
// far more often than passwords.
func passwordAt(text string, at, length int) source.Range {
	value := text[at : at+length]
	if length < shortestPassword || strings.ContainsAny(value[:1], "$%^~") || strings.ContainsAny(value, "(){}<>[]") ||
		!strings.ContainsAny(value, "0123456789!@#%^&") || isPlaceholder(value) {
		return source.Range{}
	}
	return source.Range{Start: at, End: at + length}
}

func keyBlock(text string, start int) source.Range {
	block := text[start:min(start+longestKeyBlock, len(text))]
	if !strings.Contains(block[:min(len(block), 50)], "PRIVATE KEY") {
		return source.Range{}
	}
	end := strings.Index(block, "-----END")
	if end < 0 {
		return source.Range{}
	}
	return source.Range{Start: start, End: start + end + len("-----END")}
}
