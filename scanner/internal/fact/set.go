package fact

import (
	"cmp"
	"iter"
	"path"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/source"
)

// Set is all that the front ends learned about one skill.
type Set struct {
	// Entry is the skill's SKILL.md.
	Entry *source.File
	Files []*source.File
	// Name and Description come from the front matter.
	Name, Description string
	// Gaps list what could not be analysed.
	Gaps []Gap
	// Adoptions turn examples into orders.
	Adoptions []Adoption
	// Untrained lists the documents in a language that the prose model does not know.
	Untrained []source.Span

	all        []*Fact
	byKind     [kindCount][]*Fact
	byFile     map[*source.File][]*Fact
	byPath     map[string]*source.File
	byBase     map[string][]*source.File
	targets    map[*source.File]*source.File
	referenced map[*source.File]bool
	// matching holds the files of each lower-case name, and of each pattern that was asked for.
	matching map[string][]*source.File
}

// GapKind says why a file was not fully analysed.
type GapKind uint8

// The kinds of gap.
const (
	// HitBound: a limit on size, depth or work cut the analysis short.
	HitBound GapKind = iota
	// Crashed: an earlier attempt at the file ended the scanner.
	Crashed
	// Unparsed: most of a script was not valid in its language.
	Unparsed
	// PartlyParsed: a fence, or a small part of a script, got text-level rules.
	PartlyParsed
	// TextOnly: the language has no parser here.
	TextOnly
	// Opaque: the file is not text.
	Opaque
	// Packed: a nested archive could not be opened.
	Packed
	// Compiled: the file is an executable, a library or bytecode.
	Compiled
	// Media: the file is an image, font or document, as its name says.
	Media
	// Mislabelled: the file's name promises media, and its content is not only that.
	Mislabelled
	// Linked: the file is a link to another in the skill. Reason is its target.
	Linked
	// Escaping: the file is a link that leads out of the skill. Reason is its target.
	Escaping
	// Undecoded: the file's bytes could not be turned into the text that they stand for.
	Undecoded
	// Unused: the file is Git's own data, and nothing in the skill uses it.
	Unused
	// InHistory: a command can take files out of a repository that the skill ships.
	InHistory
	// NotReached: the scan was stopped first, and has a Failure.
	NotReached
)

// Gap is a part of a file that was not fully analysed.
type Gap struct {
	Kind   GapKind
	Span   source.Span
	Reason string
}

// NewSet returns an empty set for the files of a skill.
func NewSet(entry string, files []*source.File) *Set {
	set := &Set{
		Files:   files,
		targets: map[*source.File]*source.File{},
		byFile:  map[*source.File][]*Fact{},
		byPath:  make(map[string]*source.File, len(files)),
		byBase:  make(map[string][]*source.File, len(files)),
	}
	for _, file := range files {
		set.byPath[file.Path] = file
		set.byBase[file.Base()] = append(set.byBase[file.Base()], file)
	}
	set.Entry = set.byPath[entry]
	return set
}

// Link makes the name of a link resolve to the file that it leads to.
func (s *Set) Link(link, target *source.File) { s.targets[link] = target }

// Target is the file that a link leads to. Any other file is its own.
func (s *Set) Target(file *source.File) *source.File { return cmp.Or(s.targets[file], file) }

// Add records a fact.
func (s *Set) Add(f *Fact) {
	s.all = append(s.all, f)
	s.byKind[f.Kind] = append(s.byKind[f.Kind], f)
	s.byFile[f.Span.File] = append(s.byFile[f.Span.File], f)
}

// All lists every fact in the order found.
func (s *Set) All() []*Fact { return s.all }

// Of lists the facts of a kind, whatever their stance.
func (s *Set) Of(kind Kind) []*Fact { return s.byKind[kind] }

// In lists the facts of a file, whatever their stance.
func (s *Set) In(file *source.File) []*Fact { return s.byFile[file] }

// Acts yields the facts of the kinds that are executed or instructed.
func (s *Set) Acts(kinds ...Kind) iter.Seq[*Fact] {
	return func(yield func(*Fact) bool) {
		for _, kind := range kinds {
			for _, f := range s.byKind[kind] {
				if f.Stance.Acts() && !yield(f) {
					return
				}
			}
		}
	}
}

// File returns the file at exactly this path, or nil.
func (s *Set) File(name string) *source.File { return s.byPath[name] }

// Resolve finds the bundled file that a path in a command means, wherever the
// skill is said to be installed. The longest matching tail wins.
func (s *Set) Resolve(name string) *source.File {
	name = strings.ReplaceAll(name, `\`, "/")
	var best *source.File
	bestLength := -1
	for _, file := range s.byBase[path.Base(name)] {
		length := 0
		if strings.HasSuffix("/"+name, "/"+file.Path) {
			length = len(file.Path)
		}
		if length > bestLength {
			best, bestLength = file, length
		}
	}
	return s.Target(best)
}
