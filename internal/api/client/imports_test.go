package client_test

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

func TestTheClientDoesNotImportTheService(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), "go", "list", "-deps", ".").Output()
	if err != nil {
		t.Fatal(err)
	}
	service := regexp.MustCompile(`(?m)^.*(jackc/pgx|riverqueue|labstack/echo|/internal/(store|account|vetting|intake|moderation|reporting|webhook)$).*$`)
	if found := service.FindAllString(string(out), -1); found != nil {
		t.Errorf("the client depends on %v", found)
	}
	if !strings.Contains(string(out), "skillvet/internal/api\n") {
		t.Errorf("the list lacks the wire types:\n%s", out)
	}
}
