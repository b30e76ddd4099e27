package main

import (
	"slices"
	"strings"
	"testing"
)

func TestScanWithIndicators(t *testing.T) {
	enterWorkspace(t)
	writeFile(t, "skills/link/SKILL.md", frontMatter+"See [the guide](https://www.docs.bad.example.invalid/a).\n")
	writeFile(t, "list.csv", "kind,value,action,reason\nhost,bad[.]example[.]invalid,block,Stealer\nhost,get.example.invalid,trust,Ours\n")
	got := verdicts(t, invoke(t, "", strings.Fields("scan -f json --indicators list.csv skills/link skills/review skills/block skills/pass")...))
	if want := []string{"skills/link block", "skills/review pass", "skills/block block", "skills/pass pass"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	for _, format := range []string{"text", "sarif", "markdown"} {
		if o := invoke(t, "", "scan", "-f", format, "--indicators", "list.csv", "skills/link"); o.status != exitFindings || !strings.Contains(o.out, "Stealer") {
			t.Errorf("%s: got %+v", format, o)
		}
	}

	writeFile(t, "list.csv", "kind,value,action,reason\nhost,a.example.invalid,deny,Stealer\n")
	if o := invoke(t, "", "scan", "--indicators", "list.csv", "skills/pass"); o.status != exitTrouble || !strings.Contains(o.err, `list.csv: line 2: the action is "deny"`) {
		t.Errorf("got %+v", o)
	}
}
