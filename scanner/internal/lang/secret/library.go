package secret

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	"github.com/zricethezav/gitleaks/v8/config"
)

// libraryRule is one rule of gitleaks. Each is compiled when its keyword is
// first seen, because compiling them all takes longer than a whole scan.
type libraryRule struct {
	// rank puts an issuer's rule before a generic one that finds the same value.
	rank     int
	keywords []string
	compiled func() config.Rule
}

type keyword struct {
	word string
	rule *libraryRule
}

const ruleHeading = "\n[[rules]]\n"

// keywords are read from the text of the configuration, by their first two
// bytes. Its list of exempt paths and values, before the first rule, is left out.
var keywords = sync.OnceValue(func() map[string][]keyword {
	byStart := map[string][]keyword{}
	sections := strings.Split(config.DefaultConfig, ruleHeading)[1:]
	for rank, section := range sections {
		if isGeneric(strings.TrimPrefix(section, `id = "`)) {
			rank += len(sections)
		}
		rule := &libraryRule{rank: rank, compiled: sync.OnceValue(func() config.Rule { return compile(section) })}
		_, list, _ := strings.Cut(section, "\nkeywords = [")
		list, _, _ = strings.Cut(list, "]\n")
		for i, word := range strings.Split(strings.ToLower(list), `"`) {
			if i%2 == 1 && len(word) >= 2 {
				rule.keywords = append(rule.keywords, word)
				byStart[word[:2]] = append(byStart[word[:2]], keyword{word, rule})
			}
		}
	}
	return byStart
})

// compile panics only on the library's own configuration, which a test compiles whole.
func compile(section string) config.Rule {
	var written config.ViperConfig
	if err := toml.Unmarshal([]byte(ruleHeading+section), &written); err != nil {
		panic("gitleaks: " + err.Error())
	}
	rules, err := written.Translate()
	if err != nil {
		panic("gitleaks: " + err.Error())
	}
	return rules.GetOrderedRules()[0]
}

// secretsIn lists the values that the rule matches. A text has no path here,
// so the rules and exemptions for files of some names never apply.
func (r *libraryRule) secretsIn(text string) []string {
	rule := r.compiled()
	if rule.Regex == nil || rule.Path != nil {
		return nil
	}
	var secrets []string
	for _, at := range rule.Regex.FindAllStringIndex(text, -1) {
		match := strings.Trim(text[at[0]:at[1]], "\n")
		secret := match
		if groups := rule.Regex.FindStringSubmatch(match); len(groups) > max(rule.SecretGroup, 1) {
			secret = cmp.Or(cmp.Or(groups[max(rule.SecretGroup, 1):]...), match)
		}
		after, _, _ := strings.Cut(text[at[0]+len(match):], "\n")
		line := text[strings.LastIndexByte(text[:at[0]], '\n')+1 : at[0]+len(match)+len(after)]
		exempts := func(list *config.Allowlist) bool {
			target := map[string]string{"match": match, "line": line}[list.RegexTarget]
			isStopWord, _ := list.ContainsStopWord(secret)
			return list.MatchCondition == config.AllowlistMatchOr && (isStopWord || list.RegexAllowed(cmp.Or(target, secret)))
		}
		if (rule.Entropy == 0 || entropy(secret) > rule.Entropy) && !slices.ContainsFunc(rule.Allowlists, exempts) {
			secrets = append(secrets, secret)
		}
	}
	return secrets
}

// entropy is Shannon's, in bits for each byte.
func entropy(text string) float64 {
	var counts [256]int
	for _, c := range []byte(text) {
		counts[c]++
	}
	var bits float64
	for _, count := range counts {
		if share := float64(count) / float64(len(text)); count > 0 {
			bits -= share * math.Log2(share)
		}
	}
	return bits
}

// rulesFor lists the rules whose keywords stand near the start of a window.
func rulesFor(window string) []*libraryRule {
	window = strings.ToLower(window[:min(len(window), 3*reach)])
	byStart := keywords()
	var rules []*libraryRule
	for i := 0; i+2 <= len(window); i++ {
		for _, each := range byStart[window[i:i+2]] {
			if strings.HasPrefix(window[i:], each.word) && !slices.Contains(rules, each.rule) {
				rules = append(rules, each.rule)
			}
		}
	}
	slices.SortFunc(rules, func(a, b *libraryRule) int { return a.rank - b.rank })
	return rules
}

// marks reports whether a value says itself who issued it, as `ghp_…` does.
// Other values are known only by a name beside them.
func (r *libraryRule) marks(value string) bool {
	value = strings.ToLower(value)
	return slices.ContainsFunc(r.keywords, func(word string) bool { return strings.Contains(value, word) })
}
