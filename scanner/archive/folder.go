package archive

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// OpenPath reads a folder, an archive or a lone SKILL.md. Only name itself may
// be a link. Every error is an *Error.
func OpenPath(name string, limits Limits) (*Bundle, error) {
	return checked(openPath(name, limits, false))
}

// OpenCheckout is OpenPath for an author's own working copy: it leaves out
// Git's own data in a top-level .git, unless the skill names it. It goes by
// name, so use OpenPath for a folder that somebody else made.
func OpenCheckout(name string, limits Limits) (*Bundle, error) {
	return checked(openPath(name, limits, true))
}

func openPath(name string, limits Limits, checkout bool) (*Bundle, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, explainFileError(name, err)
	}
	if !info.IsDir() {
		return openFile(name, info, limits)
	}
	w := walker{root: name, budget: newBudget(limits), skipGit: checkout && isRepository(name)}
	if err := w.walk(""); err != nil {
		return nil, err
	}
	if w.skipGit {
		w.filter = newCheckoutFilter(name, w.files)
		if err := w.walk(".git"); err != nil {
			return nil, err
		}
	}
	files := unwrap(w.budget.dropJunk(w.files))
	if err := checkDistinct(files); err != nil {
		return nil, err
	}
	return assemble(files, w.budget)
}

func openFile(name string, info fs.FileInfo, limits Limits) (*Bundle, error) {
	if !info.Mode().IsRegular() {
		return nil, errSpecialFile(name)
	}
	if err := limits.CheckUpload(info.Size()); err != nil {
		return nil, err
	}
	data, err := readFile(name, info.Size())
	if err != nil {
		return nil, err
	}
	base := filepath.Base(name)
	if detect(data) != notArchive {
		return Open(data, limits)
	}
	if isSkillFile(base) {
		b := newBudget(limits)
		if err := b.takeBytes(uint64(len(data))); err != nil {
			return nil, err
		}
		return assemble([]File{{Path: base, Data: data}}, b)
	}
	if len(data) > 0 && slices.Contains(archiveExtensions, strings.ToLower(strings.TrimPrefix(filepath.Ext(base), "."))) {
		return nil, errMisnamedArchive(base)
	}
	if err := CheckName(base, data); err != nil {
		return nil, err
	}
	return Open(data, limits)
}

// checkDistinct is all that a folder needs: it is already unpacked, so names
// that differ in case are different files.
func checkDistinct(files []File) *Error {
	seen := make(map[string]bool, len(files))
	for _, f := range files {
		if seen[f.Path] {
			return refuse(DuplicatePath, "Two files have names that read as %s. Rename one.", quote(f.Path))
		}
		seen[f.Path] = true
	}
	return nil
}

type walker struct {
	root   string
	budget *budget
	// With skipGit, the top-level .git is walked last, through filter.
	skipGit bool
	filter  *checkoutFilter
	files   []File
}

func (w *walker) walk(dir string) *Error {
	entries, err := os.ReadDir(filepath.Join(w.root, dir))
	if err != nil {
		return explainFileError(filepath.Join(w.root, dir), err)
	}
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		if w.skipGit && name == ".git" || w.filter != nil && w.filter.leavesOut(name, entry.IsDir()) {
			continue
		}
		if err := w.budget.takeEntry(); err != nil {
			return err
		}
		if err := w.visit(name, entry); err != nil {
			return err
		}
	}
	return nil
}

func (w *walker) visit(name string, entry fs.DirEntry) *Error {
	clean, refusal := cleanPath(decodeName(name, legacyEncoding([]string{name})))
	if refusal != nil {
		return refusal
	}
	if entry.IsDir() {
		return w.walk(name)
	}
	full := filepath.Join(w.root, name)
	info, err := entry.Info()
	if err != nil {
		return explainFileError(full, err)
	}
	f := File{Path: clean}
	switch {
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(full)
		if err != nil {
			return explainFileError(full, err)
		}
		f.Link = linkTarget(target)
	case info.Mode().IsRegular():
		if err := w.budget.takeBytes(uint64(info.Size())); err != nil {
			return err
		}
		if f.Data, refusal = readFile(full, info.Size()); refusal != nil {
			return refusal
		}
		f.Executable = info.Mode()&0o111 != 0
	default:
		return errSpecialFile(name)
	}
	w.files = append(w.files, f)
	return nil
}

func readFile(name string, size int64) ([]byte, *Error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, explainFileError(name, err)
	}
	defer file.Close()
	data := make([]byte, size+1)
	n, err := fill(file, data)
	if err != nil {
		return nil, explainFileError(name, err)
	}
	if int64(n) != size {
		return nil, refuse(CannotRead, "The file %s changed while it was read. Try again.", quote(name))
	}
	return data[:n:n], nil
}

func explainFileError(name string, err error) *Error {
	if errors.Is(err, fs.ErrNotExist) {
		return refuse(NotFound, "The path %s does not exist. Check its spelling.", quote(name))
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return refuse(CannotRead, "The path %s cannot be read: %v. Check its permissions.", quote(name), err)
}
