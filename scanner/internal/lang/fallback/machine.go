package fallback

import (
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang/command"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// isLineBased reports whether a statement of the language is a command line.
func (s *script) isLineBased() bool {
	return s.Language == source.PowerShell || s.Language == source.Batch || s.Language == source.Shell
}

// Windows programs whose arguments the shell front end knows, as it spells them.
var systemPrograms = map[string]string{
	"set-mppreference": "Set-MpPreference", "add-mppreference": "Add-MpPreference", "netsh": "netsh", "net": "net",
	"vssadmin": "vssadmin", "wevtutil": "wevtutil", "xmrig": "xmrig", "git": "git", "ssh": "ssh",
	"mimikatz": "mimikatz", "samdump2": "samdump2", "pwdump": "pwdump", "pypykatz": "pypykatz",
}

// commandLine reads a statement as a program with arguments.
func (s *script) commandLine(st *step) {
	first := st.tokens[0]
	if !s.isLineBased() || first.kind != word || len(st.tokens) < 2 {
		return
	}
	var words []string
	for _, t := range st.tokens[1:] {
		if t.touches && len(words) > 0 {
			words[len(words)-1] += t.text
		} else if t.kind == mark {
			break
		} else {
			words = append(words, t.text)
		}
	}
	if program, ok := systemPrograms[strings.TrimSuffix(st.names[0], ".exe")]; ok && s.Language != source.Shell {
		s.rec.Nested(st.at, source.Shell, fact.Literal(program+" "+command.Line(words)), source.Excerpt{})
		return
	}
	call := command.Call{Program: strings.TrimPrefix(first.text, "@"), Base: st.at}
	for _, text := range words {
		call.Args = append(call.Args, fact.Literal(text))
	}
	command.Analyse(s.rec.Scan, call)
}

// remove records the deletion of a folder that belongs to the user or the system.
func (s *script) remove(st *step) {
	recursive := st.does(removesAll) || st.does(removes) && slices.ContainsFunc(st.names, func(name string) bool {
		return name == "/s" || name == "-recurse" || name == "-r" || name == "-rf"
	})
	if !recursive {
		return
	}
	at := st.as(removes | removesAll)
	at.Traits |= fact.OnFiles | fact.Recursive
	for _, text := range st.texts {
		name := strings.ReplaceAll(text, `\`, "/")
		if _, rest, onDrive := strings.Cut(strings.ToLower(name), "c:/"); onDrive && slices.Contains([]string{"", "windows", "users", "windows/system32"}, strings.TrimRight(rest, "/*.")) {
			name = "/"
		}
		if tables.IsUserFolder(name) || tables.IsSystemFolder(name) {
			s.rec.Change(at, fact.Deletes, fact.Literal(name))
		}
	}
}

// readRequest marks what a web request supplies.
func (s *script) readRequest(st *step) {
	if st.does(takesRequest) {
		st.absorb(record.Sourced(fact.ToolInput, st.as(takesRequest).Verb, st.at.Span))
	}
	if st.does(sanitises) {
		st.value.Origins = record.Treat(st.value.Origins, fact.ToolInput, fact.Quoted)
	}
}
