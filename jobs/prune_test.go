package jobs_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/skillvet/skillvet/internal/app/apptest"
)

func TestOldArchivesGoUnlessStillNeeded(t *testing.T) {
	t.Parallel()
	const month = 30 * 24 * time.Hour
	s := apptest.Start(t, func(o *apptest.Options) { o.KeepArchives = month })
	s.Admin.Publish("acme/notes@superseded", apptest.Skill("List the dates."))
	s.Admin.Publish("acme/notes@latest", apptest.Clean())
	s.Admin.Publish("acme/notes@held", apptest.Held())
	s.Admin.Publish("acme/notes@rejected", apptest.Blocked())
	recent := apptest.Blocked().With("extra.md", "More notes.\n")
	s.Admin.Publish("acme/notes@recent", recent)
	execute(t, s, "UPDATE archives SET created_at = now() - interval '31 days' WHERE digest <> '"+s.Admin.Report("acme/notes@recent").Digest+"'")
	if _, err := s.Vetting.Prune(t.Context(), month, time.Minute); err != nil {
		t.Fatal(err)
	}
	for version, status := range map[string]int{
		"superseded": http.StatusGone, "rejected": http.StatusGone, "latest": http.StatusOK, "held": http.StatusOK, "recent": http.StatusOK,
	} {
		s.Admin.Get(apptest.API("acme/notes@"+version) + "/source").Want(status)
		s.Admin.Get(apptest.API("acme/notes@" + version)).Want(http.StatusOK)
	}

	// The same bytes under another name bring the archive back.
	s.Admin.Publish("other/copy@1", apptest.Blocked())
	s.Admin.Get(apptest.API("acme/notes@rejected") + "/source").Want(http.StatusOK)
}
