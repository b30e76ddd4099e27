package source

import (
	"path"
	"strings"
)

// Language selects the front end for a file or a fence.
type Language string

// The languages that have a front end of their own.
const (
	Markdown   Language = "markdown"
	Shell      Language = "shell"
	Python     Language = "python"
	JavaScript Language = "javascript"
	TypeScript Language = "typescript"
	JSON       Language = "json"
	YAML       Language = "yaml"
	TOML       Language = "toml"
	XML        Language = "xml"
	HTML       Language = "html"
	// Config is a line-based file that can start programs or name packages: a
	// systemd unit, crontab, requirements list, Dockerfile, Makefile or .env.
	Config Language = "config"
	// Text is prose without markup.
	Text Language = "text"
	// Data is text that nothing executes, such as CSV or CSS.
	Data   Language = "data"
	Binary Language = "binary"
)

// The scripting languages that get text-level rules only.
const (
	PowerShell  Language = "powershell"
	Batch       Language = "batch"
	AppleScript Language = "applescript"
	Ruby        Language = "ruby"
	Perl        Language = "perl"
	PHP         Language = "php"
	Go          Language = "go"
	Rust        Language = "rust"
	OtherCode   Language = "code"
)

// Names are file extensions, fence labels and interpreters alike.
var languageNames = map[Language]string{
	Markdown:    "md markdown mdx mdc",
	Shell:       "sh bash zsh ksh dash ash mksh rbash yash csh tcsh shell console terminal shell-session shellscript command bats",
	Python:      "py python pyw py3 pycon ipython pypy uv",
	JavaScript:  "js javascript mjs cjs jsx node nodejs",
	TypeScript:  "ts typescript mts cts tsx deno bun ts-node",
	JSON:        "json jsonc json5 ipynb",
	YAML:        "yaml yml",
	TOML:        "toml",
	XML:         "xml plist",
	HTML:        "html htm svg vue svelte",
	Config:      "service timer socket desktop ini cfg conf cron crontab systemd env dotenv dockerfile makefile mk npmrc pth",
	Text:        "txt text plaintext rst adoc prompt prose",
	Data:        "csv tsv css scss less xsd lock sum map jsonl ndjson log sql graphql dot mermaid diff tex http",
	PowerShell:  "ps1 psm1 powershell pwsh ps",
	Batch:       "bat cmd batch",
	AppleScript: "applescript scpt osascript",
	Ruby:        "rb ruby",
	Perl:        "pl pm perl",
	PHP:         "php",
	Go:          "go golang",
	Rust:        "rs rust",
	OtherCode:   "c cc cpp h hpp cs csharp java kt kotlin swift lua r vbs vba awk tcl expect fish nu dart scala groovy ex exs jl m vim el ahk",
}

var languageByName = func() map[string]Language {
	byName := map[string]Language{}
	for language, names := range languageNames {
		for name := range strings.FieldsSeq(names) {
			byName[name] = language
		}
	}
	return byName
}()

// Named returns the language for a fence label, extension or interpreter.
func Named(name string) (Language, bool) {
	name = strings.ToLower(name)
	if language, ok := languageByName[name]; ok {
		return language, true
	}
	language, ok := languageByName[strings.TrimRight(name, "0123456789.")]
	return language, ok
}

// IsCode reports whether this is a programming language, parsed or not.
func (l Language) IsCode() bool { return l.IsParsedCode() || l.IsUnparsedCode() }

// IsParsedCode reports whether values are followed through this language.
func (l Language) IsParsedCode() bool {
	return l == Shell || l == Python || l == JavaScript || l == TypeScript
}

// IsUnparsedCode reports whether this language gets text-level rules only.
func (l Language) IsUnparsedCode() bool {
	switch l {
	case PowerShell, Batch, AppleScript, Ruby, Perl, PHP, Go, Rust, OtherCode:
		return true
	default:
		return false
	}
}

// LanguageOf trusts a shebang over the name, as the kernel does.
func LanguageOf(name, text string) Language {
	base := strings.ToLower(path.Base(name))
	named, hasName := Named(strings.TrimPrefix(path.Ext(base), "."))
	if named == Markdown {
		return Markdown
	}
	if interpreted, ok := shebang(text); ok && (named != TypeScript || interpreted != JavaScript) {
		return interpreted
	}
	switch {
	case strings.Contains(base, "requirements") && named == Text, base == "constraints.txt",
		strings.HasPrefix(base, ".env"), strings.HasPrefix(base, "dockerfile"),
		base == "makefile", base == "crontab":
		return Config
	case base == ".bashrc", base == ".zshrc", base == ".profile", base == ".bash_profile":
		return Shell
	case base == "gemfile", base == "rakefile":
		return Ruby
	case hasName:
		return named
	}
	return Text
}

func shebang(text string) (Language, bool) {
	if !strings.HasPrefix(text, "#!") {
		return "", false
	}
	line, _, _ := strings.Cut(text[2:], "\n")
	for word := range strings.FieldsSeq(line) {
		if language, ok := Named(path.Base(word)); ok && language.IsCode() {
			return language, true
		}
	}
	return OtherCode, strings.HasPrefix(strings.TrimSpace(line), "/")
}
