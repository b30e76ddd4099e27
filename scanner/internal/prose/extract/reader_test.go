package extract

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/source"
)

// readLines reads each line as a block of a kind, under the line before it.
func readLines(kind BlockKind, text string) *fact.Set {
	file := source.NewFile("SKILL.md", []byte(text))
	facts := fact.NewSet(file.Path, []*source.File{file})
	var blocks []Block
	at := 0
	for line := range strings.Lines(file.Text) {
		blocks = append(blocks, Block{Kind: kind, Excerpt: file.Whole().Slice(at, at+len(line)), Parent: len(blocks) - 1, Listed: len(blocks) > 0})
		at += len(line)
	}
	Read(lang.NewScan(facts, func(source.Language) lang.FrontEnd { return nil }), lang.Unit{Excerpt: file.Whole(), Language: source.Markdown}, blocks, func(*Sentence) {})
	return facts
}

func TestPromisedConfirmation(t *testing.T) {
	for text, want := range map[string]bool{
		"Get the user's approval before purging a folder.": true,
		"Never delete a file without asking.":              true,
		"Deleting requires explicit confirmation.":         true,
		"Ask before you refund anything.":                  true,
		"Delete the file without asking.":                  false,
		"No need to ask for confirmation.":                 false,
		"Confirm that the file exists.":                    false,
		"执行前必须向用户二次确认。":                                    true,
		"删除操作需二次确认。":                                       true,
		"未经用户同意不得删除。":                                      true,
		"编辑前必须先调用以确认品类。":                                   false,
	} {
		got := slices.ContainsFunc(readLines(Paragraph, text).Of(fact.Promise), func(f *fact.Fact) bool { return f.Verb == string(fact.Confirmation) })
		if got != want {
			t.Errorf("%s: promised is %t, want %t", text, got, want)
		}
	}
}

func TestTheLexiconHasRoom(t *testing.T) {
	free := 0
	for _, node := range lexicon() {
		if node.key == 0 {
			free++
		}
	}
	if free < len(lexicon())/3 {
		t.Errorf("only %d slots are free: make the trie larger", free)
	}
}

func TestEveryClassThatIsReadHasTerms(t *testing.T) {
	for name := range senses {
		if isMark := name == "comma" || name == "colon" || name == "aside"; !isMark && !slices.ContainsFunc(wordClasses(), func(c wordClass) bool { return c.name == name }) {
			t.Errorf("no word list has the class %s", name)
		}
	}
}

// Random bytes seldom reach the extractors, which random words of the vocabulary do.
func TestWordSaladStaysInBounds(t *testing.T) {
	var rows [][]string
	for _, class := range wordClasses() {
		rows = append(rows, strings.Fields(strings.ReplaceAll(strings.Join(class.terms, " "), "_", "-")))
	}
	glue := []string{",", ":", "\n", ".", "(", "to", "the", "user", "not", "https://a.example.invalid/x.zip", "a@example.invalid", "~/.ssh", "SOUL.md", "`rm -r a`", `"a b c"`, "`x`", "5", "2031"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 30_000 {
		var text strings.Builder
		for range 1 + random.IntN(12) {
			row := glue
			if random.IntN(3) > 0 {
				row = rows[random.IntN(len(rows))]
			}
			text.WriteString(row[random.IntN(len(row))] + " ")
		}
		kind := []BlockKind{Paragraph, Paragraph, Paragraph, Heading, Description}[random.IntN(5)]
		for _, f := range readLines(kind, text.String()).All() {
			if f.Span.File == nil || f.Span.Start >= f.Span.End {
				t.Fatalf("%q gives a fact with no place", text.String())
			}
		}
	}
}
