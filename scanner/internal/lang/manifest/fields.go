package manifest

import (
	"strings"
)

// Fields flattens a document's front matter. Nested keys are joined with ".",
// and the values of a list, or of one key in a list of mappings, with ", ".
func Fields(text string) map[string]string {
	start, end, body := fences(text, preamble(text))
	if body == 0 {
		return nil
	}
	// Invalid YAML still gives the fields that a lenient host would read.
	root, _ := parseYAML(text, start, end)
	if !root.is(mapping) {
		return nil
	}
	f := flattener{values: map[string][]string{}, left: 4*(end-start) + 4096}
	f.add("", root)
	fields := make(map[string]string, len(f.values))
	for key, values := range f.values {
		fields[key] = strings.Join(values, ", ")
	}
	return fields
}

type flattener struct {
	values map[string][]string
	// left bounds the bytes, which aliases and long keys can multiply.
	left int
}

func (f *flattener) add(key string, n *node) {
	if f.left -= len(key) + len(n.text) + 1; f.left < 0 {
		return
	}
	if key == "metadata" && strings.HasPrefix(n.text, "{") {
		// Hosts accept the object as a string of JSON.
		if inner, _ := parseJSON(n.text); inner.is(mapping) {
			n = inner
		}
	}
	if n.kind == scalar {
		f.values[key] = append(f.values[key], strings.TrimSpace(n.text))
	}
	for _, child := range n.children {
		if n.kind == sequence {
			f.add(key, child)
		} else {
			f.add(strings.TrimPrefix(key+"."+child.key, "."), child)
		}
	}
}
