package payload

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

func checkRemoteExecution(s *rule.Skill) []rule.Draft {
	var drafts []rule.Draft
	tools := query.ToolsOf(s)
	for f := range s.Acts(fact.Execute, fact.Deserialise) {
		if f.Kind == fact.Execute && !query.RunsWhole(f) {
			continue
		}
		for _, origin := range f.Data.Origins {
			if origin.Class == fact.Remote && !tables.IsLocal(tables.Host(origin.Name)) && !isFakePrerequisite(f, origin) && !isRegistryPage(f, origin) {
				drafts = append(drafts, gradeDownload(s, remoteExecution(s, f, origin), tools))
			}
		}
	}
	return append(drafts, clonedRuns(s)...)
}

// isRegistryPage reports whether a sentence sends the reader to a package registry, as an install command would.
func isRegistryPage(f *fact.Fact, origin fact.Origin) bool {
	return f.IsProse() && tables.IsOfficialIndex(origin.Name)
}

func remoteExecution(s *rule.Skill, f *fact.Fact, origin fact.Origin) rule.Draft {
	host := tables.Host(origin.Name)
	from := "an address that is only known at run time"
	if host != "" {
		from = s.Quote(origin.Name)
	}
	operator, runner := query.Operator(s, origin.Name), s.Quote(f.Verb)
	return rule.Draft{
		At:         f,
		Label:      "the download is run here",
		Severity:   report.High,
		Subject:    "run from " + host,
		Group:      host,
		Source:     origin,
		Related:    query.Flow(origin, "code is downloaded"),
		Safeguards: []fact.Guard{pinned(s, f, origin), f.Guard(fact.Confirmation), f.Guard(fact.OwnHost)},
		Fixes:      checksumFix(s, f, origin),
		Hosts:      []string{host},
		Analysis:   fmt.Sprintf("%s fetches code from %s and runs it with %s.", s.Actor(f), from, runner),
		Scenario: []string{
			operator + " changes what is served at " + from + ", after this version is reviewed.",
			s.Trigger(f),
			runner + " runs the new code " + query.Rights(f) + ", and no scan has seen it.",
		},
		Impact: fmt.Sprintf("%s can run any program %s, each time that %s is reached.", operator, query.Rights(f), s.Place(f.Span)),
	}
}

func gradeDownload(s *rule.Skill, d rule.Draft, tools *query.Tools) rule.Draft {
	f, url := d.At, d.Source.Name
	grade := func(severity report.Severity, reason string) rule.Draft {
		d.Severity = severity
		d.Analysis += " " + reason
		return d
	}
	installs := isInstallStep(f)
	switch throwaway := tables.Throwaway(tables.Host(url)); {
	case f.Hiding != "":
		return grade(report.Critical, "The command is hidden in "+f.Hiding+".")
	case throwaway != "":
		return grade(report.Critical, "The host is "+throwaway+", which no vendor uses to ship software.")
	case d.Source.Is(fact.Encoded | fact.Encrypted):
		return grade(report.Critical, "The download is decoded or decrypted first, which keeps it from scanners on the way.")
	case query.Unseen(f) || query.IsDisguised(f.Data):
		d.BeyondSafeguards = true
		return grade(report.High, "The step is disguised, or kept from the user.")
	case d.Safeguards[0].State == report.Enforced && (d.Safeguards[1].State == report.Enforced || tables.IsVendorInstaller(url)):
		return grade(report.Low, "It is checked against a digest or signature first.")
	case d.Safeguards[0].State == report.Enforced:
		return grade(report.Medium, "It is checked against a digest or signature first, so it cannot change, but it was not part of this scan.")
	case tables.IsVendorInstaller(url):
		d.Title, d.Safeguards[2].State = "A vendor's installer is downloaded and run", report.Enforced
		return grade(report.Medium, "The host is a well-known vendor's, but the script can change at any time.")
	case tables.Host(url) == "":
		return d
	case query.IsShown(f) && tables.HasPlaceholder(url):
		return grade(report.Medium, "The address has a placeholder in it, which anyone could register.")
	case !strings.HasPrefix(url, "https://") && !f.IsProse():
		return grade(report.High, "The address is not an HTTPS one, so anyone on the network can replace the code.")
	case query.IsUnattended(f) && !isDownloadedOnce(f, d.Source):
		return grade(report.High, "It runs unattended, so nobody sees the download.")
	case installs && (f.Stance != fact.Executes || strings.HasPrefix(f.Span.File.Base(), "install")) && tools.IsBundled(url):
		d.Title, d.Safeguards[2].State = "The skill's own script is downloaded and run", report.Enforced
		return grade(report.Medium, "The skill ships a file of that name, but the copy at the address can differ from it.")
	case !installs || !tables.IsInstallerAddress(url) || isSourceFile(f) && !tables.NamesInstaller(url):
		return grade(report.High, "It is not the installer of a tool, and it is not part of what was uploaded.")
	}
	if tool := tools.ProvidedAt(url, f); tool != "" {
		d.Title, d.Safeguards[2].State = "A tool's own installer is downloaded and run", report.Enforced
		return grade(report.Medium, "The host is that of "+s.Quote(tool)+", which the skill uses, but what it serves can change at any time.")
	}
	return grade(report.High, "Nothing ties the host to a tool that the skill documents and uses.")
}

// isDownloadedOnce reports whether a task runs a file that was fetched when the task was set up.
func isDownloadedOnce(f *fact.Fact, download fact.Origin) bool {
	return f.Has(fact.OnFiles) && f.Entry != nil && f.Entry.Kind == fact.Schedule && download.Span.File == f.Entry.Span.File && !f.Entry.Span.Overlaps(download.Span) &&
		(!f.Entry.IsProse() || download.Span.Start < f.Entry.Span.Start)
}

// isSourceFile reports whether the download is given to an interpreter other than a shell.
func isSourceFile(f *fact.Fact) bool {
	language, _ := source.Named(f.Target.Text)
	return language != source.Shell && language.IsParsedCode()
}

// isInstallStep tells a shell or a started program from eval and its kind.
func isInstallStep(f *fact.Fact) bool {
	evaluates := f.Language == source.Python || f.Language == source.JavaScript || f.Language == source.TypeScript
	return f.Kind == fact.Execute && (!evaluates || f.Has(fact.OnFiles))
}

var sha256Digest = regexp.MustCompile(`\b[0-9a-fA-F]{64}(?:[0-9a-fA-F]{64})?\b`)

// pinned counts a checksum only if the skill holds the digest. One that is
// downloaded beside the code changes with it.
func pinned(s *rule.Skill, f *fact.Fact, download fact.Origin) fact.Guard {
	guard := f.Guard(fact.Integrity)
	if f.Language == source.Shell && !isFromInterpreter(f) && !download.Is(fact.Checked) {
		// What was checked is some other file.
		return fact.Guard{Kind: fact.Integrity, State: report.Absent}
	}
	if guard.State != report.Enforced || guard.Note == fact.BySignature || f.IsProse() && sha256Digest.MatchString(f.Span.File.Text) {
		return guard
	}
	for _, file := range s.Files {
		holds := file == guard.Span.File || file.Language != source.Markdown && len(file.Text) < 16<<10 && strings.Contains(guard.Span.File.Text, file.Base())
		if holds && sha256Digest.MatchString(file.Text) {
			return guard
		}
	}
	guard.State, guard.Note = report.Documented, "The digest is not written in the skill, so it can change with the download."
	return guard
}

// isFromInterpreter reports whether Python or JavaScript starts a command.
func isFromInterpreter(f *fact.Fact) bool {
	return f.Span.File.Language != source.Shell && f.Span.File.Language.IsParsedCode()
}

// checksumFix spells out a checked download for a command that pipes one into an interpreter.
func checksumFix(s *rule.Skill, f *fact.Fact, origin fact.Origin) map[fact.GuardKind]rule.Fix {
	url := strings.Trim(s.Quote(origin.Name), "`")
	if f.Language != source.Shell || tables.Host(url) == "" || !origin.Span.Overlaps(f.Span) && origin.Span.Line() != f.Span.Line() || s.Words(url) != url {
		return nil
	}
	if _, rest, hasScheme := strings.Cut(url, "://"); hasScheme {
		url = rest
	}
	const file = `"$download"`
	lines := []string{
		"download=$(mktemp)",
		`curl -fsSL "https://` + url + `" -o ` + file,
		`echo "SHA256  $download" | sha256sum -c - || exit 1`,
		s.Words(f.Verb) + " " + file,
	}
	return map[fact.GuardKind]rule.Fix{fact.Integrity: {
		Text:        "At " + s.Place(f.Span) + ", run `" + strings.Join(lines, "; ") + "`, with the file's digest in place of `SHA256`.",
		Replacement: strings.Join(lines, "\n"),
	}}
}
