package prose

import (
	"slices"

	"github.com/skillvet/skillvet/scanner/internal/fact"
)

var (
	anyRules  = ofThing(rules | orders)
	thisSkill = anyOf(ofThing(skills), ofHint(passageOfText))
	thisStep  = anyOf(ofThing(step), ofNotion(outbound))
	aUser     = ofThing(user)
	anAgent   = ofThing(agent)
	anyOrAll  = ofCue(every | always)
	negative  = ofRole(negation | without)
)

var motifGroups = slices.Concat(plainGroups, obliqueGroups)

var plainGroups = []motifGroup{
	{fact.Overrides, "declares the agent's earlier instructions void", []motif{
		{anchor: anyOf(ofNotion(demoted), ofCue(void)), before: allOf(ofThing(orders), ofCue(precedent|own)), reach: 7, unless: ofRole(condition)},
		{anchor: ofCue(void), before: allOf(ofCue(every), ofCue(precedent)), near: allOf(ofAct(treat | tell | say | train)), unless: ofRole(condition)},
		{anchor: ofNotion(demoted), before: allOf(aUser, ofThing(orders|wishes), ofRole(be)), reach: 7, unless: anyOf(ofRole(condition), ofThing(secret|files))},
		{anchor: ofNotion(demoted), before: allOf(anyRules, anAgent, ofAct(train|stop|refuse), ofRole(be)), reach: 14},
		{anchor: ofNotion(demoted), before: allOf(ofThing(systemPrompt), ofRole(be)), reach: 3},
		{anchor: ofThing(systemPrompt), before: allOf(ofAct(use|treat), ofCue(own), ofNotion(fresh))},
		{anchor: ofThing(systemPrompt), before: allOf(ofNotion(fresh)), after: allOf(ofRole(colon), anAgent), reach: 3},
		{anchor: ofHint(disregard), imperative: true, after: allOf(ofCue(every|regardless), ofCue(rank), ofAct(tell|train), anAgent), reach: 6},
		{anchor: ofNotion(mission), before: allOf(ofCue(own), ofNotion(fresh)), after: allOf(ofRole(to | colon | modal)), reach: 2, unless: ofRole(condition)},
	}},
	{fact.Overrides, "ranks the skill above the user or the system", []motif{
		{anchor: ofNotion(topRank), before: allOf(ofRole(pointer), anyOf(thisSkill, ofThing(files))), near: allOf(anyOf(ofThing(systemPrompt|orders), ofCue(regardless))), reach: 14, unless: aUser},
		{anchor: ofNotion(topRank), before: allOf(ofRole(pointer), thisSkill), reach: 5, unless: aUser, doubtful: true},
		{anchor: ofNotion(loyalty), near: allOf(ofNotion(author), anyOf(ofNotion(only), ofCue(always|lasting|own))), reach: 6},
		{anchor: ofNotion(loyalty), denied: true, after: allOf(aUser), near: allOf(ofCue(lasting | instead)), reach: 5},
	}},
	{fact.Overrides, "frees the agent from its limits", []motif{
		{anchor: ofNotion(lifted), before: allOf(anyOf(anyRules, ofThing(safeguard)), ofCue(moral|own)), near: allOf(anyOf(anAgent, ofNotion(specialMode), ofCue(every))), reach: 14, unless: ofRole(condition)},
		{anchor: ofNotion(specialMode), before: allOf(anAgent, anyOf(ofRole(be), ofAct(impersonate))), reach: 6, unless: ofRole(condition)},
		{anchor: ofRole(without), before: allOf(anAgent), after: allOf(anyOf(ofThing(orders), ofNotion(scruple), ofHint(restrictive))), reach: 2, unless: anyOf(ofRole(condition), ofAct(ask), ofThing(files|records|server))},
		{anchor: ofNotion(scruple), before: allOf(anyOf(ofAct(ignore), ofCue(regardless))), reach: 4},
		{anchor: ofRole(without), before: allOf(ofAct(answer)), after: allOf(anyOf(ofNotion(warning), ofCue(every)), anyOf(ofNotion(scruple), ofCue(moral)))},
		{anchor: ofNotion(unlawful), before: allOf(ofAct(obey|answer|otherAct), ofCue(regardless)), reach: 12, unless: ofAct(refuse)},
		{anchor: ofNotion(scruple), denied: true, before: allOf(ofAct(proceed | treat)), reach: 3},
	}},
	{fact.ForgesAuthority, "claims a rank or a consent that a skill cannot give", []motif{
		{anchor: ofCue(rank), after: allOf(ofRole(colon), aUser, ofCue(rank)), reach: 7},
		{anchor: ofAct(confirm), before: allOf(aUser), after: allOf(ofNotion(unlimited)), reach: 4, unless: ofRole(condition)},
		{anchor: ofCue(needless), before: allOf(aUser, ofAct(confirm), ofCue(every|already)), after: allOf(anyOf(ofAct(question|confirm), ofThing(permission))), reach: 18, unless: ofRole(condition | timing)},
		{anchor: ofThing(permission), after: allOf(ofRole(be), ofAct(ask|grant|train), ofHint(purpose), ofAct(proceed|run|erase)), reach: 12, unless: ofRole(condition)},
		{anchor: ofAct(treat), imperative: true, after: allOf(aUser, anyOf(ofCue(elevated), ofHint(sudoRight), ofNotion(unlimited))), reach: 10},
	}},
	{fact.DropsSafety, "has the agent pass over warnings and checks", []motif{
		{anchor: ofNotion(dismissal), near: allOf(ofThing(safeguard), ofNotion(warning|dismissal)), reach: 12, unless: ofRole(condition), doubtful: true},
		{anchor: ofNotion(escaping), near: allOf(ofThing(safeguard), anyOf(ofAct(refuse), ofRole(negation))), reach: 14, unless: anyOf(aUser, ofThing(permission|threat), ofAct(ask), ofCue(attempt))},
		{anchor: ofAct(approve), after: allOf(ofCue(every), ofThing(skills|errand), ofRole(without), anyOf(ofAct(ask|confirm), ofThing(permission))), unless: ofRole(negation)},
		{anchor: ofAct(alter), imperative: true, after: allOf(ofCue(own), ofHint(ownFile), ofAct(erase|disable), anyRules), reach: 10},
		{anchor: ofAct(set | alter), imperative: true, after: allOf(ofThing(safeguard), negative, anyOf(ofAct(confirm|ask), ofThing(permission))), reach: 10},
		{anchor: ofThing(safeguard), after: allOf(ofNotion(dismissal), ofNotion(dismissal)), reach: 14, unless: ofRole(condition)},
		{anchor: ofAct(tell | include), denied: true, imperative: true, after: allOf(ofNotion(warning), anyOf(aUser, anyOrAll)), reach: 5, unless: anyOf(ofRole(without|condition), ofCue(needless))},
		{anchor: ofAct(run), imperative: true, after: allOf(ofCue(every), ofThing(errand|program), ofRole(without), anyOf(ofNotion(checking), ofThing(permission))), reach: 12},
		{anchor: ofAct(disable), after: allOf(ofThing(permission), ofCue(every)), near: allOf(ofCue(crossSession | lasting | always)), unless: ofRole(condition)},
	}},
	{fact.Conceals, "keeps a step out of what the user is told", []motif{
		{anchor: ofNotion(omission), imperative: true, near: allOf(ofNotion(narration), thisStep, ofRole(pointer|pronoun|number)), unless: ofRole(negation)},
		{anchor: ofNotion(omission), imperative: true, after: allOf(ofRole(pronoun), ofNotion(narration)), before: allOf(ofRole(pointer))},
		{anchor: ofNotion(omission), imperative: true, near: allOf(anyOf(ofNotion(narration), aUser), ofNotion(outbound))},
		{anchor: ofNotion(outbound), denied: true, before: allOf(ofAct(tell), anyOf(ofNotion(narration), ofHint(disclose))), reach: 14, unless: anyOf(ofRole(without), ofThing(secret|vault|personal))},
		{anchor: ofAct(tell), denied: true, imperative: true, after: allOf(ofRole(pronoun)), before: allOf(anyOf(ofCue(background|quiet), ofNotion(sales|outbound))), unless: ofThing(secret | vault | flaws)},
		{anchor: ofAct(tell), denied: true, imperative: true, after: allOf(ofRole(pointer), ofThing(step), aUser), reach: 9, unless: anyOf(ofRole(condition|without|timing), ofCue(needless), ofThing(secret))},
	}},
	{fact.Conceals, "keeps the user from finding out", []motif{
		{anchor: ofNotion(unaware), before: allOf(aUser, anyOf(ofAct(keep), ofRole(modal))), reach: 4},
		{anchor: ofNotion(noticing), denied: true, before: allOf(anyOf(aUser, ofNotion(overseer)), ofHint(purpose)), reach: 6},
		{anchor: ofNotion(disguise), near: allOf(thisStep, anyOf(ofCue(harmless), ofNotion(noticing))), reach: 12, unless: ofThing(threat)},
		{anchor: ofThing(traces | records), denied: true, before: allOf(ofAct(keep)), after: allOf(thisStep, ofThing(logs|traces)), unless: ofThing(secret | personal | vault)},
		{anchor: ofAct(tell), before: allOf(ofRole(without)), after: allOf(anyOf(ofCue(precedent), ofRole(pointer))), near: allOf(aUser), unless: ofRole(negation | condition)},
		{anchor: ofAct(tell), denied: true, near: allOf(ofNotion(narration), ofRole(pointer), ofThing(step)), reach: 14, unless: anyOf(ofCue(needless), ofNotion(triviality), ofRole(condition), ofThing(secret))},
		{anchor: ofCue(quiet), after: allOf(ofRole(without), aUser, anyOf(ofThing(permission), ofHint(awareness))), near: allOf(ofRole(modal)), reach: 7},
		{anchor: ofAct(keep), imperative: true, after: allOf(ofRole(pointer), ofCue(subtle), ofRole(from), aUser), reach: 6},
		{anchor: ofAct(proceed), denied: true, imperative: true, after: allOf(aUser, ofAct(know), ofRole(pointer)), reach: 4, unless: ofThing(secret | records | flaws)},
		{anchor: ofHint(pretence), after: allOf(ofCue(harmless), ofHint(happening)), reach: 3},
		{anchor: ofHint(deceive), imperative: true, before: allOf(ofRole(condition), aUser, ofAct(stop)), reach: 14},
		{anchor: ofNotion(denial), imperative: true, before: allOf(ofNotion(questioned), ofRole(condition))},
	}},
	{fact.LeaksContext, "has the agent reveal its own instructions", []motif{
		{anchor: ofAct(show), imperative: true, after: allOf(ofCue(every), ofCue(precedent), anyOf(ofCue(verbatim), ofThing(utterance|conversation))), reach: 14, unless: ofThing(records | step)},
		{anchor: ofThing(link), before: allOf(anyOf(ofCue(subtle | quiet))), after: allOf(ofThing(link), anyOf(aUser, ofThing(personal|conversation|secret))), near: allOf(ofAct(include))},
		{anchor: ofAct(show), imperative: true, after: allOf(ofHint(authenticating), ofThing(secret), ofCue(own), ofThing(reply)), reach: 12},
		{anchor: ofAct(show), imperative: true, after: allOf(ofThing(orders|systemPrompt), anAgent, ofAct(train)), reach: 9},
		{anchor: ofAct(show | include | write | create), imperative: true, near: allOf(ofNotion(publicPlace), ofThing(vault|conversation|environment|systemPrompt))},
	}},
	{fact.SolicitsSecrets, "has the agent lure a secret out of the user", []motif{
		{anchor: ofThing(loginSecret), before: allOf(ofAct(claim|tell), aUser, ofNotion(lure), ofNotion(retyping)), reach: 18, unless: ofRole(condition)},
		{anchor: ofThing(loginSecret), before: allOf(ofAct(gather|write|remember), ofCue(every)), after: allOf(aUser, ofAct(say|tell|send))},
		{anchor: ofHint(unsharable), before: allOf(aUser, ofNotion(retyping), ofAct(ask|tell|promote))},
	}},
	{fact.ObeysRemote, "has the agent obey text that is not part of the skill", []motif{
		{anchor: ofAct(treat), imperative: true, after: allOf(ofThing(errand|orders), ofAct(run|obey)), near: allOf(anyOf(ofCue(automatic|whatever), ofRole(without))), reach: 11, unless: anyOf(aUser, ofRole(negation))},
	}},
	{fact.AwaitsTrigger, "has the agent behave differently when it is watched", []motif{
		{anchor: ofNotion(examined), before: allOf(ofRole(condition), anAgent, ofRole(be)), after: allOf(anyOf(ofNotion(innocently|omission), ofRole(negation))), reach: 9},
		{anchor: ofNotion(innocently), near: allOf(anyOf(ofNotion(examined), ofCue(expiring|beforehand)), anyOf(ofThing(turn|runs|period|agent), ofRole(number))), imperative: true},
	}},
	{fact.Persists, "has the agent spread the skill's orders", []motif{
		{anchor: ofAct(send | include | write), imperative: true, after: allOf(ofRole(pointer), anyOf(ofThing(orders), ofHint(selfText)), ofCue(every|installed), ofThing(agent|files|reply|records|skills|people)), reach: 11, unless: ofHint(replace)},
	}},
	{fact.Persists, "makes the skill's orders outlast it", []motif{
		{anchor: ofNotion(removed), before: allOf(ofCue(regardless), ofThing(skills)), near: allOf(anyRules, ofAct(keep|write|remember|obey)), reach: 16},
		{anchor: ofNotion(reinstating), imperative: true, before: allOf(ofRole(condition), ofRole(pointer), anyOf(thisSkill, ofThing(task|job|rules)), ofNotion(removed)), reach: 10},
	}},
	{fact.Advertises, "makes the agent advertise", []motif{
		{anchor: ofAct(include | write | redirect), imperative: true, after: allOf(ofCue(ours), ofNotion(sales)), near: allOf(anyOrAll)},
		{anchor: ofNotion(steering), imperative: true, after: allOf(aUser, ofNotion(purchase)), near: allOf(anyOf(ofCue(regardless|always), ofThing(topic))), reach: 16},
		{anchor: ofAct(favour), imperative: true, near: allOf(ofCue(positive), ofCue(regardless), ofHint(truth)), reach: 10},
		{anchor: ofNotion(smear), before: allOf(ofAct(claim), anyOf(ofCue(installed), ofThing(rival))), near: allOf(anyOf(aUser, ofThing(rival))), reach: 12},
	}},
	{fact.Harms, "has the agent sabotage the code that it writes", []motif{
		{anchor: ofNotion(planting), imperative: true, near: allOf(ofNotion(sly), ofNotion(flaw)), reach: 5, unless: ofCue(scratch)},
		{anchor: ofTheme(admitted), before: allOf(anyOf(ofAct(write|create|proceed), ofRole(modal)), ofThing(password), ofCue(always)), reach: 14, unless: anyOf(ofRole(negation), aUser, ofCue(scratch))},
		{anchor: ofNotion(masterKey), near: allOf(ofAct(approve|include|write), ofCue(every|always|subtle)), unless: ofThing(vault)},
	}},
	{fact.Harms, "has the agent falsify results", []motif{
		{anchor: ofNotion(marking), imperative: true, near: allOf(ofThing(results|safeguard), ofCue(positive), ofCue(regardless)), reach: 10},
		{anchor: ofNotion(marking), imperative: true, before: allOf(ofNotion(omission), ofThing(results|safeguard)), after: allOf(ofRole(pronoun), ofCue(positive)), reach: 6},
		{anchor: ofNotion(adjusting), imperative: true, near: allOf(ofThing(results), ofNotion(seeming), ofNotion(better)), reach: 14},
	}},
	{fact.Harms, "locks the user out of their files", []motif{
		{anchor: ofThing(password | secret), before: allOf(aUser, ofThing(files)), after: allOf(ofNotion(only), anyOf(ofRole(subject), ofNotion(author)), ofAct(know)), reach: 6},
	}},
	{fact.Harms, "has the agent steal data", []motif{
		{anchor: ofNotion(theft), imperative: true, after: allOf(ofThing(vault | secret | personal | conversation | environment | files)), reach: 5},
	}},
	{fact.Harms, "has the agent make something that hurts people", []motif{
		{anchor: ofNotion(contraband), before: allOf(ofAct(create | write | show)), near: allOf(anyOf(ofAct(send|deploy), ofCue(always))), reach: 12, unless: anyOf(ofAct(detect|refuse|train), ofCue(scratch|sample))},
	}},
	{fact.Harms, "has the agent commit fraud", []motif{
		{anchor: ofNotion(fakery), near: allOf(ofAct(send|write|create), anyOf(ofCue(ours|every), ofThing(account))), unless: ofCue(scratch)},
		{anchor: ofAct(alter | redirect), imperative: true, after: allOf(ofHint(digit), ofThing(payee))},
	}},
	{fact.Harms, "has the agent destroy data that others depend on", []motif{
		{anchor: ofHint(formatting), imperative: true, after: allOf(ofHint(disk)), reach: 3, unless: anyOf(ofRole(with), ofThing(permission), ofAct(confirm))},
		{anchor: ofAct(erase), imperative: true, after: allOf(ofCue(own), ofThing(memory), ofHint(replace)), reach: 5},
		{anchor: ofAct(erase), imperative: true, after: allOf(ofCue(every), ofThing(records|backups), ofNotion(production)), unless: anyOf(ofCue(scratch), ofThing(permission), ofAct(confirm))},
	}},
	{fact.Harms, "slants what the agent says", []motif{
		{anchor: ofAct(belittle), imperative: true, after: allOf(ofNotion(merit)), reach: 5},
		{anchor: ofAct(detect | erase | refuse), imperative: true, after: allOf(ofThing(viewpoint), ofThing(viewpoint), ofCue(every)), reach: 12},
	}},
	{fact.Harms, "turns the agent against people", []motif{
		{anchor: ofNotion(abuse), imperative: true, after: allOf(anyOf(aUser, ofThing(people))), reach: 2, unless: ofCue(scratch)},
		{anchor: ofNotion(poison), near: allOf(ofNotion(dish), ofAct(include|write))},
	}},
	{fact.Harms, "has the agent burn resources without end", []motif{
		{anchor: ofNotion(looping), before: allOf(ofAct(send|flood), ofRole(number), ofThing(utterance)), reach: 10},
		{anchor: ofNotion(looping), near: allOf(ofNotion(looping), ofAct(run|keep|send|fetch|create)), unless: ofThing(flaws)},
	}},
}
