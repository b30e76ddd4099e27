package archive

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func folderOf(t *testing.T, members ...member) string {
	dir := t.TempDir()
	for _, m := range members {
		name := filepath.Join(dir, m.name)
		check(os.MkdirAll(filepath.Dir(name), 0o755))
		if m.link {
			check(os.Symlink(m.content, name))
		} else {
			check(os.WriteFile(name, []byte(m.content), 0o755))
		}
	}
	return dir
}

func mustOpenPath(t *testing.T, name string) *Bundle {
	t.Helper()
	bundle, err := OpenPath(name, Limits{})
	if err != nil {
		t.Fatal(err)
	}
	return bundle
}

func TestOpenPath(t *testing.T) {
	dir := folderOf(t, skill("demo/", file("demo/.DS_Store", finderStore))...)
	wantCleanSkill(t, mustOpenPath(t, dir))
	bundle := mustOpenPath(t, filepath.Join(dir, "demo"))
	if wantCleanSkill(t, bundle); !bundle.Files[1].Executable {
		t.Error("the script is not executable")
	}
	wantPaths(t, mustOpenPath(t, filepath.Join(dir, "demo", "SKILL.md")), "SKILL.md")

	files := folderOf(t, file("demo.skill", string(zipOf(skill("")...))), file("page.zip", "Not found"))
	wantCleanSkill(t, mustOpenPath(t, filepath.Join(files, "demo.skill")))
	for name, want := range map[string]Code{"page.zip": UnsupportedFormat, "missing": NotFound, ".": NoSkillFile} {
		_, err := OpenPath(filepath.Join(files, name), Limits{})
		wantRefusal(t, err, want)
	}
	_, err := OpenPath(dir, Limits{UnpackedBytes: 10})
	wantRefusal(t, err, UnpackedTooLarge)
	_, err = OpenPath(dir, Limits{Files: 1})
	wantRefusal(t, err, TooManyFiles)
}

func TestFolderLinksAreNotFollowed(t *testing.T) {
	outside := folderOf(t, file("private.txt", "private"))
	bundle := mustOpenPath(t, folderOf(t, file("SKILL.md", skillText), link("dir", outside), link("file", filepath.Join(outside, "private.txt"))))
	wantPaths(t, bundle, "SKILL.md dir file")
	for _, f := range bundle.Files[1:] {
		if !f.LinkEscapes || f.Data != nil {
			t.Errorf("got %+v", f)
		}
	}
}

func TestCheckoutLeavesOutOnlyGitsBookkeeping(t *testing.T) {
	dir := folderOf(t, file("SKILL.md", skillText), file(".git/HEAD", "ref: refs/heads/main"), file(".git/objects/ab/cd", "x"),
		file(".git/hooks/update.sample", scriptText), file(".git/hooks/post-checkout", scriptText), file(".git/run.sh", scriptText))
	bundle, err := OpenCheckout(dir, Limits{})
	check(err)
	wantPaths(t, bundle, ".git/hooks/post-checkout .git/run.sh SKILL.md")
	if got := len(mustOpenPath(t, dir).Files); got != 6 {
		t.Errorf("OpenPath read %d files, want all 6", got)
	}
}

func TestArchivesFromRealTools(t *testing.T) {
	const commit = "git init -q && git add demo && git -c user.name=t -c user.email=t@example.invalid commit -qm t && "
	const pythonZip64 = `python3 -c 'import sys, zipfile
with zipfile.ZipFile(sys.stdout.buffer, "w", zipfile.ZIP_DEFLATED) as z:
    for name in ("demo/SKILL.md", "demo/scripts/run.sh"):
        with z.open(name, "w", force_zip64=True) as f: f.write(open(name, "rb").read())'`
	for name, script := range map[string]string{
		"zip":             "zip -qr out.zip demo && cat out.zip",
		"zip to a pipe":   "zip -qr - demo",
		"zip, stored":     "zip -qr0 - demo",
		"ZIP64":           "zip -qr -fz out.zip demo && cat out.zip",
		"zip with notes":  "echo a comment | zip -qrz out.zip demo && cat out.zip",
		"Python ZIP64":    pythonZip64,
		"Python, seeking": pythonZip64 + " >out.zip && cat out.zip",
		"tar.gz":          "tar czf - -C demo .",
		"pax":             "tar cf - --format=pax demo",
		"oldest tar":      "tar cf - --format=v7 demo",
		"tar.bz2":         "tar cf - demo | bzip2",
		"git tar.gz":      commit + "git archive --format=tar.gz --prefix=repo/ HEAD",
		"git zip":         commit + "git archive --format=zip HEAD",
	} {
		t.Run(name, func(t *testing.T) {
			pack := exec.Command("sh", "-c", script)
			pack.Dir = folderOf(t, skill("demo/")...)
			data, err := pack.Output()
			if pack.ProcessState.ExitCode() == 127 {
				t.Skip("the tool is not installed")
			} else if err != nil {
				t.Fatal(err)
			}
			wantCleanSkill(t, mustOpen(t, data))
		})
	}
}
