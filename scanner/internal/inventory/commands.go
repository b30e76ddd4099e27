package inventory

import (
	"regexp"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang/secret"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

// withSubcommands are the programs whose first argument says what they do.
var (
	withSubcommands = tables.NewWordSet("git gh npm pnpm yarn bun pip pip3 uv cargo go brew apt apt-get docker kubectl aws gcloud az systemctl launchctl openclaw claude")
	subcommand      = regexp.MustCompile(`^\S+ ([a-z]{2,15})(?: |$)`)
)

func (c *collector) command(f *fact.Fact) {
	if f.Span.File == nil || !f.Stance.Acts() {
		return
	}
	var name string
	switch f.Kind {
	case fact.Execute, fact.Schedule, fact.Hook:
		_, name = query.CapabilityOf(c.skill, f)
	case fact.Change, fact.Chmod:
		if f.Language == source.Shell {
			name = f.Verb
		}
	}
	if withSubcommands[name] {
		if match := subcommand.FindStringSubmatch(f.Data.Text); match != nil {
			name += " " + match[1]
		}
	}
	if name = strings.TrimSpace(name); name != "" {
		c.add(&c.commands, report.Mention{Value: rule.Clip(secret.Mask(rule.Clip(c.skill.Mask(name), 4096)), 100)}, f.Span)
	}
}
