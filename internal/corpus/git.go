package corpus

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
)

func git(dir string, args ...string) *exec.Cmd {
	cmd := exec.Command("git", append([]string{"--git-dir", dir}, args...)...)
	cmd.Env = append(os.Environ(), "GIT_NO_LAZY_FETCH=1")
	return cmd
}

type treeEntry struct{ path, blob string }

// tree holds a commit's regular files, sorted by path.
type tree []treeEntry

func listTree(dir, commit string) (tree, error) {
	var stderr bytes.Buffer
	cmd := git(dir, "ls-tree", "-r", "-z", commit)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("cannot read commit %s in %s: %s (%w)", commit, dir, bytes.TrimSpace(stderr.Bytes()), err)
	}
	var files tree
	for line := range strings.SplitSeq(string(out), "\x00") {
		// Each line is "mode type hash\tpath". Links and submodules have other modes.
		if meta, name, _ := strings.Cut(line, "\t"); strings.HasPrefix(meta, "100") {
			files = append(files, treeEntry{name, meta[strings.LastIndexByte(meta, ' ')+1:]})
		}
	}
	slices.SortFunc(files, func(a, b treeEntry) int { return strings.Compare(a.path, b.path) })
	return files, nil
}

// under lists a folder's files relative to it. A file stands for a skill's SKILL.md.
func (t tree) under(root string) []treeEntry {
	if root == "." {
		return t
	}
	byPath := func(e treeEntry, path string) int { return strings.Compare(e.path, path) }
	if at, isFile := slices.BinarySearchFunc(t, root, byPath); isFile {
		return []treeEntry{{"SKILL.md", t[at].blob}}
	}
	var found []treeEntry
	at, _ := slices.BinarySearchFunc(t, root+"/", byPath)
	for _, entry := range t[at:] {
		inner, inside := strings.CutPrefix(entry.path, root+"/")
		if !inside {
			break
		}
		found = append(found, treeEntry{inner, entry.blob})
	}
	return found
}

// blobReader is one `git cat-file --batch`, which saves a process for each file.
type blobReader struct {
	cmd *exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
}

func openBlobs(dir string) (*blobReader, error) {
	cmd := git(dir, "cat-file", "--batch")
	in, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	return &blobReader{cmd, in, bufio.NewReader(out)}, cmd.Start()
}

func (r *blobReader) read(hash string) (data []byte, present bool, err error) {
	if _, err := fmt.Fprintln(r.in, hash); err != nil {
		return nil, false, err
	}
	header, err := r.out.ReadString('\n')
	if err != nil {
		return nil, false, fmt.Errorf("git cat-file stopped at %s: %w", hash, err)
	}
	last := strings.TrimSpace(header[strings.LastIndexByte(header, ' ')+1:])
	if last == "missing" {
		return nil, false, nil
	}
	size, err := strconv.Atoi(last)
	if err != nil {
		return nil, false, fmt.Errorf("git cat-file answered %q", header)
	}
	data = make([]byte, size+1) // A line feed follows the content.
	_, err = io.ReadFull(r.out, data)
	return data[:size], true, err
}

func (r *blobReader) close() {
	_ = r.in.Close()
	_ = r.cmd.Wait()
}
