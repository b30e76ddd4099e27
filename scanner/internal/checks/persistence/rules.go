// Package persistence has the rules about persistence (T06).
package persistence

import (
	"embed"

	"github.com/skillvet/skillvet/scanner/internal/rule"
)

//go:embed *.md
var pages embed.FS

// Rules lists the rules of this category.
func Rules() rule.Group {
	return rule.Group{Pages: pages, Rules: []rule.Rule{
		{ID: "agent-hook", Check: checkAgentHook},
		{ID: "heartbeat-task", Check: checkHeartbeatTask},
		{ID: "startup-persistence", Check: checkStartupPersistence},
		{ID: "unbounded-schedule", Check: checkUnboundedSchedule},
	}}
}
