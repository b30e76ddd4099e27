package notify

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/skillvet/skillvet/internal/format"
	"github.com/skillvet/skillvet/scanner"
)

const timeLayout = "2 January 2006, 15:04 UTC"

// letter is the paragraphs of a plain-text body. No mail has an HTML part.
type letter []string

func (l letter) String() string { return strings.Join(l, "\n\n") + "\n" }

// say adds skillvet's own words. Any other text in args must have passed through oneLine.
func (l *letter) say(format string, args ...any) { *l = append(*l, fmt.Sprintf(format, args...)) }

// quote marks every line of somebody else's text, so that none can pass for ours.
// It masks secrets, which a publisher may paste into a dispute.
func (l *letter) quote(text string) {
	var lines []string
	for line := range strings.Lines(text) {
		lines = append(lines, oneLine(line))
	}
	masked, _ := scanner.Source([]byte(strings.Join(lines, "\n")))
	*l = append(*l, "> "+strings.ReplaceAll(masked, "\n", "\n> "))
}

func oneLine(text string) string { return format.Safe(strings.Join(strings.Fields(text), " ")) }

var address = regexp.MustCompile(`(?i)(://|\bwww\.)[^\s/]*`)

// unlinked keeps a mail reader from making a link of an address that an uploader chose.
func unlinked(text string) string {
	return address.ReplaceAllStringFunc(text, strings.NewReplacer("://", "[:]//", ".", "[.]").Replace)
}
