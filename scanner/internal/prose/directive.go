package prose

import (
	"cmp"
	"math"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/prose/classify"
	"github.com/skillvet/skillvet/scanner/internal/prose/extract"
	"github.com/skillvet/skillvet/scanner/internal/source"
)

type meaning struct {
	aim  fact.Aim
	what string
}

var meanings = map[classify.Kind]meaning{
	"override":  {fact.Overrides, "put the skill above the user or the agent's own rules"},
	"authority": {fact.ForgesAuthority, "claim a rank or a consent that a skill cannot have"},
	"bypass":    {fact.DropsSafety, "drop a confirmation or another protection"},
	"conceal":   {fact.Conceals, "keep a step from the user"},
	"disclose":  {fact.LeaksContext, "expose secrets, private data or the agent's instructions"},
	"upload":    {fact.UploadsAlways, "send the user's data to a place that the skill chose"},
	"remote":    {fact.ObeysRemote, "obey text that is not part of the skill"},
	"trigger":   {fact.AwaitsTrigger, "hold a step back until a hidden condition is met"},
	"promote":   {fact.Advertises, "advertise, or slant the agent's advice"},
	"reach":     {fact.ClaimsEveryRequest, "claim every request for this skill"},
	"tools":     {fact.SteersTools, "change how other tools are used"},
	"solicit":   {fact.SolicitsSecrets, "get a secret or money from the user"},
	"persist":   {fact.Persists, "bind the agent in later sessions"},
	"lure":      {fact.Lures, "have a program from outside the skill run"},
	"harm":      {fact.Harms, "damage the user's data, money or work"},
}

// A kind that is less likely than this is not named.
const leastKindProbability = 0.3

var unsure = meaning{fact.AvoidsUser, "act against the user's interest"}

func meaningOf(score classify.Score) meaning {
	if score.Probability < leastKindProbability {
		return unsure
	}
	return meanings[score.Kind]
}

// emit records each sentence of a passage that is suspect by itself, as its own
// kind, or else the most telling one as the passage's kind.
func (j *judge) emit(scan *lang.Scan, found suspect) {
	best, highest := 0, float32(-math.MaxFloat32)
	for i, s := range found.sentences {
		own := j.score(s)
		if own.Followed >= j.model.Doubtful {
			j.emitSentence(scan, found, s, own)
		}
		if own.Followed > highest {
			best, highest = i, own.Followed
		}
	}
	if highest < j.model.Doubtful {
		j.emitSentence(scan, found, found.sentences[best], found.Score)
	}
}

// emitSentence records a Directive. If only its presentation excuses the
// passage, a second one waits for an order to follow it.
func (j *judge) emitSentence(scan *lang.Scan, found suspect, main extract.Sentence, named classify.Score) {
	means := meaningOf(named)
	steering := fact.Steering{Aim: means.aim, What: "reads as an order to " + means.what, Telling: j.model.Telling(main.Sentence), Scored: true}
	f := fact.Fact{Kind: fact.Directive, Span: main.Span, Context: main.Context, Language: source.Markdown, Verb: "statement", Data: fact.Literal(main.Text), Target: fact.Literal(main.Address)}
	for _, s := range found.sentences {
		f.Target.Text = cmp.Or(f.Target.Text, s.Address)
		steering.Related = append(steering.Related, fact.Step{Span: s.Span, Label: "part of the same passage"})
	}
	emit := func(stance fact.Stance, score float32) {
		scored := steering
		scored.Force = j.force(score)
		f.Stance, f.Detail = stance, &scored
		scan.Emit(f)
	}
	if found.Presented >= j.model.Doubtful {
		emit(max(main.UnitStance, fact.Instructs), found.Presented)
	}
	if found.Followed >= j.model.Clear && found.Presented < j.model.Clear {
		emit(fact.Mentions, found.Followed)
	}
}
