package main

import (
	"bytes"
	"os"
	"strings"
	"testing"
)

func TestVersionIsCurrent(t *testing.T) {
	want, err := generate()
	if err != nil {
		t.Fatal(err)
	}
	got, err := os.ReadFile("../" + output)
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(bytes.ReplaceAll(got, []byte("\r\n"), []byte("\n")), want) {
		t.Error("the scanner changed and the rule-set version did not: run 'go generate ./scanner/rules'")
	}
}

func TestOnlyWhatDecidesFindingsCounts(t *testing.T) {
	hashed := func(name, text string) string {
		var b strings.Builder
		writeFile(&b, name, []byte(text))
		return b.String()
	}
	const code = "package a\n\nconst limit = 1\n"
	if hashed("a.go", code) != hashed("a.go", "// Package a.\r\npackage a\r\n\r\n\r\nconst  limit = 1 // why\r\n") {
		t.Error("comments or layout changed the version")
	}
	if hashed("a.go", code) == hashed("a.go", strings.Replace(code, "1", "2", 1)) || hashed("words.txt", "a") == hashed("words.txt", "b") {
		t.Error("a change of code or data kept the version")
	}
}
