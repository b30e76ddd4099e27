package main

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/skillvet/skillvet/internal/format"
)

// console is a command's standard streams.
type console struct {
	in       io.Reader
	out, err io.Writer
}

func terminalWidth(w io.Writer) (width int, isTerminal bool) {
	file, ok := w.(*os.File)
	if !ok || os.Getenv("TERM") == "dumb" {
		return 0, false
	}
	width, _, err := term.GetSize(int(file.Fd()))
	return width, err == nil
}

type colourFlag struct {
	Color string `enum:"auto,always,never" default:"auto" help:"Colour the text: ${enum}. NO_COLOR is honoured."`
}

func (f colourFlag) terminal(w io.Writer) format.Terminal {
	width, isTerminal := terminalWidth(w)
	automatic := f.Color == "auto" && isTerminal && os.Getenv("NO_COLOR") == ""
	return format.Terminal{Width: width, Colour: automatic || f.Color == "always"}
}

// progress is a status line on standard error. A terminal's is redrawn in
// place; a log gets a new line every few seconds. Quick work shows none.
type progress struct {
	mu      sync.Mutex
	w       io.Writer
	inPlace bool
	next    time.Time
	shown   bool
}

func newProgress(w io.Writer, quiet bool) *progress {
	if quiet {
		w = io.Discard
	}
	p := &progress{w: w}
	_, p.inPlace = terminalWidth(w)
	p.postpone()
	return p
}

func (p *progress) postpone() {
	interval := 2 * time.Second
	if p.inPlace {
		interval = 100 * time.Millisecond
	}
	p.next = time.Now().Add(interval)
}

func (p *progress) update(status string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if time.Now().Before(p.next) {
		return
	}
	p.postpone()
	if p.inPlace {
		fmt.Fprint(p.w, "\r\x1b[K", status)
		p.shown = true
	} else {
		fmt.Fprintln(p.w, status)
	}
}

// note prints a line that stays.
func (p *progress) note(layout string, args ...any) {
	p.clear()
	fmt.Fprintln(p.w, format.Safe(fmt.Sprintf(layout, args...)))
}

func (p *progress) clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.shown {
		fmt.Fprint(p.w, "\r\x1b[K")
		p.shown = false
	}
}
