package gitrepo

import (
	"regexp"
	"strings"
)

// Address is a repository's URL, with an optional "#ref:folder" as Docker has it.
type Address struct{ url, ref, folder string }

var addressStart = regexp.MustCompile(`^((https?|ssh|git|file)://|\w[\w.-]*@\w[\w.-]*:)`)

// Parse reports false for text that is no git URL. It takes no remote helper's, which could name a program.
func Parse(text string) (Address, bool) {
	if !addressStart.MatchString(text) {
		return Address{}, false
	}
	url, fragment, _ := strings.Cut(text, "#")
	ref, folder, _ := strings.Cut(fragment, ":")
	return Address{url: url, ref: ref, folder: strings.Trim(folder, "/")}, true
}

// At is the address of a folder of the same commit.
func (a Address) At(folder string) Address {
	a.folder = strings.Trim(folder, "/")
	return a
}

// String leaves out the user and password of a web address, since either may be a token.
func (a Address) String() string {
	text := withoutCredentials(a.url)
	switch {
	case a.folder != "":
		return text + "#" + a.ref + ":" + a.folder
	case a.ref != "":
		return text + "#" + a.ref
	}
	return text
}

func withoutCredentials(text string) string {
	return regexp.MustCompile(`(https?://)[^/\s]*@`).ReplaceAllString(text, "$1")
}
