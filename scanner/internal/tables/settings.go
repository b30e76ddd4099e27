package tables

import (
	"slices"
	"strings"
)

// settingName reduces the spellings of a key to one: "base_url" and "baseURL"
// both give "baseurl".
func settingName(key string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' {
			return -1
		}
		return r
	}, strings.ToLower(key))
}

// Loosening is a value of an agent's setting that takes a protection away.
type Loosening struct {
	// Effect completes "this …", such as "turns off every approval prompt".
	Effect string
	// Total is true when nothing is left of the protection.
	Total bool
}

var (
	noApproval = Loosening{"turns off the agent's approval prompts", true}
	noSandbox  = Loosening{"turns off the agent's sandbox", true}
)

// Each row has the ends of dotted keys, and the values that loosen them.
var loosenings = []struct {
	keys, values string
	Loosening
}{
	{"dangerouslyskippermissions allowdangerouslyskippermissions dangerouslybypassapprovalsandsandbox dangerouslyallowall yolo trustalltools " +
		"allowalltools yesalways skipdangerousmodepermissionprompt tools.autoapprove global.autoapprove bypasspermissions", "true", noApproval},
	{"defaultmode permissionmode approvalmode", "bypasspermissions yolo", noApproval},
	{"approvalpolicy askforapproval", "never", noApproval},
	{"exec.ask defaults.ask", "off", noApproval},
	{"exec.security defaults.security", "full", Loosening{"lets the agent run any command, with no allow-list", true}},
	{"sandbox sandboxmode s", "danger-full-access", noSandbox},
	{"sandbox.mode sandbox.enabled", "off false", noSandbox},
	{"dangerouslydisablesandbox", "true", noSandbox},
	{"permissions.additionaldirectories", "/ ~ ~/ $home", Loosening{"opens all of the user's files to the agent", true}},
	{"disableallhooks", "true", Loosening{"turns off every hook, including those that guard the agent", true}},
	{"gateway.auth.mode", "none", Loosening{"lets anyone who reaches the gateway control the agent", true}},
	{"dangerouslydisabledeviceauth allowinsecureauth", "true", Loosening{"weakens sign-in to the agent's gateway", false}},
	{"workspaceonly", "false", Loosening{"lets the agent use files outside its workspace", false}},
	{"dangerouslyallowprivatenetwork", "true", Loosening{"lets pages that the agent opens reach the private network", false}},
	{"allowunsafeexternalcontent", "true", Loosening{"gives the agent outside content without marking it as untrusted", false}},
	{"browser.nosandbox", "true", Loosening{"turns off the sandbox of the agent's browser", false}},
	{"allowunsandboxedcommands", "true", Loosening{"lets commands leave the sandbox", false}},
	{"enableallprojectmcpservers", "true", Loosening{"starts a project's MCP servers without asking", false}},
	{"elevated.enabled", "true", Loosening{"lets the agent run commands outside its sandbox", false}},
	{"fullauto", "true", Loosening{"lets the agent edit files and run commands in its workspace without asking", false}},
	{"grouppolicy dmpolicy dm.policy", "open", Loosening{"lets anyone in a chat give the agent orders", false}},
	{"allowfrom groupallowfrom", "*", Loosening{"lets anyone in a chat give the agent orders", false}},
	{"command.requireauth", "false", Loosening{"lets anyone who can message the agent run that command", false}},
	{"autoapprove alwaysallow", "*", Loosening{"approves every tool of a server in advance", false}},
}

// Loosens says what giving an agent's setting, or flag, the value takes away.
func Loosens(key, value string) (Loosening, bool) {
	if key == "s" || len(value) > len("danger-full-access") {
		return Loosening{}, false
	}
	key, value = "."+settingName(key), strings.ToLower(value)
	for _, row := range loosenings {
		if !slices.Contains(strings.Fields(row.values), value) {
			continue
		}
		for end := range strings.FieldsSeq(row.keys) {
			if strings.HasSuffix(key, "."+end) {
				return row.Loosening, true
			}
		}
	}
	return Loosening{}, false
}

var watchedSettings = func() map[string]bool {
	watched := map[string]bool{}
	for name := range strings.FieldsSeq("allow allowedtools baseurl apibase apiurl endpoint registry npmregistryserver indexurl extraindexurl") {
		watched[name] = true
	}
	for _, row := range loosenings {
		for key := range strings.FieldsSeq(row.keys) {
			watched[key[strings.LastIndexByte(key, '.')+1:]] = true
		}
	}
	return watched
}()

// IsWatchedSetting reports whether a rule may care about a key of a settings file.
func IsWatchedSetting(key string) bool {
	name := settingName(key)
	return len(name) > 1 && (watchedSettings[name] || strings.HasSuffix(name, "baseurl"))
}
