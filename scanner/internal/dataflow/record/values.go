package record

import (
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/source/deobfuscate"
)

const (
	// Origins are capped per class, so that many harmless ones cannot crowd
	// out one that matters.
	mostOriginsOfClass = 6
	longestText        = 1 << 20
)

// Unknown is a value that is only known at run time.
var Unknown = fact.Value{Text: fact.Hole}

// Sourced returns unknown text that comes from one origin.
func Sourced(class fact.Class, name string, span source.Span) fact.Value {
	return fact.Value{Text: fact.Hole, Origins: []fact.Origin{{Class: class, Name: name, Span: span}}}
}

// Union merges two lists of origins without changing either.
func Union(a, b []fact.Origin) []fact.Origin {
	if len(a) == 0 {
		return b
	}
	if len(b) == 0 || len(a) == len(b) && &a[0] == &b[0] {
		return a
	}
	a = slices.Clip(a)
next:
	for _, origin := range b {
		alike := 0
		for i, have := range a {
			if have.Class != origin.Class || have.Treated != origin.Treated {
				continue
			}
			if have.Name == origin.Name {
				continue next
			}
			if alike++; alike == mostOriginsOfClass {
				if origin.Class == fact.Remote && Interest(origin.Name) > Interest(have.Name) {
					a = slices.Clone(a)
					a[i] = origin
				}
				continue next
			}
		}
		a = append(a, origin)
	}
	return a
}

// Treat returns the origins with a treatment added to those of the classes.
func Treat(origins []fact.Origin, classes fact.Class, treatment fact.Treatment) []fact.Origin {
	needs := func(o fact.Origin) bool { return o.Class&classes != 0 && o.Treated&treatment != treatment }
	if !slices.ContainsFunc(origins, needs) {
		return origins
	}
	treated := slices.Clone(origins)
	for i := range treated {
		if needs(treated[i]) {
			treated[i].Treated |= treatment
		}
	}
	return treated
}

// Without returns the origins that are in none of the classes.
func Without(origins []fact.Origin, classes fact.Class) []fact.Origin {
	in := func(o fact.Origin) bool { return o.Class&classes != 0 }
	if !slices.ContainsFunc(origins, in) {
		return origins
	}
	return slices.DeleteFunc(slices.Clone(origins), in)
}

// Everything matches all classes.
const Everything = ^fact.Class(0)

// Passing records that data goes through a place.
func Passing(origins []fact.Origin, step fact.Step) []fact.Origin {
	if len(origins) == 0 {
		return nil
	}
	moved := make([]fact.Origin, len(origins))
	for i, origin := range origins {
		moved[i] = origin.Then(step)
	}
	return moved
}

// JoinText concatenates two texts, merging holes that meet.
func JoinText(a, b string) string {
	if strings.HasSuffix(a, fact.Hole) {
		b = strings.TrimPrefix(b, fact.Hole)
	}
	if len(a)+len(b) > longestText {
		return strings.TrimSuffix(a+b[:missing(len(a), b)], fact.Hole) + fact.Hole
	}
	return a + b
}

// Text that was cut keeps at least shortestCut bytes, which shows that it was.
const shortestCut = longestText / 2

// missing is how much of the next text brings a length up to shortestCut.
func missing(length int, next string) int { return min(max(shortestCut-length, 0), len(next)) }

func wasCut(text string) bool { return len(text) >= shortestCut && !IsExact(text) }

// Concat joins values with a separator.
func Concat(separator string, values ...fact.Value) fact.Value {
	if len(values) == 1 {
		return values[0]
	}
	var text strings.Builder
	var origins []fact.Origin
	for i, value := range values {
		origins = Union(origins, value.Origins)
		if i > 0 {
			text.WriteString(separator)
		}
		if text.Len()+len(value.Text) > longestText {
			text.WriteString(value.Text[:missing(text.Len(), value.Text)])
			value.Text = fact.Hole
		}
		if value.Text != fact.Hole || !strings.HasSuffix(text.String(), fact.Hole) {
			text.WriteString(value.Text)
		}
	}
	return fact.Value{Text: text.String(), Origins: origins}
}

// Blur keeps where values come from and forgets their text.
func Blur(values ...fact.Value) fact.Value {
	blurred := Unknown
	for _, value := range values {
		blurred.Origins = Union(blurred.Origins, value.Origins)
	}
	return blurred
}

// IsExact reports whether none of a text is left to run time.
func IsExact(text string) bool { return !strings.Contains(text, fact.Hole) }

// Decode undoes an encoding. Text that the skill itself supplies becomes
// Decoded data; other data keeps its origins and is marked as encoded.
func Decode(encoding deobfuscate.Encoding, value fact.Value, span source.Span) fact.Value {
	result := fact.Value{Text: fact.Hole, Origins: Treat(value.Origins, Everything&^fact.Decoded, fact.Encoded)}
	exact := IsExact(value.Text)
	if exact {
		if text, ok := deobfuscate.Decode(encoding, value.Text); ok {
			if text == value.Text {
				return value
			}
			result.Text = text
		}
	}
	if (exact || len(value.Origins) == 0) && !value.Has(fact.Decoded) {
		origin := fact.Origin{Class: fact.Decoded, Name: string(encoding), Span: span}
		if !value.IsKnown() {
			origin.Treated = fact.Guessed
		}
		result.Origins = Union(result.Origins, []fact.Origin{origin})
	}
	return result
}
