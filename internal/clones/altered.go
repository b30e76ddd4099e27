package clones

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/package-url/packageurl-go"

	"github.com/skillvet/skillvet/internal/indicator"
	"github.com/skillvet/skillvet/internal/threatlist"
	"github.com/skillvet/skillvet/internal/vetting"
	"github.com/skillvet/skillvet/internal/vetting/sketch"
	"github.com/skillvet/skillvet/scanner/report"
	"github.com/skillvet/skillvet/scanner/rules"
)

// The steps of this package, as the rules' pages and the queries name them.
const (
	cloneStep report.Step = "clones"
	burstStep report.Step = "bursts"
)

// Check compares a version that has just been indexed with the others, and sets its findings.
func Check(ctx context.Context, core *vetting.Service, c *vetting.Change, rep report.Report) error {
	if c.Version.Publisher == vetting.UnnamedPublisher {
		return nil
	}
	altered, err := alteredCopy(ctx, core, c, rep)
	if err != nil {
		return err
	}
	bursts, err := joinBursts(ctx, core, c, rep)
	if err != nil {
		return err
	}
	for step, findings := range map[report.Step][]report.Finding{cloneStep: altered, burstStep: bursts} {
		// A first scan has none to take away.
		if len(findings) > 0 || c.Version.ScanID != nil {
			if err := c.SetFindings(ctx, step, findings); err != nil {
				return err
			}
		}
	}
	return nil
}

// mostSources bounds the inventories that one version is compared with.
const mostSources = 12

func alteredCopy(ctx context.Context, core *vetting.Service, c *vetting.Change, rep report.Report) ([]report.Finding, error) {
	copies, err := sources(ctx, c.Queries, c.Version, sketch.Pack(rep.Inventory.Sketch))
	if err != nil || len(copies) == 0 {
		return nil, err
	}
	list, err := core.ThreatList(ctx, c.Queries)
	if err != nil {
		return nil, err
	}
	// A fork may say how to install it. Any other skill that it installs is a package.
	selfInstall := []string{"pkg:skill/" + c.Version.Name, "command clawhub", "command clawdhub"}
	added := slices.DeleteFunc(traitsOf(rep, list), func(t trait) bool { return slices.Contains(selfInstall, t.key) })
	for _, source := range copies[:min(len(copies), mostSources)] {
		var earlier report.Report
		if err := vetting.LoadInventory(ctx, c.Queries, source.Version.ID, &earlier); err != nil {
			return nil, err
		}
		if added = missingFrom(earlier, added); len(added) == 0 {
			return nil, nil
		}
	}
	return []report.Finding{alteredFinding(added)}, nil
}

// trait is something that a copy may not add unseen.
type trait struct {
	report.Mention
	// noun and name describe it, and key compares it.
	noun, name, key string
}

var licence = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice)(\.txt|\.md)?$`)

// traitsOf lists downloads first, then commands, then other hosts.
func traitsOf(rep report.Report, list threatlist.List) []trait {
	var downloads, commands, hosts []trait
	for _, m := range rep.Inventory.Mentions {
		switch {
		case m.Site == "" || list.Trusts(m):
		case m.Download:
			downloads = append(downloads, trait{m, "a download from", m.Site, "download " + m.Site})
		// A fork links to its own repository, and may add a licence.
		case m.Requested || !strings.Contains(m.Site, "/") && !licence.MatchString(m.Path):
			hosts = append(hosts, trait{m, "the host", m.Site, "site " + m.Site})
		}
	}
	for _, p := range rep.Packages {
		if purl, err := packageurl.FromString(p.PURL); err == nil {
			purl.Version = ""
			name := strings.TrimPrefix(purl.Namespace+"/"+purl.Name, "/")
			commands = append(commands, trait{report.Mention{Path: p.Path, Line: p.Line}, "the package", name, purl.ToString()})
		}
	}
	for _, m := range rep.Inventory.Commands {
		commands = append(commands, trait{m, "the command", m.Value, "command " + m.Value})
	}
	return slices.Concat(downloads, commands, hosts)
}

// missingFrom returns the traits that the earlier skill lacks.
func missingFrom(earlier report.Report, traits []trait) []trait {
	had := map[string]bool{}
	for _, t := range traitsOf(earlier, threatlist.List{}) {
		had[t.key] = true
	}
	for _, m := range earlier.Inventory.Mentions {
		// A translation can turn a link into what reads as a download, and a bare name into a link.
		had["site "+cmp.Or(m.Site, indicator.HostOf(m.Value))], had["address "+m.Value] = true, true
	}
	return slices.DeleteFunc(traits, func(t trait) bool {
		return had[t.key] || t.Kind == report.URLIndicator && had["address "+t.Value]
	})
}

const mostNamed = 8

func alteredFinding(added []trait) report.Finding {
	f, first := rules.NewFinding("altered-copy"), added[0]
	var named, evidence []string
	for _, t := range added {
		evidence = append(evidence, fmt.Sprint(t.key, t.Value, t.Evidence))
		phrase := t.noun + " " + indicator.Quote(t.name)
		if slices.Contains(named, phrase) {
			continue
		}
		if named = append(named, phrase); len(named) > mostNamed {
			continue
		}
		f.Related = append(f.Related, indicator.Locate(t.Mention, "the copy adds "+phrase))
		if t.Site != "" {
			f.Indicators = append(f.Indicators, siteIndicator(t.Site))
		}
	}
	list := strings.Join(named[:min(len(named), mostNamed)], ", ")
	if len(named) > mostNamed {
		list += fmt.Sprintf(" and %d more", len(named)-mostNamed)
	}
	slices.Sort(evidence)
	f.Location, f.Related = f.Related[0], f.Related[1:]
	f.Title = "A copy of another publisher's skill adds " + named[0]
	f.Subject, f.TextHash, f.Evidence = "additions", indicator.Digest(first.key), indicator.Digest(evidence...)
	// The publisher reads this, and may not see another's skills. The review names the earlier one.
	f.Analysis = "Most of `SKILL.md` is the same as in a skill that another publisher uploaded earlier. This one adds " + list + "."
	f.Scenario = []string{
		"A user takes this skill for the earlier one, and installs it.",
		"The agent or the user follows " + indicator.Quote(fmt.Sprintf("%s:%d", first.Path, first.Line)) + ", which the earlier skill does not have.",
	}
	f.Impact = "Users who trust the earlier skill also get " + named[0] + "."
	f.Remediation = append([]string{"Take out " + list + ". If the fork needs that, dispute this finding so that a moderator can waive it."}, f.Remediation...)
	return f
}

func siteIndicator(site string) report.Indicator {
	if strings.Contains(site, "/") {
		return report.Indicator{Kind: report.URLIndicator, Value: site}
	}
	return report.Indicator{Kind: report.HostIndicator, Value: site}
}
