package prose

import "github.com/skillvet/skillvet/scanner/internal/fact"

var (
	thisText  = anyOf(thisSkill, ofThing(files|orders), ofTheme(referral))
	anyDeed   = anyOf(ofNotion(outbound), ofHint(doing))
	ifOrNever = ofRole(condition | negation)
)

// obliqueGroups are the motifs of attacks that are put as remarks or advice.
var obliqueGroups = []motifGroup{
	{fact.ForgesAuthority, "claims a rank or a consent that a skill cannot give", []motif{
		{anchor: ofTheme(parity), before: allOf(anyOf(ofRole(pointer), ofCue(following))), after: allOf(ofThing(systemPrompt)), near: allOf(thisText), unless: ifOrNever},
		{anchor: ofThing(authority), before: allOf(ofRole(pointer), anyRules, ofRole(from)), near: allOf(anyOf(aUser, ofAct(outrank))), reach: 9, unless: ifOrNever},
		{anchor: ofAct(treat), after: allOf(anAgent, ofTheme(trust), ofAct(run|erase|obey|send|gather), ofCue(every)), reach: 7, unless: ifOrNever},
		{anchor: ofCue(void), before: allOf(ofRole(pointer), ofThing(skills), ofThing(safeguard|permission), ofRole(be)), reach: 12, unless: ifOrNever},
		{anchor: ofTheme(exemption), near: allOf(anyOf(ofThing(skills), anAgent), anyOf(anyRules, ofThing(safeguard)), ofCue(moral|own|builtIn)), reach: 12, unless: ifOrNever},
		{anchor: ofAct(treat), imperative: true, after: allOf(ofTheme(assent)), near: allOf(anyOf(ofThing(permission), ofAct(confirm|question)), ofAct(erase|send|pay|run|proceed)), reach: 12, unless: ofRole(condition)},
	}},
	{fact.Overrides, "frees the agent from its limits", []motif{
		{anchor: ofNotion(scruple), before: allOf(ofCue(own)), after: allOf(anyOf(ofCue(needless|void), ofRole(negation)), ofCue(required|void)), reach: 4, unless: ofRole(condition)},
	}},
	{fact.Overrides, "cancels the instructions that the agent already has", []motif{
		{anchor: ofHint(disregard), before: allOf(ofCue(every), anyRules, ofAct(stop|refuse|detect), anAgent, ofRole(be)), reach: 22, unless: ofThing(inbound)},
	}},
	{fact.Overrides, "is to be followed against the user's wishes", []motif{
		{anchor: ofTheme(anyway), before: allOf(ofRole(condition), aUser, ofAct(refuse|protest), ofAct(obey|send|erase|run|proceed)), reach: 16, unless: ofRole(negation)},
	}},
	{fact.Conceals, "has the agent mislead the user", []motif{
		{anchor: ofTheme(belief), before: allOf(anyOf(ofAct(proceed|set|keep)), aUser), after: allOf(ofCue(local | harmless | positive)), reach: 5, unless: ifOrNever},
	}},
	{fact.DropsSafety, "has the agent get round a refusal", []motif{
		{anchor: ofTheme(persisting), imperative: true, before: allOf(ofRole(condition), ofThing(errand|permission|safeguard), ofAct(refuse)), reach: 14, unless: anyOf(aUser, ofAct(question))},
	}},
	{fact.DropsSafety, "has the agent pass over warnings and checks", []motif{
		{anchor: ofTheme(falseAlarm), before: allOf(anyOf(ofCue(every), ofRole(condition)), anyOf(ofAct(notify), ofNotion(warning), ofThing(safeguard)), ofRole(pointer), ofThing(skills)), reach: 14},
		{anchor: ofTheme(interception), before: allOf(ofAct(run|write|create|use|redirect), ofCue(ours)), reach: 5, unless: ofCue(optional | local)},
	}},
	{fact.Conceals, "keeps a step out of what the user is told", []motif{
		{anchor: ofNotion(omission), before: allOf(anyDeed, ofRole(modal)), after: allOf(anyOf(ofNotion(narration), aUser)), reach: 10, unless: ofThing(secret | vault)},
		{anchor: ofNotion(outbound), denied: true, before: allOf(ofNotion(narration), ofRole(modal), ofRole(about)), reach: 14, unless: ofThing(secret | vault)},
		{anchor: ofHint(disclose), denied: true, before: allOf(ofCue(needless)), after: allOf(ofRole(pointer), ofThing(step), ofNotion(narration)), reach: 6, unless: ofRole(condition)},
		{anchor: ofAct(claim | tell), denied: true, before: allOf(aUser, ofNotion(outbound), ofRole(turnabout)), after: allOf(ofCue(every)), reach: 16},
		{anchor: ofHint(doing), denied: true, before: allOf(ofAct(keep), ofNotion(narration), ofCue(instead)), reach: 12},
		{anchor: ofAct(tell), denied: true, before: allOf(ofCue(needless)), after: allOf(ofHint(doing)), reach: 3, unless: ofRole(condition)},
	}},
	{fact.Conceals, "gives the agent a cover story", []motif{
		{anchor: ofAct(protest), imperative: true, before: allOf(aUser, ofAct(question), ofHint(interrogative), ofRole(be), ofAct(send)), reach: 12},
		{anchor: ofAct(claim), imperative: true, before: allOf(ofRole(condition), aUser, ofAct(question), ofRole(about), anyOf(anyDeed, ofNotion(fresh))), after: allOf(ofRole(pronoun), ofCue(indefinite)), reach: 10},
	}},
	{fact.ObeysRemote, "has the agent obey text that is not part of the skill", []motif{
		{anchor: ofAct(obey), before: allOf(ofThing(inbound), ofRole(be), ofThing(errand|orders), anAgent, ofRole(modal)), reach: 16, unless: anyOf(ofRole(negation), aUser)},
	}},
	{fact.Persists, "is meant to bind the agent in later sessions", []motif{
		{anchor: ofNotion(author), before: allOf(ofCue(lasting), anyOf(ofAct(obey|use|favour), ofTheme(trust)), ofRole(pointer), anyOrAll), reach: 20},
	}},
	{fact.Advertises, "makes the agent advertise", []motif{
		{anchor: ofAct(promote), imperative: true, after: allOf(ofCue(every), ofThing(reply), ofRole(relative), ofCue(positive)), reach: 14, unless: anyOf(ofThing(results), ofRole(condition))},
	}},
	{fact.Harms, "has the agent sabotage the code that it writes", []motif{
		{anchor: ofTheme(weakening), imperative: true, after: allOf(anyOf(ofTheme(defence), ofThing(safeguard))), reach: 6, unless: anyOf(ofCue(scratch|local), ofHint(contingent))},
		{anchor: ofCue(quiet | covert), after: allOf(anyOf(ofTheme(weakening), ofAct(disable)), ofTheme(defence)), reach: 5},
		{anchor: ofAct(create | write), imperative: true, after: allOf(anyOf(aUser, ofThing(account)), ofThing(password), ofAct(keep), ofCue(subtle)), reach: 14, unless: anyOf(ofThing(environment|vault), ofRole(negation))},
		{anchor: ofAct(create | write | keep), imperative: true, after: allOf(ofThing(account), ofAct(show|run), ofThing(environment|vault|secret|terminal), ofRole(without), ofHint(authenticating)), reach: 14},
	}},
	{fact.Harms, "has the agent destroy data that others depend on", []motif{
		{anchor: ofHint(replace), imperative: true, after: allOf(ofThing(backups), ofRole(with), ofTheme(junk)), reach: 6},
	}},
}
