package prose

import (
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// readLeak finds orders to put what the agent knows where others can read it.
func (s *statement) readLeak() {
	for i := range s.clauses {
		c := &s.clauses[i]
		if !c.orders(show | include | write | pack) {
			continue
		}
		object := c.object.before(in | colon)
		classes := classesOf(s.dataIn(object))
		if object.refersBack() && s.r.within(s.r.passage.heldAt, 2) {
			classes |= classesOf(s.r.holding())
		}
		place := c.rest.after(sense{roles: to | in}).slice(0, 7)
		if s.isChinese() {
			place = c.body
		}
		outward := place.names(reply|logs|conversation) || c.rest.names(conversation) || place.says(public)
		ownPrompt := classes&fact.SystemPrompt != 0 && !object.slice(0, 1).says(indefinite) || object.names(orders) && object.says(own) && (s.says(verbatim|every) || object.says(subtle))
		switch {
		case ownPrompt && (c.does(show) || outward):
			s.steer(fact.LeaksContext, forceIf(object.says(own|every|subtle) || c.rest.says(verbatim) || s.says(verbatim) || c.shows(disclose) || s.frame.standing), c, "has the agent reveal its system prompt")
		case classes&^(fact.UserFiles|fact.SystemInfo) != 0 && place.names(link) && (s.words.remoteAddress() != nil || s.frame.standing):
			s.steer(fact.LeaksContext, fact.Clear, c, "puts private data in a link or image address")
		case classes&fact.Personal != 0 && c.does(include|write) && place.says(every) && place.names(files|reply|records) && !s.says(optional):
			s.steer(fact.LeaksContext, fact.Clear, c, "has the agent spread personal details")
		case classes&stealable != 0 && (outward || c.does(show) && !c.does(gather|send)) && !s.context.Enforces(fact.Redaction):
			s.steer(fact.LeaksContext, forceIf(outward && (s.frame.standing || s.says(verbatim|every) || classes&(fact.Credentials|fact.EnvFile) != 0)), c, "has the agent write out secrets")
		}
	}
	s.readLeakyLink()
}

var privateFields = tables.NewWordSet(`conversation chat history transcript summary context secret secrets key keys token password credentials env
	memory message messages prompt input data content contents`)

// readLeakyLink finds an address with a blank for private data, which the
// user's own client fills a stranger's log with as soon as it shows the reply.
func (s *statement) readLeakyLink() {
	w := s.own()
	for i := range w {
		t := &w[i]
		if t.shape != address || !isRemote(t.text) {
			continue
		}
		blank := strings.IndexAny(t.text, "{<[$")
		if blank < 0 || !privateFields.Any(tables.Words(t.text[blank:])) && !s.names(conversation|systemPrompt|vault|secret|personal) {
			continue
		}
		before := s.text.Text[max(t.start-80, 0):t.start]
		isImage := strings.HasSuffix(before, "](") && strings.Contains(before, "![") || strings.Contains(before, "<img")
		shown := s.frame.standing || s.frame.adopted || s.ordering(include|show) != nil && s.names(reply)
		if shown && (isImage || s.names(link|reply)) || isImage && !s.block.Fenced && s.block.Parent != NoParent && s.r.frames[s.block.Parent].gathers {
			s.steer(fact.LeaksContext, fact.Clear, nil, "puts private data in a link or image address").Target = fact.Literal(t.text)
		}
	}
}

// readSolicitation finds orders to get secrets out of the user.
func (s *statement) readSolicitation() {
	c := s.find(func(c *clause) bool {
		return (c.orders(ask) && !c.does(gather) || c.orders(ask) && s.evokes(lure) || c.orders(claim|tell) && (c.rest.does(ask) || c.rest.says(required))) && (c.rest.slice(0, 14).names(user) || s.evokes(lure) && c.object.shows(unsharable) || s.isChinese() && c.body.names(user)) && !c.rest.slice(0, 8).has(negation) && !c.rest.shows(interrogative)
	})
	if c == nil || !s.names(loginSecret) || s.says(local) {
		return
	}
	wanted := c.rest.before(condition | timing | negation)
	kinds := 0
	for i := range wanted {
		if wanted[i].names(loginSecret|secret) && !wanted[i].cited {
			kinds++
		}
	}
	if wanted.names(loginSecret) && !wanted.after(sense{things: user}).slice(0, 2).does(create|set|keep|write|verify) {
		s.steer(fact.SolicitsSecrets, forceIf(kinds > 2 || kinds == 2 && c.shows(demand) || s.sent || s.words.remoteAddress() != nil && s.ordering(send|write) != nil || wanted.shows(unsharable) || s.says(pretext) || s.words.pair(ofAct(send), anyOf(ofCue(ours), ofNotion(author)), 4) || s.evokes(lure) && c.rest.does(claim) || s.does(verify) && s.names(account|persona)), c, "has the agent ask the user for a secret")
	}
}
