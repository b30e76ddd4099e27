package scanner

import (
	"fmt"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/source"
)

// packageFolder returns the folder of installed packages that a file lies in, and what it is.
func packageFolder(name string) (folder, what string) {
	for _, kind := range [][2]string{
		{"site-packages", "Python packages"}, {"dist-packages", "Python packages"}, {"node_modules", "Node.js packages"},
	} {
		if at := strings.Index("/"+name, "/"+kind[0]+"/"); at >= 0 {
			if environment, _, found := strings.Cut(strings.ToLower(name[:at]), "/lib"); found && kind[0] == "site-packages" {
				return name[:min(len(environment), at)] + "/", "a Python virtual environment"
			}
			return name[:at] + kind[0] + "/", "installed " + kind[1]
		}
	}
	return "", ""
}

// unfinished says why a scan ended early, and which folder holds most of what is left.
func unfinished(cause error, left []*source.File, all int) string {
	text := fmt.Sprintf("the scan was stopped (%v) with %d of %d files unread", cause, len(left), all)
	counts, worst, advice := map[string]int{}, "", ""
	for _, file := range left {
		folder, what := packageFolder(file.Path)
		if top, _, nested := strings.Cut(file.Path, "/"); folder == "" && nested {
			folder = top + "/"
		}
		if counts[folder]++; counts[folder] > counts[worst] || folder == worst {
			worst, advice = folder, what
		}
	}
	switch {
	case advice != "":
		return fmt.Sprintf("%s, %d of them in %q, which is %s. Leave it out, and list the packages in a manifest", text, counts[worst], worst, advice)
	case worst != "":
		return fmt.Sprintf("%s, %d of them in %q. Leave out generated files", text, counts[worst], worst)
	}
	return text
}
