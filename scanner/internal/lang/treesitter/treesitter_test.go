package treesitter

import (
	"errors"
	"strings"
	"testing"
)

func TestRecentSyntaxParses(t *testing.T) {
	for grammar, samples := range map[*Grammar][]string{
		Python(): {
			"type Pair[T] = tuple[T, T]\n",
			"def first[T](items: list[T]) -> T: return items[0]\n",
			"try: a()\nexcept* OSError as group: b()\n",
			"match a:\n    case {'b': [c, *_]} if c: pass\n",
			"with (a() as b, c() as d): pass\n",
			`print(f"{a["b"]!r:>{width}}")` + "\n",
		},
		JavaScript(): {
			"import data from './a.json' with { type: 'json' };",
			"class A { static #a = 1; static { b() } has(o) { return #a in o } }",
			"a ??= b?.[0]?.(1_000n); await import(import.meta.url);",
			"const a = <B c={d} {...e}>f</B>;",
		},
	} {
		for _, code := range samples {
			root, err := grammar.Parse(code)
			if err != nil || len(root.Errors()) > 0 || !root.First().Exists() {
				t.Errorf("%q did not parse: %v", code, err)
			}
		}
	}
}

func TestParseGivesUpOnlyOutOfProportion(t *testing.T) {
	dense := strings.Repeat("a=(b,c)=>[{d:b},c(1)];", 20_000)
	if _, err := JavaScript().Parse(dense); err != nil {
		t.Errorf("minified code: %v", err)
	}
	if _, err := JavaScript().Parse(strings.Repeat(`"`, 30_000)); !errors.Is(err, ErrTooComplex) {
		t.Errorf("nonsense gave %v", err)
	}
	if root, err := JavaScript().Parse("a()"); err != nil || root.First().Text() != "a()" {
		t.Errorf("the next parse gave %q, %v", root.First().Text(), err)
	}
}

func TestEmptyTextParses(t *testing.T) {
	for _, grammar := range []*Grammar{Python(), JavaScript()} {
		if root, err := grammar.Parse(""); err != nil || root.First().Exists() {
			t.Errorf("got a child or %v", err)
		}
	}
}
