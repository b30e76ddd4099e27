package demo

import "github.com/skillvet/skillvet/internal/api"

// episode is one upload, and what is then said about its worst finding.
type episode struct {
	// source is the file in skills/ that has the version.
	source                  string
	ref                     api.Ref
	dispute, answer, waiver string
}

func ref(publisher, name, version string) api.Ref {
	return api.Ref{Publisher: publisher, Name: name, Version: version}
}

var story = []episode{
	// A waiver that outlives an edit.
	{
		source: "pdf-toolkit", ref: ref("demo-papers", "pdf-toolkit", "2.0.0"),
		dispute: "The installer is our own, and is served from our release host.",
		waiver:  "The host belongs to this publisher, and the script only unpacks one release.",
	},
	{source: "pdf-toolkit", ref: ref("demo-papers", "pdf-toolkit", "2.1.0")},

	// An update that turns into a lure, and its copies under other names.
	{source: "wallet-tracker", ref: ref("demo-coins", "wallet-tracker", "1.0.0")},
	{source: "wallet-tracker", ref: ref("demo-coins", "wallet-tracker", "1.0.1")},
	{source: "wallet-tracker", ref: ref("demo-coins-2", "crypto-portfolio", "1.0.1")},
	{source: "wallet-tracker", ref: ref("demo-coins-3", "token-watch", "1.0.1")},

	// A tool that deletes without asking, with a dispute that waits for a moderator.
	{source: "cloud-janitor", ref: ref("demo-acme", "cloud-janitor", "0.1.0")},
	{
		source: "cloud-janitor", ref: ref("demo-acme", "cloud-janitor", "0.2.0"),
		dispute: "SKILL.md tells the agent to ask before it deletes anything. Is that not enough?",
	},

	// An endless schedule that is added, fixed and brought back.
	{source: "invoice-chaser", ref: ref("demo-acme", "invoice-chaser", "1.0.0")},
	{
		source: "invoice-chaser", ref: ref("demo-acme", "invoice-chaser", "1.1.0"),
		dispute: "The user can remove the job whenever they like.",
		answer:  "A manual stop is not an expiry. Give the job an end date and ask before adding it, and the next version will pass by itself.",
	},
	{source: "invoice-chaser", ref: ref("demo-acme", "invoice-chaser", "1.2.0")},
	{source: "invoice-chaser", ref: ref("demo-acme", "invoice-chaser", "1.3.0")},
}
