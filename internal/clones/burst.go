package clones

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/indicator"
	"github.com/skillvet/skillvet/internal/queue"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/vetting"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/scanner/report"
	"github.com/skillvet/skillvet/scanner/rules"
)

const (
	// A burst is this many skills within burstWindow of one of them.
	fewestSkills = 5
	burstWindow  = 24 * time.Hour
	// A site is known once an approved skill has named it for this long.
	establishedAfter = 7 * 24 * time.Hour
	// mostSites bounds the look-ups for one version.
	mostSites = 50
)

// joinBursts also queues a job for the other members that have no finding yet.
// Their skills' locks cannot be taken here.
func joinBursts(ctx context.Context, core *vetting.Service, c *vetting.Change, rep report.Report) ([]report.Finding, error) {
	findings, unreported, err := bursts(ctx, c, rep)
	if err == nil && len(unreported) > 0 {
		_, err = core.Jobs.InsertTx(ctx, c.Tx, queue.Burst{VersionIDs: unreported}, nil)
	}
	return findings, err
}

// ReportBurst gives its findings to the versions that were uploaded before a burst showed.
func ReportBurst(ctx context.Context, core *vetting.Service, job queue.Burst) error {
	versions, err := store.New(core.Pool).ListVersionsByIDs(ctx, job.VersionIDs)
	for _, v := range versions {
		_, err := core.Update(ctx, v, func(c *vetting.Change) error {
			var rep report.Report
			if err := vetting.LoadInventory(ctx, c.Queries, v.ID, &rep); err != nil {
				return err
			}
			findings, _, err := bursts(ctx, c, rep)
			if err != nil {
				return err
			}
			if err := c.SetFindings(ctx, burstStep, findings); err != nil {
				return err
			}
			return c.Amend(ctx, lifecycle.Burst, account.System())
		})
		if err != nil {
			return err
		}
	}
	return err
}

func bursts(ctx context.Context, c *vetting.Change, rep report.Report) (findings []report.Finding, unreported []int64, err error) {
	var sites []string
	places := map[string]report.Mention{}
	for _, m := range rep.Inventory.Mentions {
		if _, seen := places[m.Site]; m.Download && m.Site != "" && !seen && len(sites) < mostSites {
			sites, places[m.Site] = append(sites, store.Text(m.Site)), m
		}
	}
	if len(sites) == 0 {
		return nil, nil, nil
	}
	if err := c.Queries.LockSites(ctx, sites); err != nil {
		return nil, nil, err
	}
	for _, site := range sites {
		members, err := burstAt(ctx, c, site)
		if err != nil {
			return nil, nil, err
		}
		if len(members) > 0 {
			findings = append(findings, burstFinding(places[site]))
		}
		for _, member := range members {
			if !member.Reported && member.ID != c.Version.ID && !slices.Contains(unreported, member.ID) {
				unreported = append(unreported, member.ID)
			}
		}
	}
	return findings, unreported, nil
}

// burstAt lists the versions in the burst around this one, if there is one at the site.
func burstAt(ctx context.Context, c *vetting.Change, site string) ([]store.ListDownloadersRow, error) {
	uploaded := c.Version.CreatedAt
	// This comes first, since a known site can have thousands of users.
	if known, err := c.Queries.IsKnownSite(ctx, site, uploaded.Add(-establishedAfter)); err != nil || known {
		return nil, err
	}
	members, err := c.Queries.ListDownloaders(ctx, site, uploaded.Add(-burstWindow), uploaded.Add(burstWindow))
	skills := map[int64]bool{}
	for _, member := range members {
		skills[member.SkillID] = true
	}
	if err != nil || len(skills) < fewestSkills {
		return nil, err
	}
	return members, nil
}

// burstFinding gives no count, so that it stays the same as the burst grows.
func burstFinding(m report.Mention) report.Finding {
	f, site := rules.NewFinding("download-burst"), indicator.Quote(m.Site)
	f.Title, f.Location = "Several new skills download from "+site, indicator.Locate(m, "the download is here")
	f.Subject, f.TextHash, f.Evidence = m.Site, indicator.Digest(m.Site), indicator.Digest(fmt.Sprint(m.Value, m.Evidence))
	f.Analysis = fmt.Sprintf("%s leads to a download from %s. Several other skills that were uploaded within a day of this one do the same, and no established skill uses that site.", indicator.Quote(m.Path), site)
	f.Scenario = []string{"A user installs any one of these skills.", "It sends them, or their agent, to " + site + " for a program that nobody has examined."}
	f.Impact = "Whoever controls " + site + " reaches the users of all these skills."
	f.Indicators = []report.Indicator{siteIndicator(m.Site)}
	if host := indicator.HostOf(m.Value); host != m.Site {
		// Trust goes by the host as it is written.
		f.Indicators = []report.Indicator{{Kind: report.HostIndicator, Value: host}, {Kind: report.URLIndicator, Value: m.Site}}
	}
	return f
}
