package main

import (
	"fmt"
	"runtime"

	"github.com/skillvet/skillvet/internal/telemetry/buildinfo"
	"github.com/skillvet/skillvet/scanner/rules"
)

type versionCommand struct{}

func (versionCommand) Run(c *console) error {
	_, err := fmt.Fprintf(c.out, "skillvet %s\nrule set %s (%d rules)\n%s %s/%s\n",
		buildinfo.Version(), rules.Version(), len(rules.Catalogue()), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return err
}
