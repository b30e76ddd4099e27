package secret

import (
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/source"
)

// issuers are services that skills often call and the library has no rule for.
// A key is the prefix and at least so many characters more.
var issuers = []struct {
	prefix   string
	shortest int
	kind     ownKind
}{
	{"sk-or-v1-", 64, "openrouter-api-key"},
	{"sk-ant-oat", 80, "anthropic-oauth-token"},
	{"sk-", 32, "model-api-key"},
	{"gsk_", 48, "groq-api-key"},
	{"xai-", 70, "xai-api-key"},
	{"csk-", 44, "cerebras-api-key"},
	{"nvapi-", 60, "nvidia-api-key"},
	{"r8_", 37, "replicate-api-token"},
	{"tvly-", 32, "tavily-api-key"},
	{"lsv2_", 40, "langsmith-api-key"},
	{"pcsk_", 60, "pinecone-api-key"},
	{"sbp_", 40, "supabase-access-token"},
	{"sb_secret_", 30, "supabase-secret-key"},
	{"GOCSPX-", 28, "google-client-secret"},
	{"dckr_pat_", 27, "docker-access-token"},
}

const (
	telegramToken ownKind = "telegram-bot-token"
	// A bot's token is its number, a colon, and this many characters.
	telegramLength, shortestBotNumber = 35, 8
)

// issued returns the key that a random-looking candidate starts with, and its kind.
func issued(text string, candidate source.Range) (source.Range, ownKind) {
	value := text[candidate.Start:candidate.End]
	if end := strings.IndexAny(value, "./"); end >= 0 {
		value = value[:end]
	}
	for _, issuer := range issuers {
		if rest, ok := strings.CutPrefix(value, issuer.prefix); ok && len(rest) >= issuer.shortest && looksRandom(rest) {
			// Some keys go on after a dot, so the whole candidate is masked.
			return candidate, issuer.kind
		}
	}
	if len(value) == telegramLength && strings.HasPrefix(value, "AA") {
		number, ok := strings.CutSuffix(text[max(candidate.Start-shortestBotNumber-1, 0):candidate.Start], ":")
		if ok && len(number) == shortestBotNumber && strings.Trim(number, "0123456789") == "" {
			return source.Range{Start: candidate.Start, End: candidate.Start + telegramLength}, telegramToken
		}
	}
	return candidate, unknownKind
}
