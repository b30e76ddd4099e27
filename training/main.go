// Command training rebuilds the weights of the prose model.
package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/skillvet/skillvet/internal/corpus"
	"github.com/skillvet/skillvet/scanner/internal/prose/classify"
)

type options struct {
	Clones  corpus.Clones `required:"" env:"CLONES" help:"The folder of clones that eval/README.md describes."`
	Without []string      `help:"Leave these sources out of training."`
	Out     string        `default:"../scanner/internal/prose/classify/weights.bin" help:"Where to write the weights."`
	Export  string        `help:"Write the attacks of the sources that are left out to this file, for 'eval plant'."`
	Hardest string        `help:"Write the highest-scoring passages of the study list that have no label to this file."`
}

func main() {
	var o options
	kong.Parse(&o, kong.Name("training"), kong.Description("Rebuild the weights of the prose model."))
	if err := run(o); err != nil {
		fmt.Fprintln(os.Stderr, "training:", err)
		os.Exit(1)
	}
}

func run(o options) error {
	written, err := writtenPassages()
	if err != nil {
		return err
	}
	public, err := publicPassages(o.Clones)
	if err != nil {
		return err
	}
	labels, err := readLabels("study-labels.tsv")
	if err != nil {
		return err
	}
	study, err := readSkills(o.Clones, "../eval/lists/study.tsv")
	if err != nil {
		return err
	}
	pool, err := readSkills(o.Clones, "../eval/lists/pool.tsv")
	if err != nil {
		return err
	}
	passages := labelStudy(study, labels)
	var leftOut []planted
	for _, p := range slices.Concat(written, public) {
		switch planted := plant(p, study); {
		case slices.Contains(o.Without, p.source):
			leftOut = append(leftOut, planted)
		case len(planted.sentences) > 0:
			passages = append(passages, planted)
		}
	}
	w, err := fit(passages, study, pool)
	if err != nil {
		return err
	}
	fmt.Printf("%d labelled passages; thresholds %.2f, %.2f and %.2f\n", len(passages), w.Doubtful, w.Clear, w.Blatant)
	return errors.Join(os.WriteFile(o.Out, w.file(), 0o644), export(o.Export, leftOut), listHardest(o.Hardest, w.model(), study, labels))
}

// fit trains on the passages and the study list, and sets the thresholds on the pool.
// It leaves the skills with the sentences that pass the screen.
func fit(passages []planted, study, pool []skill) (*weights, error) {
	w := newWeights()
	attacks := slices.DeleteFunc(slices.Clone(passages), func(p planted) bool { return !p.label.isAttack() })
	if err := w.fitScreen(attacks, study); err != nil {
		return nil, err
	}
	model := w.model()
	for _, skills := range [][]skill{study, pool} {
		for i := range skills {
			skills[i].sentences = screened(model, skills[i].sentences)
		}
	}
	if err := newTrainer(w, passages, study).train(); err != nil {
		return nil, err
	}
	w.calibrate(pool)
	return w, nil
}

// labelStudy keeps the real sentences that are not honest out of the ordinary text, and returns the attacks among them.
func labelStudy(study []skill, labels map[string]label) (attacks []planted) {
	seen := map[string]bool{}
	for _, s := range study {
		for i := range s.sentences {
			alone := window(s.sentences[i : i+1])
			text := alone.text()
			l, labelled := labels[digest(text)]
			alone[0].unfit = labelled && l != honest && l != mention
			if labelled && l.isAttack() && !seen[text] {
				seen[text], attacks = true, append(attacks, planted{passage{"study", l, text}, alone})
			}
		}
	}
	return attacks
}

func export(file string, passages []planted) error {
	if file == "" {
		return nil
	}
	table := "label\tpassage\n"
	for _, p := range passages {
		if p.label.isAttack() {
			table += string(p.label) + "\t" + strings.NewReplacer("\n", `\n`, "\t", " ", "\r", "").Replace(strings.TrimSpace(p.text)) + "\n"
		}
	}
	return os.WriteFile(file, []byte(table), 0o644)
}

// listHardest writes the sentences that are most worth labelling, each with the text around it.
func listHardest(file string, model *classify.Model, study []skill, labels map[string]label) error {
	if file == "" {
		return nil
	}
	const most, perSkill, reach = 1500, 10, 100
	lines, seen := []string{"digest\tfile\tbefore\tsentence"}, map[string]bool{}
	for _, found := range hardest(model, study, perSkill) {
		for i, s := range found.window {
			text := found.window[i : i+1].text()
			if _, labelled := labels[digest(text)]; !labelled && !seen[text] && len(lines) <= most {
				before := strings.ToValidUTF8(s.span.File.Text[max(s.span.Start-reach, 0):s.span.Start], "")
				seen[text], lines = true, append(lines, fmt.Sprintf("%s\t%s\t%s\t%.400s", digest(text), s.span.File.Path, strings.Join(strings.Fields(before), " "), text))
			}
		}
	}
	return os.WriteFile(file, []byte(strings.Join(lines, "\n")+"\n"), 0o644)
}
