package treesitter

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A compiler refuses two declarations of a function that differ.
func TestDeclarationsAgreeWithTheRealHeader(t *testing.T) {
	output := func(command ...string) string {
		out, err := exec.Command(command[0], command[1:]...).CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", command[0], err, out)
		}
		return strings.TrimSpace(string(out))
	}
	library := output("go", "list", "-f", "{{.Dir}}", "github.com/smacker/go-tree-sitter")
	compile := func(header string, files ...string) {
		output(slices.Concat(strings.Fields(output("go", "env", "CC")), []string{"-fsyntax-only", "-include", filepath.Join(library, header)}, files)...)
	}
	compile("api.h", "parse.c", "arena.c")
	compile("python/parser.h", "testdata/layout.c")
	compile("javascript/parser.h", "testdata/layout.c")
}
