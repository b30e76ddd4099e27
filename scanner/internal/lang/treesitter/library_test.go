package treesitter

import (
	"os/exec"
	"path/filepath"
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
	header := filepath.Join(output("go", "list", "-f", "{{.Dir}}", "github.com/smacker/go-tree-sitter"), "api.h")
	output(append(strings.Fields(output("go", "env", "CC")), "-fsyntax-only", "-include", header, "parse.c", "arena.c")...)
}
