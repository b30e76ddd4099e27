package server_test

import (
	"html"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/skillvet/skillvet/internal/app/apptest"
)

func TestTheReferenceExampleKeepsThePolicy(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("curl"); err != nil {
		t.Skip("curl is not installed")
	}
	s := apptest.Start(t)
	s.Admin.Put("/api/v1/policy", `{"rules": {"remote-execution": "low"}}`).Want(http.StatusAccepted)
	_, section, _ := strings.Cut(s.Anonymous.Get("/reference").Body, `id="setPolicy"`)
	example := html.UnescapeString(regexp.MustCompile(`(?s)<pre><code>(.*?)</code>`).FindStringSubmatch(section)[1])

	command := exec.CommandContext(t.Context(), "sh", "-ec", example)
	command.Dir, command.Env = t.TempDir(), []string{"PATH=" + os.Getenv("PATH"), "TOKEN=" + s.Admin.Token}
	if out, err := command.Output(); err != nil || !strings.Contains(string(out), `"kind":"policy"`) {
		t.Fatalf("%s\ngave %s, %v", example, out, err)
	}
	s.Admin.Get("/api/v1/policy").WantText(`"remote-execution":"low"`)
}
