// Package command knows what package managers and schedulers do with their
// arguments, whichever language started them.
package command

import (
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/front"
	"github.com/skillvet/skillvet/scanner/internal/source"
)

// Call is one run of a program, with wrappers such as sudo and env removed.
type Call struct {
	// Program has no folder. `python -m pip` is given as "pip".
	Program string
	// Args are expanded and unquoted, and do not include the program.
	Args []fact.Value
	// Stdin is what is piped or redirected into the program.
	Stdin fact.Value
	// Base has the span, context, language and traits for the call's facts.
	Base fact.Fact
}

// Analyse emits the Install and Schedule facts of a call.
func Analyse(*front.Scan, Call) {}

// Written emits the facts of a file that code writes, such as a crontab, a
// systemd unit or an agent's settings. store is the Store fact; content is its
// text, located in the upload.
func Written(_ *front.Scan, _ *fact.Fact, _ source.Excerpt) {}
