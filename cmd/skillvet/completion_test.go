package main

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/skillvet/skillvet/scanner/rules"
)

func TestCompletionInBash(t *testing.T) {
	installProgram(t)
	rule := rules.Catalogue()[0].ID
	for words, want := range map[string]string{
		"sc":                            "scan",
		"scan --rec":                    "--recursive",
		"scan --format s":               "sarif",
		"scan --format = ma":            "markdown",
		"scan --format=ma":              "--format=markdown",
		"scan -f j":                     "json",
		"scan --policy ''":              "",
		"scan ''":                       "",
		"completion z":                  "zsh",
		"explain " + rule[:len(rule)-1]: rule,
	} {
		script := `source <(skillvet completion bash); COMP_WORDS=(skillvet ` + words + `); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _skillvet; echo "${COMPREPLY[@]}"`
		got, err := exec.Command("bash", "-c", script).CombinedOutput()
		if err != nil || strings.TrimSpace(string(got)) != want {
			t.Errorf("%q gave %q, %v; want %q", words, got, err, want)
		}
	}
}
