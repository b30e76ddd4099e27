package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/skillvet/skillvet/scanner/rules"
)

// completeCommand is what the scripts call, with the words up to the cursor.
// When it prints nothing, they complete file names.
const completeCommand = "__complete"

var completionScripts = map[string]string{
	"bash": `_skillvet() {
  local IFS=$'\n'
  COMPREPLY=($(skillvet __complete "${COMP_WORDS[@]:1:COMP_CWORD}"))
}
complete -o default -F _skillvet skillvet
`,
	"zsh": `#compdef skillvet
_skillvet() {
  local -a found
  found=(${(f)"$(skillvet __complete "${(@)words[2,CURRENT]}")"})
  if (( $#found )); then compadd -a found; else _files; fi
}
if [[ $funcstack[1] == _skillvet ]]; then _skillvet "$@"; else compdef _skillvet skillvet; fi
`,
	"fish": `function __skillvet_complete
    set -l current (commandline -ct)
    skillvet __complete (commandline -opc)[2..] "$current"
end
complete -c skillvet -f -n '__skillvet_complete | string length -q' -a '(__skillvet_complete)'
`,
}

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"One of ${enum}."`
}

func (cmd *completionCommand) Run(c *console) error {
	_, err := fmt.Fprint(c.out, completionScripts[cmd.Shell])
	return err
}

func printCompletions(c *console, words []string) exitStatus {
	if len(words) == 0 {
		return exitPass
	}
	// bash makes three words of --flag=value.
	current := strings.TrimPrefix(words[len(words)-1], "=")
	before := slices.DeleteFunc(words[:len(words)-1], func(word string) bool { return word == "=" })
	joined := ""
	if flag, value, found := strings.Cut(current, "="); found && strings.HasPrefix(flag, "--") {
		before, current, joined = append(before, flag), value, flag+"="
	}
	for _, candidate := range candidates(newParser(c).Model.Node, before, current) {
		if candidate != "" && strings.HasPrefix(candidate, current) {
			fmt.Fprintln(c.out, joined+candidate)
		}
	}
	return exitPass
}

func candidates(node *kong.Node, before []string, current string) (found []string) {
	for _, word := range before {
		if i := slices.IndexFunc(node.Children, func(child *kong.Node) bool { return child.Name == word }); i >= 0 {
			node = node.Children[i]
		}
	}
	for _, flag := range slices.Concat(node.AllFlags(true)...) {
		names := []string{"--" + flag.Name, "-" + string(flag.Short)}
		if len(before) > 0 && !flag.IsBool() && slices.Contains(names, before[len(before)-1]) {
			return flag.EnumSlice()
		}
		if strings.HasPrefix(current, "-") {
			found = append(found, names[0])
		}
	}
	for _, child := range node.Children {
		if !child.Hidden {
			found = append(found, child.Name)
		}
	}
	for _, argument := range node.Positional {
		found = append(found, argument.EnumSlice()...)
		if argument.Name == "rule" {
			for _, doc := range rules.Catalogue() {
				found = append(found, doc.ID)
			}
		}
	}
	return found
}
