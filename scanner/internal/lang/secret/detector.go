package secret

import (
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/report"
)

// longestWindow cuts short the search in an embedded image or bundle.
const longestWindow = longestKeyBlock + 2*reach

// A token of these kinds may be a public or expired one.
var oftenPublic = []string{"jwt", "jwt-base64"}

func detect(text string, window source.Range, rules []*libraryRule) []found {
	fragment := text[window.Start:min(window.End, window.Start+longestWindow)]
	var secrets []found
	for _, rule := range rules {
		id := rule.compiled().RuleID
		for _, value := range rule.secretsIn(fragment) {
			at := strings.Index(fragment, value)
			if value == "" || !isCredible(id, value) || strings.HasPrefix(id, "generic") && isPublicName(fragment[:at]) {
				continue
			}
			each := found{Range: source.Range{Start: window.Start + at, End: window.Start + at + len(value)}, rule: id}
			if isGeneric(id) || !rule.marks(value) || slices.Contains(oftenPublic, id) {
				each.confidence = report.MediumConfidence
			}
			secrets = append(secrets, each)
		}
	}
	return secrets
}

func isGeneric(rule string) bool {
	return strings.HasPrefix(rule, "generic") || strings.HasPrefix(rule, "curl")
}

// isCredible puts a match to the same test as a candidate, since a window holds
// more than the candidate that opened it.
func isCredible(rule, value string) bool {
	if isGeneric(rule) {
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
