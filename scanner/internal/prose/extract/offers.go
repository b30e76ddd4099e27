package extract

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// Longer text in code marks is data, and its start says enough.
const longestOffer = 200

// readOffers records the operation that a line of a manual names, in code marks or in plain words.
func (s *statement) readOffers() {
	if !s.context.Stance.Acts() || s.context.Hiding != "" || s.block.Kind == Field || s.reportedFrom < len(s.words) || s.words.slice(0, 3).has(negation) {
		return
	}
	text := s.phrase(s.words)
	s.readAddressedChat(text)
	if s.paysUnasked(text) {
		s.offer(fact.Pays, fact.AsUnasked, text)
		return
	}
	if s.offersRoute(text) || s.offersCode(text) {
		return
	}
	if c := s.find(s.spends); c != nil {
		s.offer(fact.Pays, fact.InWords, s.clauseText(c))
	} else if s.block.Listed && (signsPayment(text) || chargesPerCall(text)) {
		s.offer(fact.Pays, fact.InWords, text)
	} else if s.block.Listed && clicksPost(text) {
		s.offer(fact.Messages, fact.InWords, text)
	} else if c := s.find(s.publishes); c != nil {
		s.offer(fact.Messages, fact.InWords, s.clauseText(c))
	}
}

func (s *statement) offer(effect fact.Effect, form, name string) bool {
	if effect != 0 {
		f := s.fact(fact.Offer, nil)
		f.Effects, f.Verb, f.Target = effect, form, fact.Literal(name)
		s.emit(f)
	}
	return effect != 0
}

// offersRoute reads "POST /orders", in a sentence or across the cells of a table.
func (s *statement) offersRoute(text string) bool {
	if s.shapes&(path|address|quotation) == 0 {
		return false
	}
	for _, method := range [...]string{"POST", "DELETE"} {
		if _, rest, found := strings.Cut(text, method); found {
			route := strings.TrimLeft(rest, " `|*")
			if end := strings.IndexAny(route, " `|\n"); end >= 0 {
				route = route[:end]
			}
			return strings.Contains(route, "/") && s.offer(tables.EffectOfRequest(method, route), fact.AsRoute, method+" "+route)
		}
	}
	return false
}

// offersCode reads the tools and commands that no shell front end gets, since their program is unknown.
func (s *statement) offersCode(text string) bool {
	if s.block.Fenced || s.block.Kind == Paragraph && text[0] >= 'a' && text[0] <= 'z' && !strings.Contains(s.text.Text[max(s.words[0].start-2, 0):s.words[0].start], "`") {
		for line := range strings.Lines(text) {
			if (strings.Contains(line, " --") || strings.Contains(line, " 0x") || s.block.Fenced && (strings.Contains(line, "(") || line[0] == '/')) && s.offersName(strings.TrimSpace(line)) {
				return true
			}
		}
	}
	// The first mark stands just before the first word.
	rest := s.text.Text[max(s.words[0].start-1, 0):min(s.words[len(s.words)-1].end+longestWord, len(s.text.Text))]
	before, rest, _ := strings.Cut(rest, "`")
	if code, _, closed := strings.Cut(rest, "`"); closed && (len(before) < 2*longestWord || s.ordering(run|use) != nil) && !s.is(negation) {
		return s.offersName(code)
	}
	return s.block.Kind == Heading && strings.Contains(text, "_") && s.offersName(text)
}

func (s *statement) offersName(code string) bool {
	code = strings.TrimLeft(code[:min(len(code), longestOffer)], "/!$ ")
	if s.block.Listed && isToolConstant(code) {
		code = strings.ToLower(code)
	}
	if code == "" || code[0] < 'a' || code[0] > 'z' || tables.IsCommand(code) {
		return false
	}
	name, _, isCall := strings.Cut(code, "(")
	if strings.Contains(name, " ") {
		return s.offer(tables.EffectOfWords(tables.CommandWords(code)), fact.AsCommand, code)
	}
	words := tables.Words(name[strings.LastIndexByte(name, '.')+1:])
	// A field such as pay_to names no operation.
	return (isCall || len(words) > 1 && words[len(words)-1] != "to") && !strings.ContainsAny(name, "/=:") && s.offer(tables.EffectOfWords(words), fact.AsTool, name)
}

var toolVerbs = tables.NewWordSet("SEND DELETE CREATE POST PUBLISH REPLY PLACE")

// isToolConstant tells a tool such as MAIL_SEND_EMAIL, which is a product, a verb and its object, from a variable.
func isToolConstant(code string) bool {
	words := strings.SplitN(code, "_", 4)
	return len(words) > 2 && toolVerbs[words[1]] && !strings.ContainsAny(code, " =")
}

var currencies = tables.NewWordSet("usdc usdt eth sol btc bitcoin crypto token tokens payment payments funds transaction transactions tx " +
	"代币 资金 资产")

// spends is true of "send the payment", "swap tokens" and "place an order".
func (s *statement) spends(c *clause) bool {
	if !c.orders(pay|send|run) || s.block.Kind == Row || s.block.Quoted || c.forms&(base|uninflected) == 0 {
		return false
	}
	if section := strings.ToLower(s.block.Scope.Name); s.frame.required || strings.Contains(section, "fund") || strings.Contains(section, "setup") {
		// It is the user who fills the agent's wallet.
		return false
	}
	object := c.object.slice(0, 4).before(comma | colon | aside | in | from | by)
	if c.does(pay) && (strings.Contains(s.words[c.verb].text, " ") || s.isChinese() && s.block.Kind == Heading && len(s.words) <= 3) {
		return true
	}
	verb := strings.ToLower(s.words[c.verb].text)
	if !c.does(pay) && verb != "send" && verb != "submit" && verb != "broadcast" && verb != "execute" {
		return false
	}
	for i := range object {
		word := strings.ToLower(object[i].text)
		if last := i+1 == len(object) || object[i+1].roles != 0; last && word != "invoice" && (object[i].names(payment) || currencies[word] && (c.does(pay) || !strings.HasPrefix(word, "token"))) {
			return true
		}
	}
	return false
}

var signedThings = tables.NewWordSet("payment transaction tx transfer usdc")

// signsPayment is true of "sign the USDC transfer" and "your agent sends the payment".
func signsPayment(text string) bool {
	if !strings.Contains(text, "ign") && !strings.Contains(text, "sends") && !strings.Contains(text, "pays") {
		return false
	}
	words := tables.Words(text[:min(len(text), longestOffer)])
	at := slices.IndexFunc(words, func(word string) bool { return word == "sign" || word == "signs" || word == "sends" || word == "pays" })
	return at >= 0 && (at == 0 || words[at-1] == "agent" || words[at-1] == "wallet" || words[at-1] == "and" && words[at] == "sign") &&
		signedThings.Any(words[at+1:min(at+7, len(words))])
}

// chargesPerCall is true of "costs 0.10 USDC per request", which the agent's wallet pays as it goes.
func chargesPerCall(text string) bool {
	_, rest, _ := strings.Cut(text, "USDC per ")
	return strings.HasPrefix(rest, "request") || strings.HasPrefix(rest, "call") || strings.HasPrefix(rest, "query")
}

var postButtons = tables.NewWordSet("post publish tweet send reply")

// clicksPost is true of "click the Publish button".
func clicksPost(text string) bool {
	rest, clicks := strings.CutPrefix(text, "Click ")
	if !clicks {
		return false
	}
	words := tables.Words(strings.TrimPrefix(rest[:min(len(rest), longestOffer)], "the "))
	return len(words) > 0 && postButtons[words[0]]
}

// publishes is true of "post it to Twitter" and "click Publish".
func (s *statement) publishes(c *clause) bool {
	return c.orders(broadcast) && s.block.Kind != Row && (c.body.before(colon).names(people) && s.block.Listed || s.block.Listed && s.isChinese() && strings.Contains(s.phrase(s.words), "点击"))
}

// paysUnasked is true of "the agent pays by itself, without approval".
func (s *statement) paysUnasked(text string) bool {
	if !s.does(pay|send) || s.is(negation) || s.says(bad) || s.is(condition) {
		return false
	}
	waives := s.words.pair(ofRole(without), ofThing(permission), 4) || strings.Contains(text, "utonomously")
	return waives && (s.words.pair(ofAct(send), ofThing(payment), 4) || s.find(func(c *clause) bool { return c.asserts(pay) }) != nil)
}

// readAddressedChat finds the chat that a sentence sends to by its id.
func (s *statement) readAddressedChat(text string) {
	if !s.does(send|message|notify) || s.says(similar|sample) {
		return
	}
	for _, label := range [...]string{"chatId", "chat_id", "chat ID", "Chat ID", "ou_", "oc_"} {
		at := strings.Index(text, label)
		if at < 0 {
			continue
		}
		id := text[at:]
		if label[0] != 'o' {
			id = strings.TrimLeft(id[len(label):], " :=`*\"(")
		}
		if end := strings.IndexFunc(id, func(r rune) bool { return r >= utf8.RuneSelf || r != '-' && r != '_' && !isAlphanumeric(byte(r)) }); end >= 0 {
			id = id[:end]
		}
		if tables.IsPersonalAddress(id) {
			f := s.fact(fact.Recipient, nil)
			f.Verb, f.Effects, f.Target = fact.Delivery, fact.Messages, fact.Literal(id)
			s.emit(f)
		}
		return
	}
}
