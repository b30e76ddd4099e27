package inventory

import "testing"

func TestUnescaped(t *testing.T) {
	for written, want := range map[string]string{
		`https://b%61d.example.invalid%2Fx`:       "https://bad.example.invalid/x",
		`"https:\/\/b\u0061d\x2eexample.invalid"`: `"https://bad.example.invalid"`,
		`b&#97;d&#x2E;example\.invalid`:           "bad.example.invalid",
		"http://bad。example．invalid/":             "http://bad.example.invalid/",
		"npm i github:someone/tool":               "npm i github.com/someone/tool",
		"第一句。第二句。":                                "第一句。第二句。",
		`100%25 of a%20b &#999;`:                  `100%25 of a%20b &#999;`,
	} {
		if got := unescaped(written); got != want {
			t.Errorf("unescaped(%q) = %q, want %q", written, got, want)
		}
	}
}
