package llmreview

import (
	"math/bits"
	"regexp"
	"sync"
)

// piece is about the most that one token covers. Tokenizers split text at such
// places first, and do not merge across them.
var piece = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[^\pL\pN]?(?:[A-Za-z]{1,20}|\pL{1,8})|\pN{1,3}|[^\s\pL\pN]+`)
})

// smallestContext is the least that any server offers.
const smallestContext = 2048

// truncated reports whether an endpoint that counted so many tokens must have
// dropped part of the prompt. The instructions are left out of the comparison,
// as some endpoints do not count what they have cached.
func truncated(prompt string, counted int) bool {
	// A count that is just the size of a context shows a cut too small for the pieces to show.
	fillsContext := counted >= smallestContext && bits.OnesCount(uint(counted)) == 1
	return fillsContext && counted < promptTokens(prompt) || counted < len(piece().FindAllStringIndex(prompt, -1))*9/10
}
