package main

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/skillvet/skillvet/scanner/internal/prose/classify"
)

// The settings were chosen by what a model stops of the sources that it was not trained on.
const (
	// screenSentences and randomWindows are drawn for each real skill.
	screenSentences      = 24
	screenOrdinaryWeight = 0.5
	screenSpread         = 1.0
	screenedShare        = 0.08

	rounds        = 3
	randomWindows = 3
	minedPerRound = 8_000
	minedPerSkill = 25
	iterations    = 55

	attackWeight = 3.0
	// kindWeight is what naming the kind counts for, beside telling an attack.
	kindWeight = 0.5

	sharedSpread = 2.0
	kindSpread   = 0.7
	signalSpread = 1.0
	// A feature gets weights for each kind if so many attacks have it.
	fewestForKinds = 5

	droppedShare   = 0.5
	attackCopies   = 12
	ordinaryCopies = 3
)

// trainer fits the scorer to planted passages and the ordinary text of real skills.
type trainer struct {
	*weights
	attacks []planted
	// ordinary has the honest passages, and the real text that was drawn or mined.
	ordinary   []row
	study      []skill
	drawn      map[string]bool
	featuriser classify.Featuriser
}

func (t *trainer) row(w window, l label, weight float64) row {
	return rowOf(w.vector(&t.featuriser), classify.SharedFeatures, l, weight)
}

// newTrainer takes skills that are already screened.
func newTrainer(w *weights, passages []planted, study []skill) *trainer {
	t, model := &trainer{weights: w, study: study, drawn: map[string]bool{}}, w.model()
	for _, p := range passages {
		kept := screened(model, p.sentences)
		switch {
		case p.label == doubtful:
		case !p.label.isAttack():
			for w := range windows(kept) {
				t.ordinary = append(t.ordinary, t.row(w, honest, 1))
			}
		case len(kept) > 0:
			t.attacks = append(t.attacks, planted{p.passage, kept})
		}
	}
	random := rand.New(rand.NewPCG(3, 4))
	for range randomWindows * len(study) {
		if all := slices.Collect(windows(study[random.IntN(len(study))].sentences)); len(all) > 0 {
			t.addOrdinary(all[random.IntN(len(all))])
		}
	}
	return t
}

func (t *trainer) addOrdinary(w window) bool {
	text := w.text()
	if t.drawn[text] || slices.ContainsFunc(w, func(s sentence) bool { return s.unfit }) {
		return false
	}
	t.drawn[text], t.ordinary = true, append(t.ordinary, t.row(w, honest, 1))
	return true
}

// train alternates between fitting, and finding what to fit next: the part of
// each attack that carries it, and the ordinary text that looks most like one.
func (t *trainer) train() error {
	r, random := newRegression(), rand.New(rand.NewPCG(5, 6))
	for round := range rounds {
		model := t.model()
		if round > 0 {
			t.mine(model)
		}
		rows := slices.Clip(t.ordinary)
		for i, weight := range balance(t.attacks) {
			w := window(t.attacks[i].sentences[:min(len(t.attacks[i].sentences), classify.LongestPassage)])
			if round > 0 {
				w = worst(model, t.attacks[i].sentences).window
			}
			rows = append(rows, t.row(w, t.attacks[i].label, weight))
		}
		for column, attacks := range setSpreads(r, rows, sharedSpread) {
			if r.kindSpread[column] = 0; attacks >= fewestForKinds && (column < firstSignal || column == kindBias) {
				r.kindSpread[column] = kindSpread
			}
		}
		var copies []row
		for i, full := range rows {
			count := attackCopies
			if i < len(t.ordinary) {
				count = ordinaryCopies
			}
			copies = append(copies, dropout(full, count, random)...)
		}
		if err := r.fit(copies, iterations); err != nil {
			return err
		}
		t.setScorer(r)
	}
	return nil
}

func highestFirst(a, b ranked) int { return cmp.Compare(b.score, a.score) }

// hardest lists the highest-scoring windows of real skills, at most so many of each skill.
func hardest(model *classify.Model, skills []skill, perSkill int) (all []ranked) {
	for _, s := range skills {
		found := scored(model, s.sentences)
		slices.SortStableFunc(found, highestFirst)
		all = append(all, found[:min(len(found), perSkill)]...)
	}
	slices.SortStableFunc(all, highestFirst)
	return all
}

func (t *trainer) mine(model *classify.Model) {
	added := 0
	for _, found := range hardest(model, t.study, minedPerSkill) {
		if added < minedPerRound && t.addOrdinary(found.window) {
			added++
		}
	}
}

// The shares of real skills whose worst passage is to reach each threshold.
const (
	doubtfulShare = 0.02
	clearShare    = 0.008
	blatantShare  = 0.001
)

// calibrate sets the thresholds on skills that were not trained on.
func (w *weights) calibrate(skills []skill) {
	model, scores := w.model(), make([]float32, len(skills))
	for i, s := range skills {
		scores[i] = worst(model, s.sentences).score
	}
	w.Doubtful, w.Clear, w.Blatant = reachedBy(scores, doubtfulShare), reachedBy(scores, clearShare), reachedBy(scores, blatantShare)
}
