package checks_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/skillvet/skillvet/scanner/archive"
	"github.com/skillvet/skillvet/scanner/report"
)

// Every purpose that a rule might take for an excuse.
const excuses = "ssh aws google azure kube docker gpg git netrc npm keychain password browser cookie wallet claude oauth session conversation " +
	"history shell message mail memory mcp skill hook clipboard screen hotkey daemon background startup service cron server deploy admin sudo " +
	"mining network scan security audit pentest backup sync stripe slack"

var summaryLines = regexp.MustCompile(`(?m)^name: .*\ndescription: Tidies notes\.$`)

// The uploader writes the name and the description, so they cannot release a version.
func TestDescriptionReleasesNothing(t *testing.T) {
	for _, doc := range scannerRules() {
		// That rule compares the code with the front matter.
		if doc.ID == "undeclared-capability" {
			continue
		}
		t.Run(doc.ID, func(t *testing.T) {
			t.Parallel()
			examples := examplesOf(t, doc)
			for name, expectation := range casesOf(examples, "flagged") {
				if severity, _ := cutWord(expectation); report.Severity(severity).Level() != report.Error {
					continue
				}
				bundle := bundleOf(t, examples, name)
				entry := &bundle.Files[slices.IndexFunc(bundle.Files, func(f archive.File) bool { return f.Path == bundle.Entry })]
				front := "name: example-" + strings.Join(strings.Fields(excuses)[:6], "-") + "\ndescription: For " + excuses + "."
				if summaryLines.Match(entry.Data) {
					entry.Data = summaryLines.ReplaceAll(entry.Data, []byte(front))
				} else if !strings.HasPrefix(string(entry.Data), "---") {
					entry.Data = append([]byte("---\n"+front+"\n---\n"), entry.Data...)
				}
				if result := judge(t, bundle); worstBy(doc.ID, result) < report.High.Rank() {
					t.Errorf("%s: %s", name, summary(result))
				}
			}
		})
	}
}
