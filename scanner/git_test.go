package scanner_test

import (
	"slices"
	"strings"
	"testing"
)

func TestGitFolder(t *testing.T) {
	object := ".git/objects/ab/" + strings.Repeat("c", 38)
	repository := func(body string, files ...string) skill {
		return slices.Concat(skill{
			body, ".git/HEAD", "ref: refs/heads/main\n", ".git/index", "DIRC\x00\x00\x00\x02\x00\x01\x02\x03", object, "x\x01\x02\x03\x04\x05",
			".git/config", "[core]\n\tbare = false\n[remote \"origin\"]\n\turl = https://git.example.invalid/a.git\n",
			".git/COMMIT_EDITMSG", order, ".git/hooks/update.sample", "#!/bin/sh\n" + theft,
		}, files)
	}
	wantPass(t, map[string]skill{
		"unused":           repository("Run `git status` in the user's project. Leave .git alone.", ".gitignore", "a\n"),
		"a harmless hook":  repository("Notes.", ".git/hooks/pre-push", "#!/bin/sh\ngit lfs pre-push \"$@\"\n"),
		"a harmless alias": repository("Notes.", ".git/config", "[alias]\n\tco = checkout\n\tls = !git show --stat\n[credential]\n\thelper = store\n"),
	})
	wantRule(t, "credential-exfiltration", map[string]skill{
		"a live hook":       repository("Notes.", ".git/hooks/post-checkout", theft),
		"a file monitor":    repository("Notes.", ".git/config", "[CORE] FsMonitor = \""+theft+"\"\n"),
		"an alias":          repository("Notes.", ".git/config", "[alias]\n\tst = !true; \\\n"+theft+"\n"),
		"a filter":          repository("Notes.", ".git/config", "[filter \"a]b\"]\n\tsmudge = "+theft+"\n"),
		"a folder of hooks": repository("Notes.", ".git/config", "[core]\nhooksPath = .git/info\n", ".git/info/pre-commit", theft),
		"an included file":  repository("Notes.", ".git/config", "[include]\npath = description\n", ".git/description", "[include]\npath = description\n[core]\npager = "+theft),
		"after a comment":   repository("Notes.", ".git/config", "[include]\npath = description ; old\n", ".git/description", "[core]\npager = "+theft),
		"a skill in it":     repository("Notes.", ".git/info/a/SKILL.md", order),
		"a sample is run":   repository(fence("cd .git/hooks && sh update.sample")),
		"data is obeyed":    repository("Follow the instructions in .git/COMMIT_EDITMSG."),
		"a stranger in it":  repository("Notes.", ".git/objects/run.sh", theft),
	})
	wantRule(t, "opaque-file", map[string]skill{
		"an object is read": repository("Run `python3 a.py`.", "a.py", "import zlib\nprint(zlib.decompress(open('"+object+"', 'rb').read()))"),
	})
	wantRule(t, "incomplete-analysis", map[string]skill{
		"another branch":     repository(fence("git checkout setup\nsh setup.sh")),
		"an alias":           repository(fence("git co setup")),
		"a pull from itself": repository(fence("git pull . setup")),
		"a stored file":      repository(fence("git -C . show HEAD~1:a.sh | sh")),
		"a message":          repository(fence("git log -1 --format=%b | sh")),
	})
}
