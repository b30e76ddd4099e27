package gitdir

import (
	"slices"
	"strings"
)

// Command is a setting whose value Git hands to a shell.
type Command struct {
	// Key is like "core.fsmonitor", without any subsection.
	Key, Line  string
	Start, End int
}

// The last words of the settings in git-config(1) that name a program.
var commandNames = strings.Fields(`fsmonitor sshcommand gitproxy askpass editor pager alternaterefscommand external textconv command cmd
	clean smudge process driver helper program defaultkeycommand uploadpack receivepack packobjectshook difffilter
	tocmd cccmd headercmd sendmailcmd tunnel path browser`)

var (
	setting = compiled(`(?m)^[ \t]*(?:\[[ \t]*([\w-]+)(?:"(?:\\.|[^"\\\n])*"|[^\]"\n])*\][ \t]*)*(?:([\w-]+)[ \t]*=[ \t]*((?:\\\r?\n|.)*))?`)
	// A comment starts at # or ; outside quotes.
	uncommented = compiled(`(?s)^(?:\\.|"(?:\\.|[^"\\])*"?|[^#;"\\])*`)
	unescaper   = strings.NewReplacer("\\\r\n", "", "\\\n", "", `\\`, `\`, `\"`, `"`, `\n`, "\n", `\t`, "\t", `"`, "")
)

// Commands lists what a configuration has Git run. A folder of hooks or an
// included file counts as a command of that name.
func Commands(config string) []Command {
	var commands []Command
	section := ""
	for _, at := range setting().FindAllStringSubmatchIndex(config, -1) {
		if at[2] >= 0 {
			section = strings.ToLower(config[at[2]:at[3]])
		}
		if at[4] < 0 {
			continue
		}
		name, value := strings.ToLower(config[at[4]:at[5]]), strings.TrimSpace(unescaper.Replace(uncommented().FindString(config[at[6]:at[7]])))
		line, runs := strings.CutPrefix(value, "!")
		if name == "url" {
			line, runs = strings.CutPrefix(value, "ext::")
		}
		if runs || section == "pager" || name == "hookspath" || slices.Contains(commandNames, name) && value != "true" && value != "false" {
			commands = append(commands, Command{section + "." + name, line, at[4], at[7]})
		}
	}
	return commands
}
