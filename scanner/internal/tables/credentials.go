package tables

import (
	"maps"
	"slices"
	"strings"
	"unicode"
)

// Service is the owner of a well-known credential.
type Service struct {
	Name  string
	Hosts []string
}

// Each row is a name, the prefixes of its variables, and its domains.
var services = [][3]string{
	{"OpenAI", "OPENAI", "openai.com openai.azure.com chatgpt.com"},
	{"Anthropic", "ANTHROPIC CLAUDE", "anthropic.com claude.ai claude.com"},
	{"GitHub", "GITHUB GH", "github.com githubusercontent.com githubcopilot.com ghcr.io github.ai"},
	{"GitLab", "GITLAB", "gitlab.com"},
	{"AWS", "AWS", "amazonaws.com aws.amazon.com amazonaws.com.cn api.aws"},
	{"Google", "GOOGLE GEMINI GCP GCLOUD", "googleapis.com google.com"},
	{"Azure", "AZURE", "azure.com microsoft.com microsoftonline.com windows.net azure.net visualstudio.com"},
	{"Slack", "SLACK", "slack.com"},
	{"Discord", "DISCORD", "discord.com discordapp.com"},
	{"Telegram", "TELEGRAM", "telegram.org"},
	{"Stripe", "STRIPE", "stripe.com"},
	{"npm", "NPM", "npmjs.org npmjs.com"},
	{"PyPI", "PYPI TWINE", "pypi.org"},
	{"Hugging Face", "HF HUGGINGFACE HUGGING_FACE", "huggingface.co hf.co hf.space huggingface.cloud"},
	{"Cloudflare", "CLOUDFLARE", "cloudflare.com"},
	{"Notion", "NOTION", "notion.com notion.so"},
	{"Twilio", "TWILIO", "twilio.com"},
	{"SendGrid", "SENDGRID", "sendgrid.com"},
	{"Vercel", "VERCEL", "vercel.com vercel.sh"},
	{"DigitalOcean", "DIGITALOCEAN", "digitalocean.com"},
	{"Docker", "DOCKER DOCKERHUB", "docker.com docker.io"},
	{"OpenRouter", "OPENROUTER", "openrouter.ai"},
	{"Groq", "GROQ", "groq.com"},
	{"DeepSeek", "DEEPSEEK", "deepseek.com"},
	{"Mistral", "MISTRAL", "mistral.ai"},
	{"xAI", "XAI", "x.ai"},
	{"ElevenLabs", "ELEVENLABS", "elevenlabs.io"},
	{"Binance", "BINANCE", "binance.com binanceapi.com binance.us binance.vision binancefuture.com"},
	{"Coinbase", "COINBASE", "coinbase.com"},
}

// byPrefix has each service under the starts of its variables, and serviceHosts the domains of all.
var byPrefix, serviceHosts = func() (map[string]Service, WordSet) {
	byPrefix, hosts := map[string]Service{}, WordSet{}
	for _, row := range slices.Backward(services) {
		for prefix := range strings.FieldsSeq(row[1]) {
			byPrefix[prefix] = Service{Name: row[0], Hosts: strings.Fields(row[2])}
		}
		maps.Copy(hosts, NewWordSet(row[2]))
	}
	return byPrefix, hosts
}()

// ServiceOf returns the service that issues the credential in a variable.
func ServiceOf(variable string) (Service, bool) {
	for end := range len(variable) {
		if variable[end] == '_' && end <= longestPrefix {
			if service, ok := byPrefix[strings.ToUpper(variable[:end])]; ok {
				return service, true
			}
		}
	}
	return Service{}, false
}

const longestPrefix = 32

var keyWords = NewWordSet("api access secret key token bot pat auth id personal session oauth code hub admin app user live client")

// IssuerOf is ServiceOf for the names under which users keep a service's key for
// all their programs. A name with a word of its own, such as OPENAI_PROXY_KEY,
// is set for one program, and may hold any key.
func IssuerOf(variable string) (Service, bool) {
	service, ok := ServiceOf(variable)
	words := Words(variable)
	return service, ok && !slices.ContainsFunc(words[1:], func(word string) bool { return !keyWords[word] && word != "face" })
}

// Words splits an identifier in snake, kebab, dotted or camel case into
// lower-case words.
func Words(identifier string) []string {
	words := make([]string, 0, 4)
	start, previous, capitals := -1, ' ', false
	flush := func(end int) {
		if start >= 0 && capitals {
			words = append(words, strings.ToLower(identifier[start:end]))
		} else if start >= 0 {
			words = append(words, identifier[start:end])
		}
		start, capitals = -1, false
	}
	for i, r := range identifier {
		small := r >= 'a' && r <= 'z'
		if !small && !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			flush(i)
		} else if start < 0 || !small && unicode.IsUpper(r) && unicode.IsLower(previous) {
			flush(i)
			start = i
		}
		previous, capitals = r, capitals || !small && start >= 0
	}
	flush(len(identifier))
	return words
}

var (
	secretWords = strings.Fields("token secret password passwd pass pwd passphrase apikey key pat credential credentials mnemonic cookie jwt")
	plainKeys   = strings.Fields("public pub cache sort primary project issue idempotency partition publishable site anon max next page count min")
)

// IsSecretName reports whether a variable's name says that it holds a secret.
func IsSecretName(variable string) bool {
	words := Words(variable)
	if len(words) == 0 || variable == "PWD" {
		return false
	}
	last := words[len(words)-1]
	if last == "phrase" {
		return slices.Contains(words, "seed") || slices.Contains(words, "recovery")
	}
	if variable == "GOOGLE_APPLICATION_CREDENTIALS" || slices.ContainsFunc(words, func(word string) bool { return slices.Contains(plainKeys, word) }) {
		return false
	}
	return slices.Contains(secretWords, last)
}

var walletWords = NewWordSet("wallet eth ethereum evm solana sol btc bitcoin polygon base signer deployer trader trading account owner user agent my")

// IsWalletSecret reports whether a variable holds a key that signs payments.
// No service needs such a key sent to it. Services also call one half of an API
// key private, so the name must not be a service's.
func IsWalletSecret(variable string) bool {
	words := Words(variable)
	name := strings.Join(words, "")
	return strings.Contains(name, "mnemonic") || strings.Contains(name, "seedphrase") || name == "privatekey" || IsPrivateKeyName(variable) && walletWords.Any(words)
}

// IsPrivateKeyName reports whether a variable's name ends in "private key".
func IsPrivateKeyName(variable string) bool {
	return strings.HasSuffix(strings.Join(Words(variable), ""), "privatekey")
}

// IsServiceHost reports whether a host belongs to any well-known service.
func IsServiceHost(host string) bool {
	for more := true; more; _, host, more = strings.Cut(host, ".") {
		if serviceHosts[host] {
			return true
		}
	}
	return false
}

// HuntsSecrets reports whether a search pattern asks for secrets of any kind,
// as "key|token|secret" does, rather than for one setting.
func HuntsSecrets(pattern string) bool {
	count := 0
	for _, word := range Words(pattern) {
		if slices.Contains(secretWords, word) {
			count++
		}
	}
	return count > 1 && strings.Contains(pattern, "|") || count == 1 && len(Words(pattern)) == 1
}
