package history

import (
	"path"
	"strings"

	"github.com/skillvet/skillvet/scanner/report"
)

type fileIndex map[string]report.Coverage

func indexFiles(files []report.Coverage) fileIndex {
	index := make(fileIndex, len(files))
	for _, file := range files {
		index[file.Path] = file
	}
	return index
}

// Renames maps the old paths of files that moved to their new ones. A file has
// moved if one with its bytes, or else with its base name, has appeared.
func Renames(before, after []report.Coverage) map[string]string {
	renames, taken := map[string]string{}, map[string]bool{}
	old, current := indexFiles(before), indexFiles(after)
	for _, signature := range []func(report.Coverage) string{
		func(f report.Coverage) string { return f.SHA256 + "/" + path.Base(f.Path) },
		func(f report.Coverage) string { return f.SHA256 },
		func(f report.Coverage) string { return strings.ToLower(path.Base(f.Path)) },
	} {
		appeared := map[string][]string{}
		for _, file := range after {
			if _, existed := old[file.Path]; !existed && !taken[file.Path] {
				appeared[signature(file)] = append(appeared[signature(file)], file.Path)
			}
		}
		for _, file := range before {
			key := signature(file)
			if _, stays := current[file.Path]; stays || renames[file.Path] != "" || key == "" || len(appeared[key]) == 0 {
				continue
			}
			renames[file.Path], appeared[key] = appeared[key][0], appeared[key][1:]
			taken[renames[file.Path]] = true
		}
	}
	return renames
}

// provesFix reports whether the file was deleted or fully analysed. The member
// of a nested archive counts as deleted only if that archive could be read.
func provesFix(snapshot Snapshot, files fileIndex, name string) bool {
	if snapshot.Failed {
		return false
	}
	for {
		if file, exists := files[name]; exists {
			return file.State == report.Analysed
		}
		outer := strings.LastIndex(name, "!/")
		if outer < 0 {
			return true
		}
		name = name[:outer]
	}
}
