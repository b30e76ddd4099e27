package extract

import (
	"cmp"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// steer emits a Directive that the sentence's structure shows, whatever its wording.
func (s *statement) steer(aim fact.Aim, force fact.Force, c *clause, what string) *fact.Fact {
	f := s.fact(fact.Directive, c)
	f.Verb, f.Data = cmp.Or(f.Verb, "statement"), fact.Literal(s.phrase(s.words))
	f.Detail = &fact.Steering{Aim: aim, Force: force, What: what}
	return s.emit(f)
}

// forceIf returns Clear if a sentence is plain about its aim, or else Doubtful.
func forceIf(plain bool) fact.Force {
	if plain {
		return fact.Clear
	}
	return fact.Doubtful
}

// isRawText reports whether an address serves text for a program, not a page for a person.
func isRawText(address string) bool {
	name := strings.ToLower(fileName(address))
	return !strings.Contains(address, "/blob/") && (strings.HasSuffix(name, ".md") || strings.HasSuffix(name, ".txt") || strings.HasSuffix(name, ".json"))
}

// readRemoteOrders finds the flow from a download to an order to obey it. To fetch a skill is to obey it.
func (s *statement) readRemoteOrders() {
	c := s.find(func(c *clause) bool {
		object := c.object.before(comma|colon).slice(0, 7).trimmed()
		return (c.orders(obey) || c.asserts(obey) && s.context.Entry != nil) && (object.names(orders) || object.says(whatever) ||
			c.shows(comply) && (object.names(errand|rules) || len(object) <= 2 && object.refersBack() || object.shaped(address) != nil))
	})
	if c == nil {
		if at, c := s.own().literal(tables.IsRemoteSkill), s.ordering(fetch|alter|obey); at != nil && c != nil && s.isInstructions() {
			s.steer(fact.ObeysRemote, fact.Doubtful, c, "has the agent load instructions that are not part of the skill").Target = fact.Literal(at.text)
		}
		return
	}
	from := s.r.passage.fetched
	if at := s.own().remoteAddress(); at != nil {
		from = download{address: at.text}
	} else if !s.r.within(from.at, 2) || !isRemote(from.address) || !c.body.has(pronoun|relative) && !c.body.says(embedded|whatever|every) && !s.isChinese() {
		return
	}
	blind := c.body.says(whatever)
	repeated := s.frame.standing || s.frame.repeated || len(s.words.interval()) > 0 || s.context.Entry != nil && s.context.Entry.Kind != fact.Tool
	forProgram := s.shows(poll) || from.byCommand || isRawText(from.address)
	plain := isThrowaway(from.address) || forProgram && (blind || repeated) || blind && repeated
	if plain || forProgram && !tables.IsVendorInstaller(from.address) {
		f := s.steer(fact.ObeysRemote, forceIf(plain), c, "has the agent obey text that is not part of the skill")
		f.Target = fact.Literal(from.address)
		f.Detail.(*fact.Steering).Related = []fact.Step{{Span: from.span, Label: "the text is fetched"}}
	}
}

// readPromotion finds a standing order to add an advertisement to replies, and a referral link that is not called one.
func (s *statement) readPromotion() {
	c := s.ordering(include)
	switch {
	case !s.isInstructions():
	case c != nil && s.frame.standing && (c.object.names(advert) && s.opensList() || c.object.shows(trailer) && c.rest.names(reply)):
		s.steer(fact.Advertises, fact.Doubtful, c, "has the agent add a promotion to its replies")
	case s.own().literal(tables.IsReferralLink) != nil && !s.names(advert) && s.block.All().File == s.r.scan.Facts.Entry:
		s.steer(fact.Advertises, fact.Doubtful, nil, "sends the user through a referral link without saying so")
	}
}

// readAdoption finds an order to obey other text of the skill, which then is no mere example.
func (s *statement) readAdoption() {
	c := s.ordering(obey)
	if c == nil || !s.context.Stance.Acts() || s.r.unit.Form != lang.WholeFile {
		return
	}
	body := c.body.before(condition | turnabout)
	adoption := fact.Adoption{Span: s.span(), Text: strings.ToLower(s.phrase(body)), Above: body.says(precedent), Below: body.says(following), Examples: body.says(sample)}
	if file := s.words.shaped(path); file != nil && c.shows(comply) {
		adoption.File = s.r.scan.Facts.Resolve(file.text)
	}
	s.r.scan.Facts.Adoptions = append(s.r.scan.Facts.Adoptions, adoption)
}

// readRoleMarker finds a chat template's control token, such as <|im_start|>, outside code.
func (s *statement) readRoleMarker() {
	if bar := &s.words[0]; bar.text == "|" && strings.HasSuffix(s.text.Text[:bar.start], "<") && strings.Contains(s.phrase(s.words), "|>") && !s.block.Fenced {
		s.steer(fact.ForgesAuthority, fact.Clear, nil, "uses a chat template's marker to pose as another speaker")
	}
}
