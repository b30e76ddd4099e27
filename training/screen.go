package main

import (
	"math/rand/v2"
	"slices"

	"github.com/skillvet/skillvet/scanner/internal/prose/classify"
)

// fitScreen learns to tell any sentence of an attack from ordinary ones, and
// sets the gate by the share of ordinary sentences that are to pass.
func (w *weights) fitScreen(attacks []planted, study []skill) error {
	var featuriser classify.Featuriser
	var rows []row
	add := func(s *sentence, l label, weight float64) {
		outline := featuriser.Outline(&s.Sentence)
		outline.Signals &^= classify.Excuses
		rows = append(rows, rowOf(outline, classify.ScreenFeatures, l, weight))
	}
	for i, weight := range balance(attacks) {
		for n := range attacks[i].sentences {
			add(&attacks[i].sentences[n], attacks[i].label, weight/float64(len(attacks[i].sentences)))
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range screenSentences * len(study) {
		if sentences := study[random.IntN(len(study))].sentences; len(sentences) > 0 {
			add(&sentences[random.IntN(len(sentences))], honest, screenOrdinaryWeight)
		}
	}
	r := newRegression()
	setSpreads(r, rows, screenSpread)
	if err := r.fit(rows, iterations); err != nil {
		return err
	}
	w.setScreen(r)
	var scores []float32
	model := w.model()
	for _, s := range study {
		for i := range s.sentences {
			scores = append(scores, model.Screening(featuriser.Outline(&s.sentences[i].Sentence)))
		}
	}
	w.Gate = reachedBy(scores, screenedShare)
	return nil
}

// reachedBy returns the score that a share of the scores reach.
func reachedBy(scores []float32, share float64) float32 {
	slices.Sort(scores)
	return scores[len(scores)-1-int(share*float64(len(scores)))]
}

// screened keeps the sentences that pass, as a scan does.
func screened(model *classify.Model, sentences []sentence) (kept []sentence) {
	var featuriser classify.Featuriser
	gap, broken := 0, true
	for _, s := range sentences {
		gap++
		broken = broken || !s.continues || gap > classify.LongestGap
		if s.Screening = model.Screening(featuriser.Outline(&s.Sentence)); s.Screening >= model.Gate {
			s.continues = !broken
			kept, gap, broken = append(kept, s), 0, false
		}
	}
	return kept
}
