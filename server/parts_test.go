package server_test

import (
	"bytes"
	"fmt"
	"mime/multipart"
	"net/http"
	"testing"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/app/apptest"
)

func sendArchive(c *apptest.Client, path, publisher string, files apptest.Files) apptest.Response {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	// Writes to a buffer do not fail.
	_ = form.WriteField("publisher", publisher)
	file, _ := form.CreateFormFile("file", "repo.zip")
	_, _ = file.Write(files.Zip())
	_ = form.Close()
	return c.Send(http.MethodPost, path, body.String(), http.Header{"Content-Type": {form.FormDataContentType()}})
}

func TestAnArchiveOfSeveralSkillsKeepsToTheLimits(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, func(o *apptest.Options) { o.NoWorkers, o.UploadRate = true, 3 })
	publisher := s.User(account.Publisher, "acme")
	sendArchive(publisher, "/upload", "acme", apptest.Repository()).Want(http.StatusOK).WantText("Submitted 2 of 4", "acme/tools-plugin@2.0.0", "Too many uploads")
	sendArchive(s.User(account.Publisher, "zeta"), "/upload", "acme", apptest.Repository()).Want(http.StatusForbidden)

	many := apptest.Files{}
	for n := range 101 {
		many[fmt.Sprintf("s%d/SKILL.md", n)] = apptest.Clean()["SKILL.md"]
	}
	for _, path := range []string{"/upload", "/checks"} {
		sendArchive(s.Admin, path, "acme", many).Want(http.StatusUnprocessableEntity).WantText("has 101 skills")
		sendArchive(s.Admin, path, "acme", apptest.Files{"a.txt": "", "b.txt": ""}).Want(http.StatusUnprocessableEntity).WantText("There is no SKILL.md")
	}
	sendArchive(s.Admin, "/api/v1/checks", "", apptest.Repository()).Want(http.StatusUnprocessableEntity).WantText("no_skill_md")
}
