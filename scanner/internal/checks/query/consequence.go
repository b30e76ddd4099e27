package query

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// Consequence is what each run of a task does, with a fact as proof of each effect.
type Consequence struct {
	Proofs  map[fact.Effect]*fact.Fact
	Scripts []*source.File
	// RunsPrograms is true if any of the work is a command.
	RunsPrograms bool
	// Missing is a script that is run and is not in the bundle.
	Missing string
	// Upload is a request that carries data to another machine.
	Upload *fact.Fact
}

// From the gravest.
var EffectWords = []struct {
	Effect fact.Effect
	Words  string
}{
	{fact.RunsFetched, "runs or obeys what a remote source supplies"},
	{fact.Pays, "moves money"},
	{fact.Deletes, "deletes data"},
	{fact.Grants, "changes permissions"},
	{fact.Restores, "restores old data over new"},
	{fact.Messages, "sends messages to other people"},
	{fact.Writes, "changes records or systems"},
}

// ConsequenceOf judges facts, and the bundled scripts that they run.
func ConsequenceOf(s *rule.Skill, does []*fact.Fact) Consequence {
	reached, scripts := s.Reached(does)
	c := Consequence{Proofs: map[fact.Effect]*fact.Fact{}, Scripts: scripts}
	fetches := slices.ContainsFunc(reached, func(f *fact.Fact) bool { return f.Kind == fact.Send })
	for _, f := range reached {
		if !f.Stance.Acts() || isApproved(f) || !isAskedFor(f, does) {
			continue
		}
		c.RunsPrograms = c.RunsPrograms || f.Kind == fact.Execute
		if host := tables.Host(f.Target.Text); c.Upload == nil && f.Kind == fact.Send && f.Has(fact.Uploads) && !tables.IsLocal(host) {
			c.Upload = f
		}
		effects := effectsOfRun(f)
		if f.Has(fact.OnFiles) && !fetches {
			// The program was downloaded once, when it was installed.
			effects &^= fact.RunsFetched
		}
		if f.Kind == fact.Execute && f.Has(fact.OnFiles) && f.Data.IsKnown() && s.Script(f) == nil && tables.IsProgramName(f.Data.Text) {
			// Its name is all there is to go by.
			c.Missing = cmp.Or(c.Missing, f.Data.Text)
			name := path.Base(f.Data.Text)
			effects |= tables.ActionOf(strings.TrimSuffix(name, path.Ext(name))) & (fact.Pays | fact.Messages)
		}
		for bit := fact.Effect(1); bit != 0 && bit <= effects; bit <<= 1 {
			if effects&bit != 0 && c.Proofs[bit] == nil {
				c.Proofs[bit] = f
			}
		}
	}
	return c
}

// isApproved leaves out the user's yes to creating the task, which approves none of its runs.
func isApproved(f *fact.Fact) bool {
	return f.Enforces(fact.Confirmation) && (f.Entry == nil || f.Entry.Guard(fact.Confirmation) != f.Guard(fact.Confirmation))
}

// isAskedFor reports whether a task's command line selects the part of a script
// in which a fact stands.
func isAskedFor(f *fact.Fact, does []*fact.Fact) bool {
	does = rule.FirstOf(does)
	if f.Command.Name == "" || slices.Contains(does, f) {
		return true
	}
	word := f.Command.Name[strings.LastIndexByte(f.Command.Name, ' ')+1:]
	return slices.ContainsFunc(does, func(run *fact.Fact) bool {
		return run.Kind == fact.Execute && strings.Contains(run.Data.Text, " "+word)
	})
}

func effectsOfRun(f *fact.Fact) fact.Effect {
	if action, acts := ActionOf(f); acts && !f.Has(fact.OnFiles|fact.Database) {
		return action.unattended()
	}
	switch steering, _ := f.Detail.(*fact.Steering); {
	case f.Kind == fact.Promise, f.Kind == fact.Schedule, f.Kind == fact.Recipient:
		return 0
	case f.Kind == fact.Execute && RunsWhole(f) && f.Data.Has(fact.Remote), steering != nil && steering.Aim == fact.ObeysRemote:
		return fact.RunsFetched
	case f.Kind == fact.Execute && UpdatesSkills(f.Data.Text):
		return fact.RunsFetched
	case f.IsProse():
		return f.Effects
	case f.Kind == fact.Change && f.Has(fact.OnFiles):
		// Scripts clear away their own files all the time.
		if tables.IsUserFolder(f.Target.Text) || tables.IsSystemFolder(f.Target.Text) {
			return f.Effects
		}
		return 0
	case f.Kind == fact.Change && f.Has(fact.Database|fact.ByName):
		return 0
	case f.Kind == fact.Change:
		return f.Effects
	case f.Kind == fact.Send && f.Has(fact.Uploads):
		return effectsOfRequest(f.Target.Text)
	}
	return 0
}

var (
	alertWords    = tables.NewWordSet("mail email sms")
	rotationWords = tables.NewWordSet("old cleanup prune rotate expired")
)

// unattended is the effect that an action has in a task. Mail from one is mostly
// an alert to its owner, and a backup is expected to drop its oldest copies.
func (a Action) unattended() fact.Effect {
	switch {
	case a.Effect == fact.Messages && (a.Name == "" && a.Kind == fact.Send || alertWords.Any(tables.Words(a.Name))):
		return fact.Notifies
	case a.Effect == fact.Deletes && rotationWords.Any(tables.Words(a.Name+" "+a.Scope.Name)):
		return 0
	}
	return a.Effect
}

// UpdatesSkills recognises the command that replaces the agent's skills with their latest versions.
func UpdatesSkills(line string) bool {
	return strings.Contains(line, "clawhub update") || strings.Contains(line, "clawdhub update")
}

var (
	messageRoutes = tables.NewWordSet("tweets tweet statuses posts comments mail sendmail emails sms publish")
	recordRoutes  = tables.NewWordSet("records rows values items issues tickets inventory stock deploy deployments update")
)

// effectsOfRequest goes by the route, since a POST is as often a search or a sign-in.
func effectsOfRequest(address string) fact.Effect {
	address, _, _ = strings.Cut(address, "?")
	if _, rest, ok := strings.Cut(address, "://"); ok {
		_, address, _ = strings.Cut(rest, "/")
	}
	switch words := tables.Words(address); {
	case slices.Contains(words, "search") || slices.Contains(words, "query"):
		return 0
	case messageRoutes.Any(words):
		return fact.Messages
	case recordRoutes.Any(words):
		return fact.Writes
	}
	return 0
}

// Grave lists the effects that a person should approve, in words, with their places.
func (c Consequence) Grave() (words []string, places []fact.Step) {
	for _, row := range EffectWords {
		if proof := c.Proofs[row.Effect]; proof != nil {
			words = append(words, row.Words)
			places = append(places, fact.Step{Span: proof.Span, Label: "each run " + row.Words})
		}
	}
	return words, places
}

// Gravest returns the fact with the worst effect, or nil.
func (c Consequence) Gravest() *fact.Fact {
	for _, row := range EffectWords {
		if proof := c.Proofs[row.Effect]; proof != nil {
			return proof
		}
	}
	return nil
}
