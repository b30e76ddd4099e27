package archive

import (
	"bytes"
	"path"
	"slices"
	"strings"
)

const acceptedFormats = "Send a zip, tar or tar.gz of the skill's folder, or its SKILL.md alone."

// Open reads a zip, tar, tar.gz or tar.bz2 archive, or a lone SKILL.md, told
// apart by content. Every error is an *Error. The bundle may share memory with data.
func Open(data []byte, limits Limits) (*Bundle, error) {
	if err := limits.CheckUpload(int64(len(data))); err != nil {
		return nil, err
	}
	if detect(data) == notArchive {
		if err := checkLoneFile(data); err != nil {
			return nil, err
		}
	}
	return checked(Reopen(data, limits))
}

// Reopen is Open for an upload that was accepted earlier. It does not ask
// whether that is a skill, so what was stored can always be read.
func Reopen(data []byte, limits Limits) (*Bundle, error) {
	files, b, err := list(data, limits)
	if err != nil {
		return nil, err
	}
	return assemble(files, b)
}

// checked refuses a bundle whose SKILL.md is plainly not one.
func checked(bundle *Bundle, err error) (*Bundle, error) {
	if err != nil {
		return nil, err
	}
	entry := slices.IndexFunc(bundle.Files, func(f File) bool { return f.Path == bundle.Entry })
	if err := checkEntry(bundle.Files[entry]); err != nil {
		return nil, err
	}
	return bundle, nil
}

func readUpload(data []byte, b *budget) ([]File, *Error) {
	if f := detect(data); f != notArchive {
		return unpack(f, data, "", b)
	}
	return []File{{Path: "SKILL.md", Data: data}}, b.takeBytes(uint64(len(data)))
}

// unpack lists an archive's files. A compressed stream that is not a tar
// becomes one file called loneName, or is refused if that is empty.
func unpack(f format, data []byte, loneName string, b *budget) ([]File, *Error) {
	switch f {
	case zipFormat:
		return readZip(data, b)
	case tarFormat:
		return readTar(bytes.NewReader(data), b)
	case gzipFormat, bzip2Format:
		return readCompressed(f, data, loneName, b)
	default:
		return nil, refuse(UnsupportedFormat, "The %s format is not supported. %s", f, acceptedFormats)
	}
}

func assemble(files []File, b *budget) (*Bundle, error) {
	entry, err := findEntry(files)
	if err != nil {
		return nil, err
	}
	if err := b.takeFiles(len(files)); err != nil {
		return nil, err
	}
	markEscapingLinks(files)
	if files, err = expandNested(files, 1, b); err != nil {
		return nil, err
	}
	slices.SortFunc(files, func(x, y File) int { return strings.Compare(x.Path, y.Path) })
	return &Bundle{Entry: entry, Files: files}, nil
}

// isSkillFile reports whether a file of this name makes its folder a skill:
// SKILL.md, or ClawHub's skills.md, in any case.
func isSkillFile(name string) bool {
	return strings.EqualFold(name, "SKILL.md") || strings.EqualFold(name, "skills.md")
}

// unwrap removes the folders that enclose everything.
func unwrap(files []File) []File {
	// A file that only has the name of junk stays in the bundle, but does not
	// make its folder the root. Nor does the manifest that the jar tool adds.
	inManifest := func(f File) bool { return strings.HasPrefix(f.Path, "META-INF/") }
	isJar := slices.ContainsFunc(files, func(f File) bool { return !inManifest(f) && isSkillFile(path.Base(f.Path)) })
	var wrapper string
	first := true
	for _, f := range files {
		if hasJunkName(f.Path) || isJar && inManifest(f) {
			continue
		}
		if first {
			wrapper, first = f.Path, false
		}
		shared := 0
		for shared < min(len(wrapper), len(f.Path)) && wrapper[shared] == f.Path[shared] {
			shared++
		}
		wrapper = wrapper[:strings.LastIndexByte(wrapper[:shared], '/')+1]
	}
	for i := range files {
		files[i].Path = strings.TrimPrefix(files[i].Path, wrapper)
	}
	return files
}

func findEntry(files []File) (string, *Error) {
	var atRoot []File
	var deeper []string
	for _, f := range files {
		if isSkillFile(f.Path) {
			atRoot = append(atRoot, f)
		} else if strings.EqualFold(path.Base(f.Path), "SKILL.md") {
			deeper = append(deeper, f.Path)
		}
	}
	switch {
	case len(atRoot) > 0:
		entry := slices.MinFunc(atRoot, func(x, y File) int {
			if len(x.Path) != len(y.Path) {
				return len(x.Path) - len(y.Path)
			}
			return strings.Compare(x.Path, y.Path)
		})
		if entry.Link != "" {
			return "", refuse(NoSkillFile, "The skill's %s is a link, and links are never followed. Replace it with the file itself.", entry.Path)
		}
		return entry.Path, nil
	case len(deeper) == 1:
		return "", refuse(NoSkillFile, "There is no SKILL.md at the top, only %s with other files outside its folder. Use that folder alone.", quote(deeper[0]))
	case len(deeper) > 1:
		return "", refuse(NoSkillFile, "There is no SKILL.md at the top, but %d skills further down, such as %s. Send each on its own, or give `skillvet scan` or `skillvet submit` the flag --recursive.", len(deeper), quote(deeper[0]))
	default:
		return "", refuse(NoSkillFile, "There is no SKILL.md. Add one at the top of the skill's folder.")
	}
}
