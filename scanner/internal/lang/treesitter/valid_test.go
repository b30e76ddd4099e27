package treesitter

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

const validPython = `#!/usr/bin/env python3
"""Résumé 技能 🙂"""
import os, sys as system
from . import (a, b)  # trailing

@tool(name="x")
async def run(path: str, /, *rest, limit: int = 3, **more) -> list[str]:
    # leading
    print(path)
    print (a, b)
    first, [second, third] = match = type(path), [1, 2]
    with (open(path) as f, lock):
        text = f"{f.read()!r:>{limit}} {{}}" r'\d' \
            b"\x00"
        # last in its block

    # between blocks
    match text:
        case {"k": [x, _]} if x not in rest: pass
        case _:
            return [y async for y in z if y is not None][1:-1]
    try: await go(lambda v=1: v if v else (w := 2))
    except (OSError, ValueError) as error: raise Stop from error
class A(B, metaclass=C): x: int = 0; del y
`

const validJavaScript = `#!/usr/bin/env node
import fs, { readFile as read } from "node:fs" // trailing
export default async function* run({ a, b = [1, , 2], ...rest }, c) {
  /* Résumé 技能 🙂 */
  const get = async (x, { y }) => ({ x, y, [c]: /[/]a+/g.test(x) ? x / 2 : null })
  ;[a, b] = [b, a]
  outer: for await (const { k } of rest) { if (!k) continue outer; else break }
  switch (a) { case 1: // why
    default: yield new A.B(...b)?.c }
  try { await get` + "`a${b + `${c}`}\\n`" + ` } catch { throw a } finally { a++ }
  return <p id="a" {...b}>text {c}<br /></p>
}
class A extends B { static #n = 1; get async() { return this.#n } static { let of } }
// last
`

const validTypeScript = `import type { A } from "./a"
interface B<T> extends A { readonly c?: T[]; d(e: string): void }
type F = "g" | { [h: string]: number }
enum I { J = "k", L }
export abstract class M implements B<F> {
  constructor(private readonly n: string, o = 1) {}
  async p<T>(q?: T, ...r: string[]): Promise<T> { return (await get(this.n!)) as T }
}
const s = (t: number): boolean => t < 2 // last
`

func TestBothParsersGiveOneTree(t *testing.T) {
	for grammar, code := range map[*Grammar]string{Python(): validPython, JavaScript(): validJavaScript, TypeScript(): validTypeScript, TSX(): validTypeScript + "const p = <p a={b}>c</p>\n"} {
		for _, text := range []string{code, "", "\n\n", "a", strings.ReplaceAll(code, "\n", "\r\n")} {
			if fast := grammar.parseValid(text); fast == nil || !slices.Equal(fast, grammar.parseAny(text)) {
				t.Errorf("%.40q: got %d nodes, which are not the library's", text, len(fast))
			}
		}
		random, parsed := rand.New(rand.NewPCG(1, 2)), 0
		for range 3000 {
			text := splice(random, splice(random, code))
			if fast := grammar.parseValid(text); fast != nil {
				if parsed++; !slices.Equal(fast, grammar.parseAny(text)) {
					t.Fatalf("the trees differ for:\n%s", text)
				}
			}
		}
		if parsed < 100 {
			t.Errorf("only %d changed texts were valid", parsed)
		}
	}
}

func TestCommonTiesGetTheLibrarysReading(t *testing.T) {
	for text, grammar := range map[string]*Grammar{
		"f(*a.b)":                            Python(),
		"const a = await get<T>(b)":          TypeScript(),
		"this.request<A<B>[]>(`/c/${d}`)":    TypeScript(),
		"while (Date.now() - a < limit) b()": TypeScript(),
		"const [a, b] = useState<C>(<p />)":  TSX(),
	} {
		if fast := grammar.parseValid(text); fast == nil || !slices.Equal(fast, grammar.parseAny(text)) {
			t.Errorf("%s: got %d nodes, which are not the library's", text, len(fast))
		}
	}
}

// splice replaces a few bytes of a text with some from elsewhere in it.
func splice(random *rand.Rand, text string) string {
	const longest = 6
	at, from := random.IntN(len(text)-longest), random.IntN(len(text)-longest)
	return text[:at] + text[from:from+random.IntN(longest)] + text[at+random.IntN(longest):]
}

func TestTheFastParserLeavesHardTextsToTheLibrary(t *testing.T) {
	for name, text := range map[string]string{
		"a syntax error":    "a = (",
		"invalid UTF-8":     "a = '\xf0'",
		"a byte order mark": "\ufeffa = 1",
	} {
		if Python().parseValid(text) != nil {
			t.Errorf("%s was parsed", name)
		}
		if _, err := Python().Parse(text); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestDeepNestingNeedsNoStack(t *testing.T) {
	const depth = 200_000
	if nodes := JavaScript().parseValid("a = " + strings.Repeat("f(", depth) + strings.Repeat(")", depth)); len(nodes) < 3*depth {
		t.Errorf("got %d nodes", len(nodes))
	}
}
