package archive

import (
	"archive/zip"
	"bytes"
	"compress/bzip2"
	"compress/flate"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"path"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
)

const (
	bzip2Method     = 12
	aesMethod       = 99
	encryptedFlag   = 1 << 0
	descriptorFlag  = 1 << 3
	unicodePathTag  = 0x7075
	zip64SizesTag   = 0x0001
	zip64SizeMarker = 0xffffffff
)

func readZip(data []byte, b *budget) ([]File, *Error) {
	// The standard reader would build an entry for each of a million records.
	if bytes.Count(data, []byte(centralSignature)) > b.maxEntries() {
		return nil, b.errTooManyFiles()
	}
	r, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, explainUnreadableZip(data)
	}
	names := make([]string, len(r.File))
	for i, f := range r.File {
		if f.Flags&encryptedFlag != 0 || f.Method == aesMethod {
			return nil, refuse(Encrypted, "The archive is encrypted, so %s cannot be read. Pack it without a password.", quote(f.Name))
		}
		if err := b.takeEntry(); err != nil {
			return nil, err
		}
		names[i] = f.Name
	}
	entries, refusal := checkLayout(data, r.File)
	if refusal != nil {
		return nil, refusal
	}
	for _, e := range entries {
		if err := b.takeBytes(e.UncompressedSize64); err != nil {
			return nil, err
		}
		if e.Method != bzip2Method {
			continue
		}
		if err := b.takeBzip2Stream(); err != nil {
			return nil, err
		}
	}
	legacy := legacyEncoding(names)
	inflater := flate.NewReader(nil)
	files := make([]File, 0, len(entries))
	for _, e := range entries {
		f, isFolder, err := e.read(legacy, inflater, b)
		if err != nil {
			return nil, err
		}
		if !isFolder {
			files = append(files, f)
		}
	}
	return files, nil
}

func explainUnreadableZip(data []byte) *Error {
	i := bytes.LastIndex(data, []byte(endSignature))
	if i < 0 || len(data)-i < endLength || i+endLength+u16(data, i+20) > len(data) {
		return errTruncated()
	}
	return errCorrupt("its directory is damaged, or it is truncated or one part of a split archive")
}

// zipEntry is a directory record and the bytes that it stands for.
type zipEntry struct {
	*zip.File
	offset int
	packed []byte
}

func (e zipEntry) read(legacy encoding.Encoding, inflater io.Reader, b *budget) (f File, isFolder bool, err *Error) {
	name, err := e.name(legacy)
	if err != nil {
		return f, false, err
	}
	if f.Path, err = cleanPath(name); err != nil {
		return f, false, err
	}
	mode := e.Mode()
	namedFolder := f.Path == "." || isSeparator(rune(name[len(name)-1]))
	if namedFolder && e.UncompressedSize64 > 0 {
		return f, false, errCorrupt("the folder " + quote(name) + " has content of its own")
	}
	if f.Data, err = e.content(inflater); err != nil {
		return f, false, err
	}
	// Other modes are not trusted: unpackers write such an entry as a plain file.
	if mode&fs.ModeSymlink != 0 && !namedFolder {
		// Python and Windows write a link as a file that holds its target, so
		// one that holds more than a path is read as that file.
		if len(f.Data) <= maxPathBytes && !bytes.ContainsAny(f.Data, "\n|;$`&<>") && b.isInert(f.Data) {
			return File{Path: f.Path, Link: linkTarget(string(f.Data))}, false, nil
		}
		if isAbsolute(string(f.Data)) || bytes.Contains(f.Data, []byte("..")) {
			return f, false, refuse(UnsafePath, "The link %s has a target that is not a plain path. Replace it with a file.", quote(name))
		}
	}
	f.Executable = mode&0o111 != 0
	return f, namedFolder || mode.IsDir() && len(f.Data) == 0, nil
}

// name prefers Info-ZIP's Unicode path (APPNOTE 4.6.9), which only some
// unpackers read, and so must not turn the entry into a different file.
func (e zipEntry) name(legacy encoding.Encoding) (string, *Error) {
	if err := checkStaysInside(e.Name); err != nil {
		return "", err
	}
	plain := decodeName(e.Name, legacy)
	field := extraField(e.Extra, unicodePathTag)
	if len(field) <= 5 || u32(field, 1) != uint64(crc32.ChecksumIEEE([]byte(e.Name))) {
		return plain, nil
	}
	other := string(field[5:])
	if other == plain {
		return plain, nil
	}
	isASCII := func(s string) bool { return utf8.RuneCountInString(s) == len(s) && utf8.ValidString(s) }
	plainBase, otherBase := path.Base(plain), path.Base(other)
	sameBase := plainBase == otherBase
	respelled := !isASCII(otherBase) && (!isASCII(plainBase) || strings.ContainsAny(plainBase, "?_#")) &&
		(path.Ext(plain) == path.Ext(other) || !isASCII(path.Ext(other)))
	if !utf8.ValidString(other) || isASCII(other) || !sameBase && !respelled || strings.Count(plain, "/") != strings.Count(other, "/") {
		return "", refuse(HeaderMismatch, "The entry %s has a second name, %s, and unpackers disagree about which to use. %s", quote(plain), quote(other), repack)
	}
	return other, nil
}

func (e zipEntry) content(inflater io.Reader) ([]byte, *Error) {
	source := bytes.NewReader(e.packed)
	var stream io.Reader
	switch {
	case e.Method == zip.Store, len(e.packed) == 0:
	case e.Method == zip.Deflate:
		if err := inflater.(flate.Resetter).Reset(source, nil); err != nil {
			return nil, errCorrupt(err.Error())
		}
		stream = inflater
	case e.Method == bzip2Method:
		stream = bzip2.NewReader(source)
	default:
		return nil, refuse(UnsupportedFormat, "The entry %s uses compression method %d, which is not supported. Pack it with ordinary Deflate, not Deflate64, LZMA or Zstandard.", quote(e.Name), e.Method)
	}
	data := e.packed
	if stream != nil {
		// One spare byte shows a size that was understated.
		data = make([]byte, e.UncompressedSize64+1)
		n, err := fill(stream, data)
		if err != nil {
			return nil, errCorrupt(quote(e.Name) + " cannot be decompressed")
		}
		data = data[:n]
	}
	if uint64(len(data)) != e.UncompressedSize64 || crc32.ChecksumIEEE(data) != e.CRC32 {
		return nil, errCorrupt(quote(e.Name) + " does not match its recorded size and checksum")
	}
	if stream != nil && source.Len() > 0 {
		return nil, errExtraData("inside " + quote(e.Name))
	}
	return data[:len(data):len(data)], nil
}

// fill is io.ReadFull, except that a clean end of the stream is no error.
func fill(r io.Reader, buffer []byte) (n int, err error) {
	for n < len(buffer) && err == nil {
		var read int
		read, err = r.Read(buffer[n:])
		n += read
	}
	if err == io.EOF {
		return n, nil
	}
	return n, err
}
