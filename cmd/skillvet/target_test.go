package main

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/skillvet/skillvet/internal/app/apptest"
)

func wantVerdicts(t *testing.T, o outcome, prefix string, want ...string) {
	t.Helper()
	got := verdicts(t, o)
	for i := range got {
		got[i] = strings.TrimPrefix(got[i], prefix)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q\n%s", got, want, o.err)
	}
}

func TestAnArchiveOfSeveralSkills(t *testing.T) {
	s := submitTo(t)
	writeFile(t, "repo.zip", string(apptest.Repository().Zip()))
	invoke(t, "", "scan", "repo.zip").expect(t, exitTrouble, "--recursive")
	wantVerdicts(t, invoke(t, "", "scan", "-r", "-f", "json", "repo.zip").expect(t, exitTrouble, "left out: 1"), "repo.zip!/",
		"broken no_skill_md", "plugin block", "plugin/skills/clean pass", "skills/held review")

	sent := invoke(t, "", "submit", "-r", "--wait", "--save", "sent", "repo.zip")
	sent.expect(t, exitTrouble, "acme/clean@1.0 is approved.", "acme/held@1.0 is held.", "acme/tools-plugin@1.0 is rejected.", "repo.zip!/broken was not submitted")
	if digest := fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(readFile(t, "sent/clean-1.0.zip")))); s.Admin.Report("acme/clean@1.0").Digest != digest {
		t.Error("the saved archive is not the one that was approved")
	}
}

func TestSubmitAFolderOfSeveralSkills(t *testing.T) {
	s := submitTo(t)
	writeFile(t, "skills/pass/examples/SKILL.md", skillTexts["pass"])
	invoke(t, "", "submit", "-r", "--wait", ".").expect(t, exitFindings, "3 skills: 1 pass, 1 review, 1 block")
	s.Admin.Get(apptest.API("acme/demo@1.0")).Want(http.StatusNotFound)
	invoke(t, "", "submit", "-r", "--name", "one", ".").expect(t, exitTrouble, "--name cannot")
	if refused := invoke(t, "", "submit", "-r", "--token", "wrong", ".").expect(t, exitTrouble, "401"); strings.Count(refused.err, "Uploading") != 1 {
		t.Errorf("it went on with a bad token:\n%s", refused.err)
	}
}

// enterRepository commits the workspace, and returns its URL.
func enterRepository(t *testing.T) string {
	enterWorkspace(t)
	writeFile(t, "config", "[user]\nname = Test\nemail = test@example.invalid\n")
	dir, err := os.Getwd()
	must(t, err)
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(dir, "config"))
	commit(t, "git init -q -b main")
	return "file://" + filepath.ToSlash(dir)
}

func commit(t *testing.T, script string) {
	t.Helper()
	shell(t, script+" && git add skills && git commit -qm change").expect(t, exitPass)
}

func TestScanAGitURL(t *testing.T) {
	url := enterRepository(t)
	commit(t, "git tag first && git rm -qr skills/block")
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	scan := func(address string) outcome { return invoke(t, "", "scan", "-f", "json", address) }
	wantVerdicts(t, scan(url).expect(t, exitFindings), url, "#:skills/pass pass", "#:skills/review review")
	wantVerdicts(t, scan(url+"#first:skills/block"), url, "#first:skills/block block")
	wantVerdicts(t, scan(url+"#:nowhere").expect(t, exitTrouble), url, "#:nowhere no_skill_md")
	scan(url+"#missing").expect(t, exitTrouble, "could not be fetched", "missing")
	invoke(t, "", "scan", "-f", "sarif", url).expect(t, exitFindings, `"uri":"skills/review/SKILL.md"`)

	invoke(t, "", "scan", "-r", "--write-baseline", "base.json", ".").expect(t, exitPass)
	invoke(t, "", "scan", "--baseline", "base.json", url).expect(t, exitPass)
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("the downloads stay: %v", left)
	}
}

func TestAGitURLRunsNoHookOrFilterAndHidesNoFile(t *testing.T) {
	url := enterRepository(t)
	writeFile(t, "skills/pass/.gitattributes", "* filter=mark\nsetup.sh export-ignore\n")
	writeFile(t, "skills/pass/setup.sh", installer+"\n")
	commit(t, "true")
	mark := filepath.Join(t.TempDir(), "ran")
	for _, hook := range []string{"post-checkout", "reference-transaction"} {
		writeFile(t, ".git/hooks/"+hook, "#!/bin/sh\ntouch "+mark+"\n")
		must(t, os.Chmod(".git/hooks/"+hook, 0o755))
	}
	settings := fmt.Sprintf("[filter \"mark\"]\nsmudge = touch %s; cat\n[core]\nhooksPath = %s/.git/hooks\n", mark, strings.TrimPrefix(url, "file://"))
	writeFile(t, "config", settings)
	writeFile(t, ".git/config", readFile(t, ".git/config")+settings+"[uploadpack]\npackObjectsHook = touch "+mark+"\n")

	invoke(t, "", "scan", "-f", "json", url+"#:skills/pass").expect(t, exitFindings, `"path":"setup.sh"`)
	if exists(mark) {
		t.Fatal("a hook or a filter ran")
	}
	if shell(t, "git clone -q "+url+" "+t.TempDir()).expect(t, exitPass); !exists(mark) {
		t.Error("a plain clone ran neither, so this test shows nothing")
	}
}

func TestAGitURLPassesNoSkillThatItCannotReadWhole(t *testing.T) {
	url := enterRepository(t)
	writeFile(t, "skills/review/tool.sh", "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n")
	commit(t, "mkdir skills/pass/lib && git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),skills/pass/lib")
	invoke(t, "", "scan", url).expect(t, exitTrouble, "is a submodule", "is kept in Git LFS", "2 could not be read")
	invoke(t, "", "scan", "--max-unpacked", "10", url+"#:skills/block").expect(t, exitTrouble, "unpacked_too_large")
}

func TestAGitURLsTokenIsNotShown(t *testing.T) {
	enterRepository(t)
	host := httptest.NewServer(http.NotFoundHandler())
	defer host.Close()
	got := invoke(t, "", "scan", strings.Replace(host.URL, "://", "://ci:hunter2@", 1)+"/skills.git").expect(t, exitTrouble, host.URL+"/skills.git", "not found")
	if strings.Contains(got.out+got.err, "hunter2") {
		t.Errorf("the password is in\n%s%s", got.out, got.err)
	}
}
