package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/app/apptest"
)

func versionsOf(s *apptest.Service, skill string) (versions []string) {
	for _, v := range apptest.JSON[api.Skill](s.Admin.Get("/api/v1/skills/" + skill).Want(http.StatusOK)).Items {
		versions = append(versions, v.Version)
	}
	return versions
}

func TestImportTakesEveryLayoutAndListsWhatItCannotRead(t *testing.T) {
	s := submitTo(t)
	t.Setenv("SKILLVET_TOKEN", s.Admin.Token)
	for path, content := range map[string]string{
		"README.md":                      "Not a skill.",
		".git/HEAD":                      "Nor this.",
		"acme/folder/SKILL.md":           "---\nname: other\nversion: 3.1\ndescription: Sums.\n---\nAdd the numbers.\n",
		"acme/folder/.git/hooks/run":     "#!/bin/sh\n" + installer,
		"acme/packed.zip":                string(apptest.Blocked().Zip()),
		"acme/many/1.9.0/SKILL.md":       skillTexts["pass"],
		"acme/many/1.10.0-rc.1/SKILL.md": skillTexts["pass"],
		"acme/many/1.10.0.zip":           string(apptest.Held().Zip()),
		"acme/dated/b/SKILL.md":          skillTexts["pass"],
		"acme/dated/a/SKILL.md":          skillTexts["pass"],
		"acme/cut.zip":                   string(apptest.Clean().Zip()[:60]),
		"acme/empty/notes.txt":           "",
		"acme/bad \x1b[2J/SKILL.md":      skillTexts["pass"],
		"acme/misspelt/1/SKILL.md":       skillTexts["pass"],
		"lost/SKILL.md":                  skillTexts["pass"],
	} {
		writeFile(t, "all/"+path, content)
	}
	must(t, os.Symlink("1.9.0", "all/acme/many/latest"))
	writeFile(t, "dates.csv", "publisher,name,version,date\nacme,dated,b,2024-01-02\nacme,dated,a,2024-03-04T05:06:07+02:00\nacme,folder,,2023-05-06 07:08:09+00\n"+
		"acme,packed,,\nacme,many,1.9.0,\nacme,many,1.10.0,\nacme,many,1.10.0-rc.1,\nAcme,Misspelt,1,2024-01-02\n")

	invoke(t, "", "import", "--wait", "--dates", "dates.csv", "all").expect(t, exitTrouble,
		"Versions: 12. Stored: 7. There already: 0. Failed: 5.", "1 rejected", "no row for acme/misspelt@1",
		"FAILED  all/acme/cut.zip: The archive is truncated", "all/acme/empty: There is no SKILL.md", "[2J: The skill name must", "all/lost: it has no publisher")
	for skill, want := range map[string][]string{"acme/many": {"1.10.0", "1.10.0-rc.1", "1.9.0"}, "acme/dated": {"a", "b"}, "acme/folder": {"3.1"}} {
		if got := versionsOf(s, skill); !slices.Equal(got, want) {
			t.Errorf("%s has %v, want %v", skill, got, want)
		}
	}
	folder := s.Admin.Report("acme/folder@3.1")
	if !folder.UploadedAt.Equal(time.Date(2023, 5, 6, 7, 8, 9, 0, time.UTC)) || time.Since(*folder.ImportedAt) > time.Hour || len(folder.Coverage) != 2 {
		t.Errorf("uploaded %s, imported %s, with the files %+v", folder.UploadedAt, folder.ImportedAt, folder.Coverage)
	}

	writeFile(t, "all/acme/dated/a/SKILL.md", skillTexts["review"])
	invoke(t, "", "import", "all").expect(t, exitTrouble, "Stored: 1. There already: 6. Failed: 5.", "exists with other bytes")
}

func TestImportGoesOnAfterItWasStopped(t *testing.T) {
	s := submitTo(t)
	for n := range 12 {
		writeFile(t, fmt.Sprintf("all/acme/skill%d/1/SKILL.md", n), skillTexts["pass"])
	}
	service, err := url.Parse(s.URL)
	must(t, err)
	var requests atomic.Int32
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch n := requests.Add(1); {
		case n <= 6:
			// More often than a request is otherwise tried.
			w.WriteHeader(http.StatusTooManyRequests)
		case n <= 11:
			httputil.NewSingleHostReverseProxy(service).ServeHTTP(w, r)
		default:
			w.WriteHeader(http.StatusUnauthorized)
		}
	}))
	defer proxy.Close()
	invoke(t, "", "import", "--concurrency", "1", "--server", proxy.URL, "all").expect(t, exitTrouble, "Stored: 5.", "Failed: 0.", "401", "Run the same command")
	invoke(t, "", "import", "--wait", "all").expect(t, exitPass, "Stored: 7. There already: 5.", "Status: 12 approved.")
}

func TestImportNamesAMistakeBeforeItSendsAnything(t *testing.T) {
	enterWorkspace(t)
	t.Setenv("SKILLVET_TOKEN", "unused")
	t.Setenv("SKILLVET_SERVER", "https://vet.example.invalid")
	invoke(t, "", "import", "skills/pass").expect(t, exitTrouble, "is one skill")
	invoke(t, "", "import", t.TempDir()).expect(t, exitTrouble, "no publisher/name")
	invoke(t, "", "import", "--concurrency", "0", ".").expect(t, exitTrouble, "from 1 to 64")
	for dates, cause := range map[string]string{
		"":                                      "first line",
		"publisher;name;date\n":                 "with commas",
		"publisher,name,date\na,b,03/04/2025\n": "line 2",
		"publisher,name,date\na,b\n":            "wrong number of fields",
		"publisher,name,date\na,b,2025-01-01\na,b,2025-01-02\n": "another date",
	} {
		writeFile(t, "dates.csv", dates)
		invoke(t, "", "import", "--dates", "dates.csv", ".").expect(t, exitTrouble, cause)
	}
}
