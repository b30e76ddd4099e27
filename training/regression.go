package main

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"

	"github.com/skillvet/skillvet/scanner/internal/prose/classify"
)

const kindCount = len(classify.Kinds)

// The columns are the hashed features, then the signals, then the biases.
const (
	firstSignal = classify.SharedFeatures
	firstBias   = firstSignal + 32
	kindBias    = firstBias + classify.LongestPassage
	columnCount = kindBias + 1
)

// row is an example as sparse values.
type row struct {
	cells  []cell
	label  label
	weight float64
}

type cell struct {
	column uint32
	value  float32
}

// regression is multinomial logistic regression with an L2 penalty. Ordinary
// text scores zero. A kind of attack scores the sum of shared weights, which most
// columns have, and of its own, which the columns that attacks use have as well.
// With no column of the second sort, it is plain logistic regression.
type regression struct {
	// spread is the prior standard deviation of a column's weight; 0 leaves it out.
	spread, kindSpread []float64
	// The weights start the next fit. Those of the kinds go by kindRow.
	shared []float64
	kinds  [][kindCount]float64
}

func newRegression() *regression {
	return &regression{
		spread: make([]float64, columnCount), kindSpread: make([]float64, columnCount),
		shared: make([]float64, columnCount), kinds: make([][kindCount]float64, classify.KindFeatures+1),
	}
}

func kindRow(column uint32) uint32 {
	if column == kindBias {
		return classify.KindFeatures
	}
	return column % classify.KindFeatures
}

// packedRow is a row whose columns index the optimiser's vector.
type packedRow struct {
	shared, kinds []cell
	attack        bool
	kind          int
	weight        float64
}

// pack lays the weights in use out as one vector, each divided by its spread.
func (r *regression) pack(rows []row) (packed []packedRow, weights []*float64, spreads []float64) {
	sharedAt, kindAt := make([]uint32, columnCount), map[uint32]uint32{}
	for column, spread := range r.spread {
		if spread > 0 {
			sharedAt[column], weights, spreads = uint32(len(weights)), append(weights, &r.shared[column]), append(spreads, spread)
		}
	}
	rowAt := make([]uint32, columnCount)
	for column, spread := range r.kindSpread {
		if spread == 0 {
			continue
		}
		index := kindRow(uint32(column))
		if _, placed := kindAt[index]; !placed {
			kindAt[index] = uint32(len(weights))
			for k := range kindCount {
				weights, spreads = append(weights, &r.kinds[index][k]), append(spreads, spread)
			}
		}
		rowAt[column] = kindAt[index]
	}
	for _, full := range rows {
		p := packedRow{attack: full.label.isAttack(), kind: full.label.kind(), weight: full.weight}
		for _, c := range full.cells {
			if r.spread[c.column] > 0 {
				p.shared = append(p.shared, cell{sharedAt[c.column], c.value * float32(r.spread[c.column])})
			}
			if r.kindSpread[c.column] > 0 {
				p.kinds = append(p.kinds, cell{rowAt[c.column], c.value * float32(spreads[rowAt[c.column]])})
			}
		}
		packed = append(packed, p)
	}
	return packed, weights, spreads
}

func (r *regression) fit(rows []row, iterations int) error {
	packed, weights, spreads := r.pack(rows)
	start := make([]float64, len(weights))
	for i, weight := range weights {
		start[i] = *weight / spreads[i]
	}
	gradient, at := make([]float64, len(start)), []float64(nil)
	evaluate := func(x []float64) float64 {
		at = append(at[:0], x...)
		return loss(packed, x, gradient)
	}
	result, err := optimize.Minimize(optimize.Problem{
		Func: evaluate,
		Grad: func(into, x []float64) {
			if !slices.Equal(at, x) {
				evaluate(x)
			}
			copy(into, gradient)
		},
	}, start, &optimize.Settings{MajorIterations: iterations, GradientThreshold: 1e-3}, &optimize.LBFGS{Store: 6})
	if err != nil {
		return err
	}
	clear(r.shared)
	clear(r.kinds)
	for i, weight := range weights {
		*weight = result.X[i] * spreads[i]
	}
	return nil
}

// loss returns the penalised cross-entropy, and fills in its gradient.
func loss(rows []packedRow, x, gradient []float64) float64 {
	copy(gradient, x)
	total := floats.Dot(x, x) / 2
	for i := range rows {
		example := &rows[i]
		var kinds, slopes [kindCount]float64
		for _, c := range example.kinds {
			floats.AddScaled(kinds[:], float64(c.value), x[c.column:][:kindCount])
		}
		anyKind := 0.0
		if len(example.kinds) > 0 {
			anyKind = floats.LogSumExp(kinds[:])
		}
		score := anyKind
		for _, c := range example.shared {
			score += x[c.column] * float64(c.value)
		}
		cost := max(score, 0) + math.Log1p(math.Exp(-math.Abs(score)))
		slope := 1 / (1 + math.Exp(-score))
		if example.attack {
			cost, slope = cost-score, slope-1
		}
		kindSlope := slope
		if example.kind >= 0 && len(example.kinds) > 0 {
			cost += kindWeight * (anyKind - kinds[example.kind])
			kindSlope, slopes[example.kind] = slope+kindWeight, -kindWeight
		}
		total += example.weight * cost
		for _, c := range example.shared {
			gradient[c.column] += example.weight * slope * float64(c.value)
		}
		for k := range slopes {
			slopes[k] += kindSlope * math.Exp(kinds[k]-anyKind)
		}
		for _, c := range example.kinds {
			floats.AddScaled(gradient[c.column:][:kindCount], example.weight*float64(c.value), slopes[:])
		}
	}
	return total
}
