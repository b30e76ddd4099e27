package archive

import (
	"strings"
	"testing"
)

func TestWhatIsPlainlyNoSkillIsRefused(t *testing.T) {
	for text, cause := range map[string]string{
		" \n":                            "empty",
		"404: Not Found":                 "error message",
		"Too Many Requests":              "error message",
		"<!DOCTYPE html><p>Sign in":      "HTML page",
		`{"message": "Bad credentials"}`: "JSON",
		"<?xml version='1.0'?><Error/>":  "XML",
		"version https://git-lfs.github.com/spec/v1\noid sha256:0\n": "LFS",
		"import os\nkey = open('a').read()\nprint(key)\n":            "script",
		"const fs = require('fs');\nfs.rmSync('a');\n":               "script",
		"<!-- a -->\n<body>Bad Gateway":                              "HTML page",
		"../notes/SKILL.md":                                          "path of another file",
		"\u200b":                                                     "empty",
		"<p align=center>Notes</p>":                                  "",
		"#!/bin/sh\ndate\n":                                          "script",
		"# Notes\n\nSort them by date.":                              "",
		"Sort the notes by date.":                                    "",
		"# Errors\n\nOn 404 Not Found, ask the user.":                "",
		"```python\nimport os\nx = 1\n```\n":                         "",
	} {
		for form, data := range map[string][]byte{"alone": []byte(text), "in a zip": zipOf(file("SKILL.md", text))} {
			if _, err := Open(data, Limits{}); (err == nil) != (cause == "") || err != nil && !strings.Contains(err.Error(), cause) {
				t.Errorf("%q %s: got %v, want the cause %q", text, form, err, cause)
			}
			if _, err := Reopen(data, Limits{}); err != nil {
				t.Errorf("%q %s cannot be read once it is stored: %v", text, form, err)
			}
		}
	}
}

func TestAnUploadsNameCounts(t *testing.T) {
	for name, cause := range map[string]string{"skill.zip": "named like an archive", "tool.py": "a .py file", "a.docx": "a .docx file", "notes.md": "", "blob": "", "": ""} {
		if err := CheckName(name, []byte("Try again later")); (err == nil) != (cause == "") || err != nil && !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want the cause %q", name, err, cause)
		}
		if err := CheckName(name, []byte(skillText)); err != nil {
			t.Errorf("%q with front matter: %v", name, err)
		}
	}
}

func TestAWrapperBesideAJarManifest(t *testing.T) {
	bundle := mustOpen(t, zipOf(skill("demo/", file("META-INF/MANIFEST.MF", "Manifest-Version: 1.0\n"))...))
	wantPaths(t, bundle, "META-INF/MANIFEST.MF SKILL.md scripts/run.sh")
}
