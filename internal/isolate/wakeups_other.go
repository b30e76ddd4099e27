//go:build !linux

package isolate

import (
	"os"
	"os/exec"
)

func start(cmd *exec.Cmd) error { return cmd.Start() }

func standardInput() *os.File { return os.Stdin }
