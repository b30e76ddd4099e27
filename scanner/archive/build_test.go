package archive

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"hash/crc32"
	"io/fs"
	"strings"
	"testing"
)

const (
	skillText  = "---\nname: demo\n---\nRun scripts/run.sh.\n"
	scriptText = "#!/bin/sh\necho hello\n"

	appleDouble = "\x00\x05\x16\x07\x00\x02\x00\x00Mac OS X        \x00\x02ATTR\x00\x00com.apple.quarantine\x000083;5f1c2d3e;Safari;\x00"
	finderStore = "\x00\x00\x00\x01Bud1\x00\x00\x10\x00bplist00\xd6{{100, 200}, {770, 436}}\x08"
)

// member is a file to pack. A name that ends in a slash is a folder.
type member struct {
	name, content string
	link          bool
}

func file(name, content string) member { return member{name: name, content: content} }
func link(name, target string) member  { return member{name: name, content: target, link: true} }

func skill(prefix string, extra ...member) []member {
	return append([]member{file(prefix+"SKILL.md", skillText), file(prefix+"scripts/run.sh", scriptText)}, extra...)
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// zipOf compresses, and writes data descriptors.
func zipOf(members ...member) []byte {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for _, m := range members {
		header := &zip.FileHeader{Name: m.name, Method: zip.Deflate}
		if m.link {
			header.SetMode(fs.ModeSymlink | 0o777)
		}
		entry, err := w.CreateHeader(header)
		check(err)
		_, err = entry.Write([]byte(m.content))
		check(err)
	}
	check(w.Close())
	return packed.Bytes()
}

// storedZip neither compresses nor writes descriptors, unless adjust says so.
func storedZip(adjust func(*zip.FileHeader), members ...member) []byte {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for _, m := range members {
		size := uint64(len(m.content))
		header := &zip.FileHeader{Name: m.name, CRC32: crc32.ChecksumIEEE([]byte(m.content)), CompressedSize64: size, UncompressedSize64: size}
		if adjust != nil {
			adjust(header)
		}
		entry, err := w.CreateRaw(header)
		check(err)
		_, err = entry.Write([]byte(m.content))
		check(err)
	}
	check(w.Close())
	return packed.Bytes()
}

func tarOf(members ...member) []byte { return tarWith(nil, members...) }

// tarWith puts headers that have no content after the members.
func tarWith(headers []tar.Header, members ...member) []byte {
	var packed bytes.Buffer
	w := tar.NewWriter(&packed)
	for _, m := range members {
		header := &tar.Header{Name: m.name, Mode: 0o644, Size: int64(len(m.content)), Format: tar.FormatGNU}
		if m.link {
			header.Typeflag, header.Linkname, header.Size = tar.TypeSymlink, m.content, 0
		}
		check(w.WriteHeader(header))
		_, err := w.Write([]byte(m.content[:header.Size]))
		check(err)
	}
	for _, header := range headers {
		check(w.WriteHeader(&header))
	}
	check(w.Close())
	return packed.Bytes()
}

func gzipOf(data []byte) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write(data)
	check(err)
	check(w.Close())
	return packed.Bytes()
}

func mustOpen(t *testing.T, data []byte) *Bundle {
	t.Helper()
	bundle, err := Open(data, Limits{})
	if err != nil {
		t.Fatal(err)
	}
	return bundle
}

func wantPaths(t *testing.T, bundle *Bundle, want string) {
	t.Helper()
	var paths []string
	for _, f := range bundle.Files {
		paths = append(paths, f.Path)
	}
	if got := strings.Join(paths, " "); got != want {
		t.Fatalf("paths are %q, want %q", got, want)
	}
}

func fileAt(t *testing.T, bundle *Bundle, path string) File {
	t.Helper()
	for _, f := range bundle.Files {
		if f.Path == path {
			return f
		}
	}
	t.Fatalf("the bundle has no %s", path)
	return File{}
}

func wantRefusal(t *testing.T, err error, want Code) {
	t.Helper()
	refusal, ok := errors.AsType[*Error](err)
	if !ok || refusal.Code != want {
		t.Fatalf("got %#v, want the code %s", err, want)
	}
	if !strings.Contains(refusal.Message, ". ") {
		t.Errorf("the message %q gives no cure", refusal.Message)
	}
}
