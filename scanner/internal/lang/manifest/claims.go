package manifest

import (
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// The ways in which a skill says that it sends nothing. Each row is a part
// that is searched for, and the parts of which one must stand just before it.
var offlineClaims = []struct {
	part    string
	leaders []string
}{
	{"offline", []string{"fully ", "entirely ", "completely ", "100% ", "works ", "runs "}},
	{"local", []string{"fully ", "entirely ", "completely ", "100% ", "purely ", "everything stays ", "data stays "}},
	{"network", []string{"no ", "zero ", "without ", "not use the ", "not access the ", "not make any ", "not make ", "no external "}},
	{"leave", []string{"never ", "nothing ", "no data ", "nothing ever ", "no data ever "}},
	{" sent", []string{"nothing is", "no data is", "is never", "are never"}},
	{"联网", []string{"不", "无需", "不会", "不需要"}},
	{"上传", []string{"不", "不会", "绝不"}},
	{"离线", []string{"完全", "纯"}},
}

// readClaims emits the first such claim in SKILL.md.
func (r reader) readClaims() {
	r.Language = source.Markdown
	for _, claim := range offlineClaims {
		for at := 0; ; at += len(claim.part) {
			next := strings.Index(r.Text[at:], claim.part)
			if next < 0 {
				break
			}
			at += next
			for _, leader := range claim.leaders {
				if start := at - len(leader); start >= 0 && strings.EqualFold(r.Text[start:at], leader) {
					rest := r.Text[at:min(at+60, len(r.Text))]
					end := at + strings.IndexAny(rest+".", ".,\n。，")
					if isNarrowClaim(r.Text[max(start-20, 0):start], r.Text[at:end]) {
						continue
					}
					r.emit(fact.Declaration, r.Span(start, end), fact.DeniesPermission, "network", "")
					return
				}
			}
		}
	}
}

var claimedSecrets = tables.NewWordSet("key keys token tokens password passwords credentials secret secrets")

// isNarrowClaim reports whether a claim is only about a secret, or about one stage such as installing.
func isNarrowClaim(before, claim string) bool {
	words := tables.Words(before[strings.LastIndexAny(before, ".,\n")+1:])
	return len(words) > 0 && claimedSecrets[words[len(words)-1]] || tables.ContainsAny(claim, " during ", " at install", " on install", " except ", " other than ")
}
