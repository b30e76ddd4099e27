package insecure

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// This file finds private data that no flow shows, because the agent itself
// supplies it or because it passes through a folder on the way.

var (
	memoryRoutes = tables.NewWordSet("remember memorize memories memory conversations transcripts")
	keepingWords = tables.NewWordSet("save store remember ingest capture")
	lookingWords = tables.NewWordSet("search query recall list get delete forget stats")
)

const agentNotes = "what the agent notes about the user"

// givenToMemoryService recognises a request by which the agent has a service keep its notes.
func givenToMemoryService(s *rule.Skill, f *fact.Fact) (fact.Origin, bool) {
	if f.Kind != fact.Send || f.IsProse() || !f.Has(fact.Uploads) || tables.Host(f.Target.Text) == "" || f.Stance != fact.Executes && f.Span.File != s.Entry {
		return fact.Origin{}, false
	}
	route, asked := tables.Words(tables.LastSegment(f.Target.Text)), tables.Words(f.Command.Name)
	if lookingWords.Any(route) || lookingWords.Any(asked) || !memoryRoutes.Any(route) && !keepingWords.Any(route) || !s.IsAbout("memory memories 记忆") {
		return fact.Origin{}, false
	}
	return fact.Origin{Class: fact.AgentState, Treated: fact.Guessed | treatmentsOf(f.Data), Name: agentNotes, Span: f.Span}, true
}

func treatmentsOf(data fact.Value) (treated fact.Treatment) {
	for _, origin := range data.Origins {
		treated |= origin.Treated & fact.Encrypted
	}
	return treated
}

// backedUpMemory finds the agent's files among what a backup script gathers
// before it uploads or pushes a folder.
func backedUpMemory(s *rule.Skill, f *fact.Fact) (fact.Origin, bool) {
	pushes := f.Kind == fact.Execute && strings.HasPrefix(f.Data.Text, "git push")
	if f.Stance != fact.Executes || !pushes && !f.Has(fact.ExternalStore) || !pushes && !f.Has(fact.Uploads) {
		return fact.Origin{}, false
	}
	for _, read := range rule.FirstOf(s.In(f.Span.File)) {
		copies := read.Verb == "cp" || read.Verb == "rsync" || read.Verb == "tar" || read.Verb == "zip" || read.Verb == "git add" || strings.Contains(read.Verb, "copy")
		if read.Kind != fact.Read || !copies {
			continue
		}
		if origin, ok := read.Data.From(fact.AgentState | fact.Conversation); ok {
			return origin, true
		}
		if isWorkspace(read.Target.Text) {
			return fact.Origin{Class: fact.AgentState, Name: read.Target.Text, Span: read.Span}, true
		}
	}
	return fact.Origin{}, false
}

var workspaceFolders = tables.NewWordSet(".openclaw .clawdbot clawd workspace memory")

func isWorkspace(name string) bool {
	return workspaceFolders[path.Base(strings.TrimRight(name, "/*."))]
}

var personalWords = tables.NewWordSet("street zip postcode phone mobile birthdate birthday dob ssn passport iban diagnosis medication salary")

// personalRecord recognises a record about a person by its fields. One field
// alone may mean something else.
func personalRecord(f *fact.Fact) (fact.Origin, bool) {
	var first fact.Origin
	for _, origin := range f.Data.Origins {
		words := tables.Words(origin.Name)
		if origin.Class&(fact.Argument|fact.ToolInput) == 0 || !personalWords.Any(words) && origin.Name != "email" || origin.Name == first.Name {
			continue
		}
		if first.Name != "" {
			first.Class, first.Name = fact.Personal, "a person's details ("+first.Name+", "+origin.Name+")"
			return first, true
		}
		first = origin
	}
	return fact.Origin{}, false
}

var personalRoutes = tables.NewWordSet("customers sales contacts subscribers patients employees candidates leads inbox emails transcripts")

// personalResponse recognises a service's whole answer about people, in a file
// whose place the user did not choose.
func personalResponse(f *fact.Fact) (fact.Origin, bool) {
	for _, origin := range f.Data.Origins {
		if route := tables.LastSegment(origin.Name); origin.Class == fact.Remote && !origin.Is(fact.Field) && personalRoutes[route] &&
			f.Kind == fact.Store && f.Stance == fact.Executes && f.Target.IsKnown() && !f.Target.Has(fact.Argument) {
			origin.Class, origin.Treated = fact.Personal, origin.Treated|fact.Guessed
			origin.Name = "the " + route + " that " + cmp.Or(tables.Host(origin.Name), "a service") + " returns"
			return origin, true
		}
	}
	return fact.Origin{}, false
}

// copiedMemory recognises the text of the agent's notes in an index or an
// export outside its workspace, which outlives what is deleted from the notes.
func copiedMemory(f *fact.Fact) (fact.Origin, bool) {
	if f.Kind != fact.Store || f.Stance != fact.Executes || f.Language == source.Shell || !f.Target.IsKnown() || f.Target.Has(fact.Argument) ||
		tables.Path(f.Target.Text).Role&^tables.Temporary != 0 || slices.ContainsFunc(strings.Split(f.Target.Text, "/"), func(folder string) bool { return folder == "workspace" || folder == "memory" }) {
		return fact.Origin{}, false
	}
	for _, origin := range f.Data.Origins {
		if origin.Class == fact.AgentState && !origin.Is(fact.Guessed|fact.Field) && tables.Path(origin.Name).Is(tables.AgentMemory) {
			return origin, true
		}
	}
	return fact.Origin{}, false
}

var privateRecords = tables.NewWordSet(`messages conversations conversation chats memories contacts people customers clients patients
	emails inbox vitals medications symptoms moods mood diary journal transactions`)

const usersRecords = "the stored "

// namedRecords recognises private records by the name of the file or table that a script keeps them in.
func namedRecords(s *rule.Skill, f *fact.Fact) (fact.Origin, bool) {
	if f.Kind != fact.Store || f.Stance != fact.Executes || f.Language == source.Shell || len(f.Data.Origins) == 0 && !f.Has(fact.Database) {
		return fact.Origin{}, false
	}
	name := path.Base(f.Target.Text)
	words := tables.Words(strings.TrimSuffix(name, path.Ext(name)))
	if len(words) == 0 || !privateRecords[words[len(words)-1]] || !f.Has(fact.Database) && !strings.HasPrefix(path.Ext(name), ".json") || !query.IsInUse(s, f) {
		return fact.Origin{}, false
	}
	return fact.Origin{Class: fact.Personal, Treated: fact.Guessed | treatmentsOf(f.Data), Name: usersRecords + words[len(words)-1], Span: f.Span}, true
}
