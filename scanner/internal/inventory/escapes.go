package inventory

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// escape is a character of an address as a URL, a string in code, HTML or a
// pattern writes it, or a wide dot between letters, which clients take for a dot.
var escape = regexp.MustCompile(`(?:%|\\x|\\u00)([2-7][[:xdigit:]])|&#x([2-7][[:xdigit:]]);|&#(\d{2,3});|\\([./])|\b[。．｡]\b`)

var escapeStarts = []string{"%", `\x`, `\u00`, "&#", `\.`, `\/`}

// shorthands are the names that package managers take for a repository's address.
var shorthands = strings.NewReplacer("github:", "github.com/", "gitlab:", "gitlab.com/", "bitbucket:", "bitbucket.org/")

func mayEscape(text string) bool {
	return slices.ContainsFunc(escapeStarts, func(start string) bool { return strings.Contains(text, start) }) || hasWideDot(text) || hasShorthand(text)
}

func hasShorthand(text string) bool {
	return strings.Contains(text, "hub:") || strings.Contains(text, "lab:") || strings.Contains(text, "bucket:")
}

// hasWideDot spares the pattern the sentences of Chinese, which end in one.
func hasWideDot(text string) bool {
	for _, dot := range []string{"。", "．", "｡"} {
		for rest, found := text, true; found; {
			if _, rest, found = strings.Cut(rest, dot); rest != "" && isAlphanumeric(rest[0]) {
				return true
			}
		}
	}
	return false
}

// unescaped spells a line's addresses plainly.
func unescaped(line string) string {
	if !mayEscape(line) {
		return line
	}
	return escape.ReplaceAllStringFunc(shorthands.Replace(line), func(written string) string {
		parts := escape.FindStringSubmatch(written)
		if parts == nil {
			return "."
		}
		code, _ := strconv.ParseUint(parts[1]+parts[2], 16, 7)
		if parts[3] != "" {
			code, _ = strconv.ParseUint(parts[3], 10, 7)
		} else if parts[4] != "" {
			return parts[4]
		}
		if c := byte(code); isHostByte(c) || c == '/' || c == ':' {
			return string(c)
		}
		return written
	})
}
