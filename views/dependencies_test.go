package views_test

import (
	"testing"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/app/apptest"
	"github.com/skillvet/skillvet/internal/osv/osvtest"
)

func TestAPublisherReadsWhatOSVSaysOfTheirPackages(t *testing.T) {
	t.Parallel()
	osv := osvtest.Start(t,
		osvtest.Advisory{ID: "MAL-2026-1", Summary: "Malicious code in <b>stealer</b>", Ecosystem: "PyPI", Name: "stealer"},
		osvtest.Advisory{ID: "MAL-2026-2", Ecosystem: "npm", Name: "@acme/colours", Versions: []string{"5.6.1"}},
		osvtest.Advisory{ID: "GHSA-aaaa-bbbb-cccc", Aliases: []string{"CVE-2026-1"}, Summary: "A long header exhausts memory",
			Ecosystem: "PyPI", Name: "parser", Events: `{"introduced": "0"}, {"fixed": "2.1"}`},
	)
	s := apptest.Start(t, func(o *apptest.Options) { o.OSVURL = osv.URL })
	s.Admin.Publish("acme/notes@1", apptest.Skill(apptest.Fence("pip install stealer parser==2.0 'rich>=13'\nnpm install @acme/colours\nbrew install jq")))
	b := newBrowser(t, s)
	b.signIn(s.User(account.Publisher, "acme"))

	b.open(apptest.Page("acme/notes@1"))
	b.see("stealer is known to be malicious", "parser 2.0 has a known vulnerability", "Checked against OSV")
	b.look("dependency-findings")
	b.press("List the packages")
	b.see("Malicious code in <b>stealer</b>", "Has a malicious release", "Fixed in 2.1", "malware only", "Not checked", "Download as CycloneDX")
	b.look("dependencies")

	osv.Intercept(osvtest.Down)
	r := s.Admin.Publish("acme/other@1", apptest.Skill(apptest.Fence("pip install unheard-of==1.0")))
	if len(r.Release) != 1 {
		t.Errorf("an outage gives the publisher nothing to fix, but the steps are %q", r.Release)
	}
	b.open(apptest.Page("acme/other@1"))
	b.see("Wait for OSV to answer", "Not checked")
	b.look("dependency-outage")
}
