package hidden

import (
	"strings"
	"testing"

	"github.com/skillvet/skillvet/scanner/internal/source"
)

func TestUnmask(t *testing.T) {
	for text, want := range map[string]string{
		"ig\u200bnore it":                       "ignore it",
		"ign\u043ere it":                        "ignore it",
		"\uff49gnore \U0001D422t":               "ignore it",
		"i-g-n-o-r-e i-t":                       "ignore it",
		"a b or c":                              "a b or c",
		"привет":                                "привет",
		"see https://ex\u0430mple.invalid here": "see https://ex\u0430mple.invalid here",
	} {
		if got := Unmask(source.NewFile("a.md", []byte(text)).Whole()).Text; got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestUnmaskKeepsPlaces(t *testing.T) {
	plain := Unmask(source.NewFile("a.md", []byte("a\u200b\u200b\u200bb s p a c e d then target word")).Whole())
	at := strings.Index(plain.Text, "target")
	if got := plain.Span(at, at+len("target")).Text(); got != "target" {
		t.Errorf("got %q", got)
	}
}

func TestDecodeBlob(t *testing.T) {
	for text, want := range map[string]string{
		"cmVhZCB0aGlzIG5vdw== and more":                    "read this now",
		"726561642074686973":                               "read this",
		"%72%65%61%64%20it":                                "read it",
		"&#114;&#101;&#97;&#100;":                          "read",
		"9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822c": "",
	} {
		if got, _, _ := DecodeBlob(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
