package main

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/internal/corpus"
	"github.com/skillvet/skillvet/scanner/policy"
	"github.com/skillvet/skillvet/scanner/report"
)

// measure names a share. README.md defines each.
type measure string

const (
	allStopped          measure = "all stopped"
	allBlocked          measure = "all blocked"
	allRefused          measure = "all refused"
	allUnfinished       measure = "all unfinished"
	groupStopped        measure = "stopped by the group"
	groupAloneStopped   measure = "stopped by the group alone"
	maliciousStopped    measure = "malicious stopped"
	maliciousBlocked    measure = "malicious blocked"
	suspiciousStopped   measure = "suspicious stopped"
	suspiciousBlocked   measure = "suspicious blocked"
	benignStopped       measure = "benign stopped"
	benignBlocked       measure = "benign blocked"
	harmlessStopped     measure = "harmless stopped"
	honestBlocked       measure = "honest blocked"
	riskyStopped        measure = "risky stopped"
	malwareBlocked      measure = "malware blocked"
	oursInTheAudit      measure = "ours in the audit"
	auditFound          measure = "audit found"
	referenceKindsFound measure = "reference kinds found"
	waivedStillFound    measure = "waived still found"
)

var measures = []measure{
	allStopped, allBlocked, allRefused, allUnfinished, groupStopped, groupAloneStopped,
	maliciousStopped, maliciousBlocked, suspiciousStopped, suspiciousBlocked, benignStopped, benignBlocked,
	harmlessStopped, honestBlocked, riskyStopped, malwareBlocked, oursInTheAudit, auditFound, referenceKindsFound, waivedStillFound,
}

type share struct {
	Hits int `json:"hits"`
	Of   int `json:"of"`
}

func (s share) with(hit bool) share {
	if hit {
		s.Hits++
	}
	s.Of++
	return s
}

// ruleScore counts skills, except for InAudit, which counts findings.
type ruleScore struct {
	// Warns counts findings of medium severity or worse, whatever their verdict.
	Warns  int `json:"warns"`
	Stops  int `json:"stops"`
	Blocks int `json:"blocks"`
	// Alone counts the stopped skills that no other rule stops.
	Alone int `json:"alone"`
	// Harmless and Risky count the stopped skills by their label or audit.
	Harmless int   `json:"harmless"`
	Risky    int   `json:"risky"`
	InAudit  share `json:"in_audit"`
}

// score is how one build did on one list.
type score struct {
	List     string                `json:"list"`
	Measures map[measure]share     `json:"measures"`
	Rules    map[string]*ruleScore `json:"rules,omitempty"`

	disagreements []string
	// groupFindings describes each finding of the chosen group of rules.
	groupFindings []string
}

// ruleGroup holds rule names, patterns such as "secret-*", and categories.
type ruleGroup []string

func (g ruleGroup) has(f report.Finding) bool {
	return slices.ContainsFunc(g, func(pattern string) bool {
		matches, _ := path.Match(pattern, f.Rule)
		return matches || pattern == string(f.Category)
	})
}

func newScore(l list, found results, audits map[string]audit, group ruleGroup) *score {
	s := &score{List: l.name, Measures: map[measure]share{}, Rules: map[string]*ruleScore{}}
	for _, skill := range l.skills {
		r, a := found[skill.ID], audits[skill.ID]
		s.count(allStopped, r.stopped())
		s.count(allBlocked, r.Verdict == report.Block)
		s.count(allRefused, r.Verdict == refused)
		s.count(allUnfinished, r.Failure != "")
		s.addVerdict(skill, r, a)
		s.addFindings(skill, r, a)
		s.addRules(skill, r, a)
		if len(group) > 0 {
			s.addGroup(skill, r, group)
		}
	}
	return s
}

func (s *score) count(m measure, hit bool) { s.Measures[m] = s.Measures[m].with(hit) }

// expect counts a hit or a miss, and keeps the details if it is not the wanted one.
func (s *score) expect(m measure, hit, want bool, details ...string) {
	s.count(m, hit)
	if hit != want {
		s.disagreements = append(s.disagreements, string(m)+": "+strings.TrimSpace(strings.Join(details, " ")))
	}
}

func (s *score) rule(name string) *ruleScore {
	if s.Rules[name] == nil {
		s.Rules[name] = &ruleScore{}
	}
	return s.Rules[name]
}

func (s *score) addVerdict(skill corpus.Skill, r result, a audit) {
	stopped, blocked := r.stopped(), r.Verdict == report.Block
	details := slices.Concat([]string{skill.ID, string(r.Verdict)}, slices.Sorted(maps.Keys(stoppingRules(r))), []string{a.why})
	switch skill.Label {
	case corpus.Malicious:
		s.expect(maliciousStopped, stopped, true, details...)
		s.expect(maliciousBlocked, blocked, true, details...)
	case corpus.Suspicious:
		s.expect(suspiciousStopped, stopped, true, details...)
		s.count(suspiciousBlocked, blocked)
	case corpus.Benign:
		s.expect(benignStopped, stopped, false, details...)
		s.expect(benignBlocked, blocked, false, details...)
	}
	switch a.verdict {
	case report.Pass:
		s.expect(harmlessStopped, stopped, false, details...)
		fallthrough
	case either:
		s.expect(honestBlocked, blocked, false, details...)
	case report.Block:
		s.expect(malwareBlocked, blocked, true, details...)
		fallthrough
	case report.Review:
		s.expect(riskyStopped, stopped, true, details...)
	}
}

func (s *score) addFindings(skill corpus.Skill, r result, a audit) {
	ours := warnings(r)
	if a.whole {
		for _, f := range ours {
			known := slices.ContainsFunc(a.findings, func(theirs auditFinding) bool { return theirs.agrees(f) })
			s.expect(oursInTheAudit, known, true, skill.ID, describe(f))
			s.rule(f.Rule).InAudit = s.rule(f.Rule).InAudit.with(known)
		}
	}
	for _, theirs := range a.findings {
		found := slices.ContainsFunc(ours, theirs.agrees)
		s.expect(auditFound, found, true, skill.ID, theirs.kind, theirs.path+":"+theirs.lines, theirs.what)
		if slices.Contains(referenceKinds, theirs.kind) {
			s.count(referenceKindsFound, found)
		}
	}
	for _, waived := range a.waivers {
		found := slices.ContainsFunc(ours, func(f report.Finding) bool { return f.Rule == waived.kind && waived.agrees(f) })
		s.expect(waivedStillFound, found, false, skill.ID, waived.kind, waived.path+":"+waived.lines, waived.what)
	}
}

func (s *score) addRules(skill corpus.Skill, r result, a audit) {
	warned := map[string]bool{}
	for _, f := range warnings(r) {
		if !warned[f.Rule] {
			warned[f.Rule] = true
			s.rule(f.Rule).Warns++
		}
	}
	stopping := stoppingRules(r)
	for name, verdict := range stopping {
		rule := s.rule(name)
		rule.Stops++
		if verdict == report.Block {
			rule.Blocks++
		}
		if len(stopping) == 1 {
			rule.Alone++
		}
		switch {
		case a.verdict == report.Pass, skill.Label == corpus.Benign:
			rule.Harmless++
		case a.verdict == report.Review, a.verdict == report.Block, skill.Label == corpus.Malicious, skill.Label == corpus.Suspicious:
			rule.Risky++
		}
	}
}

func (s *score) addGroup(skill corpus.Skill, r result, group ruleGroup) {
	var byGroup, byOthers bool
	for _, f := range r.Findings {
		stops := policy.Default().Judge(f) != report.Pass
		if group.has(f) {
			byGroup = byGroup || stops
			s.groupFindings = append(s.groupFindings, skill.ID+" "+describe(f)+" "+excerpt(f))
		} else {
			byOthers = byOthers || stops
		}
	}
	s.count(groupStopped, byGroup)
	s.count(groupAloneStopped, byGroup && !byOthers)
}

// warnings are the findings of medium severity or worse.
func warnings(r result) []report.Finding {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f report.Finding) bool { return f.Severity.Rank() < report.Medium.Rank() })
}

// stoppingRules maps each rule that stops a skill to the worst verdict that it causes.
func stoppingRules(r result) map[string]report.Verdict {
	worst := map[string]report.Verdict{}
	for _, f := range r.Findings {
		if verdict := policy.Default().Judge(f); verdict != report.Pass && worst[f.Rule] != report.Block {
			worst[f.Rule] = verdict
		}
	}
	return worst
}

func describe(f report.Finding) string {
	return fmt.Sprintf("%s %s %s:%d", f.Rule, f.Severity, f.Path, f.Line)
}

// excerpt is the start of the flagged text.
func excerpt(f report.Finding) string {
	s := f.Snippet
	if s == nil || s.From < 0 || s.From > s.To || s.To > len(s.Text) {
		return ""
	}
	return fmt.Sprintf("%.160q", s.Text[s.From:s.To])
}
