package main

import (
	"fmt"
	"io"
	"path/filepath"

	"github.com/skillvet/skillvet/internal/corpus"
)

type unpackCommand struct {
	Dest string `arg:"" type:"path" help:"Each skill is written to DEST/ID. Keep it outside the project."`
	selection
}

func (cmd *unpackCommand) Run(w *workspace, out io.Writer) error {
	return cmd.each(w, true, func(l list) error {
		err := w.Clones.Unpack(l.skills, func(s corpus.Skill) string { return filepath.Join(cmd.Dest, s.ID) })
		if err == nil {
			fmt.Fprintf(out, "%s: %d skills are in %s\n", l.name, len(l.skills), cmd.Dest)
		}
		return err
	})
}
