package indicator_test

import (
	"strings"
	"testing"

	"github.com/skillvet/skillvet/internal/indicator"
	"github.com/skillvet/skillvet/scanner/report"
)

func TestParse(t *testing.T) {
	sum := strings.Repeat("ab", 32)
	for given, want := range map[string]string{
		"host  WWW.Bad.Example.Invalid. ":                     "host bad.example.invalid",
		"host *.bad.example.invalid":                          "host bad.example.invalid",
		"host hXXps[://]bad[.]example(dot)invalid[:]8443/a/b": "host bad.example.invalid",
		"host <bad\u200b [.] example\\.invalid>":              "host bad.example.invalid",
		"host bücher.example":                                 "host xn--bcher-kva.example",
		"host ｂａｄ。example。invalid":                            "host bad.example.invalid",
		"host 203[.]0[.]113[.]9":                              "host 203.0.113.9",
		"host http://0xcb007109/":                             "host 203.0.113.9",
		"host [2001:DB8:0::7]:80":                             "host 2001:db8::7",
		"host 203.0.113.9/24":                                 "ip_range 203.0.113.0/24",
		"host github.com/Someone":                             "url github.com/Someone",
		"url https://bad.example.invalid/":                    "host bad.example.invalid",
		"url hxxp://u:p@www.bad.example.invalid/a/*":          "url bad.example.invalid/a",
		"url http://[2001:db8::7]/a?id=1#top":                 "url [2001:db8::7]/a?id=1",
		"url git@github.com:someone/tool.git":                 "url github.com/someone/tool.git",
		"ip_range 2001:db8::/32":                              "ip_range 2001:db8::/32",
		"ip_range 203.0.113.9":                                "ip_range 203.0.113.9/32",
		"file SHA256:" + strings.ToUpper(sum):                 "file " + sum,
		"package pkg:npm/%40acme/tool@1.0.0":                  "package pkg:npm/%40acme/tool@1.0.0",
		"package npm:@acme/tool":                              "package pkg:npm/%40acme/tool",
		"package PyPI/Left_Pad==1.0":                          "package pkg:pypi/left-pad@1.0",
		" left-pad":                                           "package left-pad",
		" " + sum:                                             "file " + sum,
		" 0x" + sum[:39] + "1":                                "wallet 0x" + sum[:39] + "1",
		" bad.example.invalid/a":                              "url bad.example.invalid/a",
		" 203.0.113.0 - 203.0.113.255":                        "ip_range 203.0.113.0/24",
		"ip_range 203.0.113.8-203.0.113.15":                   "ip_range 203.0.113.8/29",
		"host 203.0[.]*.*":                                    "ip_range 203.0.0.0/16",
		" 203.0.113.1 - 203.0.113.255":                        "not an IP range",
		" 203.0.113.0-203.0.113.999":                          "not an IP range",
		" (bad[.]example.invalid)":                            "host bad.example.invalid",
		" [the tool](https://bad.example.invalid/a)":          "url bad.example.invalid/a",
		" " + sum[:32]:                                        "not a SHA-256",
		" " + sum[:40]:                                        "not a SHA-256",
		"host localhost":                                      "has no host name",
		"host a b.example":                                    "has no host name",
		"file " + sum[:32]:                                    "not a SHA-256",
		"ip_range 203.0.113.0-203.0.113.9":                    "not an IP range",
		"package left-pad@1.0.0":                              "no registry",
		"wallet 1.23457E+47":                                  "not a wallet",
		"domain a.example":                                    `the kind is "domain"`,
		"url a.example/" + strings.Repeat("a", 600):           "1 to 500",
	} {
		kind, text, _ := strings.Cut(given, " ")
		parsed, err := indicator.Parse(report.IndicatorKind(kind), text)
		if err != nil {
			if !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %s", given, err, want)
			}
			continue
		}
		if got := string(parsed.Kind) + " " + parsed.Text; got != want {
			t.Errorf("%s: got %s, want %s", given, got, want)
		}
		// A stored or exported entry is parsed again.
		if again, err := indicator.Parse(parsed.Kind, parsed.Text); again != parsed {
			t.Errorf("%s: %+v became %+v, %v", given, parsed, again, err)
		}
	}
}

func FuzzAParsedValueParsesToItself(f *testing.F) {
	for _, seed := range []string{"hxxp://www.a[.]example/b/../c?d", "pkg:npm/a@1", "10.0.0.1/8", "[::1]/a", "www.www.a.example"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if parsed, err := indicator.Parse("", text); err == nil {
			if again, err := indicator.Parse(parsed.Kind, parsed.Text); again.Key != parsed.Key {
				t.Errorf("%+v became %+v, %v", parsed, again, err)
			}
		}
	})
}
