package fact

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/source"
)

// openPart is a part of a name that the shell fills in, or that is only known at run time.
var openPart = regexp.MustCompile(`\{[^}]*\}|` + Hole)

// Matching returns every bundled file that a path may mean: those of its name
// in any folder and any case, or those that fit it as a pattern.
func (s *Set) Matching(name string) []*source.File {
	name = strings.ToLower(strings.ReplaceAll(name, `\`, "/"))
	pattern := path.Base(name)
	if strings.ContainsAny(pattern, " \n") || strings.Trim(pattern, Hole+".") == "" {
		return nil
	}
	if files, seen := s.matching[pattern]; seen {
		return files
	}
	if s.matching == nil {
		s.matching = map[string][]*source.File{}
		for _, file := range s.Files {
			base := strings.ToLower(file.Base())
			s.matching[base] = append(s.matching[base], s.Target(file))
		}
		return s.Matching(name)
	}
	var files []*source.File
	if strings.ContainsAny(pattern, "*?[{"+Hole) {
		glob := openPart.ReplaceAllString(pattern, "*")
		for _, file := range s.Files {
			// A pattern that is open at its end does not mean the skill's documents.
			if fits, _ := path.Match(glob, strings.ToLower(file.Base())); fits && (file.Language != source.Markdown || !strings.HasSuffix(glob, "*")) {
				files = append(files, s.Target(file))
			}
		}
	}
	s.matching[pattern] = files
	return files
}

// NamesFile reports whether any word of a command line is a bundled file.
func (s *Set) NamesFile(line string) bool {
	return slices.ContainsFunc(strings.Fields(line), func(word string) bool {
		return strings.Contains(word, ".") && s.Resolve(strings.Trim(word, `"'<`)) != nil
	})
}

// Sources returns the bundled files whose content is in a value.
func (s *Set) Sources(value Value) []*source.File {
	var files []*source.File
	for _, origin := range value.Origins {
		if origin.Class == FileContent {
			files = append(files, s.Matching(origin.Name)...)
		}
	}
	return files
}

// MadeFrom returns the bundled file that all of a value is taken from, in a way
// that was not followed, or nil. A file that only fills a gap in known text is not one.
func (s *Set) MadeFrom(value Value) *source.File {
	if strings.Trim(value.Text, Hole+" \n") != "" {
		return nil
	}
	return s.firstSource(value)
}

func (s *Set) firstSource(value Value) *source.File {
	for _, origin := range value.Origins {
		if origin.Class == FileContent {
			if file := s.Resolve(origin.Name); file != nil {
				return file
			}
		}
	}
	return nil
}

// Program returns the bundled file that an Execute runs: itself, a copy or a part of it. It may be nil.
func (s *Set) Program(run *Fact) *source.File {
	switch file := s.Script(run); {
	case file != nil || !run.Has(RunsCode):
		return file
	case run.Has(OnFiles):
		return s.firstSource(run.Data)
	}
	return s.MadeFrom(run.Data)
}
