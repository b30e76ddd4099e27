package main

import (
	"encoding/binary"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/skillvet/skillvet/scanner/internal/prose/classify"
)

// weights is a model as its file has it.
type weights struct {
	classify.Header
	screen, shared, kinds []byte
}

func newWeights() *weights {
	return &weights{screen: make([]byte, classify.ScreenFeatures), shared: make([]byte, classify.SharedFeatures), kinds: make([]byte, classify.KindFeatures*kindCount)}
}

func (w *weights) file() []byte {
	header, _ := binary.Append(nil, binary.LittleEndian, w.Header)
	return slices.Concat(header, w.screen, w.shared, w.kinds)
}

func (w *weights) model() *classify.Model { return classify.Load(w.file()) }

// unitOf is what one step of a signed byte is worth, if the largest weight is to fit with a step to spare.
func unitOf(weights []float64) float64 {
	return max(floats.Norm(weights, math.Inf(1)), 1e-9) / (math.MaxInt8 - 1)
}

func layerOf(r *regression) (layer classify.Layer) {
	layer.Unit = float32(unitOf(r.shared[:firstSignal]))
	for i := range layer.Signals {
		layer.Signals[i] = float32(r.shared[firstSignal+i])
	}
	for i := range layer.Bias {
		layer.Bias[i] = float32(r.shared[firstBias+i])
	}
	return layer
}

func (w *weights) setScreen(r *regression) {
	w.Screen = layerOf(r)
	for i := range w.screen {
		w.screen[i] = byte(int8(math.Round(r.shared[i] / float64(w.Screen.Unit))))
	}
}

func (w *weights) setScorer(r *regression) {
	w.Shared = layerOf(r)
	for i := range w.shared {
		// The lowest bit says whether the feature has a row among the kinds.
		odd := math.Ceil(min(r.kindSpread[i], 1))
		w.shared[i] = byte(int8(2*math.Round((r.shared[i]/float64(w.Shared.Unit)-odd)/2) + odd))
	}
	var kinds []float64
	for i := range classify.KindFeatures {
		kinds = append(kinds, r.kinds[i][:]...)
	}
	w.KindUnit = float32(unitOf(kinds))
	for i, weight := range kinds {
		w.kinds[i] = byte(int8(math.Round(weight / float64(w.KindUnit))))
	}
	for k := range w.KindBias {
		w.KindBias[k] = float32(r.kinds[classify.KindFeatures][k])
	}
}
