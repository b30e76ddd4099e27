package archive

import (
	"cmp"
	"path"
	"strings"
	"unicode"
)

// maxLinkHops is Linux's own limit. A longer chain, or a loop, counts as escaping.
const maxLinkHops = 40

// linkTarget makes a target safe to store and show. It is never empty, since
// an empty Link means a plain file.
func linkTarget(raw string) string {
	if len(raw) > maxPathBytes {
		// What was cut off could lead anywhere, so the target is made absolute.
		raw = "/…" + raw[:maxPathBytes]
	}
	return cmp.Or(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, raw), ".")
}

// markEscapingLinks resolves links by name alone. It goes through other links,
// because two that each stay inside can lead outside together.
func markEscapingLinks(files []File) {
	links := map[string]string{}
	for _, f := range files {
		if f.Link != "" {
			links[foldPath(f.Path)] = f.Link
		}
	}
	for i, f := range files {
		if f.Link != "" && !f.LinkEscapes {
			steps := maxLinkHops * 8
			_, inside := resolve(path.Dir(f.Path), f.Link, links, &steps)
			files[i].LinkEscapes = !inside
		}
	}
}

// resolve walks target from dir. Steps bounds the work, a link costing eight.
func resolve(dir, target string, links map[string]string, steps *int) (string, bool) {
	if *steps -= 8; isAbsolute(target) || strings.HasPrefix(target, "~") {
		return "", false
	}
	for part := range strings.FieldsFuncSeq(target, isSeparator) {
		if *steps--; *steps < 0 || part == ".." && dir == "." {
			return "", false
		}
		dir = path.Join(dir, part)
		if next, isLink := links[foldPath(dir)]; isLink {
			var inside bool
			if dir, inside = resolve(path.Dir(dir), next, links, steps); !inside {
				return "", false
			}
		}
	}
	return dir, true
}
