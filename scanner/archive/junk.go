package archive

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

const maxJunkBytes = 1 << 20

// smuggled matches what a shell or an interpreter could run out of a binary
// file: a line with a command, a substitution, a pipe to a shell, or an
// embedded script, program or archive.
var smuggled = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("#!/|PK\x03\x04|\x7fELF|\\$[({][ -~]{4}|`[ -~]{4,}`|\\|\\s*(?:ba|z|da)?sh\\b|" +
		`[\n;&|][ \t]*[\w./~-]{2,}[ \t]+[-"'$/~.<>]|\n[ \t]*[\w./~-]{2,}[ \t(=][ -~]{2}|` +
		`\b(?:curl|wget|bash|eval|exec|python3?|node|base64|powershell)[ \t(]`)
})

// isInert reports whether nothing can be run out of data. The search is slow,
// so once the budget is spent the answer is no, and the file is scanned.
func (b *budget) isInert(data []byte) bool {
	if b.inspected+len(data) > maxInspectedBytes {
		return false
	}
	b.inspected += len(data)
	return !smuggled().Match(data)
}

func hasJunkName(name string) bool {
	base := path.Base(name)
	return base == ".DS_Store" || strings.HasPrefix(base, "._") || strings.EqualFold(base, "Thumbs.db") ||
		strings.HasPrefix(name, "__MACOSX/")
}

// isJunk recognises the files that Finder and Explorer leave behind. The name
// is not enough, or it could hide a script.
func (b *budget) isJunk(f File) bool {
	if f.Link != "" || len(f.Data) > maxJunkBytes || !hasJunkName(f.Path) {
		return false
	}
	const appleDouble, finderStore, thumbnails = "\x00\x05\x16\x07", "\x00\x00\x00\x01Bud1", "\xd0\xcf\x11\xe0"
	genuine := len(f.Data) == 0 || hasPrefix(f.Data, appleDouble) || hasPrefix(f.Data, finderStore) ||
		hasPrefix(f.Data, thumbnails) && strings.EqualFold(path.Base(f.Path), "Thumbs.db")
	return genuine && b.isInert(f.Data)
}

func (b *budget) dropJunk(files []File) []File { return slices.DeleteFunc(files, b.isJunk) }
