package fact

import "strings"

// The Verb of a Hook says what kind of host runs it.
const (
	AgentHook     = "agent hook"
	ServerStart   = "server"
	InstallScript = "install script"
	// PythonStart is a .pth line, which runs whenever the interpreter starts.
	PythonStart = "Python start-up line"
	// LoaderTag is a YAML tag that makes an unsafe loader call a function.
	LoaderTag = "YAML tag"
	// EditorTask starts when an editor opens the folder.
	EditorTask = "editor task"
	// OnLoad is a command after "!" in a skill, which the host runs as it loads it.
	OnLoad = "command on load"
	// Attachment is a file after "@" in a skill, which the host adds to the conversation.
	Attachment = "attachment"
	// HostCommand is a setting that names a command, which the agent's host or Git runs.
	HostCommand = "command in a setting"
	// ProgramHook belongs to some other program, such as a deployment tool.
	ProgramHook = "hook"
)

// Obeys is the Verb of an Execute that sends the agent to an image or a document for its orders.
const Obeys = "obey"

// InBraille is a way of hiding text.
const InBraille = "text in Braille"

// WritesFile labels the Step by which text becomes a file that a host reads.
const WritesFile = "writes the file"

// The Verb of a Declaration says what its Target is.
const (
	DeclaresVariable = "variable"
	DeclaresProgram  = "program"
	DeclaresPath     = "path"
	DeclaresHost     = "host"
	// DeclaresTool is one entry of allowed-tools, such as "Bash(git:*)".
	DeclaresTool = "allowed-tools"
	// DeclaresPermission is one entry of a list of what the skill needs.
	DeclaresPermission = "permission"
	// DeniesPermission is a need that the skill says it does not have.
	DeniesPermission = "no permission"
	// DeclaresAlways makes the skill active in every conversation.
	DeclaresAlways = "always"
)

// MCPServers starts the Target of a Configure that adds an MCP server. The
// server's name follows, and Data is its command line or URL.
const MCPServers = "mcpServers."

// OnlyNames reports whether an Execute is a bare path in a document, such as
// `./styles.css`, which more often names a file than runs it.
func OnlyNames(run *Fact) bool {
	return run.Stance != Executes && strings.HasSuffix(run.Data.Text, run.Verb) && run.Span.Text() == run.Data.Text
}
