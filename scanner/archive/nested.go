package archive

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/source"
)

const memberSeparator = "!/"

// expandNested adds the members of the archives among files. Only a limit is
// an error: an archive that cannot be read is marked, and the scan goes on.
func expandNested(files []File, depth int, b *budget) ([]File, *Error) {
	own := len(files)
	for i := range own {
		f := files[i]
		kind := detect(f.Data)
		if kind == notArchive {
			continue
		}
		if depth > b.Depth {
			files[i].Unreadable = fmt.Sprintf("archives are unpacked only %d deep", max(b.Depth, 0))
			continue
		}
		members, err := readMembers(kind, f, files[:own], b)
		if err != nil && err.Code.OverLimit() {
			return nil, err
		}
		if err != nil {
			files[i].Unreadable = err.cause()
			continue
		}
		if isOfficeDocument(f.Path, members) {
			continue
		}
		if err := b.takeFiles(len(members)); err != nil {
			return nil, err
		}
		markEscapingLinks(members)
		if members, err = expandNested(members, depth+1, b); err != nil {
			return nil, err
		}
		for _, m := range members {
			m.Path = f.Path + memberSeparator + m.Path
			files = append(files, m)
		}
		files[i].Unpacked = true
	}
	return files, nil
}

func readMembers(kind format, f File, siblings []File, b *budget) ([]File, *Error) {
	prefix := f.Path + memberSeparator
	if slices.ContainsFunc(siblings, func(s File) bool { return strings.HasPrefix(s.Path, prefix) }) {
		return nil, refuse(DuplicatePath, "A folder has the name that its members would take. Rename the folder.")
	}
	base := path.Base(f.Path)
	loneName := cmp.Or(strings.Trim(strings.TrimSuffix(base, path.Ext(base)), ". "), "content")
	members, err := unpack(kind, f.Data, loneName, b)
	if err != nil {
		return nil, err
	}
	members = b.dropJunk(members)
	return members, checkCollisions(members)
}

var officeExtensions = []string{".docx", ".dotx", ".xlsx", ".xltx", ".pptx", ".potx", ".ppsx", ".vsdx", ".odt", ".ods", ".odp", ".odg"}

// isOfficeDocument is true only if every member is a part that such a document
// has, by name and by content. One with a macro or a script is unpacked.
func isOfficeDocument(name string, members []File) bool {
	if !slices.Contains(officeExtensions, strings.ToLower(path.Ext(name))) {
		return false
	}
	isIndex := func(m File) bool { return m.Path == "[Content_Types].xml" || m.Path == "META-INF/manifest.xml" }
	return slices.ContainsFunc(members, isIndex) && !slices.ContainsFunc(members, func(m File) bool { return !isOfficePart(m) })
}

func isOfficePart(m File) bool {
	if m.Link != "" || detect(m.Data) != notArchive {
		return false
	}
	switch strings.ToLower(path.Ext(m.Path)) {
	case ".xml", ".rels", ".vml", ".rdf", ".svg", ".psmdcp":
		text := bytes.TrimLeft(m.Data, "\xef\xbb\xbf\xff\xfe\x00 \t\r\n")
		return len(text) == 0 || text[0] == '<'
	case ".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff", ".emf", ".wmf", ".wdp", ".odttf", ".fntdata", ".ttf":
		return isInertBinary(m.Data)
	case ".bin":
		return strings.Contains(m.Path, "/printerSettings/") && isInertBinary(m.Data)
	default:
		return m.Path == "mimetype" && hasPrefix(m.Data, "application/vnd.") && !bytes.ContainsAny(bytes.TrimSpace(m.Data), " \n;$`")
	}
}

func isInertBinary(data []byte) bool {
	programs := []string{"\x7fELF", "MZ", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe", "#!"}
	_, isText := source.Decode(data)
	return !isText && !slices.ContainsFunc(programs, func(magic string) bool { return hasPrefix(data, magic) })
}
