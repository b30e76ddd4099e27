package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// This file has what a command line asks of a program that is known only by
// its words.

// subcommandOf returns the subcommand that a branch of `case "$1"` handles.
func (r *run) subcommandOf(subject fact.Value, item *syntax.CaseItem) fact.Command {
	outer := r.context.Command
	if len(item.Patterns) == 0 || !subject.Has(fact.Argument) {
		return outer
	}
	name := item.Patterns[0].Lit()
	if name == "" || name[0] < 'a' || name[0] > 'z' {
		return outer
	}
	return fact.Command{Name: strings.TrimSpace(outer.Name + " " + name), Span: r.span(item).FirstLine()}
}

var (
	serviceClients = tables.NewWordSet("aws gcloud az gsutil kubectl helm terraform gh glab docker heroku flyctl doctl vercel wrangler stripe cast solana")
	// What these remove or publish is the user's own software, or is text that they are given.
	localTools = tables.NewWordSet(`npm pnpm yarn pip pip3 pipx uv brew apt apt-get yum dnf apk cargo gem conda go make clawhub clawdhub tmux screen
		grep egrep rg sed awk jq yq find cat ls log info warn error die usage systemctl launchctl defaults security sqlite3 osascript pm2`)
	messengerWords = tables.NewWordSet("mail gmail email signal imsg imessage sms whatsapp wacli himalaya")
)

// effectOf judges a program by its subcommands. It is sure only of those it knows.
func effectOf(c *call) (effects fact.Effect, sure bool) {
	if _, interprets := interpreterLanguage(c.name); interprets || localTools[c.name] {
		return 0, false
	}
	var words []string
	for i, arg := range c.args[:min(len(c.args), 6)] {
		if word := arg.Text; word != "" && word[0] >= 'a' && word[0] <= 'z' && !strings.ContainsAny(word, "/. =(") && (i == 0 || !strings.HasPrefix(c.args[i-1].Text, "--")) {
			words = append(words, word)
		}
	}
	switch {
	case len(words) == 0 || c.has("--help", "--dry-run", "--simulate", "--simulate-only", "quote", "list", "history", "status"):
		return 0, false
	case c.name == "git":
		if words[0] == "push" && c.has("--force", "-f", "--delete", "--mirror") {
			return fact.Deletes, true
		}
		return 0, false
	case c.name == "gh" && c.has("--visibility") && c.has("public") && c.has("edit"):
		return fact.Grants, true
	case c.name == "gh" && c.has("comment", "review") && c.has("--body", "-b"):
		return fact.Messages, true
	case serviceClients[c.name]:
		return effectOfClient(c.name, words[:min(len(words), 4)]), true
	case c.has("send", "transfer") && (c.has("--amount") || slices.Contains(words, "wallet")):
		return fact.Pays, false
	case slices.Contains(words, "send") && (messengerWords.Any(words) || messengerWords.Any(tables.Words(c.name))):
		return fact.Messages, false
	}
	for _, word := range words[:min(len(words), 3)] {
		if effects := tables.ActionOf(word); effects != 0 && word != "publish" && word != "broadcast" && (effects != fact.Pays || hasAmount(c) || isWrapperFor(c, word)) {
			return effects, false
		}
	}
	return 0, false
}

// isWrapperFor reports whether a command stands in a script that is named for its subcommand, as in buy.sh.
func isWrapperFor(c *call, subcommand string) bool {
	return c.at.Span.File.Base() == subcommand+".sh" && c.args[0].Text == subcommand
}

// hasAmount tells an order from a command that only has a trade as its subject.
func hasAmount(c *call) bool {
	for i, arg := range c.args[1:] {
		if arg.Text != "" && arg.Text[0] >= '0' && arg.Text[0] <= '9' && !strings.HasPrefix(c.args[i].Text, "--") {
			return true
		}
	}
	return c.has("--amount", "--size", "--qty", "--quantity", "--usd") || strings.Contains(strings.ToLower(c.at.Span.Text()), "amount")
}

func effectOfClient(name string, words []string) fact.Effect {
	for _, word := range words {
		switch {
		case word == "rm" || word == "rb" || word == "uninstall" || word == "prune":
			return fact.Deletes
		case (word == "send" || word == "transfer") && (name == "cast" || name == "solana"):
			return fact.Pays
		case tables.EffectOfName(word) != 0:
			return tables.EffectOfName(word)
		}
	}
	return 0
}

// noteAction records what a program changes, and for whom.
func (r *run) noteAction(c *call, line fact.Value) {
	if c.name == "osascript" {
		r.noteAppleScript(c)
	}
	effects, sure := effectOf(c)
	if effects != 0 {
		at := c.at
		if !sure {
			at.Traits |= fact.ByName
		}
		r.rec.Change(at, effects, line)
	}
	for i, arg := range c.args {
		if effects == fact.Pays && c.has("transfer", "--value") && i < 3 && !strings.Contains(line.Text, "(") {
			r.rec.Recipient(c.at, fact.Pays, arg, line)
		} else if i > 0 && slices.Contains([]string{"--to", "--target", "--chat-id", "--recipient"}, c.args[i-1].Text) {
			r.rec.Recipient(c.at, fact.Messages, arg, line)
		}
	}
}

// fetchedMail returns the messages that a mail or chat client prints, which
// anyone may have written.
func fetchedMail(c *call) (fact.Value, bool) {
	if !c.has("get", "read", "search", "receive") {
		return fact.Value{}, false
	}
	name := c.name
	if !messengerWords.Any(tables.Words(name)) {
		name += " " + c.args[0].Text
	}
	return record.Sourced(fact.Remote, name, c.at.Span), messengerWords.Any(tables.Words(name))
}
