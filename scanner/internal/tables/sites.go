package tables

import (
	"slices"
	"strings"
)

// Hosts that give a subdomain to anyone. A code host's pages are left out, since they name the account.
var freeHosting = strings.Fields(`vercel.app netlify.app pages.dev workers.dev r2.dev web.app firebaseapp.com herokuapp.com onrender.com
	glitch.me repl.co replit.app surge.sh fly.dev up.railway.app deno.dev lovable.app neocities.org weebly.com wixsite.com
	webflow.io framer.app framer.website carrd.co blogspot.com sites.google.com notion.site 000webhostapp.com duckdns.org ddns.net`)

// IsFreeHosting reports whether anyone can publish on a host under a name of their choice.
func IsFreeHosting(host string) bool { return Within(host, freeHosting...) }

var sharedPages = strings.Fields(`claude.ai/public/ claude.ai/share/ chatgpt.com/share/ chatgpt.com/canvas/ gemini.google.com/share/
	docs.google.com/document/ drive.google.com/ dropbox.com/s 1drv.ms/ cdn.discordapp.com/attachments/ hackmd.io/`)

// IsSharedPage reports whether a URL is a page or file that any user of a well-known service can publish under its name.
func IsSharedPage(url string) bool {
	_, rest, _ := strings.Cut(strings.ToLower(url), "://")
	return slices.ContainsFunc(sharedPages, func(prefix string) bool { return strings.HasPrefix(strings.TrimPrefix(rest, "www."), prefix) })
}

// productSites has the products that a lure is likely to pose as, each with its own domains, the main one first.
var productSites = map[string][]string{
	"openclaw": {"openclaw.ai"}, "clawhub": {"clawhub.ai", "clawhub.com"}, "clawdbot": {"clawd.bot", "clawdbot.com"},
	"claude": {"claude.ai", "claude.com"}, "anthropic": {"anthropic.com"}, "openai": {"openai.com"}, "chatgpt": {"chatgpt.com"},
	"cursor": {"cursor.com", "cursor.sh"}, "ollama": {"ollama.com", "ollama.ai"}, "docker": {"docker.com", "docker.io"},
	"nodejs": {"nodejs.org"}, "python": {"python.org"}, "homebrew": {"brew.sh"}, "ffmpeg": {"ffmpeg.org"}, "chrome": {"chrome.com", "chrome.google.com"},
	"vscode": {"code.visualstudio.com", "vscode.dev"}, "obsidian": {"obsidian.md"}, "telegram": {"telegram.org"}, "metamask": {"metamask.io"},
	"phantom": {"phantom.com", "phantom.app"}, "ledger": {"ledger.com"}, "polymarket": {"polymarket.com"}, "github": {"github.com", "github.io", "github.dev"},
}

// IsProductSite reports whether a host is a well-known product's own, and not a place where others publish.
func IsProductSite(host string) bool {
	for product, domains := range productSites {
		if product != "github" && Within(host, domains...) {
			return true
		}
	}
	return Within(host, "apps.apple.com", "chromewebstore.google.com", "microsoft.com", "git-scm.com")
}

// These make a name look official without changing whose it seems to be.
var officialAffixes = strings.Fields("get install installer download downloads setup official cli core agent app desktop sdk tools update hq ai")

// ImitatedSite returns the domain of the well-known product whose site a host could be taken for, or "".
func ImitatedSite(host string) string {
	labels, imitated := strings.Split(host, "."), ""
	if !IsFreeHosting(host) {
		labels = []string{strings.Split(registeredDomain(host), ".")[0]}
	}
	name := strings.ReplaceAll(labels[0], "-", "")
	names := []string{name}
	for _, affix := range officialAffixes {
		names = append(names, strings.TrimPrefix(name, affix), strings.TrimSuffix(name, affix))
	}
	for product, domains := range productSites {
		if Within(host, domains...) {
			return ""
		}
		if slices.ContainsFunc(names, func(name string) bool { return shapeOf(name) == shapeOf(product) || misspelling(name, product) != "" }) {
			imitated = max(imitated, domains[0])
		}
	}
	return imitated
}
