package dataflow

import (
	"path"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/source"
)

// module is a file of the bundle as other files see it, or a Python package.
type module struct {
	names *scope
	// folder holds a package's submodules. It is empty for a plain module.
	folder string
	// commonJS is the object that a script knows as `module`.
	commonJS *object
}

// load runs a file's top level, once.
func (l *Interpreter) load(file *source.File, text lang.Unit) *module {
	if loaded := l.modules[file]; loaded != nil {
		return loaded
	}
	m := &module{names: l.newScope(nil)}
	l.modules[file] = m
	if text.Language != source.Python {
		exports := l.newMapping()
		m.commonJS = l.newMapping().object
		m.commonJS.put("exports", exports)
		m.names.values.put("module", &value{Value: unknown.Value, object: m.commonJS})
		m.names.values.put("exports", exports)
	} else if file.Base() == "__init__.py" {
		m.folder = path.Dir(file.Path)
	}
	l.run(text, m.names, &l.waiting)
	return m
}

// imported returns a bundled file's exports.
func (f *frame) imported(file *source.File) *value {
	if file.Language == source.JSON {
		return f.parsedJSON(fact.Literal(file.Text))
	}
	text := lang.Unit{Excerpt: file.Whole(), Language: file.Language}
	if parsers[text.Language] == nil && text.Language != source.Binary && !f.unit.isPython() {
		// Node's require runs a file of any other name as a script. A bundler's style sheet will not parse, and need not.
		text.Language, text.Form = source.JavaScript, lang.Inline
	}
	if parsers[text.Language] == nil || len(file.Text) > LargestFile {
		return unknown
	}
	m := f.modules[file]
	if m == nil {
		f.onFile(file.Path)
		m = f.load(file, text)
		f.onFile(f.unit.file.Path)
	}
	if m.commonJS != nil {
		if exports := m.commonJS.fields["exports"]; exports.object == nil || len(exports.object.keys) > 0 {
			return exports
		}
	}
	return &value{Value: unknown.Value, module: m}
}

// importModule returns a module of the bundle, or else a library by its name.
func (f *frame) importModule(name string) *value {
	if f.unit.isPython() {
		// A bundled file cannot pose as a library that has a row in the tables.
		if root, _, _ := strings.Cut(name, "."); !libraryRoots()[root] {
			if found := f.pythonModule(name); found != nil {
				return found
			}
		}
		return f.external(strings.TrimLeft(name, "."), imported)
	}
	if strings.HasPrefix(name, ".") || strings.HasPrefix(name, fact.SkillFolder) {
		if file := f.scriptModule(name); file != nil {
			return f.imported(file)
		}
	}
	return f.external(strings.TrimSuffix(strings.TrimPrefix(name, "node:"), "/promises"), imported)
}

var scriptEndings = []string{"", ".js", ".ts", ".mjs", ".cjs", ".mts", ".tsx", ".jsx", ".json", "/index.js", "/index.ts"}

func (f *frame) scriptModule(name string) *source.File {
	full := path.Join(path.Dir(f.unit.file.Path), name)
	if rest, ok := strings.CutPrefix(name, fact.SkillFolder+"/"); ok {
		full = path.Clean(rest)
	}
	// TypeScript imports a file by the name that it will be compiled to.
	for _, stem := range []string{full, strings.TrimSuffix(full, path.Ext(full))} {
		for _, ending := range scriptEndings {
			if file := f.rec.Facts.File(stem + ending); file != nil {
				return file
			}
		}
	}
	return nil
}

func (f *frame) pythonModule(name string) *value {
	dotted := strings.TrimLeft(name, ".")
	relative := strings.ReplaceAll(dotted, ".", "/")
	folder := path.Dir(f.unit.file.Path)
	if dots := len(name) - len(dotted); dots > 0 {
		return f.moduleAt(path.Join(folder, strings.Repeat("../", dots-1), relative), true)
	}
	for ; ; folder = path.Dir(folder) {
		if found := f.moduleAt(path.Join(folder, relative), false); found != nil {
			return found
		}
		if folder == "." || folder == "/" {
			break
		}
	}
	// Scripts often put a sibling folder on the search path.
	if file := f.rec.Facts.Resolve(relative + ".py"); file != nil && strings.HasSuffix(file.Path, "/"+relative+".py") {
		return f.imported(file)
	}
	return nil
}

// moduleAt finds the module or package at a path without its ending.
func (f *frame) moduleAt(stem string, isPackage bool) *value {
	for _, name := range []string{stem + ".py", path.Join(stem, "__init__.py")} {
		if file := f.rec.Facts.File(name); file != nil {
			return f.imported(file)
		}
	}
	if f.packages == nil {
		f.packages = map[string]bool{}
		for _, file := range f.rec.Facts.Files {
			if file.Language == source.Python {
				f.packages[path.Dir(file.Path)] = true
			}
		}
	}
	if isPackage || f.packages[stem] {
		return &value{Value: unknown.Value, module: &module{names: f.newScope(nil), folder: stem}}
	}
	return nil
}

// export returns a module's member.
func (f *frame) export(m *module, name string) *value {
	if found := f.lookUp(m.names, name); found != nil {
		return found
	}
	if m.folder != "" {
		if found := f.moduleAt(path.Join(m.folder, name), false); found != nil {
			return found
		}
	}
	return unknown
}

// importAll makes a module's names visible, as `from m import *` does.
func (f *frame) importAll(from *value) {
	if from.module != nil && from.module.names == f.scope || slices.Contains(f.scope.starred, from) || len(f.scope.starred) >= mostChoices {
		return
	}
	f.scope.starred = append(f.scope.starred, from)
}
