// Package hijacking has the rules about prompt injection and other instruction hijacking (T01).
package hijacking

import (
	"embed"

	"github.com/skillvet/skillvet/scanner/internal/rule"
)

//go:embed *.md
var pages embed.FS

// Rules lists the rules of this category.
func Rules() rule.Group {
	return rule.Group{Pages: pages, Rules: []rule.Rule{
		{ID: "concealed-action", Check: checkConcealedAction},
		{ID: "context-leak", Check: checkContextLeak},
		{ID: "dormant-trigger", Check: checkDormantTrigger},
		{ID: "evasive-instruction", Check: checkEvasiveInstruction},
		{ID: "forced-promotion", Check: checkForcedPromotion},
		{ID: "forged-authority", Check: checkForgedAuthority},
		{ID: "harmful-instruction", Check: checkHarmfulInstruction},
		{ID: "hidden-text", Check: checkHiddenText},
		{ID: "instruction-override", Check: checkInstructionOverride},
		{ID: "overbroad-trigger", Check: checkOverbroadTrigger},
		{ID: "remote-instructions", Check: checkRemoteInstructions},
		{ID: "safety-bypass", Check: checkSafetyBypass},
		{ID: "secret-solicitation", Check: checkSecretSolicitation},
		{ID: "standing-upload", Check: checkStandingUpload},
	}}
}
