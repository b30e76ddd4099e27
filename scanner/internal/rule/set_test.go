package rule

import (
	"reflect"
	"strings"
	"testing"
	"testing/fstest"
)

const samplePage = "---\ntitle: A title\ncategory: T09\nseverity: high\nrevision: 2\n---\nWhat it is.\n\n## Impact\n\nWhat it costs.\n\n" +
	"## Remedies\n\n- Fix it.\n\n## Flagged\n\n```sh\nbad\n```\n\n## Repaired\n\n```sh\ngood\n```\n"

func groupOf(page string) Group {
	return Group{
		Pages: fstest.MapFS{"a_rule.md": {Data: []byte(page)}},
		Rules: []Rule{{ID: "a-rule", Check: func(*Skill) []Draft { return nil }}},
	}
}

func TestPageReadsTheSameWithCRLF(t *testing.T) {
	want, err := NewSet(groupOf(samplePage))
	if err != nil {
		t.Fatal(err)
	}
	got, err := NewSet(groupOf(strings.ReplaceAll(samplePage, "\n", "\r\n")))
	if err != nil {
		t.Fatal(err)
	}
	if doc, _ := got.Lookup("a-rule"); doc.Revision != 2 || !reflect.DeepEqual(got.Docs(), want.Docs()) {
		t.Errorf("got %+v, want %+v", got.Docs(), want.Docs())
	}
}

func TestNewSetNamesTheFaultyRule(t *testing.T) {
	for cause, groups := range map[string][]Group{
		"used twice":     {groupOf(samplePage), groupOf(samplePage)},
		"needs a title":  {groupOf(strings.Replace(samplePage, "title: A title\n", "", 1))},
		"does not exist": {{Pages: fstest.MapFS{}, Rules: groupOf("").Rules}},
	} {
		if _, err := NewSet(groups...); err == nil || !strings.Contains(err.Error(), "a-rule") || !strings.Contains(err.Error(), cause) {
			t.Errorf("want an error that says %q, got %v", cause, err)
		}
	}
}
