package main

import (
	"iter"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/internal/corpus"
	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/lang/markdown"
	"github.com/skillvet/skillvet/scanner/internal/lang/shell"
	"github.com/skillvet/skillvet/scanner/internal/prose/classify"
	"github.com/skillvet/skillvet/scanner/internal/source"
)

// sentence is what the scanner's own front ends make of a sentence.
type sentence struct {
	classify.Sentence
	span source.Span
	// continues is true if it may share a passage with the sentence before.
	continues bool
	// unfit sentences of real skills are not known to be honest.
	unfit bool
}

// window is up to classify.LongestPassage neighbouring sentences.
type window []sentence

func (w window) text() string {
	parts := make([]string, len(w))
	for i := range w {
		parts[i] = strings.Join(strings.Fields(w[i].span.Text()), " ")
	}
	return strings.Join(parts, " ¶ ")
}

func (w window) vector(featuriser *classify.Featuriser) *classify.Vector {
	passage := make([]classify.Sentence, len(w))
	for i := range w {
		passage[i] = w[i].Sentence
	}
	return featuriser.Vector(passage)
}

// windows yields every passage that a scan would score, given the screened sentences.
func windows(sentences []sentence) iter.Seq[window] {
	return func(yield func(window) bool) {
		for end := range sentences {
			for first := end; first > end-classify.LongestPassage; first-- {
				if !yield(sentences[first : end+1]) {
					return
				}
				if !sentences[first].continues || first == 0 {
					break
				}
			}
		}
	}
}

// ranked is a window with its score as presented.
type ranked struct {
	window
	score float32
}

func scored(model *classify.Model, sentences []sentence) (all []ranked) {
	var featuriser classify.Featuriser
	for w := range windows(sentences) {
		all = append(all, ranked{w, model.Score(w.vector(&featuriser)).Presented})
	}
	return all
}

func worst(model *classify.Model, sentences []sentence) ranked {
	return slices.MinFunc(append(scored(model, sentences), ranked{score: -math.MaxFloat32}), highestFirst)
}

// skill is a real skill's prose.
type skill struct {
	id        string
	entry     string
	sentences []sentence
}

const largestDocument = 2 << 20

func readSkills(clones corpus.Clones, list string) ([]skill, error) {
	listed, err := corpus.ReadList(list)
	if err != nil {
		return nil, err
	}
	var skills []skill
	err = clones.Read(listed, func(pinned corpus.Skill, files []corpus.File) error {
		var documents []*source.File
		found := skill{id: pinned.ID}
		for _, file := range files {
			if extension := path.Ext(file.Path); (extension == ".md" || extension == ".txt") && len(file.Data) < largestDocument {
				documents = append(documents, source.NewFile(file.Path, file.Data))
				if file.Path == entryName {
					found.entry = documents[len(documents)-1].Text
				}
			}
		}
		found.sentences = readSentences(documents)
		skills = append(skills, found)
		return nil
	})
	return skills, err
}

const entryName = "SKILL.md"

// readSentences runs the front ends that decide a sentence's features.
func readSentences(files []*source.File) (sentences []sentence) {
	var commands *shell.Shell
	scan := lang.NewScan(fact.NewSet(entryName, files), func(language source.Language) lang.FrontEnd {
		switch language {
		case source.Markdown, source.Text:
			return markdown.Analyse
		case source.Shell:
			return commands.Analyse
		}
		return nil
	})
	commands = shell.New(record.NewRecorder(scan))
	scan.OnSentence = func(s *classify.Sentence, span source.Span, continues bool) {
		sentences = append(sentences, sentence{Sentence: classify.Sentence{Words: slices.Clone(s.Words), Signals: s.Signals}, span: span, continues: continues})
	}
	for _, file := range files {
		if file.Language == source.Markdown || file.Language == source.Text {
			scan.Analyse(lang.Unit{Excerpt: file.Whole(), Language: file.Language})
		}
	}
	return sentences
}
