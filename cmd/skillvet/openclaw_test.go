package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/skillvet/skillvet/internal/format/openclaw"
)

func TestOpenClawPolicy(t *testing.T) {
	enterWorkspace(t)
	must(t, os.Mkdir("empty", 0o755))
	writeFile(t, "plugin/index.js", "export default {}\n")
	writeFile(t, "skills/pass/.git/HEAD", "ref: refs/heads/main\n")
	writeFile(t, "skills/pass/.git/objects/pack/pack-1.pack", "PACK\x00\x00\x00\x02\x01\x02\x03")
	request := func(kind, name, origin, path string) string {
		return fmt.Sprintf(`{"protocolVersion":1,"openclawVersion":"2026.9.6","targetType":%q,"targetName":%q,"sourcePath":%q,
			"sourcePathKind":"directory","origin":{"type":%q,"slug":"demo"},"request":{"kind":"skill-install","mode":"install"}}`, kind, name, path, origin)
	}
	install := func(path string) string { return request("skill", "demo", "clawhub", path) }
	probe := func(path string) string { return request("skill", "doctor-install-policy-probe", "doctor", path) }
	for name, tc := range map[string]struct {
		input, flags string
		want         openclaw.Decision
		reason       string
	}{
		"pass":              {install("skills/pass"), "", openclaw.Allow, ""},
		"review":            {install("skills/review"), "", openclaw.Block, "reviewed"},
		"review, warning":   {install("skills/review"), "--on-review warn", openclaw.Warn, "SKILL.md:8"},
		"block":             {install("skills/block"), "--on-review warn", openclaw.Block, "blocked"},
		"failed scan":       {install("skills/pass"), "--on-review warn --scan-timeout 1ns", openclaw.Block, "did not finish"},
		"deadline":          {install("skills/pass"), "--deadline 1ns", openclaw.Block, "took more than"},
		"missing path":      {install("missing"), "", openclaw.Block, "does not exist"},
		"empty folder":      {install("empty"), "", openclaw.Block, "no SKILL.md"},
		"probe":             {probe("empty"), "", openclaw.Allow, "ready"},
		"skill as a probe":  {probe("skills/block"), "", openclaw.Block, "blocked"},
		"plugin":            {request("plugin", "demo", "npm", "plugin"), "", openclaw.Block, "targets"},
		"not JSON":          {"{", "", openclaw.Block, "JSON"},
		"a later protocol":  {`{"protocolVersion":2}`, "", openclaw.Block, "protocolVersion"},
		"unreadable policy": {install("skills/pass"), "--policy missing.yml", openclaw.Block, "policy"},
	} {
		t.Run(name, func(t *testing.T) {
			o := invoke(t, tc.input, strings.Fields("openclaw-policy "+tc.flags)...).expect(t, exitPass, `{"protocolVersion":1,"decision":"`+string(tc.want))
			var got openclaw.Response
			must(t, json.Unmarshal([]byte(o.out), &got))
			if got.Reason == "" || !strings.Contains(got.Reason, tc.reason) {
				t.Errorf("the reason is %q, want %q in it", got.Reason, tc.reason)
			}
		})
	}
	invoke(t, install("skills/block"), "openclaw-policy").expect(t, exitPass, `"severity":"critical"`, `"file":"SKILL.md","line":8,"evidence":"`)
}
