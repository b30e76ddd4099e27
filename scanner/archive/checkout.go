package archive

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/source/gitdir"
)

func isRepository(dir string) bool {
	head, err := os.Lstat(filepath.Join(dir, ".git", "HEAD"))
	if err != nil || !head.Mode().IsRegular() {
		return false
	}
	objects, err := os.Lstat(filepath.Join(dir, ".git", "objects"))
	return err == nil && objects.IsDir()
}

// history are the folders that grow with a repository's age.
var history = []string{"objects", "lfs", "modules", "worktrees", "logs", "rr-cache"}

// checkoutFilter says what to leave out of a working copy's own .git folder.
// It keeps whatever can run, and whatever the skill's other files may use.
type checkoutFilter struct {
	root  string
	named gitdir.Named
}

func newCheckoutFilter(root string, files []File) *checkoutFilter {
	filter := &checkoutFilter{root: root}
	for _, f := range files {
		if path.Base(f.Path) != ".gitignore" {
			filter.named.Add(f.Data)
		}
	}
	return filter
}

func (c *checkoutFilter) leavesOut(name string, isFolder bool) bool {
	inner, _ := gitdir.Inner(name)
	top, _, _ := strings.Cut(inner, "/")
	switch {
	case c.named.Has(name) && !gitdir.IsConfig(name), isFolder && c.named.Leads(name):
		return false
	case slices.Contains(history, top):
		return true
	case isFolder:
		return false
	case gitdir.IsConfig(name):
		// A build machine keeps its own token here, which is not the skill's.
		config, ok := readConfig(filepath.Join(c.root, name))
		return ok && len(gitdir.Commands(string(config))) == 0
	}
	return gitdir.IsData(name) && !c.named.Any()
}

func readConfig(name string) ([]byte, bool) {
	const largest = 1 << 20
	info, err := os.Lstat(name)
	if err != nil || !info.Mode().IsRegular() || info.Size() > largest {
		return nil, false
	}
	data, refusal := readFile(name, info.Size())
	return data, refusal == nil
}
