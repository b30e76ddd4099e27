// Package archive reads a skill from an archive or a folder into memory. It
// refuses what different unpackers would read differently, follows no link and
// writes nothing to disk.
package archive

// Bundle is a skill's files, without any wrapper folder.
type Bundle struct {
	// Entry is the path of the skill's SKILL.md, in the case it was uploaded in.
	Entry string
	// Files are sorted by path.
	Files []File
}

// File is one entry of a bundle.
type File struct {
	// Path is clean, valid UTF-8 and slash-separated. A member of a nested
	// archive is named like "outer.zip!/inner.sh".
	Path       string
	Data       []byte
	Executable bool
	// Link is the target of a link, which has no Data. A hard link to a file in
	// the same archive is a copy of that file instead.
	Link string
	// LinkEscapes is true when Link leads out of the skill.
	LinkEscapes bool
	// Unpacked is true for a nested archive whose members are all in the bundle.
	Unpacked bool
	// Unreadable says why a nested archive could not be unpacked.
	Unreadable string
}
