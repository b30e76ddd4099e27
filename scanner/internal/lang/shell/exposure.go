package shell

import (
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

// These options mean the same whichever program takes them.

var (
	bindOptions    = tables.NewWordSet("--host --hostname --bind --listen --address --addr --ip --server.address --remote-debugging-address -H -b")
	publishOptions = tables.NewWordSet("-p --publish")
	browserOptions = tables.NewWordSet("--browser --from-browser --cookie-source --browser-cookies")
	browsers       = tables.NewWordSet("chrome chromium firefox safari brave edge arc")
	// These write the file that their last argument names.
	converters = tables.NewWordSet("ffmpeg convert magick screencapture scrot")
)

// noteExposure records the options that open a port, trust any peer, take a browser's session, or write to the shared temporary folder.
func (r *run) noteExposure(c *call) {
	// Inside a container, which a Dockerfile's CMD describes, every interface is the container's own.
	if c.name == "CMD" {
		return
	}
	runsContainer := (c.name == "docker" || c.name == "podman") && c.has("run", "create")
	for i, arg := range c.args {
		name, value, attached := strings.Cut(arg.Text, "=")
		if !attached && i+1 < len(c.args) {
			value = c.args[i+1].Text
		}
		switch {
		case runsContainer && publishOptions[name] && tables.IsPublishedWidely(value), !runsContainer && bindOptions[name] && strings.HasPrefix(value, "0.0.0.0"):
			r.rec.Record(r.withAuthentication(c), fact.Listen, fact.Literal("0.0.0.0"), fact.Value{})
		case name == "--remote-allow-origins" && value == "*":
			r.rec.Record(c.at, fact.Listen, fact.Literal(fact.AnyOrigin), fact.Value{})
		case name == "--save-storage" && value != "":
			r.rec.Record(c.at, fact.Store, fact.Literal(value), fact.Literal(`{"cookies":`+fact.Hole+"}"))
		case browserOptions[name] && browsers[strings.ToLower(value)] && (strings.Contains(name, "cookie") || c.has("import", "cookies", "import-cookies")):
			r.readBrowserCookies(c)
		case skipsHostKey(arg.Text):
			r.noteUncheckedHost(c.at)
		case arg.Text == "--ignore-certificate-errors", arg.Text == "--insecure-skip-tls-verify", arg.Text == "--no-check-certificates":
			at := c.at
			at.Traits |= fact.TLSOff
			r.rec.Record(at, fact.Configure, fact.Literal("certificate checks"), fact.Literal("off"))
		case models[c.name] != nil || i == 0 || !strings.HasPrefix(arg.Text, "/tmp/"):
		case c.args[i-1].Text == "-o", c.args[i-1].Text == "--output", converters[c.name] && (i+1 == len(c.args) || c.args[i+1].Text == "-y" && c.args[i-1].Text != "-i"),
			c.name == "tmux" && c.args[i-1].Text == "-S" && c.has("new", "new-session"):
			r.rec.Record(c.at, fact.Store, arg, record.Unknown)
		}
	}
}

// withAuthentication notes that a server is started with a credential of its own.
func (r *run) withAuthentication(c *call) fact.Fact {
	at := c.at
	if slices.ContainsFunc(c.args, func(arg fact.Value) bool {
		name, _, _ := strings.Cut(arg.Text, "=")
		_, isForService := tables.ServiceOf(name)
		return !isForService && (tables.IsSecretName(name) || name == "--auth")
	}) {
		at.Context = at.Guarded(fact.Guard{Kind: fact.Authentication, State: report.Unknown, Note: "the command sets a credential"})
	}
	return at
}

func skipsHostKey(text string) bool {
	_, value, found := strings.Cut(text, "StrictHostKeyChecking")
	value = strings.TrimLeft(value, "= ")
	return found && (strings.HasPrefix(value, "no") || strings.HasPrefix(value, "off"))
}

func (r *run) noteUncheckedHost(at fact.Fact) {
	at.Traits |= fact.TLSOff
	r.rec.Record(at, fact.Configure, fact.Literal(fact.HostKeys), fact.Literal("off"))
}
