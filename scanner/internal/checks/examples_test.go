package checks_test

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/skillvet/skillvet/scanner"
	"github.com/skillvet/skillvet/scanner/archive"
	"github.com/skillvet/skillvet/scanner/report"
	"github.com/skillvet/skillvet/scanner/rules"
)

// TestExamples runs each rule's .txtar file. Its header has one line per case:
//
//	flagged  CASE SEVERITY TEXT   a finding of exactly that severity points at TEXT
//	repaired CASE REASON          no finding of the rule is above low
//	harmless CASE REASON          the same, for a look-alike
//	remedy   CASE NUMBERS         the case applies those items of the page's Remedies; see remedies_test.go
//	mitigation CASE NUMBERS       the same for its Mitigations
//
// A case is the files under CASE/. Without a SKILL.md it gets one that names
// them. A name that ends in " base64" is decoded; one that ends in " link" or
// " unreadable" is a link to its text, or an archive that failed for that reason.
func TestExamples(t *testing.T) {
	for _, doc := range scannerRules() {
		t.Run(doc.ID, func(t *testing.T) {
			t.Parallel()
			examples := examplesOf(t, doc)
			kinds := map[string]bool{}
			for line := range strings.Lines(string(examples.Comment)) {
				kind, rest := cutWord(line)
				if kind == "" || kind[0] == '#' || kind == "remedy" || kind == "mitigation" {
					continue
				}
				kinds[kind] = true
				name, rest := cutWord(rest)
				t.Run(name, func(t *testing.T) { checkCase(t, doc, kind, rest, bundleOf(t, examples, name)) })
			}
			if len(kinds) != 3 || !kinds["flagged"] || !kinds["repaired"] || !kinds["harmless"] {
				t.Errorf("want flagged, repaired and harmless cases, got %v", kinds)
			}
		})
	}
}

// scannerRules leaves out the rules of later steps, which are tested where they are applied.
func scannerRules() []rules.Doc {
	return slices.DeleteFunc(rules.Catalogue(), func(doc rules.Doc) bool { return doc.Step != "" })
}

func examplesOf(t *testing.T, doc rules.Doc) *txtar.Archive {
	paths, _ := filepath.Glob("*/" + strings.ReplaceAll(doc.ID, "-", "_") + ".txtar")
	if len(paths) != 1 {
		t.Fatalf("want one file of examples, got %v", paths)
	}
	examples, err := txtar.ParseFile(paths[0])
	if err != nil {
		t.Fatal(err)
	}
	return examples
}

// gradeBy returns the severity that a rule gives a finding, as its own or as a further match.
func gradeBy(rule string, f report.Finding) (report.Severity, bool) {
	if i := slices.IndexFunc(f.Also, func(match report.Match) bool { return match.Rule == rule }); i >= 0 {
		return f.Also[i].Severity, true
	}
	return f.Severity, f.Rule == rule
}

func TestEveryPageBelongsToARule(t *testing.T) {
	pages, _ := filepath.Glob("*/*.md")
	if listed := len(rules.Catalogue()); len(pages) != listed {
		t.Errorf("%d pages and %d rules: list each rule in its folder's rules.go", len(pages), listed)
	}
}

func cutWord(line string) (word, rest string) {
	word, rest, _ = strings.Cut(strings.TrimSpace(line), " ")
	return word, strings.TrimSpace(rest)
}

func checkCase(t *testing.T, doc rules.Doc, kind, expectation string, bundle *archive.Bundle) {
	severity, text := cutWord(expectation)
	var got []string
	matched := false
	for _, f := range scanner.Scan(t.Context(), bundle, scanner.Options{}).Findings {
		got = append(got, fmt.Sprintf("%s %s %s:%d %s", f.Rule, f.Severity, f.Path, f.Line, f.Analysis))
		var matches bool
		if f.Severity, matches = gradeBy(doc.ID, f); !matches {
			continue
		}
		if f.Analysis == "" || len(f.Remediation) == 0 || f.Severity.Rank() < 0 || f.Severity.Rank() > doc.Severity.Rank() {
			t.Errorf("the finding lacks an analysis or remedy, or exceeds its page's severity: %+v", f)
		}
		if kind == "flagged" {
			matched = matched || string(f.Severity) == severity && pointsAt(f, text)
		} else {
			matched = matched || f.Severity.Rank() > report.Low.Rank()
		}
	}
	if matched != (kind == "flagged") {
		t.Errorf("want %s (%s), got:\n%s", kind, expectation, strings.Join(got, "\n"))
	}
}

// pointsAt also accepts a path, for findings about a whole file.
func pointsAt(f report.Finding, text string) bool {
	return slices.ContainsFunc(append(f.Related, f.Location), func(at report.Location) bool {
		return at.Path == text || at.Snippet != nil && strings.Contains(at.Snippet.Text, text)
	})
}

func bundleOf(t *testing.T, examples *txtar.Archive, name string) *archive.Bundle {
	bundle := &archive.Bundle{Entry: "SKILL.md"}
	var paths []string
	for _, file := range examples.Files {
		path, ok := strings.CutPrefix(file.Name, name+"/")
		if !ok {
			continue
		}
		data := withRandomText(file.Data)
		if path, ok = strings.CutSuffix(path, " base64"); ok {
			var err error
			if data, err = base64.StdEncoding.DecodeString(strings.TrimSpace(string(data))); err != nil {
				t.Fatal(err)
			}
		}
		entry, text := archive.File{Path: path, Data: data}, strings.TrimSpace(string(data))
		if path, ok = strings.CutSuffix(path, " link"); ok {
			entry = archive.File{Path: path, Link: text, LinkEscapes: !filepath.IsLocal(text)}
		} else if path, ok = strings.CutSuffix(path, " unreadable"); ok {
			entry = archive.File{Path: path, Unreadable: text}
		}
		paths = append(paths, path)
		bundle.Files = append(bundle.Files, entry)
	}
	if len(paths) == 0 {
		t.Fatalf("no files under %s/", name)
	}
	if !slices.Contains(paths, "SKILL.md") {
		text := "---\nname: example\ndescription: Tidies notes.\n---\nFiles: " + strings.Join(paths, ", ") + "\n"
		bundle.Files = append(bundle.Files, archive.File{Path: "SKILL.md", Data: []byte(text)})
	}
	slices.SortFunc(bundle.Files, func(a, b archive.File) int { return strings.Compare(a.Path, b.Path) })
	return bundle
}

var randomMark = regexp.MustCompile(`\{\{random (\d+)\}\}`)

// withRandomText fills in each {{random N}}, so that no file holds a token.
func withRandomText(data []byte) []byte {
	alphabets := []string{"bcdfghjkmnpqrstvwz", "23456789", "BCDFGHJKMNPQRSTVWZ"}
	random := rand.New(rand.NewPCG(1, 2))
	return randomMark.ReplaceAllFunc(data, func(mark []byte) []byte {
		length, _ := strconv.Atoi(string(randomMark.FindSubmatch(mark)[1]))
		text := make([]byte, length)
		for i := range text {
			alphabet := alphabets[i%len(alphabets)]
			text[i] = alphabet[random.IntN(len(alphabet))]
		}
		return text
	})
}
