//go:build !unix

package gitrepo

import "os/exec"

func cancelAsGroup(*exec.Cmd) {}
