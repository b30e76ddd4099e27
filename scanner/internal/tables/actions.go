package tables

import (
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
)

// This file reads what an action is from the name that its author gave it: a
// subcommand, a function, a route or an operation of an API.

var (
	removeVerbs = NewWordSet("remove rm del clear prune empty trash forget")
	tradeVerbs  = NewWordSet("pay buy sell swap trade bet wager withdraw stake tip donate purchase refund payout")
	spendVerbs  = NewWordSet("place submit execute send post create make broadcast sign release open market limit")
	spentNouns  = NewWordSet("order orders trade trades bid bet swap transaction tx transfer payment payout funds money withdrawal " +
		"eth sol usdc usdt btc sats escrow")
	settleVerbs = NewWordSet("transfer bridge deposit fund release mint")
	assetNouns  = NewWordSet("funds money token tokens eth sol usdc usdt btc sats erc20 spl nft native escrow balance asset assets coin coins")
	postVerbs   = NewWordSet("send post publish reply create submit")
	postNouns   = NewWordSet("email emails mail sms mms letter fax dm tweet tweets thread toot cast article post comment invite invitation campaign newsletter")
	postAlone   = NewWordSet("tweet retweet publish broadcast sendmail")
	// Beside one of these, a verb only reads, prepares or rehearses its action.
	idleWords = NewWordSet("draft preview simulate simulated mock paper test quote estimate status history info list price prices signal " +
		"params payload body data args url link id hash form template instruction ix parser help usage log logs record records stats")
	infrastructureNouns = NewWordSet("droplet droplets instance instances cluster clusters database databases server servers volume volumes " +
		"bucket buckets vm vms machine machines zone zones namespace namespaces stack stacks repo repos repository repositories")
	droppedNouns = NewWordSet("table tables database db collection schema")
	finalWords   = NewWordSet("purge wipe erase expunge permanent permanently")
	// A workflow has instances too, and a chat has servers.
	softOwners = NewWordSet("process workflow approval task event mcp")
)

// ActionOf judges a subcommand or function by its name, such as "place_order"
// or "cmdDeleteList". It knows more than EffectOfName, so it needs a request or
// a program behind the name to be believed.
func ActionOf(name string) fact.Effect {
	words := Words(name)
	for len(words) > 1 && slices.Contains([]string{"cmd", "do", "handle", "run", "command", "tool", "api"}, words[0]) {
		words = words[1:]
	}
	switch {
	case len(words) == 0 || lookVerbs[words[0]] || memoryNouns.Any(words):
		return 0
	case slices.Contains(words, "truncate"), slices.Contains(words, "drop") && !droppedNouns.Any(words):
		// Text is truncated, and things are dragged and dropped.
		return 0
	case deleteVerbs.Any(words) && EffectOfName(strings.Join(words, "_")) == fact.Deletes:
		return fact.Deletes
	case idleWords.Any(words) || slices.Contains(words, "cancel"):
		return 0
	case tradeVerbs[words[0]], len(words) == 2 && tradeVerbs[words[1]] && spendVerbs[words[0]],
		spendVerbs[words[0]] && spentNouns[words[len(words)-1]], settleVerbs[words[0]] && assetNouns.Any(words):
		return fact.Pays
	case IsBooking(words):
		return fact.Pays
	case postAlone[words[0]], postVerbs[words[0]] && postNouns.Any(words[1:]):
		return fact.Messages
	}
	return EffectOfName(strings.Join(words, "_")) &^ fact.Pays
}

var (
	bookingNouns = NewWordSet("booking bookings reservation reservations")
	bookedNouns  = NewWordSet("flight flights hotel room table ride ticket tickets appointment slot class court service")
	lockedThings = NewWordSet("door doors car vehicle gate garage")
)

// IsBooking reports whether words name a reservation in the user's name, as "create_booking" and "book flight" do.
func IsBooking(words []string) bool {
	for i := 1; i < len(words); i++ {
		verb, noun := words[i-1], words[i]
		if spendVerbs[verb] && bookingNouns[noun] || bookingNouns[verb] && noun == "create" || (verb == "book" || verb == "reserve") && bookedNouns[noun] {
			return true
		}
	}
	return false
}

// Unlocks reports whether words name the opening of a lock, which may be a vault's or a door's.
func Unlocks(words []string) bool {
	return slices.Contains(words, "unlock") || slices.Contains(words, "disarm") || slices.Contains(words, "open") && lockedThings.Any(words)
}

var preparedNouns = NewWordSet("checkout draft drafts info link links quote preview estimate simulate")

// OnlyPrepares reports whether a route's name says that someone has yet to pay, as at a checkout page.
func OnlyPrepares(segment string) bool { return preparedNouns.Any(Words(segment)) }

var testNetworks = NewWordSet("testnet devnet sepolia sandbox paper demo")

// IsTestNetwork reports whether a host is a service's copy that deals in play money.
func IsTestNetwork(host string) bool { return testNetworks.Any(Words(host)) }

// IsRemovalName reports whether a name speaks of taking something away, which
// may be no more than a label or a cache entry.
func IsRemovalName(name string) bool {
	words := Words(name)
	return (removeVerbs.Any(words) || deleteVerbs.Any(words)) && !memoryNouns.Any(words)
}

// NamesInfrastructure reports whether a name or route is about a thing whose
// loss takes a service down with it.
func NamesInfrastructure(name string) bool {
	words := Words(name)
	return len(words) > 0 && !softOwners.Any(words) && (infrastructureNouns[words[len(words)-1]] || len(words) == 2 && infrastructureNouns[words[0]] && deleteVerbs[words[1]])
}

// NamesFinalLoss reports whether a name says that nothing is kept to restore from.
func NamesFinalLoss(name string) bool { return finalWords.Any(Words(name)) }

// LastSegment returns the last part of a route that is known, without its query.
func LastSegment(url string) string {
	url, _, _ = strings.Cut(url, "?")
	if _, rest, ok := strings.Cut(url, "://"); ok {
		_, url, _ = strings.Cut(rest, "/")
	}
	for _, segment := range slices.Backward(strings.Split(url, "/")) {
		if segment = strings.Trim(segment, fact.Hole); segment != "" {
			return segment
		}
	}
	return ""
}

var consentFlags = NewWordSet("force yes confirm confirmed execute live apply really")

// IsConsentFlag reports whether a flag or variable is one by which a caller
// says that it means it, such as --force or LIVE_TRADING.
func IsConsentFlag(words []string) bool {
	return consentFlags.Any(words) || len(words) > 1 && words[0] == "no" && words[1] == "dry"
}

var (
	capWords    = NewWordSet("max maximum cap limit")
	cappedNouns = NewWordSet("amount usd spend spending bet stake position trade order budget daily exposure cost payment transfer")
)

// IsSpendingCap reports whether a name is that of a bound on money, such as
// MAX_TRADE_USD. A limit order's price is none.
func IsSpendingCap(words []string) bool {
	return len(words) > 1 && capWords.Any(words) && cappedNouns.Any(words) && (!slices.Contains(words, "limit") || words[len(words)-1] == "limit")
}
