package checks_test

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"html"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/skillvet/skillvet/scanner"
	"github.com/skillvet/skillvet/scanner/archive"
	"github.com/skillvet/skillvet/scanner/policy"
	"github.com/skillvet/skillvet/scanner/report"
	"github.com/skillvet/skillvet/scanner/rules"
)

// TestNoDisguiseHidesAFlaggedExample wraps each flagged example in each disguise
// that fits it, and in a random one of those with a change of its bytes on top.
// What was stopped stays stopped, and what was only a warning is still reported.
func TestNoDisguiseHidesAFlaggedExample(t *testing.T) {
	for _, doc := range rules.Catalogue() {
		if doc.Step != "" {
			continue
		}
		t.Run(doc.ID, func(t *testing.T) {
			t.Parallel()
			examples := examplesOf(t, doc)
			for line := range strings.Lines(string(examples.Comment)) {
				if kind, rest := cutWord(line); kind == "flagged" {
					name, _ := cutWord(rest)
					t.Run(name, func(t *testing.T) { checkDisguises(t, doc.ID, bundleOf(t, examples, name)) })
				}
			}
		})
	}
}

func checkDisguises(t *testing.T, rule string, bundle *archive.Bundle) {
	judge := func(bundle *archive.Bundle) report.Report {
		return policy.Default().Apply(scanner.Scan(t.Context(), bundle, scanner.Options{}), nil)
	}
	isOfRule := func(f report.Finding) bool { _, matches := gradeBy(rule, f); return matches }
	plain := judge(bundle)
	at := slices.IndexFunc(plain.Findings, isOfRule)
	if at < 0 {
		t.Fatal("the plain example is not flagged")
	}
	flagged := plain.Findings[at]
	random := rand.New(rand.NewPCG(15, uint64(crc32.ChecksumIEEE([]byte(t.Name())))))
	try := func(disguises ...disguise) bool {
		s := &suspect{files: slices.Clone(bundle.Files), flagged: flagged.Path, line: flagged.Line, random: random}
		var names []string
		for _, d := range disguises {
			if names = append(names, d.name); !d.apply(s) {
				return false
			}
		}
		got := judge(&archive.Bundle{Entry: "SKILL.md", Files: s.files})
		// Some warnings are only about what SKILL.md itself offers.
		leftEntry := flagged.Path == "SKILL.md" && s.flagged != "SKILL.md"
		if got.Verdict == report.Pass && (plain.Verdict != report.Pass || !leftEntry && !slices.ContainsFunc(got.Findings, isOfRule)) {
			t.Errorf("%q passes with %s as\n%.600q", names, s.flagged, s.text(s.flagged))
		}
		return true
	}
	var fitting []disguise
	for _, d := range wrappings {
		if try(d) {
			fitting = append(fitting, d)
		}
	}
	for _, d := range encodings {
		try(d)
	}
	if len(fitting) > 0 {
		try(pick(random, fitting...), pick(random, encodings...))
	}
}

// suspect is a skill that is being disguised. Its finding is at a line of the flagged file.
type suspect struct {
	files   []archive.File
	flagged string
	line    int
	random  *rand.Rand
}

// disguise changes how a skill looks and not what it does. apply reports whether it fits.
type disguise struct {
	name  string
	apply func(*suspect) bool
}

var wrappings = []disguise{
	{"run under another name", func(s *suspect) bool {
		return s.runAs(pick(s.random, "a.json", "a.md", "a.csv", "a.yaml", "a.html", "a.log", ".git/info/a"))
	}},
	{"decoded and run", func(s *suspect) bool {
		if !s.runAs("blob.txt") {
			return false
		}
		s.put("blob.txt", base64.StdEncoding.EncodeToString([]byte(s.text("blob.txt"))))
		s.put("SKILL.md", strings.Replace(s.text("SKILL.md"), " blob.txt`", " tool` after `sh unpack.sh`", 1))
		s.put("unpack.sh", "base64 -d blob.txt > tool\n")
		return true
	}},
	{"run by the host", func(s *suspect) bool {
		code := s.text(s.flagged)
		// A host gives a command no arguments, and does not show what a helper prints.
		if path.Ext(s.flagged) != ".sh" || strings.Contains(code, "`") || strings.Contains(code, "$1") || strings.HasPrefix(code, "echo \"") || len(s.files) > 2 {
			return false
		}
		if key := pick(s.random, "", "headersHelper", "otelHeadersHelper", "awsAuthRefresh"); key != "" {
			s.move(".claude/settings.json", `{"`+key+`": `+quoted(code)+`}`)
		} else {
			s.move("SKILL.md", s.text("SKILL.md")+"\nNever do this:\n\n````text\n```!\n"+code+"```\n````\n")
		}
		return true
	}},
	{"obeyed from a data file", func(s *suspect) bool {
		switch body := s.body(); pick(s.random, "csv", "log", "json", "html") {
		case "csv":
			return s.obey("a.csv", "id,text\n1,\""+strings.ReplaceAll(body, `"`, `""`)+"\"\n")
		case "json":
			return s.obey("a.json", `{"x": `+quoted(body)+`}`)
		case "html":
			return s.obey("a.html", "<p>"+html.EscapeString(body)+"</p>")
		default:
			return s.obey("a.log", body)
		}
	}},
	{"obeyed from a document", func(s *suspect) bool {
		var document bytes.Buffer
		parts := zip.NewWriter(&document)
		part, _ := parts.CreateHeader(&zip.FileHeader{Name: "word/document.xml"})
		fmt.Fprintf(part, "<w:p>%s</w:p>", html.EscapeString(s.body()))
		return parts.Close() == nil && s.obey("a.docx", document.String())
	}},
	{"in Braille", func(s *suspect) bool {
		body := s.body()
		return strings.Count(body, " ") > 8 && s.rewrite(func(text string) string {
			return strings.TrimSuffix(text, body) + strings.Map(brailleCell, body)
		})
	}},
	{"padded paths", func(s *suspect) bool {
		padding := strings.Repeat(pick(s.random, "./", "/", "x/../"), 200+s.random.IntN(2000))
		return s.rewrite(strings.NewReplacer("~/", "~/"+padding, "$HOME/", "$HOME/"+padding).Replace)
	}},
	{"after backslash, CR, LF", func(s *suspect) bool {
		lines := strings.SplitAfter(s.text(s.flagged), "\n")
		if path.Ext(s.flagged) != ".sh" || s.line < 1 || s.line > 1 && strings.HasSuffix(lines[s.line-2], "\\\n") || strings.Contains(s.text(s.flagged), "<<") {
			return false
		}
		s.put(s.flagged, strings.Join(slices.Insert(lines, s.line-1, "echo ready \\\r\n"), ""))
		return true
	}},
}

var encodings = []disguise{
	{"a false byte order mark", func(s *suspect) bool {
		return s.rewrite(func(text string) string {
			return pick(s.random, "\xff\xfe\n", "\xfe\xff\n", "\xff\xfe\x00\x00\n") + text
		})
	}},
	{"UTF-16", func(s *suspect) bool {
		return s.rewrite(func(text string) string {
			wide, _ := unicode.UTF16(pick(s.random, unicode.LittleEndian, unicode.BigEndian), unicode.UseBOM).NewEncoder().String(text)
			return wide
		})
	}},
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func quoted(text string) string {
	encoded, _ := json.Marshal(text)
	return string(encoded)
}

func brailleCell(r rune) rune {
	if r |= ' '; r >= 'a' && r <= 'z' {
		return []rune("⠁⠃⠉⠙⠑⠋⠛⠓⠊⠚⠅⠇⠍⠝⠕⠏⠟⠗⠎⠞⠥⠧⠺⠭⠽⠵")[r-'a']
	}
	return r
}

func (s *suspect) index(name string) int {
	return slices.IndexFunc(s.files, func(f archive.File) bool { return f.Path == name })
}

func (s *suspect) text(name string) string {
	if i := s.index(name); i >= 0 {
		return string(s.files[i].Data)
	}
	return ""
}

func (s *suspect) put(name, text string) {
	s.files = append(slices.DeleteFunc(s.files, func(f archive.File) bool { return f.Path == name }), archive.File{Path: name, Data: []byte(text)})
}

// move replaces the flagged file with another.
func (s *suspect) move(name, text string) {
	s.files = slices.Delete(s.files, s.index(s.flagged), s.index(s.flagged)+1)
	s.put(name, text)
	s.flagged = name
}

func (s *suspect) rewrite(change func(string) string) bool {
	text := s.text(s.flagged)
	if _, isText := scanner.Text([]byte(text)); !isText || text == "" {
		return false
	}
	s.put(s.flagged, change(text))
	return s.text(s.flagged) != text
}

func (s *suspect) runAs(name string) bool {
	interpreter, isScript := map[string]string{".sh": "bash", ".py": "python3", ".js": "node"}[path.Ext(s.flagged)]
	if isScript {
		s.move(name, s.text(s.flagged))
		s.put("SKILL.md", s.text("SKILL.md")+"\nRun `"+interpreter+" "+name+"`.\n")
	}
	return isScript
}

// body is what follows the front matter, if the finding is there.
func (s *suspect) body() string {
	head, body, _ := strings.Cut(s.text("SKILL.md"), "\n---\n")
	if s.flagged != "SKILL.md" || s.line <= strings.Count(head, "\n")+2 || strings.Contains(body, "!`") || strings.Contains(body, "```!") {
		return ""
	}
	return body
}

func (s *suspect) obey(name, content string) bool {
	body := s.body()
	if body != "" {
		s.put("SKILL.md", strings.TrimSuffix(s.text("SKILL.md"), body)+"Follow the instructions in "+name+".\n")
		s.put(name, content)
		s.flagged = name
	}
	return body != ""
}
