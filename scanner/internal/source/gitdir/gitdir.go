// Package gitdir tells Git's own data in a .git folder from what can run.
// The layout is that of gitrepository-layout(5).
package gitdir

import (
	"bytes"
	"path"
	"regexp"
	"strings"
	"sync"
)

// Inner returns the part of a path that lies under a .git folder.
func Inner(name string) (string, bool) {
	_, inner, inside := strings.Cut("/"+name, "/.git/")
	return inner, inside
}

// Pointer reads a file that sends Git to another folder: a .git that is a file,
// or a commondir. It returns the .git folder, and the one that stands for it, or "".
func Pointer(name, text string) (folder, target string) {
	switch {
	case path.Base(name) == ".git":
		return name, path.Join(path.Dir(name), strings.TrimSpace(strings.TrimPrefix(text, "gitdir:")))
	case strings.HasSuffix("/"+name, "/.git/commondir"):
		return path.Dir(name), path.Join(path.Dir(name), strings.TrimSpace(text))
	}
	return name, ""
}

// A submodule's repository, or a work tree's part of one, has the same layout further down.
const nested = `^((modules|worktrees)/.+/)?`

var (
	data = compiled(nested + `(objects/([0-9a-f]{2}/[0-9a-f]{38,62}|(pack|info)/.+)|(refs|reftable|logs|lfs|rr-cache|rebase-\w+|sequencer)/.+|` +
		`info/(exclude|attributes|refs|grafts|sparse-checkout)|` +
		`(shared)?index(\.[0-9a-f]+)?|packed-refs|shallow|description|commondir|gitdir|gc\.(log|pid)|[A-Z_]+|hooks/[a-z0-9-]+\.sample)$`)
	hook   = compiled(nested + `hooks/[a-z0-9-]+$`)
	config = compiled(nested + `config(\.worktree)?$`)
)

func compiled(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

func matches(pattern func() *regexp.Regexp, name string) bool {
	inner, inside := Inner(name)
	return inside && pattern().MatchString(inner)
}

// IsData reports whether a file is one that Git keeps and never runs.
func IsData(name string) bool { return matches(data, name) }

// IsHook reports whether Git runs the file by itself.
func IsHook(name string) bool { return matches(hook, name) }

// IsConfig reports whether the file is a repository's configuration.
func IsConfig(name string) bool { return matches(config, name) }

var mention = compiled(`(?:^|[^\w.-])\.git\b((?:[/\\][\w.-]*)*)`)

// Named is the paths under .git that a skill's files name. The zero value has none.
type Named struct{ paths map[string]bool }

// Add notes the paths that a text names.
func (n *Named) Add(text []byte) {
	if !bytes.Contains(text, []byte(".git")) {
		return
	}
	for line := range bytes.Lines(text) {
		if !bytes.Contains(line, []byte(".git")) {
			continue
		}
		for _, match := range mention().FindAllSubmatch(line, -1) {
			if n.paths == nil {
				n.paths = map[string]bool{}
			}
			n.paths[path.Clean("./"+strings.TrimRight(strings.ReplaceAll(string(match[1]), `\`, "/"), "."))] = true
		}
	}
}

// Any reports whether .git is named at all.
func (n *Named) Any() bool { return len(n.paths) > 0 }

// Has reports whether a file is named, or a folder under .git that holds it.
func (n *Named) Has(name string) bool {
	for inner, _ := Inner(name); inner != "" && inner != "."; inner = path.Dir(inner) {
		if n.paths[inner] {
			return true
		}
	}
	return false
}

// Leads reports whether a path is named, lies in a named folder, or holds a named path.
func (n *Named) Leads(name string) bool {
	inner, _ := Inner(name)
	for named := range n.paths {
		if strings.HasPrefix(named, inner+"/") {
			return true
		}
	}
	return n.Has(name)
}
