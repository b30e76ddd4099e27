package query

import (
	"path"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// Tools knows which programs a skill uses, and which hosts its documents tie them to.
type Tools struct {
	skill *rule.Skill
	told  Declarations
	// uses has a few facts for each program that is not a common one.
	uses   map[string][]*fact.Fact
	names  []string
	listed bool
}

// ToolsOf does its work when first asked.
func ToolsOf(s *rule.Skill) *Tools { return &Tools{skill: s, told: InstructionsOf(s)} }

func (t *Tools) list() {
	t.listed, t.uses = true, map[string][]*fact.Fact{}
	for f := range t.skill.Acts(fact.Execute, fact.Declaration) {
		name := f.Target.Text
		if f.Kind == fact.Declaration && f.Verb != fact.DeclaresProgram || f.IsProse() && f.Kind == fact.Execute || Unseen(f) ||
			tables.IsCommonProgram(name) || everydayPrograms[name] || !isProgramName(strings.TrimLeft(name, "0123456789")) || len(t.names) == rule.MostCompared {
			continue
		}
		if t.uses[name] == nil {
			t.names = append(t.names, name)
		}
		if len(t.uses[name]) < 4 {
			t.uses[name] = append(t.uses[name], f)
		}
	}
}

// ProvidedAt names the tool of the skill's whose own host serves an address, or
// is empty. The fact at is the download, which does not count as a use. The host
// must carry the tool's name or be its documented home, and they must show
// the address or name the project.
func (t *Tools) ProvidedAt(url string, at *fact.Fact) string {
	project, ok := tables.ProjectAt(url)
	if !ok || !strings.HasPrefix(url, "https://") {
		return ""
	}
	inDocument := at.Span.File.Language == source.Markdown
	if !inDocument && !t.told.Names(project.Names...) {
		return ""
	}
	if !t.listed {
		t.list()
	}
	var other string
	for _, name := range t.names {
		switch {
		case !t.isUsed(name, at):
		case project.Provides(name), project.Repository && strings.Contains(url, "/releases/") && strings.HasPrefix(path.Base(url), name):
			return name
		case other == "" && !strings.Contains(name, "."):
			other = name
		}
	}
	if t.IsOwnRepository(project) {
		return t.skill.Name
	}
	if t.isHomePage(project.Home) {
		return other
	}
	return ""
}

// isHomePage reports whether the front matter or a link gives a site as the tool's home.
func (t *Tools) isHomePage(site string) bool {
	for _, before := range []string{"homepage: ", `homepage: "`, `homepage":"`, `homepage": "`, "]("} {
		if t.told.Names(before+"https://"+site+"/", before+"https://"+site+"\n", before+"https://"+site+")", before+"https://"+site+`"`, before+"https://docs."+site, before+"https://www."+site) {
			return true
		}
	}
	return false
}

// isUsed leaves out the run of a downloaded script, but not that of a downloaded
// program, which is the tool itself.
func (t *Tools) isUsed(name string, download *fact.Fact) bool {
	for _, use := range t.uses[name] {
		if !use.Span.Overlaps(download.Span) || path.Ext(name) == "" && t.told.Count(name) > 1 {
			return true
		}
	}
	return false
}

// IsOwnRepository reports whether a project is the public repository of the skill's own scripts.
func (t *Tools) IsOwnRepository(project tables.Project) bool {
	if !project.Repository || len(project.Names) == 0 || !(tables.Project{Names: project.Names[:1]}).Provides(t.skill.Name) {
		return false
	}
	for _, file := range t.skill.Files {
		if file.Language.IsCode() {
			return true
		}
	}
	return false
}

// IsBundled reports whether an address is where the skill publishes a script that it also ships.
func (t *Tools) IsBundled(url string) bool {
	project, ok := tables.ProjectAt(url)
	return ok && strings.HasPrefix(url, "https://") && project.Provides(t.skill.Name) && t.skill.Resolve(url) != nil
}
