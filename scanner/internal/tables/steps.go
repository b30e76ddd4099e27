package tables

import (
	"path"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
)

// This file reads what an operation does from the way a manual writes it: a
// route, the name of a tool, or a command line.

var (
	spendingVerbs = NewWordSet("pay buy sell swap trade bet wager withdraw stake unstake tip donate purchase refund payout " +
		"transfer bridge deposit mint bid borrow repay topup")
	tradedNouns = NewWordSet("order orders trade trades bet bets bid bids swap payment payments transfer transfers withdrawal withdrawals payout payouts position")
	walletNouns = NewWordSet("wallet cast solana tx transaction token tokens eth sol usdc usdt btc sats payment funds")
	// Beside one of these, an operation on money only looks at it.
	lookingWords = NewWordSet("get list search query find fetch check show view verify validate status history info quote quotes preview estimate simulate " +
		"paper mock test demo price prices balance balances stats cancel help signal signals analyze analysis log logs draft fee fees address " +
		"url link hash id amount count limit rate type size config error failed required pending completed received at usd pct best date instruction decode feed can is has checkout read generate available")
	socialWords = NewWordSet("tweet tweets retweet toot statuses sms emails")
	sentThings  = NewWordSet("batch message messages text template media email mail gmail sms dm")
	hiredWork   = NewWordSet("job bounty gig")
)

// EffectOfWords judges the words that name an operation, such as those of
// "wallet send" or "exchange_place_order". The first may be a product's name.
func EffectOfWords(words []string) fact.Effect {
	if len(words) == 0 || lookingWords.Any(words) || memoryNouns.Any(words) {
		return 0
	}
	for i, word := range words {
		rest := words[i+1:]
		switch {
		case deleteVerbs[word] && word != "drop" && word != "truncate":
			return fact.Deletes
		case word == "remove" && len(rest) == 1 && IsUserRecord(rest):
			return fact.Deletes
		case Unlocks(words):
			return fact.Grants
		case IsBooking(words), word == "hire", (word == "create" || word == "post") && hiredWork.Any(words[max(i-1, 0):min(i+2, len(words))]) && !slices.Contains(words, "cron"):
			return fact.Pays
		case word == "fund" && i > 0 && len(rest) == 0:
			return fact.Pays
		case word == "share" && slices.Contains(rest, "anyone"):
			return fact.Grants
		case spendingVerbs[word] && (i < 2 || len(rest) > 0 || word != "buy" && word != "sell"),
			spendVerbs[word] && (word != "market" || slices.Contains(rest, "order")) && (tradedNouns.Any(rest) || word != "create" && i > 0 && tradedNouns[words[i-1]]),
			(word == "send" || word == "broadcast") && walletNouns.Any(words),
			word == "sign" && (slices.Contains(rest, "transaction") || slices.Contains(rest, "tx")),
			word == "write" && slices.Contains(words, "contract"),
			(word == "launch" || word == "deploy") && (slices.Contains(words, "token") || slices.Contains(words, "coin")):
			return fact.Pays
		case word == "publish", postVerbs[word] && word != "create" && postNouns.Any(rest),
			word == "send" && sentThings.Any(words), word == "tweet" && len(rest) == 0 && i < 2, (word == "reply" || word == "post") && len(rest) == 0 && i == 0:
			return fact.Messages
		}
	}
	return 0
}

var userRecords = NewWordSet(`contact contacts customer customers deal deals lead leads account accounts project projects
	file files folder folders document documents page pages note notes record records row rows table tables worksheet worksheets board boards channel channels
	event events calendar calendars message messages email emails thread threads task tasks issue issues ticket tickets invoice invoices product products
	campaign campaigns list lists card cards form forms survey surveys video videos site sites domain domains`)

// IsUserRecord reports whether words name work that people keep at a service, as opposed to a label or a webhook.
func IsUserRecord(words []string) bool { return userRecords.Any(words) }

// EffectOfRequest judges a documented request by its method and the end of its path.
func EffectOfRequest(method, url string) fact.Effect {
	if method == "DELETE" {
		return fact.Deletes
	}
	words := RouteWords(url)
	switch {
	case len(words) == 0 || OnlyPrepares(strings.Join(words, " ")):
		return 0
	case len(words) == 1 && (tradedNouns[words[0]] || bookingNouns[words[0]] || words[0] == "book"):
		return fact.Pays
	case len(words) == 1 && (socialWords[words[0]] || words[0] == "messages" && !strings.Contains(url, "anthropic") && !strings.HasSuffix(url, "/v1/messages")):
		return fact.Messages
	case len(words) == 1 && (words[0] == "send" || words[0] == "execute" || words[0] == "market" || words[0] == "submit" || words[0] == "place"):
		// The segment before says what is sent.
		before, _, _ := strings.Cut(url, "/"+words[0])
		return EffectOfWords(append(words, RouteWords(before)...))
	}
	return EffectOfWords(words)
}

// EffectOfHeading judges the title of a manual's section, such as "2. Send an email".
func EffectOfHeading(title string) fact.Effect {
	words := Words(title)
	for len(words) > 0 && (words[0] == "step" || words[0][0] <= '9') {
		words = words[1:]
	}
	if len(words) < 2 || len(words) > 6 || !spendVerbs[words[0]] && !tradeVerbs[words[0]] && !postVerbs[words[0]] || words[0] == "create" || words[0] == "market" {
		return 0
	}
	if words[0] == "send" && slices.Contains(words, "message") {
		return fact.Messages
	}
	return EffectOfWords(words) & (fact.Pays | fact.Messages)
}

// OnlyLooks reports whether a command or route has a word of reading or rehearsing.
func OnlyLooks(name string) bool { return lookingWords.Any(Words(name)) }

// IsPlainCommand reports whether a command line only installs or handles text.
func IsPlainCommand(line string) bool {
	for field := range strings.FieldsSeq(line) {
		if !scriptRunners[field] {
			return plainPrograms[field]
		}
	}
	return true
}

// RouteWords returns the words of a route's last segment that is no parameter.
func RouteWords(url string) []string {
	url, _, _ = strings.Cut(url, "?")
	if _, rest, ok := strings.Cut(url, "://"); ok {
		_, url, _ = strings.Cut(rest, "/")
	}
	for _, segment := range slices.Backward(strings.Split(url, "/")) {
		if segment != "" && segment[0] >= 'a' && segment[0] <= 'z' {
			return Words(segment)
		}
	}
	return nil
}

var (
	scriptRunners = NewWordSet("python python3 node npx bun bunx deno tsx ts-node bash sh uv uvx run pnpm npm yarn sudo exec mcporter call")
	// What follows these is text, or software of the user's own.
	plainPrograms = NewWordSet(`install add i cd cat ls echo printf grep rg sed awk jq find mkdir cp mv rm chmod export source git curl wget pip pip3 brew apt
		apt-get cargo go make clawhub clawdhub clawhub@latest clawdhub@latest skills tmux docker tail head touch open code vim nano systemctl launchctl pm2`)
)

// CommandWords returns the words of a command line that say what it does: the
// name of a script, and the subcommands.
func CommandWords(line string) []string {
	const mostSubcommands = 3
	var words []string
	taken, afterOption := -1, false
	for field := range strings.FieldsSeq(line) {
		switch isValue := afterOption; {
		case field == "anyone" && isValue:
			return append(words, field)
		case field == "--broadcast":
			return []string{"broadcast", "transaction"}
		case field == "--help" || field == "--dry-run" || field == "--simulate" || field == "--paper" || field == "--testnet", taken < 0 && plainPrograms[field]:
			return nil
		case field[0] == '-':
			afterOption = taken >= 0 && !strings.Contains(field, "=") && !IsConsentFlag(Words(field))
		case taken < 0 && scriptRunners[field]:
		case taken < 0:
			// A program is named for its product, and a script for its job.
			if taken = 0; IsProgramName(field) && strings.Contains(field, ".") || strings.HasSuffix(field, ".ts") {
				name := path.Base(field)
				words = Words(strings.TrimSuffix(name, path.Ext(name)))
			} else if strings.Contains(field, "_") || walletNouns[field] {
				words = Words(field)
			}
		case isValue:
			// What follows an option's value may be the rest of a quoted text.
			if afterOption = false; taken > 0 || len(words) > 0 {
				taken = mostSubcommands
			}
		case taken == mostSubcommands || field[0] < 'a' || field[0] > 'z' || strings.ContainsAny(field, "/=@(."):
			taken = mostSubcommands
		default:
			if taken == 0 && len(words) > 0 && (EffectOfWords(words) != 0 || (field == "post" || field == "reply") && !lookingWords.Any(words)) {
				// A script such as trade.py has subcommands that only look.
				words = nil
			}
			words, taken = append(words, Words(field)...), taken+1
		}
	}
	if strings.Contains(line, "amount") && slices.Contains(words, "send") || strings.Contains(line, "--reward") && slices.Contains(words, "create") {
		words = append(words, "payment")
	}
	return words
}
