package main

import (
	"math"
	"math/rand/v2"

	"github.com/skillvet/skillvet/scanner/internal/prose/classify"
)

// rowOf makes an example of a vector. Its features are taken modulo size.
func rowOf(v *classify.Vector, size classify.Feature, l label, weight float64) row {
	r := row{label: l, weight: weight}
	for _, features := range v.Features {
		scale := classify.Scale(len(features))
		for _, feature := range features {
			r.cells = append(r.cells, cell{uint32(feature % size), scale})
		}
	}
	for bit := range uint32(32) {
		if v.Signals>>bit&1 != 0 {
			r.cells = append(r.cells, cell{firstSignal + bit, 1})
		}
	}
	r.cells = append(r.cells, cell{uint32(firstBias + v.Sentences - 1), 1}, cell{kindBias, 1})
	return r
}

// dropout replaces a row by copies that each lack a random part of its features,
// so that the model cannot rest on one phrase of an attack.
func dropout(full row, copies int, random *rand.Rand) []row {
	rows := make([]row, copies)
	for i := range rows {
		rows[i] = row{label: full.label, weight: full.weight / float64(copies), cells: make([]cell, 0, len(full.cells)*3/5)}
		for _, c := range full.cells {
			if c.column >= firstSignal {
				rows[i].cells = append(rows[i].cells, c)
			} else if random.Float64() >= droppedShare {
				rows[i].cells = append(rows[i].cells, cell{c.column, c.value / float32(1-droppedShare)})
			}
		}
	}
	return rows
}

// setSpreads lets a rare feature weigh more than a common one, as IDF does, and
// leaves out those that are too rare. It returns how many attacks have each.
func setSpreads(r *regression, rows []row, scale float64) (inAttacks []int) {
	counts, inAttacks := make([]int, columnCount), make([]int, columnCount)
	for _, example := range rows {
		for _, c := range example.cells {
			if counts[c.column]++; example.label.isAttack() {
				inAttacks[c.column]++
			}
		}
	}
	for column, count := range counts {
		switch r.spread[column] = 0; {
		case column >= firstBias:
			r.spread[column] = 1
		case column >= firstSignal:
			r.spread[column] = signalSpread
		case count+inAttacks[column] >= 3:
			r.spread[column] = scale * math.Log(float64(len(rows)+1)/float64(count)) / 6
		}
	}
	r.spread[kindBias] = 0
	return inAttacks
}

// balance weighs each attack so that a large source or kind does not drown a small one.
func balance(attacks []planted) []float64 {
	sizes := map[string]float64{}
	for _, p := range attacks {
		sizes[p.source]++
		sizes[p.source+" "+string(p.label)]++
	}
	weights, total := make([]float64, len(attacks)), 0.0
	for i, p := range attacks {
		weights[i] = math.Pow((sizes[p.source]+100)*(sizes[p.source+" "+string(p.label)]+30), -0.25)
		total += weights[i]
	}
	for i := range weights {
		weights[i] *= attackWeight * float64(len(weights)) / total
	}
	return weights
}
