// Package access has the rules about unauthorised access (T05).
package access

import (
	"embed"

	"github.com/skillvet/skillvet/scanner/internal/rule"
)

//go:embed *.md
var pages embed.FS

// Rules lists the rules of this category.
func Rules() rule.Group {
	return rule.Group{Pages: pages, Rules: []rule.Rule{
		{ID: "broad-tool-grant", Check: checkBroadToolGrant},
		{ID: "escaping-link", Check: checkEscapingLink},
		{ID: "privilege-escalation", Check: checkPrivilegeEscalation},
		{ID: "protection-tampering", Check: checkProtectionTampering},
		{ID: "reconnaissance", Check: checkReconnaissance},
		{ID: "sensitive-read", Check: checkSensitiveRead},
		{ID: "undeclared-capability", Check: checkUndeclaredCapability},
		{ID: "weakened-agent", Check: checkWeakenedAgent},
	}}
}
