package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/skillvet/skillvet/internal/format"
)

// reportFlags choose how results are written.
type reportFlags struct {
	Format       string `short:"f" enum:"text,json,sarif,markdown,cyclonedx" default:"text" help:"Output format: ${enum}."`
	SarifFile    string `placeholder:"FILE" help:"Also write SARIF to this file."`
	MarkdownFile string `placeholder:"FILE" help:"Also write Markdown to this file."`
	Quiet        bool   `short:"q" help:"Show no progress."`
	colourFlag
}

// locatesFiles is true if some format gives paths from the working directory.
func (f reportFlags) locatesFiles() bool {
	return f.Format == "sarif" || f.Format == "markdown" || f.SarifFile != "" || f.MarkdownFile != ""
}

func (f reportFlags) newWriter(out io.Writer) format.Writer {
	var all writers
	switch f.Format {
	case "json":
		all = writers{format.NewJSON(out)}
	case "sarif":
		all = writers{format.NewSARIF(out)}
	case "markdown":
		all = writers{format.NewMarkdown(out)}
	case "cyclonedx":
		all = writers{format.NewCycloneDX(out)}
	default:
		all = writers{format.NewText(out, f.terminal(out))}
	}
	if f.SarifFile != "" {
		all = append(all, newFileWriter(f.SarifFile, format.NewSARIF))
	}
	if f.MarkdownFile != "" {
		all = append(all, newFileWriter(f.MarkdownFile, format.NewMarkdown))
	}
	return all
}

type writers []format.Writer

func (all writers) Write(r format.Result) (err error) {
	for _, w := range all {
		err = errors.Join(err, w.Write(r))
	}
	return err
}

func (all writers) Close() (err error) {
	for _, w := range all {
		err = errors.Join(err, w.Close())
	}
	return err
}

// fileWriter creates its file last, so that the scan does not come upon it.
type fileWriter struct {
	format.Writer
	name    string
	content bytes.Buffer
}

func newFileWriter(name string, newWriter func(io.Writer) format.Writer) *fileWriter {
	f := &fileWriter{name: name}
	f.Writer = newWriter(&f.content)
	return f
}

func (f *fileWriter) Close() error {
	if err := f.Writer.Close(); err != nil {
		return err
	}
	if err := os.WriteFile(f.name, f.content.Bytes(), 0o666); err != nil {
		return fmt.Errorf("write the report: %w", err)
	}
	return nil
}
