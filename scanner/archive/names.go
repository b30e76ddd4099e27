package archive

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/unicode/norm"
)

const maxPathBytes = 1024

// legacyEncoding guesses the encoding of the names that are not UTF-8. Many
// CP437 names are also valid GBK, but only for rare characters, so GBK needs
// at least one character from the common GB2312 range.
func legacyEncoding(names []string) encoding.Encoding {
	common := false
	for _, name := range names {
		if utf8.ValidString(name) {
			continue
		}
		decoded, err := simplifiedchinese.GB18030.NewDecoder().String(name)
		if err != nil || strings.ContainsRune(decoded, utf8.RuneError) {
			return charmap.CodePage437
		}
		for i := 0; i+1 < len(name); i++ {
			common = common || name[i] >= 0xa1 && name[i+1] >= 0xa1
		}
	}
	if common {
		return simplifiedchinese.GB18030
	}
	return charmap.CodePage437
}

func decodeName(raw string, legacy encoding.Encoding) string {
	if utf8.ValidString(raw) {
		return raw
	}
	decoded, err := legacy.NewDecoder().String(raw)
	if err != nil {
		return strings.ToValidUTF8(raw, "\uFFFD")
	}
	return decoded
}

func isSeparator(r rune) bool { return r == '/' || r == '\\' }

// isAbsolute covers Unix, UNC and drive paths on every platform.
func isAbsolute(name string) bool {
	if name != "" && isSeparator(rune(name[0])) {
		return true
	}
	return len(name) >= 2 && name[1] == ':' && name[0]|0x20 >= 'a' && name[0]|0x20 <= 'z'
}

func checkStaysInside(name string) *Error {
	// Windows drops trailing spaces, so ".. " climbs too.
	climbs := func(part string) bool { return strings.TrimRight(part, " ") == ".." }
	if isAbsolute(name) || slices.ContainsFunc(strings.FieldsFunc(name, isSeparator), climbs) {
		return refuse(UnsafePath, "The path %s could escape the skill's folder. Pack from inside that folder, with relative paths and no \"..\".", quote(name))
	}
	return nil
}

// cleanPath gives a decoded name its one spelling. It is "." for the root.
func cleanPath(name string) (string, *Error) {
	if len(name) > maxPathBytes {
		return "", refuse(UnsafePath, "The path %s is longer than %d bytes. Shorten it.", quote(name), maxPathBytes)
	}
	// Finder keeps a folder's icon in a file whose name ends in a carriage return.
	if strings.HasSuffix(name, "Icon\r") {
		name = strings.TrimSuffix(name, "\r") + "␍"
	}
	if strings.ContainsFunc(name, unicode.IsControl) {
		return "", refuse(UnsafePath, "The path %s has a control character. Rename the file.", quote(name))
	}
	clean := path.Clean(strings.ReplaceAll(name, `\`, "/"))
	if err := checkStaysInside(name); err != nil {
		return "", err
	}
	return clean, checkStaysInside(clean)
}

// foldPath maps to one key the paths that macOS or Windows take for one file.
func foldPath(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return r >= utf8.RuneSelf }) {
		visible := strings.Map(func(r rune) rune {
			if unicode.Is(unicode.Cf, r) {
				return -1
			}
			return r
		}, name)
		name = norm.NFC.String(cases.Fold().String(norm.NFD.String(visible)))
	}
	parts := strings.Split(strings.ToLower(strings.TrimSuffix(name, "::$DATA")), "/")
	for i, part := range parts {
		parts[i] = strings.TrimRight(part, ". ")
	}
	return strings.Join(parts, "/")
}

// checkCollisions refuses files of which one would replace another, or be
// written through it, so that what is installed is what was scanned.
func checkCollisions(files []File) *Error {
	seen := make(map[string]string, len(files))
	keys := make([]string, len(files))
	for i, f := range files {
		keys[i] = foldPath(f.Path)
		other, taken := seen[keys[i]]
		if taken && other == f.Path {
			return refuse(DuplicatePath, "The archive has duplicate entries named %s. Pack it afresh instead of adding to an old archive.", quote(f.Path))
		}
		if taken {
			return refuse(DuplicatePath, "The names %s and %s collide: they differ only in case or spelling, and are one file on macOS or Windows. Rename or remove one.", quote(other), quote(f.Path))
		}
		seen[keys[i]] = f.Path
	}
	for i, key := range keys {
		for end := range len(key) {
			if key[end] != '/' {
				continue
			}
			if other, taken := seen[key[:end]]; taken {
				return refuse(DuplicatePath, "The path %s leads through %s, which is a file or a link. Rename or remove one.", quote(files[i].Path), quote(other))
			}
		}
	}
	return nil
}
