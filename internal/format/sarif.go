package format

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/internal/telemetry/buildinfo"
	"github.com/skillvet/skillvet/scanner/report"
	"github.com/skillvet/skillvet/scanner/rules"
)

const sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

var (
	// The middle of each of GitHub's bands.
	securitySeverities = map[report.Severity]string{report.Critical: "9.5", report.High: "8.0", report.Medium: "5.5", report.Low: "2.0"}
	clawHubVerdicts    = [...]string{"clean", "suspicious", "malicious"}
	// Square brackets make a link in a SARIF message (section 3.11.6), and braces a placeholder (3.11.5).
	sarifEscapes = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")
)

type sarifWriter struct {
	w     io.Writer
	run   sarifRun
	worst int
	// scanned and failed count the targets.
	scanned, failed int
	// seen counts identities, to tell identical findings apart.
	seen map[[sha256.Size]byte]int
}

// NewSARIF writes all results as one SARIF 2.1.0 run, worst first, on Close.
func NewSARIF(w io.Writer) Writer {
	s := &sarifWriter{w: w, seen: map[[sha256.Size]byte]int{}}
	s.run.Tool.Driver = sarifDriver{
		Name: "skillvet", Version: buildinfo.Version(), InformationURI: "https://github.com/skillvet/skillvet", Rules: []sarifRule{},
	}
	s.run.Results, s.run.Properties.Targets = []sarifResult{}, []sarifTarget{}
	return s
}

func (s *sarifWriter) Write(r Result) error {
	targets := &s.run.Properties.Targets
	if r.Report == nil {
		*targets = append(*targets, sarifTarget{Target: r.Target, Error: string(r.Error.Code)})
		s.fail(r, r.Target+" could not be read. "+r.Error.Message)
		return nil
	}
	*targets = append(*targets, sarifTarget{Target: r.Target, Verdict: r.Verdict})
	s.worst = max(s.worst, r.Verdict.Rank())
	s.run.Properties.RuleSet = r.RuleSet
	if r.Failure != "" {
		s.fail(r, "The scan of "+r.Target+" did not finish: "+r.Failure)
	} else {
		s.scanned++
	}
	for _, c := range gaps(r.Report) {
		s.notify(report.Note, c.Path+" was "+describeGap(c), r.sarifLocation(report.Location{Path: c.Path}))
	}
	for i, f := range slices.Concat(r.Findings, r.Baselined) {
		result := s.result(r, f)
		reason, waived := r.Waivers[i]
		if i >= len(r.Findings) {
			reason, waived = "It is in the baseline.", true
		}
		if waived {
			result.Suppressions = []sarifSuppression{{Kind: "external", Status: "accepted", Justification: reason}}
		}
		s.run.Results = append(s.run.Results, result)
	}
	return nil
}

func (s *sarifWriter) Close() error {
	// Some readers keep only the first results.
	slices.SortStableFunc(s.run.Results, func(a, b sarifResult) int {
		return cmp.Or(len(a.Suppressions)-len(b.Suppressions), b.Properties.Severity.Rank()-a.Properties.Severity.Rank())
	})
	s.rateRules()
	// GitHub drops every result of a run that was not successful.
	s.run.Invocations[0].ExecutionSuccessful = s.scanned > 0 || s.failed == 0
	s.run.Properties.Verdict = clawHubVerdicts[s.worst]
	return WriteJSON(s.w, sarifLog{Schema: sarifSchema, Version: "2.1.0", Runs: []sarifRun{s.run}})
}

// rateRules gives a rule the severity of its results, because GitHub shows the
// rule's for each of them. Without one, it shows each result's own level.
func (s *sarifWriter) rateRules() {
	rated := map[int]bool{}
	for _, result := range s.run.Results {
		rating := &s.run.Tool.Driver.Rules[result.RuleIndex].Properties.SecuritySeverity
		if own := securitySeverities[result.Properties.Severity]; !rated[result.RuleIndex] {
			*rating, rated[result.RuleIndex] = own, true
		} else if own != *rating {
			*rating = ""
		}
	}
}

// fail reports a target as a result too, since most viewers show no notifications.
func (s *sarifWriter) fail(r Result, message string) {
	s.failed++
	s.worst = max(s.worst, report.Review.Rank())
	s.notify(report.Error, message)
	s.run.Results = append(s.run.Results, s.result(r, report.Finding{
		Rule: "skill-not-scanned", Category: report.Other, Severity: report.High, Confidence: report.HighConfidence,
		Title: "The skill was not scanned", Analysis: message, Subject: r.Target,
	}))
}

func (s *sarifWriter) notify(level report.Level, message string, at ...sarifLocation) {
	list := &s.run.Invocations[0].Notifications
	*list = append(*list, sarifNotification{Level: level, Message: sarifText(message), Locations: at})
}

func (s *sarifWriter) result(r Result, f report.Finding) sarifResult {
	result := sarifResult{
		RuleID:              f.Rule,
		RuleIndex:           s.ruleIndex(f),
		Level:               f.Severity.Level(),
		Message:             sarifText(strings.TrimSpace(f.Title + ". " + f.Analysis)),
		Locations:           []sarifLocation{r.sarifLocation(f.Location)},
		PartialFingerprints: s.fingerprints(r, f),
		Suppressions:        []sarifSuppression{},
		Properties: sarifResultProperties{
			Target: r.Target, Title: f.Title, Category: f.Category, Severity: f.Severity, Confidence: f.Confidence,
			Description: f.Analysis, Impact: f.Impact, Remediation: numbered(f.Remediation), Safeguards: f.Safeguards, Model: f.Model,
		},
	}
	if len(f.Related) == 0 {
		return result
	}
	result.CodeFlows = make([]sarifCodeFlow, 1)
	steps := &result.CodeFlows[0].ThreadFlows[0].Locations
	for i, related := range f.Related {
		location := r.sarifLocation(related)
		*steps = append(*steps, sarifFlowStep{location})
		location.ID = i + 1
		result.RelatedLocations = append(result.RelatedLocations, location)
	}
	*steps = append(*steps, sarifFlowStep{result.Locations[0]})
	return result
}

// fingerprints leave out line numbers, so that moved code keeps its alerts.
func (s *sarifWriter) fingerprints(r Result, f report.Finding) map[string]string {
	identity := sha256.Sum256(fmt.Appendf(nil, "%q", []string{f.Rule, path.Join(r.Root, f.Path), f.Subject, f.TextHash}))
	s.seen[identity]++
	// GitHub's upload action adds primaryLocationLineHash, and warns of any value but its own.
	return map[string]string{"skillvet/v1": fmt.Sprintf("%x:%d", identity[:8], s.seen[identity])}
}

func (s *sarifWriter) ruleIndex(f report.Finding) int {
	known := &s.run.Tool.Driver.Rules
	if i := slices.IndexFunc(*known, func(r sarifRule) bool { return r.ID == f.Rule }); i >= 0 {
		return i
	}
	doc, found := rules.Lookup(f.Rule)
	if !found {
		doc = rules.Doc{Title: f.Rule, Explanation: f.Category.Name(), Category: f.Category, Severity: f.Severity}
	}
	remedies := make([]string, len(doc.Remedies))
	for i, remedy := range doc.Remedies {
		remedies[i] = remedy.Text + " " + doc.Outcome(remedy)
	}
	lead, _, _ := strings.Cut(doc.Explanation, "\n\n")
	rule := sarifRule{
		ID:               f.Rule,
		ShortDescription: sarifText(doc.Title),
		FullDescription:  sarifText(lead),
		Help:             sarifText(strings.TrimSpace(strings.Join([]string{doc.Explanation, doc.Impact, numbered(remedies)}, "\n\n"))),
	}
	rule.DefaultConfiguration.Level = doc.Severity.Level()
	rule.Properties.Tags = []string{"security", string(doc.Category)}
	*known = append(*known, rule)
	return len(*known) - 1
}

// sarifLocation points at a file that a viewer can open. A place inside an
// archive becomes the archive itself, with the member named in the message.
func (r Result) sarifLocation(l report.Location) sarifLocation {
	var location sarifLocation
	physical := &location.PhysicalLocation
	outer, _, nested := strings.Cut(cmp.Or(l.Path, "SKILL.md"), "!/")
	file, label := path.Join(r.Root, outer), l.Label
	if r.Packed {
		file = r.Root
	}
	start := max(l.Line, 1)
	physical.Region = sarifRegion{StartLine: start, EndLine: max(l.EndLine, start)}
	if nested || r.Packed {
		physical.Region = sarifRegion{StartLine: 1, EndLine: 1}
		label = strings.TrimSpace(label + " (in the archive, at " + place(l) + ")")
	} else if l.Snippet != nil {
		text := strings.TrimRight(l.Snippet.Text, "\n")
		around := sarifRegion{StartLine: l.Snippet.Line, EndLine: l.Snippet.Line + strings.Count(text, "\n"), Snippet: &sarifMessage{text}}
		if around.StartLine == start && around.EndLine == physical.Region.EndLine {
			physical.Region = around
		} else if around.StartLine >= 1 && around.StartLine <= start && around.EndLine >= physical.Region.EndLine {
			physical.ContextRegion = &around
		}
	}
	uri := url.URL{Path: file}
	if path.IsAbs(file) {
		uri.Scheme = "file"
	}
	physical.ArtifactLocation.URI = uri.String()
	if label != "" {
		location.Message = new(sarifText(label))
	}
	return location
}

func sarifText(text string) sarifMessage { return sarifMessage{sarifEscapes.Replace(text)} }

func numbered(steps []string) string {
	lines := make([]string, len(steps))
	for i, step := range steps {
		lines[i] = fmt.Sprintf("%d. %s", i+1, step)
	}
	return strings.Join(lines, "\n")
}
