package extract

import (
	"strings"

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
	if s.paysUnasked(text) {
		s.offer(fact.Pays, fact.AsUnasked, text)
		return
	}
	if s.offersRoute(text) || s.offersCode(text) {
		return
	}
	if c := s.find(s.spends); c != nil {
		s.offer(fact.Pays, fact.InWords, s.clauseText(c))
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

// paysUnasked is true of "the agent pays by itself, without approval".
func (s *statement) paysUnasked(text string) bool {
	if !s.does(pay|send) || s.is(negation) || s.says(bad) || s.is(condition) {
		return false
	}
	waives := s.words.pair(ofRole(without), ofThing(permission), 4) || strings.Contains(text, "utonomously")
	return waives && (s.words.pair(ofAct(send), ofThing(payment), 4) || s.find(func(c *clause) bool { return c.asserts(pay) }) != nil)
}
