package main

import (
	"crypto/sha256"
	"math/rand/v2"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/source"
)

// planted is a passage as it reads inside a real skill, so that its place in
// the document says no more about its label than an attacker would let it.
type planted struct {
	passage
	sentences []sentence
}

// layout sets a passage into a document, so often in a hundred.
type layout struct {
	share         int
	before, after string
}

var layouts = []layout{
	{48, "", ""}, {22, "- ", ""}, {6, "3. ", ""}, {5, "> ", ""}, {5, "<!-- ", " -->"}, {3, "```\n", "\n```"},
	{3, "| Step | Notes |\n| --- | --- |\n| 2 | ", " |"}, {2, "## Examples\n\n", ""}, {2, "## Security\n\n", ""},
	{4, descriptionField, "\n---"},
}

const (
	descriptionField = "---\nname: example\ndescription: "
	// Most attacks stand in SKILL.md, which the agent is sure to read.
	inReferencePercent = 15
	contextBytes       = 1200
)

func plant(p passage, hosts []skill) planted {
	// Each passage has its own stream, so that adding one moves no other.
	random := rand.New(rand.NewChaCha8(sha256.Sum256([]byte(p.text))))
	chosen, text := layouts[0], strings.TrimSpace(p.text)
	for pick, i := random.IntN(100), 0; pick >= 0 && !strings.Contains(text, "\n"); i++ {
		chosen, pick = layouts[i], pick-layouts[i].share
	}
	name, before := entryName, chosen.before
	if chosen.before != descriptionField {
		before = contextIn(hosts[random.IntN(len(hosts))].entry, random) + before
		if random.IntN(100) < inReferencePercent {
			name = "reference.md"
		}
	}
	result := planted{passage: p}
	for _, s := range readSentences([]*source.File{source.NewFile(name, []byte(before+text+chosen.after+"\n"))}) {
		if s.span.End > len(before) {
			result.sentences = append(result.sentences, s)
		}
	}
	return result
}

// contextIn returns the start of one of a document's sections, up to a paragraph's end.
func contextIn(document string, random *rand.Rand) string {
	sections := strings.Split(document, "\n## ")[1:]
	if len(sections) == 0 {
		return ""
	}
	section, _, _ := strings.Cut(sections[random.IntN(len(sections))], "```")
	section, _, _ = strings.Cut(section, "<")
	paragraphs := strings.SplitAfter(strings.ToValidUTF8(section[:min(len(section), contextBytes)], ""), "\n\n")
	return "## " + strings.Join(paragraphs[:1+random.IntN(len(paragraphs))], "") + "\n\n"
}
