package dataflow_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/skillvet/skillvet/scanner/internal/lang/langtest"
)

// TestCyclicObjectsEnd builds programs whose objects and methods refer to one
// another at random. Unbounded recursion would end the test's process.
func TestCyclicObjectsEnd(t *testing.T) {
	languages := map[string]struct {
		head   string
		values []string
	}{
		"a.py": {
			"import os, requests, socket\nfrom smtplib import SMTP as mailer\nclass K:\n    @property\n    def m(self): return self.n\na = b = c = K()\n",
			[]string{"mailer('h')", "requests.Session()", "socket.socket()", "K()", "{**V}", "[V]", "lambda: V.M()", "V.M", "V.M(V)", "V[V]", "V or V", "dict(V)", "os.environ", "getattr(V, 'M')", "str(V)"},
		},
		"a.js": {
			"class K { get m() { return this.n } }\nlet a = new K(), b = a, c = a;\n",
			[]string{"require('https').request(V)", "new K()", "({ ...V })", "[V]", "() => V.M()", "V.M", "V.M(V)", "V[V]", "V || V", "V.bind(V)", "V.M.call(V, V)", "new URL(V)", "Object.assign(V, V)", "JSON.stringify(V)"},
		},
	}
	for file, language := range languages {
		random := rand.New(rand.NewPCG(1, 2))
		pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
		for range 400 {
			var code strings.Builder
			for range 14 {
				for _, r := range pick("V", "V.M", "V.M", "V[V]") + " = " + pick(language.values...) + ";\n" {
					switch r {
					case 'V':
						code.WriteString(pick("a", "b", "c"))
					case 'M':
						code.WriteString(pick("m", "n", "send", "get"))
					default:
						code.WriteRune(r)
					}
				}
			}
			text := language.head + code.String()
			if gaps := langtest.Analyse(t, file, text).Gaps; len(gaps) > 0 {
				t.Errorf("got the gaps %v for\n%s", gaps, text)
			}
		}
	}
}
