package archive

import (
	"archive/tar"
	"errors"
	"io"
	"path"
	"strings"
)

const tarBlock = 512

// tarEntry is a file whose name has not been decoded yet.
type tarEntry struct {
	File
	hardLink bool
}

func readTar(stream io.Reader, b *budget) ([]File, *Error) {
	source := &meteredReader{source: stream, budget: b}
	r := tar.NewReader(source)
	var entries []tarEntry
	for {
		// Headers and padding can be a bomb of their own.
		source.allow(4 * tarBlock)
		entryEnd := (source.read + tarBlock - 1) / tarBlock * tarBlock
		header, err := r.Next()
		if err == io.EOF {
			if source.read < entryEnd+tarBlock {
				return nil, errTruncated()
			}
			break
		}
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return nil, explainStreamError(err)
		}
		entry, keep, refusal := readTarEntry(r, header, source)
		if refusal != nil {
			return nil, refusal
		}
		if keep {
			entries = append(entries, entry)
		}
	}
	if err := checkTarPadding(source); err != nil {
		return nil, err
	}
	return nameTarEntries(entries, b)
}

func readTarEntry(r *tar.Reader, h *tar.Header, source *meteredReader) (entry tarEntry, keep bool, err *Error) {
	if err := source.budget.takeEntry(); err != nil {
		return entry, false, err
	}
	if h.Typeflag == tar.TypeXGlobalHeader {
		// git archive puts a comment here. Go ignores the keys that would
		// rename or resize every later entry, and GNU tar does not.
		for key := range h.PAXRecords {
			if key == "path" || key == "linkpath" || key == "size" || strings.HasPrefix(key, "GNU.sparse") {
				return entry, false, refuse(HeaderMismatch, "A global header overrides the %s of later entries, so unpackers would read different files. %s", quote(key), repack)
			}
		}
		return entry, false, nil
	}
	if err := checkStaysInside(h.Name); err != nil {
		return entry, false, err
	}
	entry.Path = h.Name
	switch h.Typeflag {
	case tar.TypeReg, tar.TypeCont, tar.TypeGNUSparse:
		if err := source.budget.takeBytes(uint64(h.Size)); err != nil {
			return entry, false, err
		}
		source.allow(h.Size)
		entry.Data, entry.Executable = make([]byte, h.Size), h.Mode&0o111 != 0
		if _, err := io.ReadFull(r, entry.Data); err != nil {
			return entry, false, explainStreamError(err)
		}
		source.allow(0)
		if strings.HasSuffix(h.Name, "/") && h.Size > 0 {
			return entry, false, errCorrupt("the folder " + quote(h.Name) + " has content of its own")
		}
		return entry, !strings.HasSuffix(h.Name, "/"), nil
	case tar.TypeDir, tar.TypeSymlink, tar.TypeLink:
		if h.Size != 0 && h.Typeflag != tar.TypeDir {
			return entry, false, refuse(HeaderMismatch, "The link %s has a size, so unpackers would read different files after it. %s", quote(h.Name), repack)
		}
		entry.Link, entry.hardLink = h.Linkname, h.Typeflag == tar.TypeLink
		if entry.Link == "" {
			entry.Link = "."
		}
		return entry, h.Typeflag != tar.TypeDir, nil
	default:
		return entry, false, errSpecialFile(h.Name)
	}
}

func checkTarPadding(source *meteredReader) *Error {
	source.allow(32 * tarBlock)
	buffer := make([]byte, 16*tarBlock)
	for {
		n, err := fill(source, buffer)
		switch {
		case !allZero(buffer[:n]):
			return errExtraData("after its end")
		case err != nil:
			return explainStreamError(err)
		case n < len(buffer):
			return nil
		}
	}
}

// nameTarEntries decodes the names. A hard link to an earlier file is that
// file under a second name, and is scanned as such.
func nameTarEntries(entries []tarEntry, b *budget) ([]File, *Error) {
	names := make([]string, len(entries))
	for i, e := range entries {
		names[i] = e.Path
	}
	legacy := legacyEncoding(names)
	files := make([]File, len(entries))
	earlier := make(map[string]File, len(entries))
	for i, e := range entries {
		name, err := cleanPath(decodeName(e.Path, legacy))
		if err != nil {
			return nil, err
		}
		if name == "." {
			return nil, errCorrupt("a file has no name")
		}
		f := e.File
		if f.Link != "" {
			f.Link = linkTarget(decodeName(f.Link, legacy))
		}
		if e.hardLink {
			if target, found := earlier[path.Clean(f.Link)]; found && checkStaysInside(f.Link) == nil {
				f = target
			} else {
				f.LinkEscapes = true
			}
			if err := b.takeBytes(uint64(len(f.Data))); err != nil {
				return nil, err
			}
		}
		f.Path = name
		files[i], earlier[name] = f, f
	}
	return files, nil
}

// meteredReader charges to the budget whatever is read beyond an allowance.
type meteredReader struct {
	source    io.Reader
	budget    *budget
	read      int64
	allowance int64
}

func (m *meteredReader) allow(n int64) { m.allowance = n }

func (m *meteredReader) Read(p []byte) (int, error) {
	n, err := m.source.Read(p)
	m.read += int64(n)
	free := min(int64(n), m.allowance)
	m.allowance -= free
	if refusal := m.budget.takeBytes(uint64(int64(n) - free)); refusal != nil {
		return 0, refusal
	}
	return n, err
}

func explainStreamError(err error) *Error {
	if refusal, ok := errors.AsType[*Error](err); ok {
		return refusal
	}
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return errTruncated()
	}
	return errCorrupt(strings.TrimPrefix(err.Error(), "archive/"))
}
