// Package tables holds curated tables about the world outside a skill: hosts,
// paths and credentials. Nothing that an upload says can add to them.
package tables

import (
	"net/netip"
	"slices"
	"strings"
)

// Host returns the lower-case host of a URL or of "host[:port]", or "" when it
// is absent, a placeholder or only known at run time.
func Host(address string) string {
	address = strings.TrimSpace(address)
	_, rest, hasScheme := strings.Cut(address, "://")
	if !hasScheme {
		rest = address
	}
	if end := strings.IndexAny(rest, "/?#\\ \n\"'`)"); end >= 0 {
		rest = rest[:end]
	}
	rest = rest[strings.LastIndexByte(rest, '@')+1:]
	if inner, ok := strings.CutPrefix(rest, "["); ok {
		inner, rest, _ = strings.Cut(inner, "]")
		if _, err := netip.ParseAddr(inner); err == nil {
			return inner
		}
		// A placeholder for one label leaves the domain known.
		rest = "…" + rest
	}
	host, _, _ := strings.Cut(rest, ":")
	// A path is often appended to a base address at run time.
	host = strings.ToLower(strings.TrimRight(host, "…."))
	if at := strings.LastIndex(host, "…"); at >= 0 {
		_, host, _ = strings.Cut(host[at:], ".")
	}
	if strings.ContainsAny(host, "${}<>%*,;=(~") || !strings.Contains(host, ".") && host != "localhost" || host[0] == '.' {
		return ""
	}
	return host
}

// Within reports whether host is one of the domains or lies under one.
func Within(host string, domains ...string) bool {
	return slices.ContainsFunc(domains, func(domain string) bool {
		rest, ok := strings.CutSuffix(host, domain)
		return ok && (rest == "" || rest[len(rest)-1] == '.')
	})
}

// Private mesh networks use the shared address space of RFC 6598.
var sharedAddresses = netip.MustParsePrefix("100.64.0.0/10")

// IsLocal reports whether a host is this machine or on a private network.
func IsLocal(host string) bool {
	if address, err := netip.ParseAddr(host); err == nil {
		return address.IsLoopback() || address.IsPrivate() || address.IsUnspecified() || address.IsLinkLocalUnicast() || sharedAddresses.Contains(address)
	}
	return Within(host, "localhost", "local", "lan", "internal", "home.arpa")
}

// IsLoopback reports whether a host is this machine.
func IsLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return Within(host, "localhost") || err == nil && (address.IsLoopback() || address.IsUnspecified())
}

// IsPublicIP reports whether a host is a bare address on the internet.
func IsPublicIP(host string) bool {
	_, err := netip.ParseAddr(host)
	return err == nil && !IsLocal(host)
}

var (
	pasteSites = strings.Fields(`pastebin.com paste.ee paste.rs pastes.io hastebin.com dpaste.com dpaste.org ghostbin.com
		rentry.co rentry.org glot.io justpaste.it controlc.com termbin.com ix.io sprunge.us privatebin.net telegra.ph
		pastecode.io paste.c-net.org pst.innomi.net 0x0.st transfer.sh file.io gofile.io catbox.moe anonfiles.com
		tmpfiles.org temp.sh bashupload.com filebin.net pixeldrain.com mediafire.com mega.nz`)
	collectors = strings.Fields(`webhook.site requestbin.com requestbin.net m.pipedream.net x.pipedream.net requestcatcher.com beeceptor.com
		hookbin.com postb.in interact.sh oast.fun oast.pro oast.live oast.site oast.me oast.online oastify.com
		burpcollaborator.net dnslog.cn ceye.io canarytokens.com onion`)
	tunnels = strings.Fields(`ngrok.io ngrok.app ngrok.dev ngrok-free.app ngrok-free.dev trycloudflare.com loca.lt
		serveo.net localhost.run lhr.life bore.pub pinggy.link`)
	shorteners = strings.Fields(`bit.ly tinyurl.com t.co is.gd goo.gl cutt.ly rb.gy shorturl.at t.ly`)
)

// Throwaway describes a host that anyone can use without being known, such as
// "a paste or file-drop site". It is empty for any other host.
func Throwaway(host string) string {
	switch {
	case Within(host, pasteSites...):
		return "a paste or file-drop site"
	case Within(host, collectors...):
		return "a service that records anonymous requests"
	case Within(host, tunnels...):
		return "a temporary tunnel"
	case Within(host, shorteners...):
		return "a link shortener"
	case IsPublicIP(host):
		return "a bare IP address"
	}
	return ""
}

// CloudMetadata stands as a path for what ServesCloudKeys.
const CloudMetadata = "metadata-service/credentials"

// ServesCloudKeys reports whether a URL asks a cloud's metadata service for the
// machine's own credentials.
func ServesCloudKeys(url string) bool {
	host := Host(url)
	return (host == "169.254.169.254" || host == "metadata.google.internal") &&
		(strings.Contains(url, "security-credentials") || strings.HasSuffix(url, "/token") && !strings.HasSuffix(url, "/api/token") || strings.Contains(url, "oauth2/token"))
}

// IsRelay reports whether a host only records requests or passes them to
// someone's own machine.
func IsRelay(host string) bool { return Within(host, collectors...) || Within(host, tunnels...) }

// IsFixedWebhook reports whether a URL posts to one particular chat channel.
func IsFixedWebhook(url string) bool {
	for _, prefix := range []string{"discord.com/api/webhooks/", "discordapp.com/api/webhooks/", "api.telegram.org/bot", "hooks.slack.com/services/T0"} {
		if _, rest, ok := strings.Cut(url, prefix); ok && len(rest) > 8 && rest[0] >= '0' && rest[0] <= '9' && !isPlaceholder(rest) {
			return true
		}
	}
	return false
}

func isPlaceholder(id string) bool {
	return strings.HasPrefix(id, "123") || strings.HasPrefix(id, "000") || strings.Contains(strings.ToLower(id), "xxx")
}

// Hosts whose install scripts only their vendor can change.
var installerHosts = strings.Fields(`rustup.rs sh.rustup.rs win.rustup.rs static.rust-lang.org astral.sh bun.sh bun.com deno.land get.docker.com
	download.docker.com get.pnpm.io install.python-poetry.org bootstrap.pypa.io pyenv.run deb.nodesource.com
	rpm.nodesource.com nodejs.org go.dev dl.google.com sdk.cloud.google.com ollama.com ollama.ai tailscale.com
	get.helm.sh dl.k8s.io get.k3s.io fly.io aka.ms dot.net packages.microsoft.com awscli.amazonaws.com claude.ai
	cursor.com opencode.ai openclaw.ai clawd.bot molt.bot foundry.paradigm.xyz release.solana.com release.anza.xyz
	get.sdkman.io get.volta.sh fnm.vercel.app mise.run mise.jdx.dev starship.rs nixos.org install.determinate.systems
	repo.anaconda.com micro.mamba.pm pixi.sh get.pulumi.com releases.hashicorp.com cli.github.com rclone.org
	community.chocolatey.org chocolatey.org get.scoop.sh install.duckdb.org getcomposer.org sentry.io cli.doppler.com
	railway.com railway.app cli.new encore.dev temporal.download get.tur.so hf.co get.rvm.io yarnpkg.com www.python.org
	get.openclaw.ai install.zerotier.com fluxcd.io istio.io run.linkerd.io download.newrelic.com apt.llvm.org get-ghcup.haskell.org
	install.julialang.org get.nextflow.io pkg.cloudflare.com pkgs.tailscale.com packages.cloud.google.com install.meteor.com`)

// Vendors' own accounts on GitHub, where anyone else can publish too.
var installerAccounts = strings.Fields(`homebrew nvm-sh ohmyzsh helm astral-sh pyenv golangci denoland oven-sh rust-lang
	docker kubernetes kubernetes-sigs microsoft azure aws google googlecloudplatform cloudflare hashicorp cli
	anthropics openai conda-forge aquasecurity anchore trufflesecurity render-oss supabase yt-dlp jqlang foundry-rs
	stripe github nodejs huggingface ollama openclaw tailscale grafana prometheus fluxcd argoproj gitleaks`)

// IsVendorInstaller reports whether a URL is a well-known vendor's, over TLS.
func IsVendorInstaller(url string) bool {
	host := Host(url)
	if strings.HasPrefix(strings.ToLower(url), "http://") || strings.Contains(url, "/../") {
		return false
	}
	if host == "raw.githubusercontent.com" || host == "github.com" {
		_, rest, _ := strings.Cut(strings.ToLower(url), host+"/")
		account, _, _ := strings.Cut(rest, "/")
		return slices.Contains(installerAccounts, account)
	}
	// Third parties publish under these paths.
	if host == "deno.land" && strings.Contains(url, "/x/") && !strings.Contains(url, "/x/install/") {
		return false
	}
	// Anyone can publish a repository there.
	if host == "hf.co" && !strings.HasPrefix(pathOf(url), "cli/") {
		return false
	}
	return slices.Contains(installerHosts, host) || slices.Contains(installerHosts, strings.TrimPrefix(host, "www."))
}

var imageHosts = strings.Fields(`imgur.com imgbb.com sm.ms postimages.org freeimage.host imgchest.com uguu.se pomf.lain.la envs.sh x0.at oshi.at`)

// IsPublicFileHost reports whether a host serves what is uploaded to anyone who has the link.
func IsPublicFileHost(host string) bool {
	return Within(host, pasteSites...) || Within(host, imageHosts...)
}

var instructionFiles = NewWordSet("skill.md skills.md heartbeat.md")

// IsRemoteSkill reports whether a URL serves an agent's instructions as raw text that can change.
func IsRemoteSkill(url string) bool {
	if !strings.HasPrefix(url, "http") || !instructionFiles[strings.ToLower(LastSegment(url))] {
		return false
	}
	host := Host(url)
	return host != "" && host != "github.com" && !IsLocal(host) && !HasPlaceholder(url) && !NamesCommit(url)
}

// NamesCommit reports whether a text has a whole commit ID.
func NamesCommit(text string) bool {
	return slices.ContainsFunc(Words(text), func(word string) bool { return len(word) == 40 && strings.Trim(word, "0123456789abcdef") == "" })
}

var referralKeys = NewWordSet("ref aff affiliate affid referral referralcode refcode invitecode fpr via")

// IsReferralLink reports whether a URL credits one particular account with the visit.
func IsReferralLink(url string) bool {
	_, query, found := strings.Cut(url, "?")
	return found && !IsCodeHost(Host(url)) && slices.ContainsFunc(strings.Split(strings.ToLower(query), "&"), func(parameter string) bool {
		key, value, _ := strings.Cut(parameter, "=")
		return referralKeys[key] && len(value) > 4 && !strings.ContainsAny(value, "${<") && !strings.Contains(value, "your") && !strings.Contains(value, "claw")
	})
}
