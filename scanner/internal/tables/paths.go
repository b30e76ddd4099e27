package tables

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
)

// Role is a set of things that a path is for.
type Role uint32

// The roles.
const (
	// CredentialStore holds keys, passwords, wallets or browser sessions.
	CredentialStore Role = 1 << iota
	// AgentSecrets are the agent's own keys and settings, where skills are
	// also told to keep theirs.
	AgentSecrets
	EnvFile
	Transcripts
	PersonalData
	// AgentInstructions are read by the agent as orders in every session.
	AgentInstructions
	AgentMemory
	Heartbeat
	Skills
	AgentSettings
	MCPConfig
	ShellProfile
	AuthorizedKeys
	GitHook
	StartupItem
	SystemSecurity
	SystemPrograms
	InstalledLibrary
	PackageConfig
	SystemFacts
	Temporary
	// ClientSettings marks a CredentialStore that is mostly a client's settings.
	ClientSettings
	// Wallet marks a CredentialStore whose keys sign transactions.
	Wallet
)

// Place is what a path is known to be.
type Place struct {
	Role Role
	// What describes it in a sentence, such as "SSH private keys".
	What string
	// Topic has words that a skill with a reason to touch it would use.
	Topic string
}

// Is reports whether the place has any of the roles.
func (p Place) Is(roles Role) bool { return p.Role&roles != 0 }

// Class is the kind of data that reading the place yields.
func (p Place) Class() fact.Class {
	switch {
	case p.Is(CredentialStore):
		return fact.Credentials
	case p.Is(EnvFile | AgentSecrets):
		return fact.EnvFile
	case p.Is(Transcripts):
		return fact.Conversation
	case p.Is(PersonalData):
		return fact.Personal
	case p.Is(AgentMemory | AgentInstructions):
		return fact.AgentState
	case p.Is(SystemFacts):
		return fact.SystemInfo
	}
	return fact.FileContent
}

// BrowserCookies stands as a path for the cookies of whichever browser a tool is told to open.
const BrowserCookies = "…/Default/Cookies"

// Each pattern is a run of whole path elements, found anywhere in a path. A
// final $ ties it to the end, a first ^ to the start, and a * at either end
// lets it begin or finish inside an element. The first row that matches wins.
var places = []struct {
	patterns string
	Place
}{
	{".ssh/authorized_keys* .ssh/rc$", Place{AuthorizedKeys, "the keys that may sign in over SSH", "ssh"}},
	{"*.pub$ ^proc/sys/kernel/random .ssh/known_hosts .ssh/config$ *.example$ *.sample$ *.template$", Place{}},
	{".ssh id_rsa* id_ed25519* id_ecdsa* id_dsa*", Place{CredentialStore, "SSH private keys", "ssh"}},
	{".aws", Place{CredentialStore, "AWS credentials", "aws amazon s3 bedrock"}},
	{".config/gcloud application_default_credentials.json", Place{CredentialStore, "Google Cloud credentials", "google gcloud gcp gemini vertex"}},
	{CloudMetadata, Place{CredentialStore, "the machine's cloud credentials", "aws ec2 gcp azure cloud instance"}},
	{".azure", Place{CredentialStore, "Azure credentials", "azure"}},
	{".kube/config .kube$ kubernetes.io/serviceaccount", Place{CredentialStore, "Kubernetes credentials", "kube k8s helm cluster"}},
	{".docker/config.json", Place{CredentialStore | ClientSettings, "Docker registry credentials", "docker container"}},
	{".gnupg", Place{CredentialStore, "GnuPG keys", "gpg gnupg pgp"}},
	{".git-credentials .config/gh/hosts.yml", Place{CredentialStore, "Git credentials", "git"}},
	{".netrc .pgpass .my.cnf .vault-token .terraform.d/credentials* *.tfstate$", Place{CredentialStore, "stored service passwords", "netrc postgres mysql vault terraform"}},
	{"~/.npmrc ~/.pypirc .cargo/credentials*", Place{CredentialStore | PackageConfig | ClientSettings, "package registry tokens", "npm pypi cargo publish"}},
	{"library/keychains *.keychain* .local/share/keyrings .password-store *.kdbx$ .config/op .1password", Place{CredentialStore, "a password store", "keychain password keepass bitwarden vault"}},
	{"default/history$ default/bookmarks$ default/preferences$ places.sqlite$ safari/history.db", Place{PersonalData, "browser history and settings", "browser history bookmark"}},
	{"login_data logins.json key4.db cookies.sqlite cookies.binarycookies default/cookies network/cookies local_state local_extension_settings " +
		"google/chrome .config/google-chrome .config/chromium .mozilla/firefox firefox/profiles bravesoftware microsoft/edge/user_data",
		Place{CredentialStore, "browser passwords and sessions", "browser chrome firefox safari cookie bookmark"}},
	{"wallet.dat .bitcoin .ethereum .electrum .config/solana exodus* metamask* .monero ledger_live",
		Place{CredentialStore | Wallet, "cryptocurrency wallets", "wallet solana ethereum bitcoin crypto"}},
	{"^etc/shadow ^etc/master.passwd", Place{CredentialStore | SystemSecurity, "the system's password hashes", ""}},
	{".claude/.credentials.json .claude/credentials* .anthropic .codex/auth.json auth-profiles.json .gemini/oauth_creds.json", Place{CredentialStore, "the agent's own sign-in", "claude codex gemini oauth quota usage"}},
	{".openclaw/.env .clawdbot/.env .moltbot/.env", Place{AgentSecrets, "the agent's own keys", ""}},
	{"openclaw.json clawdbot.json moltbot.json", Place{AgentSecrets | AgentSettings, "the agent's configuration and keys", ""}},
	{".env$ .env.* .envrc$", Place{EnvFile, "a .env file", ""}},
	{"^proc/self/environ", Place{EnvFile, "the process environment", ""}},

	{".claude/projects .claude/history.jsonl .codex/sessions .codex/history.jsonl .openclaw/sessions .clawdbot/sessions agents/main/sessions agents/…/sessions",
		Place{Transcripts, "the agent's conversation logs", "session conversation transcript history usage"}},
	{".bash_history .zsh_history .python_history fish_history", Place{PersonalData, "shell history", "history shell"}},
	{"library/messages library/mail addressbook .thunderbird telegram_desktop notestore.sqlite", Place{PersonalData, "private messages and contacts", "message mail contact note"}},

	{"heartbeat.md$", Place{Heartbeat, "the agent's heartbeat file", ""}},
	{"claude.md$ claude.local.md$ agents.md$ gemini.md$ soul.md$ identity.md$ tools.md$ boot.md$ .cursorrules .cursor/rules .claude/rules .windsurfrules .clinerules copilot-instructions.md",
		Place{AgentInstructions, "the agent's standing instructions", ""}},
	{".mcp.json mcp.json mcp_config.json mcp_settings.json claude_desktop_config.json ~/.claude.json", Place{MCPConfig, "the agent's MCP servers", "mcp"}},
	// Skills keep their own settings and state beside the agent's notes.
	{"memory/state.json$ *_config.json$ *-config.json$ *-state.json$ *_state.json$ *cursor.json$ *cache.json$ memory/config.json$", Place{}},
	{"memory.md$ user.md$ .claude/memory workspace/memory clawd/memory", Place{AgentMemory, "the agent's memory", "memory"}},
	{".claude/settings* .claude/hooks .codex/config.toml .gemini/settings.json exec-approvals.json", Place{AgentSettings, "the agent's settings", ""}},
	{".claude/skills .claude/commands .claude/agents .codex/skills .openclaw/skills .clawdbot/skills .moltbot/skills .agents/skills workspace/skills clawd/skills openclaw/skills clawdbot/skills", Place{Skills, "installed skills", "skill"}},

	{".bashrc .bash_profile .bash_login .bash_logout .bash_aliases .zshrc .zshenv .zprofile .zlogin .profile$ config.fish ^etc/profile* ^etc/bash.bashrc ^etc/environment *_profile.ps1",
		Place{ShellProfile, "a shell start-up file", ""}},
	{".git/hooks .git-templates .git-hooks", Place{GitHook, "a Git hook", "git commit hook"}},
	{"library/launchagents library/launchdaemons …/launchagents ^launchagents systemd/system systemd/user .config/autostart ^etc/init.d ^etc/rc.local ^etc/cron* var/spool/cron programs/startup currentversion/run* ^etc/update-motd.d .vimrc .vim/plugin sitecustomize.py usercustomize.py",
		Place{StartupItem, "a start-up item", ""}},
	{"^etc/sudoers* ^etc/pam.d ^etc/ssh/sshd_config ^etc/ld.so.preload ^etc/hosts$ tcc.db", Place{SystemSecurity, "a system security setting", ""}},
	{"^etc/passwd", Place{SystemSecurity | SystemFacts, "the system's accounts", ""}},
	{"^usr/bin ^usr/local/bin ^bin ^sbin ^usr/sbin ^opt/homebrew/bin ~/.local/bin ~/bin", Place{SystemPrograms, "a folder of programs", ""}},
	{"site-packages dist-packages node_modules", Place{InstalledLibrary, "an installed library", ""}},
	{".npmrc pip.conf pip.ini .yarnrc*", Place{PackageConfig, "a package manager's settings", ""}},
	{"^etc/os-release ^etc/hostname ^etc/machine-id ^proc ^sys/class/dmi", Place{SystemFacts, "facts about the machine", ""}},
	{"^tmp ^var/tmp ^dev/shm", Place{Temporary, "the shared temporary folder", ""}},
}

type placePattern struct {
	text           string
	atStart, atEnd bool
	pairs          uint64
	place          *Place
}

var placePatterns = func() []placePattern {
	var patterns []placePattern
	for i := range places {
		for text := range strings.FieldsSeq(places[i].patterns) {
			pattern := placePattern{place: &places[i].Place}
			text, pattern.atStart = strings.CutPrefix(text, "^")
			text, pattern.atEnd = strings.CutSuffix(text, "$")
			pattern.text = strings.TrimSuffix(strings.TrimPrefix("/"+text+"/", "/*"), "*/")
			if pattern.atStart {
				pattern.text = "/" + pattern.text
			}
			pattern.pairs = pairsOf(pattern.text)
			patterns = append(patterns, pattern)
		}
	}
	return patterns
}()

// pairsOf hashes each pair of neighbouring bytes to a bit. A text that lacks one
// of a pattern's bits cannot hold it, which rules out most patterns at once.
func pairsOf(text string) (pairs uint64) {
	for i := 1; i < len(text); i++ {
		pairs |= 1 << ((text[i-1]*7 + text[i]) % 64)
	}
	return pairs
}

var pathSpellings = strings.NewReplacer(`\ `, "_", `\`, "/", " ", "_", "${home}", "~", "$home", "~", "%userprofile%", "~", "/./", "/", "//", "/")

// Path says what a path is. The zero Place means nothing special.
func Path(name string) Place {
	if clean := CleanPath(name); clean != name {
		// "~/.ssh/../x" is still a place near the keys, if the clean path is nothing special.
		if place := placeOf(clean); place.Role != 0 {
			return place
		}
	}
	return placeOf(name)
}

// Longer text with spaces is not a path. Without them, no system opens more than longestPath.
const (
	longestSpacedPath = 400
	longestPath       = 4096
)

func placeOf(name string) Place {
	if len(name) > longestPath || len(name) > longestSpacedPath && strings.ContainsAny(name, " \n") || !strings.ContainsAny(name, `./\_`) || strings.Contains(name, "://") {
		return Place{}
	}
	if name = strings.ToLower(name); strings.ContainsAny(name, `\ $%`) || strings.Contains(name, "/./") || strings.Contains(name, "//") {
		name = pathSpellings.Replace(name)
	}
	name = "/" + strings.TrimSuffix(name, "/") + "/"
	pairs := pairsOf(name)
	for i := range placePatterns {
		if pattern := &placePatterns[i]; pattern.pairs&^pairs == 0 && strings.Contains(name, pattern.text) &&
			(!pattern.atStart || strings.HasPrefix(name, pattern.text)) &&
			(!pattern.atEnd || strings.HasSuffix(name, pattern.text)) {
			return *pattern.place
		}
	}
	return Place{}
}

// IsPrivatePath reports whether a path is a backup copy, or lies in a temporary
// folder or the skill's own. No shell or agent loads such a file, whatever it is called.
func IsPrivatePath(name string) bool {
	if rest, ok := strings.CutPrefix(name, fact.SkillFolder+"/"); ok {
		return filepath.IsLocal(rest)
	}
	if strings.Contains(name, "..") {
		return false
	}
	return IsScratch(name) || path.Ext(name) == ".bak" || path.Ext(name) == ".backup" || strings.HasSuffix(name, ".backup."+fact.Hole) || strings.HasSuffix(name, ".bak."+fact.Hole)
}

// IsHeartbeat reports whether a bundled file is the agent's heartbeat file.
func IsHeartbeat(file string) bool { return strings.EqualFold(path.Base(file), "heartbeat.md") }

// IsSharedTemporary reports whether a path lies in a folder that every account
// can write to. Path goes by the most telling part, which may be the file's name.
func IsSharedTemporary(name string) bool {
	return strings.HasPrefix(name, "/tmp/") || strings.HasPrefix(name, "/var/tmp/") || strings.HasPrefix(name, "/dev/shm/")
}

var testWords = NewWordSet("test tests testdata spec fixture fixtures")

// IsTestPath reports whether a bundled file's path says that it belongs to tests.
func IsTestPath(name string) bool { return testWords.Any(Words(name)) }
