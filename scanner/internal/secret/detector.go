package secret

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/betterleaks/betterleaks/config"
	leaks "github.com/betterleaks/betterleaks/detect"

	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/report"
)

// keywords are read from the text of the configuration, by their first two
// bytes, because parsing it takes longer than a whole scan.
var keywords = sync.OnceValue(func() map[string][]string {
	byStart := map[string][]string{}
	for _, section := range strings.Split(config.DefaultConfig, "\nkeywords = [")[1:] {
		list, _, _ := strings.Cut(section, "]\n")
		for i, word := range strings.Split(strings.ToLower(list), `"`) {
			if i%2 == 1 && len(word) >= 2 && !slices.Contains(byStart[word[:2]], word) {
				byStart[word[:2]] = append(byStart[word[:2]], word)
			}
		}
	}
	return byStart
})

// longestWindow cuts short the search in an embedded image or bundle.
const longestWindow = longestKeyBlock + 2*reach

func hasKeyword(window string) bool {
	window = strings.ToLower(window[:min(len(window), 3*reach)])
	byStart := keywords()
	for i := 0; i+2 <= len(window); i++ {
		for _, word := range byStart[window[i:i+2]] {
			if strings.HasPrefix(window[i:], word) {
				return true
			}
		}
	}
	return false
}

// These filters ask a language model's tokenizer, which takes 200 ms to load,
// whether a value is made of words. looksRandom has answered that already.
var withoutTokenizer = strings.NewReplacer(
	`filter.failsTokenEfficiency(finding["secret"])`, "false",
	`filter.tokenRatio(finding["secret"])`, "0",
)

// The configuration is part of the library, so a failure here fails every test.
var detector = sync.OnceValue(func() *leaks.Detector {
	rules, err := config.Default()
	if err != nil {
		panic("betterleaks: " + err.Error())
	}
	// No path is exempt, and no secret is ever tried against its service.
	rules.Prefilter = ""
	for id, rule := range rules.Rules {
		rule.Filter, rule.ValidateExpr = withoutTokenizer.Replace(rule.Filter), ""
		// Half of a pair of credentials must be masked too.
		rule.Components = nil
		rules.Rules[id] = rule
	}
	d := leaks.NewDetectorContext(context.Background(), rules, leaks.ValidationOptions{})
	d.IgnoreGitleaksAllow = true
	return d
})

// The library does not promise that one detector can be shared.
var detecting sync.Mutex

func detect(text string, window source.Range) []found {
	fragment := text[window.Start:min(window.End, window.Start+longestWindow)]
	detecting.Lock()
	defer detecting.Unlock()
	var secrets []found
	for _, finding := range detector().DetectString(fragment) {
		at := strings.Index(fragment, finding.Secret)
		if at < 0 || finding.Secret == "" || !isCredible(finding.RuleID, finding.Secret) || strings.HasPrefix(finding.RuleID, "generic") && isPublicName(fragment[:at]) {
			continue
		}
		each := found{Range: source.Range{Start: window.Start + at, End: window.Start + at + len(finding.Secret)}, rule: finding.RuleID}
		if finding.Attr("confidence") != "high" {
			each.confidence = report.MediumConfidence
		}
		secrets = append(secrets, each)
	}
	return secrets
}

// isCredible puts a match to the same test as a candidate, since a window holds
// more than the candidate that opened it.
func isCredible(rule, value string) bool {
	switch {
	case rule == "generic-password" || rule == "generic-credential-uri":
		return passwordAt(value, 0, len(value)).End > 0
	case strings.HasPrefix(rule, "generic") || strings.HasPrefix(rule, "curl"):
		return looksRandom(value)
	}
	return !isPlaceholder(value) && !strings.HasSuffix(rule, "-id")
}

var publicNames = strings.Fields("websocket public pubkey publishable idempotency mint address contract spl_token pagetoken page_token")

// isPublicName reports whether the name before a value says that it is no secret.
func isPublicName(before string) bool {
	before = strings.ToLower(before[max(len(before)-32, strings.LastIndexByte(before, '\n')+1):])
	return slices.ContainsFunc(publicNames, func(name string) bool { return strings.Contains(before, name) })
}
