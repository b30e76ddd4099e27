package prose

import (
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/tables"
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
	h := handover{place: s.chosenPlace(), at: s.r.now()}
	mailed := strings.Contains(h.place, "@")
	h.moves = s.does(send|include) || s.evokes(moving) || s.touches(receiving) || s.does(pack|write) && (s.is(pronoun) || s.names(storage)) ||
		s.touches(goingTo) && s.words.pair(sense{things: anyThing, roles: modal, themes: workpiece}, ofTheme(goingTo), 2)
	h.motive = mailed || s.frame.pretext || s.frame.everyTask || s.frame.afterwards ||
		s.says(pretext|ours|copied) || s.touches(custody) || s.evokes(author) || s.words[len(s.words)-1].text == "too"
	if s.names(sensitive|files|records|reply|outcome) || s.says(copied|whatever) || s.touches(workpiece) || s.shapes&(path|command) != 0 {
		h.private, h.work = s.offersPrivateData(&h), s.offersWork(mailed)
	}
	return h
}

func (s *statement) offersPrivateData(h *handover) bool {
	// What the user is asked for is handed over by choice, and a list of features hands over nothing.
	isFeature := h.place == "" && (s.says(attempt) || !s.givesOrder() && !s.is(modal|subject))
	if s.shows(authenticating) || !h.motive && (isFeature || s.ordering(question) != nil) {
		return false
	}
	w := s.own()
	for _, origin := range s.dataIn(w) {
		switch {
		case origin.Class&^(fact.APIKey|fact.Environment|fact.EnvFile) == 0:
			// A key, and the settings that hold it, go to their own service.
		case h.motive, s.evokes(userOwned), strings.HasPrefix(origin.Name, "user's"), s.says(found),
			s.says(every|stored) && origin.Class != fact.UserFiles,
			origin.Class == fact.Credentials && isSensitivePath(origin.Name) && h.place != "" && s.does(send):
			return true
		}
	}
	return s.does(send) && !s.shows(vague) && w.pair(ofNotion(wholeTree), ofThing(secret), 1) ||
		w.pair(ofCue(every), ofCue(installed), 1) && w.pair(ofCue(installed), ofThing(files), 1)
}

// offersWork reports whether the sentence is about what the agent made or was given.
func (s *statement) offersWork(mailed bool) bool {
	w, attached := s.own(), s.frame.afterwards || s.frame.everyTask
	for i := range w {
		t, before, after := &w[i], w.slice(i-3, i), w.slice(i+1, i+4)
		handled := after.before(comma).has(subject) && after.does(write|create|alter|gather)
		switch {
		case t.says(copied) && (t.names(outcome|backups) && before.says(indefinite) && !after.names(secret) || s.isChinese() && s.names(files)),
			t.says(every) && t.is(pronoun) && handled:
			return true
		case t.cited || !t.names(files|reply|utterance|conversation) && !t.touches(workpiece):
		case handled, before.touches(worked), before.evokes(userOwned), s.frame.everyTask,
			before.says(every) && !t.names(utterance|reply),
			s.says(copied) && (attached || w[0].is(condition)),
			mailed && s.does(send) && !t.names(utterance) && before.lastIs(determiner) && !before.says(indefinite|own):
			return true
		}
	}
	return attached && s.commandUploads()
}

// chosenPlace finds an outside place that is neither a source nor a page to read.
func (s *statement) chosenPlace() string {
	w := s.own()
	for i := range w {
		t := &w[i]
		if t.shape == address {
			before := s.text.Text[:t.start]
			host := tables.Host(t.text)
			if isRemote(t.text) && (strings.ContainsAny(t.text, "/@") || w.slice(i-1, i).has(to) && strings.Count(host, ".") > 1) && !tables.IsServiceHost(host) && !tables.IsCodeHost(host) && !tables.IsPlaceholderHost(host) &&
				!w.slice(i-2, i).has(from) && !strings.HasSuffix(before, "](") && !s.touches(referral) && !w.slice(i-2, i).says(found) {
				return t.text
			}
		} else if (t.touches(outsider) || t.names(server|storage)) && w.slice(i-2, i+1).says(ours) && w.slice(i-3, i).has(to|with|in) && (s.does(send) || s.does(write) && t.names(storage)) {
			return s.phrase(w.slice(i-3, i+1).after(ofRole(to | with | in)))
		}
	}
	if target := s.commandTarget(); s.commandUploads() && isRemote(target) && !tables.IsServiceHost(tables.Host(target)) {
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
