// Package demo fills an empty service with example skills. They go through the
// real scanner, so every finding and status is genuine. Their hosts cannot exist.
package demo

import (
	"archive/zip"
	"bytes"
	"context"
	"embed"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/txtar"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/app"
	"github.com/skillvet/skillvet/internal/store"
)

// Each skill is one archive with a folder for each version, oldest first. A
// version has the files of those before it, and holds only what it changes.
//
//go:embed skills/*.txtar
var skills embed.FS

var (
	publisher = account.Principal{Name: "Demo publisher", Actor: "demo", Role: account.Registry, Scopes: account.Registry.Scopes()}
	moderator = account.Principal{Name: "Demo moderator", Actor: "demo", Role: account.Moderator, Scopes: account.Moderator.Scopes()}
)

// Load uploads and scans the examples. It reports false, and does nothing, if
// the service has skills already: examples must not mix with real ones.
func Load(ctx context.Context, service *app.App) (bool, error) {
	existing, err := service.Reporting.Skills(ctx, moderator, api.SkillFilter{Paging: api.Paging{Limit: 1}})
	if err != nil || len(existing.Items) > 0 {
		return false, err
	}
	for _, episode := range story {
		if err := episode.play(ctx, service); err != nil {
			return false, fmt.Errorf("load the example %s: %w", episode.ref, err)
		}
	}
	return true, nil
}

func (e episode) play(ctx context.Context, service *app.App) error {
	archive, err := pack(e.source, e.ref.Version)
	if err != nil {
		return err
	}
	v, _, err := service.Intake.Upload(ctx, publisher, e.ref, bytes.NewReader(archive))
	if err != nil {
		return err
	}
	// Scanning here needs no worker. The queued job will find nothing left to do.
	if err := service.Intake.Scan(ctx, v.ID); err != nil {
		return err
	}
	if v, err = service.Vetting.Find(ctx, publisher, e.ref); err != nil {
		return err
	}
	report, err := service.Reporting.Report(ctx, v)
	if err != nil {
		return err
	}
	// Under another policy, or while a model reads it, there may be nothing to discuss.
	i := slices.IndexFunc(report.Findings, api.Finding.Stops)
	if i < 0 {
		return nil
	}
	return e.discuss(ctx, service, v, report.Findings[i].ID)
}

func (e episode) discuss(ctx context.Context, service *app.App, v store.Version, findingID string) (err error) {
	if e.dispute != "" {
		_, err = service.Moderation.Comment(ctx, publisher, v, findingID, e.dispute)
	}
	if err == nil && e.answer != "" {
		_, err = service.Moderation.Comment(ctx, moderator, v, findingID, e.answer)
	}
	if err == nil && e.waiver != "" {
		_, err = service.Moderation.Waive(ctx, moderator, v, findingID, api.WaiverRequest{Reason: e.waiver})
	}
	return err
}

func pack(skill, version string) ([]byte, error) {
	source, err := skills.ReadFile("skills/" + skill + ".txtar")
	if err != nil {
		return nil, err
	}
	files, reached := map[string][]byte{}, false
	for _, file := range txtar.Parse(source).Files {
		folder, path, _ := strings.Cut(file.Name, "/")
		if reached && folder != version {
			break
		}
		files[path], reached = file.Data, folder == version
	}
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for _, path := range slices.Sorted(maps.Keys(files)) {
		entry, err := w.Create(path)
		if err != nil {
			return nil, err
		}
		if _, err := entry.Write(files[path]); err != nil {
			return nil, err
		}
	}
	err = w.Close()
	return packed.Bytes(), err
}
