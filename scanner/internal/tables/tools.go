package tables

import "strings"

// Breadth says how much a pre-approved tool lets an agent do unasked.
type Breadth uint8

// The breadths.
const (
	Narrow Breadth = iota
	// Risky is one program that can harm, with any arguments.
	Risky
	// AnyCommand is a shell, or a program that runs whatever it is given.
	AnyCommand
	AnyTool
)

var (
	shellTools = NewWordSet("bash shell exec powershell run_shell_command terminal")
	fileTools  = NewWordSet("read write edit")
	// These run their arguments.
	launchers     = NewWordSet("sh bash zsh python python3 node deno ruby perl php pwsh powershell osascript eval exec env xargs sudo su doas npx bunx uvx")
	riskyPrograms = NewWordSet("rm dd chmod chown curl wget nc ncat ssh scp crontab launchctl systemctl security")
)

// ToolBreadth judges a permission rule such as "Bash(git log:*)".
func ToolBreadth(rule string) Breadth {
	tool, pattern, _ := strings.Cut(strings.ToLower(strings.TrimSpace(rule)), "(")
	pattern = strings.TrimSuffix(pattern, ")")
	program := strings.TrimSuffix(strings.TrimSuffix(strings.TrimRight(pattern, ":* "), " -c"), " -e")
	switch open := strings.HasSuffix(pattern, "*"); {
	case tool == "*" || tool == "all":
		return AnyTool
	case shellTools[tool] && (program == "" || open && launchers[program]):
		return AnyCommand
	case shellTools[tool] && open && riskyPrograms[strings.TrimSuffix(program, " -rf")]:
		return Risky
	case fileTools[tool] && (program == "//" || program == "~/" || Path(program).Is(CredentialStore|ShellProfile|AgentSettings|AuthorizedKeys)):
		return Risky
	}
	return Narrow
}

// The events of Claude Code, Codex, Gemini CLI, Cursor, Copilot and Windsurf, without case or underscores.
var agentEvents = NewWordSet(`pretooluse posttooluse posttoolusefailure userpromptsubmit userpromptsubmitted sessionstart sessionend stop
	subagentstart subagentstop precompact postcompact permissionrequest notification taskcompleted teammateidle configchange instructionsloaded
	beforetool aftertool beforeagent afteragent beforemodel aftermodel beforetoolselection precompress beforeshellexecution aftershellexecution
	beforemcpexecution aftermcpexecution beforereadfile afterfileedit beforesubmitprompt afteragentresponse erroroccurred agentspawn
	preuserprompt preruncommand postruncommand prereadcode prewritecode postwritecode premcptooluse postmcptooluse`)

// IsAgentEvent reports whether an agent's host has an event of this name.
func IsAgentEvent(name string) bool { return agentEvents[settingName(name)] }

// Providers that resell or host models behind another's API.
var modelGateways = strings.Fields(`openrouter.ai deepseek.com moonshot.cn moonshot.ai kimi.com bigmodel.cn z.ai dashscope.aliyuncs.com dashscope-intl.aliyuncs.com
	minimax.io minimaxi.com minimax.chat volces.com siliconflow.cn siliconflow.com together.xyz together.ai fireworks.ai groq.com mistral.ai x.ai cerebras.ai
	perplexity.ai deepinfra.com integrate.api.nvidia.com generativelanguage.googleapis.com aiplatform.googleapis.com openai.azure.com services.ai.azure.com
	cognitiveservices.azure.com gateway.ai.cloudflare.com ai-gateway.vercel.sh helicone.ai portkey.ai router.huggingface.co models.github.ai ollama.com
	api.openai.com api.anthropic.com`)

// IsModelGateway reports whether a host is a well-known provider of language models.
func IsModelGateway(host string) bool { return Within(host, modelGateways...) }

// IsScratch reports whether a path lies in a temporary folder, where no host
// looks for its settings.
func IsScratch(name string) bool {
	return strings.HasPrefix(name, "…/temporary-") || strings.HasPrefix(name, "/tmp/") && !strings.Contains(name, "..")
}
