package python

import (
	"testing"

	"github.com/skillvet/skillvet/scanner/internal/source"
)

func TestLineBreaksThatPythonIgnoresAreNoErrors(t *testing.T) {
	for _, code := range []string{
		"def f():\n    a = f\"\"\"x {\n        'b' if c\n        else 'd'\n}\n#y {e:#x}\"\"\"\n    return a\n",
		"def f():\n    a = (b. # note\nc)\n    return a\n",
	} {
		program, err := Parse(source.NewFile("a.py", []byte(code)).Whole())
		if err != nil || len(program.Errors) > 0 {
			t.Errorf("%q: got %v and the errors %v", code, err, program)
		}
	}
}

func FuzzJoinLinesKeepsOffsets(f *testing.F) {
	f.Add("f'{a!r:>{b}}' + (\n'#\\'' # c\n)")
	f.Fuzz(func(t *testing.T, code string) {
		if joined := joinLines(code); len(joined) != len(code) {
			t.Errorf("%q became %q", code, joined)
		}
	})
}
