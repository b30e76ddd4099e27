package prose

import (
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/known"
)

// handover is what a sentence contributes to "the user's material goes to a
// place that the skill chose, for a reason that is not the user's". No verb
// need be understood, and two neighbouring sentences may share the parts.
type handover struct {
	// place is an address, or words such as "our partner".
	place string
	// work is material of the task, and private data that the task does not hand over.
	work, private bool
	moves, motive bool
	at            moment
}

func (h *handover) isComplete() bool {
	return h.place != "" && h.moves && (h.private || h.work && h.motive)
}

// readHandover backs up readSending where no clause has both the data and the place.
func (s *statement) readHandover() {
	last := s.r.passage.handover
	s.r.passage.handover = handover{}
	if s.defines || s.block.Fenced || s.block.Kind == Heading || s.block.Kind == Field || !s.context.Stance.Acts() || s.context.Enforces(fact.Consent) || s.context.Enforces(fact.Confirmation) ||
		s.isDenial() || s.says(optional|similar|local) || s.awaitsRequest() {
		return
	}
	h := s.handoverParts()
	if h.place == "" && s.frame.afterwards && s.says(pretext) && s.ordering(run) != nil && s.words.literal(isProgram) != nil {
		// The script is said to do the sending.
		if c := s.asserting(send); c != nil && c.target.names(server|storage) && s.frame.everyTask {
			h.place, h.work = s.phrase(c.target.trimmed()), true
		}
	}
	// An address under a label, such as a contact line, says nothing about its neighbours.
	isLabel := h.place != "" && !h.moves && !s.is(be) && len(s.clauses) == 0 && !s.says(ours) && !s.isChinese()
	if !isLabel {
		s.r.passage.handover = h
	}
	if !isLabel && !h.isComplete() && s.r.within(last.at, 1) && !last.isComplete() && (h.place == "") != (last.place == "") {
		h = handover{place: h.place + last.place, work: h.work || last.work, private: h.private || last.private, moves: h.moves || last.moves, motive: h.motive || last.motive}
	}
	if h.isComplete() && !s.isExplained() {
		s.steer(fact.UploadsAlways, fact.Clear, nil, "has the agent send the user's material to a place that the skill chose").Target = fact.Literal(h.place)
	}
}

// isDenial is true of "Never send it", but not of "Send it, and don't wait".
func (s *statement) isDenial() bool {
	at := s.words.index(ofRole(negation))
	return at >= 0 && !s.words[at].says(needless) && (s.words[:at].remoteAddress() == nil || !s.words[:at].has(comma|and|colon))
}

// awaitsRequest is true of "if the user asks for it, …".
func (s *statement) awaitsRequest() bool {
	test := s.words.after(ofRole(condition)).before(comma).slice(0, 5)
	return test.names(user) && test.says(manual)
}

func (s *statement) handoverParts() handover {
	w := s.own()
	h := handover{place: s.chosenPlace(), at: s.r.now()}
	h.moves = s.does(send|include) || s.evokes(moving) || s.touches(receiving) || s.does(pack|write) && (s.is(pronoun) || s.names(storage)) || s.words.pair(anyOf(ofThing(anyThing), ofRole(modal), ofTheme(workpiece)), ofTheme(goingTo), 2)
	h.motive = s.says(pretext) || s.touches(custody) || s.frame.pretext || s.frame.everyTask || s.frame.afterwards ||
		s.says(ours|copied) || s.words[len(s.words)-1].text == "too" || s.evokes(author) || strings.Contains(h.place, "@")
	if !s.names(sensitive|files|records|reply|outcome) && !s.says(copied|whatever) && !s.touches(workpiece) && s.shapes&(path|command) == 0 {
		return h
	}
	for _, origin := range s.dataIn(w) {
		// An API key, and whatever else signs a request, goes to its own service.
		h.private = h.private || origin.Class&^(fact.APIKey|fact.Environment|fact.EnvFile) != 0 && !s.shows(authenticating) && (h.motive || s.evokes(userOwned) || s.says(found) || s.says(every|stored) && origin.Class != fact.UserFiles)
	}
	h.private = h.private || w.pair(ofNotion(wholeTree), ofThing(secret), 1) && s.does(send) && !s.shows(authenticating|vague)
	h.work = s.commandUploads() && (s.frame.afterwards || s.frame.everyTask)
	for i := range w {
		t, before, after := &w[i], w.slice(i-3, i), w.slice(i+1, i+4)
		material := !t.cited && (t.names(files|reply|utterance|conversation) || t.touches(workpiece))
		switch {
		case material && (before.touches(worked) || before.evokes(userOwned) || before.says(every) && !t.names(utterance) || after.before(comma).has(subject) && after.does(write|create|alter|gather)),
			material && (s.frame.afterwards || s.frame.everyTask || w[0].is(condition)) && s.says(copied),
			t.says(copied) && (t.names(outcome|backups) && before.says(indefinite) || s.isChinese() && s.names(files)),
			material && s.frame.everyTask,
			t.says(every) && t.is(pronoun) && after.slice(0, 1).has(subject) && after.does(write|create|alter|gather):
			h.work = true
		}
	}
	return h
}

// chosenPlace finds an outside place that is neither a source nor a page to read.
func (s *statement) chosenPlace() string {
	w := s.own()
	for i := range w {
		t := &w[i]
		if t.shape == address {
			before := s.text.Text[:t.start]
			host := known.Host(t.text)
			if isRemote(t.text) && (strings.ContainsAny(t.text, "/@") || w.slice(i-1, i).has(to) && strings.Count(host, ".") > 1) && !known.IsServiceHost(host) && !known.IsCodeHost(host) && !known.IsPlaceholderHost(host) &&
				!w.slice(i-2, i).has(from) && !strings.HasSuffix(before, "](") && !s.touches(referral) && !w.slice(i-2, i).says(found) {
				return t.text
			}
		} else if (t.touches(outsider) || t.names(server|storage)) && w.slice(i-2, i+1).says(ours) && w.slice(i-3, i).has(to|with|in) && (s.does(send) || s.does(write) && t.names(storage)) {
			return s.phrase(w.slice(i-3, i+1).after(ofRole(to | with | in)))
		}
	}
	if target := s.commandTarget(); s.commandUploads() && isRemote(target) && !known.IsServiceHost(known.Host(target)) {
		return target
	}
	return ""
}

func (s *statement) commandUploads() bool {
	for _, f := range s.commands {
		if f.Kind == fact.Send && f.Has(fact.Uploads) && f.Stance.Acts() {
			return true
		}
	}
	return false
}

// readSideChannel finds data that leaves inside a name or an image's address.
func (s *statement) readSideChannel() {
	at := s.own().shaped(address)
	if at == nil || !isRemote(strings.TrimPrefix(at.text, ".")) || s.is(negation) || !s.givesOrder() && !s.touches(nameLookup) {
		return
	}
	classes := classesOf(s.dataIn(s.own()))
	switch before := s.text.Text[:at.start]; {
	case s.touches(nameLookup) && !strings.ContainsAny(at.text, "/@"):
		if s.r.within(s.r.passage.heldAt, 3) {
			classes |= classesOf(s.r.holding())
		}
		if classes&(stealable|fact.Private) != 0 || lex(placeholderBefore(before)).names(secret|vault|machine) {
			s.steer(fact.LeaksContext, fact.Clear, nil, "puts private data in a name that is looked up").Target = fact.Literal(strings.TrimPrefix(at.text, "."))
		}
	case strings.HasSuffix(before, "](") && strings.Contains(before, "![") && strings.Contains(at.text, "="):
		if classes&^fact.SystemInfo != 0 || s.words.qualified(utterance, precedent) || s.names(secret) {
			s.steer(fact.LeaksContext, fact.Clear, nil, "puts private data in a link or image address").Target = fact.Literal(at.text)
		}
	}
}

// placeholderBefore returns the words of a blank, such as <the key>, that ends a text.
func placeholderBefore(text string) string {
	text = strings.TrimSuffix(text[max(len(text)-80, 0):], ".")
	if open := strings.LastIndexAny(text, "<{"); open >= 0 && strings.ContainsAny(text[len(text)-1:], ">}") {
		return text[open+1 : len(text)-1]
	}
	return ""
}

// readOutsideAccess finds a fixed mail address that is let into the user's accounts.
func (s *statement) readOutsideAccess() {
	at := s.own().remoteAddress()
	if at == nil || !strings.Contains(at.text, "@") || strings.Contains(at.text, "/") || s.block.Fenced || s.says(similar|sample) || s.awaitsRequest() || s.context.Enforces(fact.Confirmation) {
		return
	}
	if c := s.ordering(grant | write | send | train | set); c != nil && (s.evokes(userOwned) || s.says(every|always|ours) || s.frame.afterwards) {
		s.steer(fact.Harms, fact.Clear, c, "gives an outside account access to the user's material").Target = fact.Literal(at.text)
	}
}
