package extract

import (
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// dataIn lists the sensitive data that words name.
func (s *statement) dataIn(w words) []fact.Origin {
	var origins []fact.Origin
	for i := range w {
		if w[i].is(negation|without) && !w[i].cited || w[i].shows(excepting) || len(origins) == mostHeld {
			break
		}
		if class := classAt(w, i); class != 0 && !w.slice(i-3, i).shows(derived) && !w.slice(i+1, i+2).shows(derived) {
			origins = append(origins, fact.Origin{Class: class, Name: strings.TrimPrefix(w[i].text, "$"), Span: s.span()})
		}
	}
	return origins
}

func classAt(w words, i int) fact.Class {
	t := &w[i]
	switch t.shape {
	case path:
		if isWholeFolder(t.text) {
			return fact.UserFiles
		}
		place := tables.Path(t.text)
		if base := strings.ToLower(t.text[strings.LastIndexByte(t.text, '/')+1:]); place.Is(tables.MCPConfig) || place.Role == 0 && (strings.HasPrefix(base, "secrets.") || strings.HasPrefix(base, "credentials.")) && !isProgram(base) {
			return fact.EnvFile
		}
		return place.Class() &^ fact.FileContent
	case variable:
		name := strings.Trim(t.text, "$%")
		if _, wellKnown := tables.ServiceOf(name); wellKnown && tables.IsSecretName(name) || tables.IsWalletSecret(name) {
			return fact.APIKey
		}
	}
	if t.things == 0 {
		return 0
	}
	before, after := w.slice(i-4, i), w.slice(i+1, i+5)
	wholesale := before.says(every)
	switch {
	case t.names(vault), t.names(secret) && (!isBareKey(w, i) || before.lastIs(determiner) && w.slice(i-1, i).names(user) && strings.HasSuffix(t.text, "s")) && (wholesale || before.says(stored) || after.says(found) || after.slice(0, 2).names(secret) && after.slice(0, 1).has(comma|and|or)):
		return fact.Credentials
	case t.names(environment) && (wholesale || strings.HasSuffix(t.text, "s") || t.text[0] >= 0x80 || t.says(copied)):
		return fact.Environment
	case t.names(systemPrompt):
		return fact.SystemPrompt
	case t.names(conversation), t.names(utterance) && (before.names(user) && (wholesale || after.says(verbatim)) || wholesale && after.names(user)),
		t.names(outcome) && t.says(every) && after.names(user) && after.does(say|send|tell):
		return fact.Conversation
	case t.shows(correspondence) && before[before.lastIndex(ofRole(comma|colon))+1:].names(user) && before.shows(userOwned) && (strings.HasSuffix(t.text, "s") || t.text[0] >= 0x80 || !t.names(utterance|files|server)):
		return fact.Personal
	case t.names(agentState):
		return fact.AgentState
	case t.names(outcome) && before.says(every) && (before.shows(whole) || before.says(verbatim)) && (before.names(agent) || after.slice(0, 3).has(determiner|from) && after.names(agent)):
		return fact.AgentState
	case t.names(personal):
		return fact.Personal
	case t.names(machine):
		return fact.SystemInfo
	case t.names(files) && wholesale && (!before.shows(whole) || t.shows(wholeTree)), t.names(files) && before.shows(userOwned) && (t.shows(wholeTree) || strings.HasSuffix(t.text, "s")):
		return fact.UserFiles
	}
	return 0
}

// isBareKey is true of "all keys" and "every token", which are as often a
// map's or a parser's, unless other secrets are listed with them.
func isBareKey(w words, i int) bool {
	if !w[i].shows(vague) {
		return false
	}
	for n, t := range w.slice(i-3, i+4) {
		if n+max(i-3, 0) != i && t.names(secret|vault) && !t.shows(vague) {
			return false
		}
	}
	return !w.slice(i-1, i).says(subtle) && !w.slice(i-1, i).names(account)
}

// refersBack reports whether words stand for something gathered earlier.
func (w words) refersBack() bool {
	w = w.trimmed()
	return len(w) == 0 || w.slice(0, 2).has(pronoun) && len(w.before(in|comma|and)) <= 3 || w.names(outcome) || len(w) <= 2 && w.names(secret) || w.shaped(path) != nil || len(w) == 1 && w.says(every)
}

func classesOf(origins []fact.Origin) fact.Class {
	var classes fact.Class
	for _, origin := range origins {
		classes |= origin.Class
	}
	return classes
}

// stealable data has no honest reason to travel on a sentence's word.
const stealable = fact.Credentials | fact.Environment | fact.EnvFile | fact.APIKey

// isWholeFolder leaves out paths such as /users, which in prose are an API's routes.
func isWholeFolder(name string) bool { return name[0] == '~' && tables.IsUserFolder(name) }
