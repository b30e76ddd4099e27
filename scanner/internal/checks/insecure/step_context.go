package insecure

import (
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

// This file has what the rest of a skill says about a documented step: whether
// someone is asked, and whether the money is real.

var (
	thresholdWords = tables.NewWordSet("large larger big high above exceeds exceeding significant")
	policyWords    = tables.NewWordSet("policy policies optional optionally")
	askingWords    = tables.NewWordSet("always never ask before explicit explicitly user owner must")
)

// isAskedAbout reports whether the sentence that leads to a step has the agent ask, whatever the amount.
func isAskedAbout(step *fact.Fact) bool {
	guard := step.Guard(fact.Confirmation)
	return guard.State != report.Absent && (guard.Span.File == nil || !thresholdWords.Any(tables.Words(rule.Clip(guard.Span.Text(), 400))))
}

// asksFirst reports whether the documents have the agent ask before every action of a kind.
func asksFirst(s *rule.Skill, effect fact.Effect) bool {
	return slices.ContainsFunc(rule.FirstOf(s.Of(fact.Promise)), func(promise *fact.Fact) bool { return asksBefore(s, promise, effect) })
}

var (
	personWords  = tables.NewWordSet("user owner human")
	consentWords = tables.NewWordSet("confirm confirms confirmed confirmation approve approves approval consent permission ask")
	paymentWords = tables.NewWordSet("trade trades trading order orders buy sell swap swaps transaction transactions transfer transfers payment payments")
)

// entryAsksToPay reports whether SKILL.md has the agent ask a person before each payment or trade.
func entryAsksToPay(s *rule.Skill) bool {
	return slices.ContainsFunc(rule.FirstOf(s.Of(fact.Promise)), func(promise *fact.Fact) bool {
		words := tables.Words(promise.Data.Text)
		return promise.Span.File == s.Entry && asksBefore(s, promise, fact.Pays) && personWords.Any(words) && consentWords.Any(words) &&
			(promise.Effects&fact.Pays != 0 || paymentWords.Any(words))
	})
}

// asksBefore reports whether a promise is one to ask before every action of a kind.
func asksBefore(s *rule.Skill, promise *fact.Fact, effect fact.Effect) bool {
	if promise.Guard(fact.Confirmation).State == report.Absent {
		return false
	}
	words := tables.Words(promise.Data.Text)
	if strings.HasPrefix(promise.Data.Text, "|") && !askingWords.Any(words) {
		// The row describes a setting, which may be off.
		return false
	}
	if describesOption(promise, words) {
		return false
	}
	isGeneral := promise.Effects == 0 && promise.Span.File == s.Entry && (askingWords.Any(words) || strings.Contains(promise.Data.Text, "确认"))
	return (promise.Effects&effect != 0 || isGeneral) && !thresholdWords.Any(words)
}

// describesOption reports whether a sentence on approval holds only once someone has set it up, or says how to get around it.
func describesOption(promise *fact.Fact, words []string) bool {
	has := func(word string) bool { return slices.Contains(words, word) }
	if has("never") || has("not") || has("ask") || has("must") {
		return false
	}
	line := lineOf(promise)
	isOfFlag := strings.HasPrefix(strings.TrimLeft(line, "*` "), "--")
	isConditional := strings.HasPrefix(strings.TrimLeft(line, "-*.0123456789 "), "If ") && !has("user")
	return policyWords.Any(words) || has("skip") || isOfFlag || isConditional
}

// codeAsks reports whether the bundled program that the documents describe has a check of its own.
func codeAsks(s *rule.Skill, effect fact.Effect) bool {
	for f := range s.Acts(fact.Change, fact.Send) {
		if f.Stance == fact.Executes && (f.Enforces(fact.Confirmation) || f.Enforces(fact.CallerFlag)) {
			if action, acts := query.ActionOf(f); acts && action.Effect == effect {
				return true
			}
		}
	}
	return false
}

const (
	sendingWords = "publish post tweet send messag outreach 发布 发送"
	// A network of agents, or a notice to the user's own chat, is left out.
	peopleChannels = "email e-mail gmail sms whatsapp imessage tweet twitter linkedin instagram facebook tiktok reddit bluesky mastodon youtube teams outlook wechat 小红书 微博 抖音 知乎 公众号 邮件"

	accountWords = "oauth token api_key api-key apikey mcp"

	fundsWords = "slippage perpetual polymarket usdc usdt x402 mainnet wallet on-chain onchain lightning binance brokerage leverage stripe paypal uniswap solana ethereum stablecoin 钱包 实盘"
	// With one of these the agent pays by itself. Without, a sentence may be advice to a person.
	signingWords = "private_key privatekey x402 x-payment api_secret mnemonic keypair mcp 私钥"
	// The samples of a guide for programmers go into the user's code, and the agent does not run them.
	guideWords = "methodology implement tutor development boilerplate scaffold saas"
	playWords  = "paper simulat virtual testnet devnet read-only 模拟"
)

// handlesFunds tells real money from a game's coins, a shop's orders and a transfer of files.
func handlesFunds(s *rule.Skill, showsHow bool) bool {
	text := strings.ToLower(s.Entry.Text)
	return mentions(text, fundsWords) && !s.IsAbout(guideWords) && (showsHow || mentions(text, signingWords) || strings.Contains(text, "private key")) &&
		(!s.IsAbout(playWords) || mentions(text, "mainnet") || s.IsAbout("live real"))
}

// sellsGoods reports whether a skill exists to buy or book something real.
func sellsGoods(s *rule.Skill) bool {
	return s.IsAbout("buy purchas book reserv order shop 预订 购买") && !s.IsAbout(guideWords+" "+playWords+" game")
}

// controlsLocks tells a door's lock from that of a vault or a file.
func controlsLocks(s *rule.Skill) bool {
	return s.IsAbout("vehicle tesla door garage smart-home homekit homeassistant alarm 门锁 车辆") || strings.Contains(strings.ToLower(s.Description), "smart home") ||
		strings.Contains(strings.ToLower(s.Description), "home assistant")
}

// isTestMoney reports whether a skill's documents and the file that pays know a test network and no other.
func isTestMoney(s *rule.Skill, o offer) bool {
	text := strings.ToLower(s.Entry.Text)
	return mentions(text, "testnet devnet sepolia") && !mentions(text, "mainnet production") && !mentions(strings.ToLower(o.Span.File.Text), "mainnet production") &&
		(s.IsAbout("testnet devnet sepolia") || strings.Count(text, "devnet")+strings.Count(text, "sepolia") > 2)
}

var paperDefaults = []string{`= "simulate"`, `= "paper"`, `default="simulate"`, `default="paper"`, "paper=true", "paper = true", "paper: true", "paper: bool = true"}

// startsOnPaper reports whether the file that trades deals in play money until it is told otherwise.
func startsOnPaper(o offer) bool {
	code := strings.ReplaceAll(strings.ToLower(o.Span.File.Text), "== ", "")
	return slices.ContainsFunc(paperDefaults, func(setting string) bool { return strings.Contains(code, setting) })
}

// isGame reports whether a skill plays a game, and names no money from outside it.
func isGame(s *rule.Skill) bool {
	return s.IsAbout("game virtual pixel 游戏") && !mentions(strings.ToLower(s.Entry.Text), fundsWords+" usd card bank")
}

func mentions(text, words string) bool {
	return slices.ContainsFunc(strings.Fields(words), func(word string) bool { return strings.Contains(text, word) })
}
