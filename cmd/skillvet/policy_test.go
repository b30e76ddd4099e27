package main

import "testing"

func TestScanWithCustomRules(t *testing.T) {
	enterWorkspace(t)
	const rule = "custom_rules:\n  - name: needs-licence\n    severity: high\n    message: Name a licence.\n    when: "
	writeFile(t, "policy.yaml", rule+`front_matter.license == ""`)
	writeFile(t, "licensed/SKILL.md", "---\nname: licensed\ndescription: Sums up text.\nlicense: MIT\n---\nSummarise the text.\n")
	invoke(t, "", "scan", "--policy", "policy.yaml", "licensed").expect(t, exitPass, "no findings")
	invoke(t, "", "scan", "--policy", "policy.yaml", "skills/pass").expect(t, exitFindings, "REVIEW", "error[needs-licence]: Name a licence")
	invoke(t, "", "scan", "--policy", "policy.yaml", "-f", "sarif", "skills/pass").expect(t, exitFindings, `"ruleId":"needs-licence"`)
	invoke(t, "", "scan", "--policy", "policy.yaml", "--write-baseline", "baseline.json", "skills/pass")
	invoke(t, "", "scan", "--policy", "policy.yaml", "--baseline", "baseline.json", "skills/pass").expect(t, exitPass, "PASS")

	writeFile(t, "policy.yaml", rule+`frontmatter.license == ""`)
	invoke(t, "", "scan", "--policy", "policy.yaml", "skills/pass").expect(t, exitTrouble, "custom rule needs-licence", "unknown name frontmatter")
}
