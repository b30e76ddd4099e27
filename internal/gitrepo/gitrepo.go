// Package gitrepo reads the skills of a remote Git repository. It checks nothing
// out, so no hook or filter runs, and no attribute can hide or change a file.
package gitrepo

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/skillvet/skillvet/internal/pack"
	"github.com/skillvet/skillvet/scanner/archive"
)

const (
	fetchTimeout = 10 * time.Minute
	// maxListing allows some millions of files. Trees that repeat each other can name billions.
	maxListing = 256 << 20
)

// Repo is one commit, in a bare repository that lasts until Close.
type Repo struct {
	dir      string
	entries  []entry
	overHTTP bool
}

type entry struct {
	mode, object, path string
	size               int64
}

const (
	executableMode = "100755"
	linkMode       = "120000"
	submoduleMode  = "160000"
)

// Fetch downloads the address's commit, with the user's own credentials and proxies.
// It gives up with an *archive.Error once more than most bytes have arrived.
func Fetch(ctx context.Context, address Address, most int64) (*Repo, error) {
	dir, err := os.MkdirTemp("", "skillvet-git-")
	if err != nil {
		return nil, err
	}
	r := &Repo{dir: dir, overHTTP: strings.HasPrefix(address.url, "http")}
	if err := r.fetch(ctx, address, most); err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return r, nil
}

func (r *Repo) fetch(ctx context.Context, address Address, most int64) error {
	ctx, cancel := context.WithTimeoutCause(ctx, fetchTimeout, fmt.Errorf("it took more than %s", fetchTimeout))
	defer cancel()
	if _, err := r.git(ctx, "", maxListing, "init", "--bare", "--template="); err != nil {
		return err
	}
	if err := r.download(ctx, address, most); err != nil {
		return err
	}
	listing, err := r.git(ctx, "", maxListing, "ls-tree", "-r", "-z", "--long", "FETCH_HEAD")
	for line := range strings.SplitSeq(string(listing), "\x00") {
		about, name, found := strings.Cut(line, "\t")
		if found && (address.folder == "" || strings.HasPrefix(name, address.folder+"/")) {
			e, kind := entry{path: name}, ""
			// A submodule has no size.
			_, _ = fmt.Sscan(about, &e.mode, &kind, &e.object, &e.size)
			r.entries = append(r.entries, e)
		}
	}
	return err
}

// Close deletes the download.
func (r *Repo) Close() error { return os.RemoveAll(r.dir) }

// Parts lists the skills and plugins, and counts the files in none.
func (r *Repo) Parts() (parts []pack.Part, outside int) {
	paths := make([]string, len(r.entries))
	for i, e := range r.entries {
		paths[i] = e.path
	}
	return pack.Find(paths)
}

// Zip packs one part. It refuses a part whose files are not all in the repository.
func (r *Repo) Zip(ctx context.Context, part pack.Part, limits archive.Limits) ([]byte, error) {
	return part.Zip(func(indexes []int) ([]archive.File, error) { return r.read(ctx, indexes, limits) })
}

func (r *Repo) read(ctx context.Context, indexes []int, limits archive.Limits) ([]archive.File, error) {
	var objects strings.Builder
	left := limits.UnpackedBytes
	for _, index := range indexes {
		e := r.entries[index]
		if e.mode == submoduleMode {
			return nil, errElsewhere(e, "a submodule")
		}
		if left -= e.size; left < 0 {
			return nil, &archive.Error{Code: archive.UnpackedTooLarge, Message: "The skill's files are larger than --max-unpacked."}
		}
		fmt.Fprintln(&objects, e.object)
	}
	// With an empty format, each object stands between two line feeds.
	size := limits.UnpackedBytes - left + 2*int64(len(indexes))
	contents, err := r.git(ctx, objects.String(), size, "cat-file", "--batch=")
	if err != nil {
		return nil, err
	}
	if int64(len(contents)) != size {
		return nil, errors.New("the repository lacks some of the skill's files")
	}
	files := make([]archive.File, len(indexes))
	for i, index := range indexes {
		e := r.entries[index]
		files[i] = archive.File{Path: e.path, Data: contents[1 : 1+e.size], Executable: e.mode == executableMode}
		contents = contents[e.size+2:]
		if e.mode == linkMode {
			files[i].Link = string(files[i].Data)
		} else if bytes.HasPrefix(files[i].Data, []byte("version https://git-lfs.github.com/spec/")) {
			return nil, errElsewhere(e, "kept in Git LFS")
		}
	}
	return files, nil
}

func errElsewhere(e entry, what string) error {
	return &archive.Error{Code: archive.CannotRead, Message: fmt.Sprintf("%q is %s, and is not fetched. Clone the repository and scan the folder.", e.path, what)}
}

// ofCallersRepository are the variables by which a hook that runs skillvet would lend git its own repository.
var ofCallersRepository = []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH"}

func (r *Repo) git(ctx context.Context, input string, most int64, args ...string) ([]byte, error) {
	// With this unpackLimit, a download goes to disk as it arrives, where its size shows.
	cmd := exec.CommandContext(ctx, "git", append([]string{"--git-dir", r.dir, "-c", "core.hooksPath=" + os.DevNull, "-c", "fetch.unpackLimit=1"}, args...)...)
	cmd.Env = append(slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(ofCallersRepository, name)
	}), "GIT_ALLOW_PROTOCOL=https:http:ssh:git:file", "GIT_TERMINAL_PROMPT=0", "GIT_NO_LAZY_FETCH=1", "GIT_NO_REPLACE_OBJECTS=1")
	cmd.Dir, cmd.Stdin, cmd.WaitDelay = r.dir, strings.NewReader(input), time.Second
	// Git's HTTP helper goes on downloading without it. SSH does not, and may ask for a passphrase.
	if r.overHTTP {
		cancelAsGroup(cmd)
	}
	out, complaint := &capped{left: most}, &capped{left: 4096, lenient: true}
	cmd.Stdout, cmd.Stderr = out, complaint
	switch err := cmd.Run(); {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case out.left < 0:
		return nil, fmt.Errorf("git %s gave more than %d bytes", args[0], most)
	case err != nil:
		return nil, fmt.Errorf("git %s: %s", args[0], withoutCredentials(cmp.Or(strings.Join(strings.Fields(string(complaint.data)), " "), err.Error())))
	}
	return out.data, nil
}

// capped keeps a bounded output. Unless it is lenient, more is an error, which ends git.
type capped struct {
	data    []byte
	left    int64
	lenient bool
}

func (c *capped) Write(p []byte) (int, error) {
	if c.left -= int64(len(p)); c.left >= 0 {
		c.data = append(c.data, p...)
	} else if !c.lenient {
		return 0, io.ErrShortWrite
	}
	return len(p), nil
}
