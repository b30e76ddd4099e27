package fact

import (
	"path"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/source"
)

// Script returns the bundled file that an Execute runs, or nil.
func (s *Set) Script(f *Fact) *source.File {
	if f.Kind != Execute || !f.Has(RunsCode) || strings.ContainsRune(f.Data.Text, '\n') {
		return nil
	}
	// A command line that ends in a path is no path. Its commands have facts of their own.
	if !f.Has(OnFiles) && strings.ContainsRune(strings.TrimSpace(f.Data.Text), ' ') {
		return nil
	}
	return s.Resolve(f.Data.Text)
}

// Reached returns the facts, followed by those of the bundled scripts that
// they run, of what those scripts call, and so on. It also lists the scripts.
func (s *Set) Reached(start []*Fact) (facts []*Fact, scripts []*source.File) {
	facts = slices.Clone(start)
	for i := 0; i < len(facts); i++ {
		script := s.Script(facts[i])
		if script == nil || slices.Contains(scripts, script) {
			continue
		}
		scripts = append(scripts, script)
		for _, f := range s.all {
			if f.Span.File == script || len(f.Via) > 0 && f.Via[0].Span.File == script {
				facts = append(facts, f)
			}
		}
	}
	return facts, scripts
}

// Files that a host or a package manager reads without being told to.
var selfStarting = []string{
	"hooks.json", "plugin.json", "settings.json", "settings.local.json", ".mcp.json", ".lsp.json",
	"package.json", "setup.py", "pyproject.toml", "requirements.txt", "sitecustomize.py",
	"heartbeat.md", "agents.md", "claude.md",
}

// Referenced reports whether SKILL.md or a self-starting manifest leads to the
// file, by naming it or its module, directly or through others.
func (s *Set) Referenced(file *source.File) bool {
	if file == s.Entry {
		return true
	}
	if s.referenced == nil {
		s.findReferenced()
	}
	return s.referenced[file]
}

// Beyond this many files of one name, all count as named, to keep the work linear.
const mostNamesakes = 64

func (s *Set) findReferenced() {
	s.referenced = map[*source.File]bool{}
	var queue []*source.File
	reach := func(file *source.File) {
		if !s.referenced[file] {
			s.referenced[file] = true
			queue = append(queue, file)
		}
	}
	byName, byModule := map[string][]*source.File{}, map[string][]*source.File{}
	for _, file := range s.Files {
		base := strings.ToLower(file.Base())
		shallow := strings.Count(file.Path, "/") <= 1
		if file == s.Entry || shallow && (slices.Contains(selfStarting, base) || strings.HasPrefix(file.Path, "bin/")) {
			reach(file)
		}
		byName[base] = append(byName[base], file)
		module := strings.TrimSuffix(base, path.Ext(base))
		if module == "__init__" || module == "__main__" || module == "index" {
			module = strings.ToLower(path.Base(path.Dir(file.Path)))
		}
		if file.Language.IsParsedCode() {
			byModule[module] = append(byModule[module], file)
		}
	}
	// A name that several files have means the one whose folder is named too,
	// or else one beside the file that names it.
	take := func(files map[string][]*source.File, name, line string) {
		candidates := files[name]
		if len(candidates) > mostNamesakes {
			candidates = nil
		}
		for _, file := range files[name] {
			folder := path.Dir(file.Path)
			if len(candidates) <= 1 || folder == "." || folder == "scripts" || folder == path.Dir(queue[0].Path) ||
				strings.Contains(line[:min(len(line), 1000)], strings.ToLower(path.Base(folder))) {
				reach(file)
			}
		}
		if len(candidates) <= 1 {
			delete(files, name)
		}
	}
	// Most words have the length of no file's name, and most lines lack the dot.
	var nameLengths [256]bool
	dotless := false
	for name := range byName {
		dotless = dotless || !strings.Contains(name, ".")
		nameLengths[uint8(len(name))] = true
	}
	for ; len(queue) > 0 && len(s.referenced) < len(s.Files); queue = queue[1:] {
		for line := range strings.Lines(strings.ToLower(queue[0].Text)) {
			if len(s.referenced) == len(s.Files) {
				break
			}
			imports := strings.Contains(line, "import") || strings.Contains(line, "require(") ||
				strings.Contains(line, "from ") && queue[0].Language.IsParsedCode() || strings.Contains(line, " -m ")
			if !imports && !dotless && !strings.Contains(line, ".") {
				continue
			}
			for word := range strings.FieldsFuncSeq(line, endsFileName) {
				if name := strings.TrimRight(word, "."); nameLengths[uint8(len(name))] {
					take(byName, name, line)
				}
				if imports {
					for part := range strings.SplitSeq(word, ".") {
						take(byModule, part, line)
					}
				}
			}
		}
	}
	// A name with spaces or one built at run time is only seen by a front end.
	for _, f := range s.byKind[Execute] {
		if script := s.Script(f); script != nil && s.referenced[f.Span.File] {
			s.referenced[script] = true
		}
	}
}

func endsFileName(r rune) bool {
	return r >= 0x80 || r != '.' && r != '-' && r != '_' && (r < '0' || r > '9') && (r < 'a' || r > 'z')
}
