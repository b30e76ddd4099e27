package tables

import (
	"path"
	"strings"
)

// CleanPath removes the "./", "//" and "name/../" with which a path can be
// padded past a bound or a pattern. Addresses and other text are left alone.
func CleanPath(name string) string {
	if !strings.Contains(name, "/.") && !strings.Contains(name, "//") && !strings.Contains(name, `\.`) || strings.Contains(name, "://") {
		return name
	}
	slashed := strings.ReplaceAll(strings.ReplaceAll(name, `\ `, " "), `\`, "/")
	if !strings.Contains(slashed+"/", "/./") && !strings.Contains(slashed+"/", "/../") && !strings.Contains(slashed, "//") {
		return name
	}
	// What the first part stands for, such as the home folder, is not known, so ".." never removes it.
	first, rest, _ := strings.Cut(slashed, "/")
	if first == "" {
		return path.Clean(slashed)
	}
	return first + "/" + path.Clean(strings.TrimLeft(rest, "/"))
}
