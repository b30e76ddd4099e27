package inventory

import (
	"regexp"
	"strings"

	"github.com/package-url/packageurl-go"

	"github.com/skillvet/skillvet/scanner/report"
)

const packageName = `((?:@[\w.-]+/)?\w[\w.-]*)`

// namings are the ways to name a package without being seen to install it: in
// an import, a comment, a sentence, a link, or a language that is not parsed.
var namings = []struct {
	kind    string
	keyword string
	// pattern matches from the keyword on.
	pattern   *regexp.Regexp
	lineStart bool
}{
	{kind: packageurl.TypeNPM, keyword: "npm i", pattern: regexp.MustCompile(`^npm i(?:nstall)?(?: +-[\w-]+)* +` + packageName)},
	{kind: packageurl.TypeNPM, keyword: "npx ", pattern: regexp.MustCompile(`^npx(?: +-[\w-]+)* +` + packageName)},
	{kind: packageurl.TypeNPM, keyword: "require(", pattern: regexp.MustCompile(`^require\(["']` + packageName + `["'/]`)},
	{kind: packageurl.TypeNPM, keyword: "from ", pattern: regexp.MustCompile(`^from ["']` + packageName + `["'/]`)},
	{kind: packageurl.TypeNPM, keyword: "npmjs.com/", pattern: regexp.MustCompile(`^npmjs\.com/package/` + packageName)},
	{kind: packageurl.TypePyPi, keyword: "pip", pattern: regexp.MustCompile(`^pip[3x]? install(?: +-[\w-]+)* +["']?` + packageName)},
	{kind: packageurl.TypePyPi, keyword: "pypi.org/", pattern: regexp.MustCompile(`^pypi\.org/project/` + packageName)},
	{kind: packageurl.TypePyPi, keyword: "import ", pattern: regexp.MustCompile(`^import (\w+)(?:[.,]| as |\n|$)`), lineStart: true},
	{kind: packageurl.TypePyPi, keyword: "from ", pattern: regexp.MustCompile(`^from (\w+)[\w.]* import `), lineStart: true},
}

func (c *collector) namedPackages(p passage) {
	for _, naming := range namings {
		for at := 0; ; at += len(naming.keyword) {
			next := strings.Index(p.Text[at:], naming.keyword)
			if next < 0 {
				break
			}
			at += next
			if before := strings.TrimRight(p.Text[max(at-longestName, 0):at], " \t"); naming.lineStart && before != "" && !strings.HasSuffix(before, "\n") {
				continue
			}
			if match := naming.pattern.FindStringSubmatchIndex(p.Text[at:min(len(p.Text), at+longestName)]); match != nil {
				purl := newPURL(naming.kind, c.skill.Mask(strings.TrimRight(p.Text[at+match[2]:at+match[3]], ".")))
				c.add(&c.mentions, report.Mention{Kind: report.PackageIndicator, Value: purl.ToString()}, p.Span(at+match[2], at+match[3]))
			}
		}
	}
}
