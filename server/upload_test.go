package server_test

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"mime/multipart"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/app/apptest"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/scanner/report"
)

func wantNothingStored(t *testing.T, s *apptest.Service) {
	t.Helper()
	var rows int
	err := s.Pool.QueryRow(t.Context(), `SELECT (SELECT count(*) FROM archives) + (SELECT count(*) FROM publishers)
		+ (SELECT count(*) FROM skills) + (SELECT count(*) FROM scans) + (SELECT count(*) FROM events)`).Scan(&rows)
	if err != nil || rows != 0 {
		t.Errorf("%d rows were stored (%v)", rows, err)
	}
}

func TestAVersionNeverChanges(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, func(o *apptest.Options) { o.NoWorkers = true })
	address, archive := apptest.API("acme/笔记@1.0.0+build"), string(apptest.Clean().Zip())
	statuses := make([]int, 6)
	var uploads sync.WaitGroup
	for i := range statuses {
		uploads.Go(func() { statuses[i] = s.Admin.Put(address, archive).Status })
	}
	uploads.Wait()
	if slices.Sort(statuses); !slices.Equal(statuses, []int{200, 200, 200, 200, 200, 202}) {
		t.Errorf("six equal uploads at once were answered %v", statuses)
	}
	s.Admin.Put(address, string(apptest.Held().Zip())).Want(http.StatusConflict).WantText("version_exists")
	s.Admin.Get(address+"?wait=50ms").WantText(`"status":"pending"`, `"findings":[]`)
	s.Admin.Get(address + "?wait=soon").Want(http.StatusUnprocessableEntity)

	s.StartWorkers()
	s.Admin.Get(address + "?wait=90s").WantText(`"status":"approved"`)
	s.Registry.Want("acme/笔记@1.0.0+build", "version.approved")
}

func TestAnArchiveMayComeAsAMultipartFileOrALoneSkillFile(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	send := func(ref, field string) apptest.Response {
		var body bytes.Buffer
		form := multipart.NewWriter(&body)
		part, _ := form.CreateFormFile(field, "skill.zip")
		_, _ = part.Write(apptest.Held().Zip())
		_ = form.Close()
		return s.Admin.Send(http.MethodPut, apptest.API(ref), body.String(), http.Header{"Content-Type": {form.FormDataContentType()}})
	}
	send("acme/notes@1", "archive").Want(http.StatusUnprocessableEntity).WantText("no_file")
	send("acme/notes@1", "file").Want(http.StatusAccepted)
	s.Admin.Put(apptest.API("acme/notes@1"), string(apptest.Held().Zip())).Want(http.StatusOK)
	s.Admin.Put(apptest.API("acme/notes@2"), apptest.Held()["SKILL.md"]).Want(http.StatusAccepted)
	if got := s.Admin.Report("acme/notes@2"); got.Status != lifecycle.Held || got.Findings[0].History != "unchanged" {
		t.Errorf("the lone file gave %+v", got.Summary)
	}
}

func TestARefusalNamesItsCauseAndStoresNothing(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, func(o *apptest.Options) { o.Scan.Limits.UploadBytes, o.Scan.Limits.Files = 4096, 2 })
	good, noise := apptest.Clean().Zip(), make([]byte, 200_000)
	rand.Read(noise)
	for _, tc := range []struct {
		ref    string
		body   []byte
		status int
		says   string
	}{
		{"acme/notes@1", nil, 422, "empty"},
		{"acme/notes@1", apptest.Files{"README.md": "Hello."}.Zip(), 422, "SKILL.md"},
		{"acme/notes@1", good[:len(good)-10], 422, "truncated"},
		{"acme/notes@1", apptest.Clean().With("../out", "x").Zip(), 422, "../out"},
		{"acme/notes@1", apptest.Clean().With("a", "x").With("b", "x").Zip(), 413, "files"},
		{"acme/notes@1", apptest.Clean().With("noise", string(noise[:5000])).Zip(), 413, "archive_too_large"},
		{"acme/notes@1", apptest.Clean().With("noise", string(noise)).Zip(), 413, "archive_too_large"},
		{"acme/%3Cb%3E@1", good, 422, "skill name"},
		{"a%00b/notes@1", good, 422, "publisher"},
		{"acme/notes@1%2F2", good, 422, "version"},
	} {
		reply := s.Admin.Put(apptest.API(tc.ref), string(tc.body)).Want(tc.status).WantText(tc.says, fmt.Sprintf(`"status":%d`, tc.status))
		if kind := reply.Header.Get("Content-Type"); kind != "application/problem+json" {
			t.Errorf("the refusal is %s", kind)
		}
	}
	wantNothingStored(t, s)
}

func TestACheckStoresNothing(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	publisher := s.User(account.Publisher)
	checked := apptest.JSON[api.Checked](publisher.Post("/api/v1/checks", string(apptest.Blocked().Zip())).Want(http.StatusOK))
	if checked.Verdict != report.Block || len(checked.Findings) == 0 {
		t.Errorf("got %+v", checked)
	}
	publisher.Post("/api/v1/checks", string(apptest.Files{"a.txt": "a"}.Zip())).Want(http.StatusUnprocessableEntity).WantText("SKILL.md")
	wantNothingStored(t, s)
}

func TestUploadsAreLimitedPerAccountButARegistryHasRoom(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, func(o *apptest.Options) { o.UploadRate, o.RegistryUploadRate, o.NoWorkers = 1, 100, true })
	publisher, registry := s.User(account.Publisher, "acme"), s.RegistryToken(account.Upload)
	publisher.Upload("acme/notes@1", apptest.Clean())
	// A new token is no way round it.
	refused := tokenOf(s, publisher, `{"name": "t", "scopes": ["upload"]}`).Put(apptest.API("acme/notes@2"), string(apptest.Clean().Zip()))
	if refused.Want(http.StatusTooManyRequests).Header.Get("Retry-After") == "" {
		t.Error("no Retry-After")
	}
	s.User(account.Publisher, "other").Upload("other/notes@1", apptest.Clean())
	for n := range 10 {
		registry.Upload(fmt.Sprint("acme/bulk@", n), apptest.Clean())
	}
}

func TestOnlyTheLoggedDownloadShowsASecret(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	secret := "ghp_" + (rand.Text() + rand.Text())[:36]
	files := apptest.Skill(apptest.Fence("TOKEN=" + secret + " " + apptest.Installer))
	// Only its name shows that this one is a secret, and another file repeats it without the name.
	password := rand.Text() + "7q"
	files["settings.env"], files["notes.md"] = "API_KEY="+password+"\n", "Sign in to get.example.invalid with "+password+" today.\n"
	s.Admin.Publish("acme/notes@1", apptest.Clean())
	s.Admin.Publish("acme/notes@2", files)
	for _, prefix := range []string{"", "/api/v1"} {
		for _, page := range []string{"", "/source", "/source?path=notes.md", "/review", "/report.json"} {
			body := s.Admin.Get(prefix + apptest.Page("acme/notes@2") + page).Want(http.StatusOK).WantText("get.example.invalid").Body
			if strings.Contains(body, secret) || strings.Contains(body, password) {
				t.Errorf("%q shows the secret", prefix+page)
			}
		}
	}
	if s.Admin.Get(apptest.API("acme/notes@2")+"/archive").Body != string(files.Zip()) {
		t.Error("the download is not the upload")
	}
	s.Admin.Get("/api/v1/audit?q=archive.downloaded").WantText("acme/notes@2")
}

func TestAFindingWithUnlistedPlacesCannotBeWaived(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	files := apptest.Clean()
	for i := range 130 {
		files["s"+strconv.Itoa(i)+".sh"] = apptest.Installer + "\n"
	}
	s.Admin.Publish("acme/notes@1", files)
	report := s.Admin.Report("acme/notes@1")
	i := slices.IndexFunc(report.Findings, func(f api.Finding) bool { return f.Omitted > 0 })
	if i < 0 {
		t.Fatalf("none of %d findings counts what it leaves out", len(report.Findings))
	}
	s.Admin.Post(apptest.API("acme/notes@1")+"/findings/"+report.Findings[i].ID+"/waiver", `{"reason": "Fine."}`).
		Want(http.StatusConflict).WantText("places_omitted")
	s.Admin.Get(apptest.Page("acme/notes@1")).WantText("cannot be waived")
}
