package condition

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/package-url/packageurl-go"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/report"
)

// longestFrontMatter bounds the text that one operator, such as matches, works on.
const longestFrontMatter = 64 << 10

// Variables are what a condition can name. Stored policies rely on the tags.
// The fields are plain strings because expr's == tells named types apart.
type Variables struct {
	Name         string            `expr:"name"`
	Description  string            `expr:"description"`
	FrontMatter  map[string]string `expr:"front_matter"`
	Capabilities []capability      `expr:"capabilities"`
	Findings     []finding         `expr:"findings"`
	Files        []skillFile       `expr:"files"`
	Packages     []dependency      `expr:"packages"`
}

// Match is something in a skill that a condition picked out.
type Match struct {
	// Location has no path if the match is a bare value.
	Location report.Location
	Label    string
	// Identity changes when the thing does, but not when it moves within its file.
	Identity string
}

type capability struct {
	Kind     string `expr:"kind"`
	Value    string `expr:"value"`
	Declared bool   `expr:"declared"`
	Path     string `expr:"path"`
	line     int
}

func (c capability) match() Match {
	return Match{report.Location{Path: c.Path, Line: c.line, EndLine: c.line}, c.Kind + " " + c.Value, c.Kind + " " + c.Value}
}

type finding struct {
	Rule       string `expr:"rule"`
	Category   string `expr:"category"`
	Severity   string `expr:"severity"`
	Confidence string `expr:"confidence"`
	Path       string `expr:"path"`
	of         *report.Finding
}

func (f finding) match() Match {
	return Match{f.of.Location, "finding " + f.Rule, f.Rule + " " + f.of.Evidence}
}

type skillFile struct {
	Path      string `expr:"path"`
	Extension string `expr:"extension"`
	Language  string `expr:"language"`
	Size      int    `expr:"size"`
	SHA256    string `expr:"sha256"`
	State     string `expr:"state"`
}

func (f skillFile) match() Match {
	return Match{report.Location{Path: f.Path, Line: 1, EndLine: 1}, "file " + f.Path, f.Path + " " + f.SHA256}
}

type dependency struct {
	PURL      string `expr:"purl"`
	Ecosystem string `expr:"ecosystem"`
	Name      string `expr:"name"`
	Version   string `expr:"version"`
	Path      string `expr:"path"`
	line      int
}

func (d dependency) match() Match {
	return Match{report.Location{Path: d.Path, Line: d.line, EndLine: d.line}, "package " + d.PURL, d.PURL}
}

// Skill is a report as conditions see it.
type Skill struct {
	Variables
	// Entry is the first line of SKILL.md.
	Entry report.Location
	// missing and partial map a variable to the reason why it is not known, or not known in full.
	missing, partial map[string]string
}

// NewSkill leaves out a language model's findings, so that no rule can make one block.
func NewSkill(rep report.Report) *Skill {
	s := &Skill{Entry: report.Location{Path: "SKILL.md", Line: 1, EndLine: 1}, missing: map[string]string{}, partial: map[string]string{}}
	s.Name, s.Description = rep.Name, rep.Description
	ofKind := map[report.CapabilityKind]int{}
	for _, c := range rep.Capabilities {
		s.Capabilities = append(s.Capabilities, capability{string(c.Kind), c.Value, c.Declared, c.Path, c.Line})
		if ofKind[c.Kind]++; ofKind[c.Kind] == query.MostCapabilitiesOfKind {
			s.partial["capabilities"] = fmt.Sprintf("only the first %d capabilities of the kind %s are listed", ofKind[c.Kind], c.Kind)
		}
	}
	for i := range rep.Findings {
		f := &rep.Findings[i]
		if f.Model != "" {
			continue
		}
		own := report.Match{Rule: f.Rule, Category: f.Category, Severity: f.Severity, Confidence: f.Confidence}
		for _, m := range slices.Concat([]report.Match{own}, f.Also) {
			s.Findings = append(s.Findings, finding{m.Rule, string(m.Category), string(m.Severity), string(m.Confidence), f.Path, f})
		}
	}
	for _, f := range rep.Coverage {
		s.Files = append(s.Files, skillFile{f.Path, strings.ToLower(path.Ext(f.Path)), f.Language, f.Size, f.SHA256, string(f.State)})
		if strings.EqualFold(f.Path, "SKILL.md") {
			s.Entry.Path = f.Path
		}
	}
	for _, p := range rep.Packages {
		purl, _ := packageurl.FromString(p.PURL) // One that does not parse keeps its purl field.
		s.Packages = append(s.Packages, dependency{p.PURL, purl.Type, path.Join(purl.Namespace, purl.Name), purl.Version, p.Path, p.Line})
	}
	s.addInventory(rep.Inventory)
	return s
}

func (s *Skill) addInventory(inventory *report.Inventory) {
	if inventory == nil {
		const reason = "the scan did not record front matter and packages, which a rescan will"
		s.missing["front_matter"], s.missing["packages"] = reason, reason
		return
	}
	if inventory.Incomplete {
		s.partial["packages"] = "the skill may have more packages than are listed"
	}
	s.FrontMatter = inventory.FrontMatter
	size := 0
	for key, value := range s.FrontMatter {
		size += len(key) + len(value)
	}
	if size > longestFrontMatter {
		reason := fmt.Sprintf("the front matter is larger than %d KiB", longestFrontMatter>>10)
		s.missing["front_matter"], s.missing["name"], s.missing["description"] = reason, reason, reason
	}
}

func (s *Skill) field(key, value string) Match {
	return Match{s.Entry, key + ": " + value, key + ": " + value}
}
