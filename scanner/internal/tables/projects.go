package tables

import (
	"path"
	"slices"
	"strings"
)

// Project is who publishes at an address.
type Project struct {
	// Home is the registered domain, or "github.com/owner/repository".
	Home string
	// Names are what its program may be called: the repository, or the labels of the host.
	Names []string
	// Repository is true on a code host.
	Repository bool
}

// These labels and affixes say what a host or repository is for, not whose it is.
var serviceLabels = NewWordSet("www get install installer cli download downloads dl cdn static media assets releases release dist dists " +
	"packages pkg repo api app apps docs dev sh try use go the skill skills scripts tool tools bin ai io hq labs openclaw claude")

// ProjectAt reports false for a host on which anyone can publish under any name.
func ProjectAt(url string) (Project, bool) {
	host := Host(url)
	if host == "" || Throwaway(host) != "" || strings.HasPrefix(host, "gist.") || strings.Contains(url, "/../") {
		return Project{}, false
	}
	if IsCodeHost(host) {
		segments := strings.Split(pathOf(url), "/")
		if len(segments) < 2 || segments[0] == "" || segments[1] == "" {
			return Project{}, false
		}
		owner, repository := segments[0], strings.TrimSuffix(segments[1], ".git")
		site := strings.Replace(registeredDomain(host), "raw.githubusercontent.", "github.", 1)
		return Project{Home: site + "/" + owner + "/" + repository, Names: namesIn(repository, owner), Repository: true}, true
	}
	domain := registeredDomain(host)
	owner, suffix, _ := strings.Cut(domain, ".")
	labels := strings.Split(strings.TrimSuffix(host, domain)+owner, ".")
	return Project{Home: domain, Names: namesIn(append(labels, owner+suffix)...)}, domain != "" && !IsStorageHost(host)
}

// pathOf returns a URL's path in lower case, without its first slash or a query.
func pathOf(url string) string {
	if _, rest, ok := strings.Cut(url, "://"); ok {
		url = rest
	}
	url, _, _ = strings.Cut(url, "?")
	url, _, _ = strings.Cut(url, "#")
	_, rest, _ := strings.Cut(strings.ToLower(url), "/")
	return rest
}

func namesIn(labels ...string) []string {
	var names []string
	for _, label := range labels {
		if name := CoreName(label); len(name) > 1 && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// CoreName reduces a name to what is its own: "acme-cli" and "get-acme" give "acme".
func CoreName(name string) string {
	return strings.Join(slices.DeleteFunc(Words(name), func(word string) bool { return serviceLabels[word] }), "")
}

// Provides reports whether a program's name is one of the project's, a part of
// one, or its abbreviation.
func (p Project) Provides(program string) bool {
	program = CoreName(program)
	return len(program) > 1 && slices.ContainsFunc(p.Names, func(name string) bool {
		return name == program || len(program) > 2 && len(name) > 2 && (strings.Contains(name, program) || strings.Contains(program, name)) ||
			len(program) > 3 && strings.HasPrefix(name, program[:3]) && isSubsequence(program, name)
	})
}

func isSubsequence(short, long string) bool {
	for i := 0; i < len(long) && short != ""; i++ {
		if long[i] == short[0] {
			short = short[1:]
		}
	}
	return short == ""
}

var (
	installerWords = NewWordSet("install installer setup get bootstrap")
	scriptEndings  = NewWordSet(".py .js .mjs .cjs .ts .rb .pl .php .sh .bash .ps1 .txt .json .md .html")
)

// IsInstallerAddress reports whether a URL serves an install script or a built
// program, as opposed to source that is fetched in order to be used.
func IsInstallerAddress(url string) bool {
	return NamesInstaller(url) || !scriptEndings[path.Ext(pathOf(url))]
}

// NamesInstaller reports whether a URL's file is named as an installer, or the URL is a host alone.
func NamesInstaller(url string) bool {
	return pathOf(url) == "" || installerWords.Any(Words(path.Base(pathOf(url))))
}

// Programs that a system has, or whose makers' installers are in installerHosts.
var commonPrograms = NewWordSet(`sh bash zsh sudo su env cat ls cp mv rm ln mkdir chmod chown tar unzip zip gzip grep sed awk jq yq find which curl wget ssh scp
	git gh make gcc python python3 pip pip3 pipx uv uvx poetry node npm npx pnpm yarn bun deno go cargo rustup ruby gem java php perl brew apt apt-get dnf yum
	pacman snap dpkg docker kubectl helm terraform aws gcloud az ollama claude codex openclaw clawdbot clawhub systemctl launchctl crontab sqlite3 psql ffmpeg
	open less head tail tee sort wc date sleep touch hostname whoami id ps kill pkill nc base64 openssl gpg run powershell pwsh iex irm`)

// IsCommonProgram reports whether a program is too well known for an unknown host to be its maker's.
func IsCommonProgram(name string) bool { return commonPrograms[name] }

// HasPlaceholder reports whether an address has a host or an account that a
// document asks its reader to fill in.
func HasPlaceholder(url string) bool {
	host := Host(url)
	if !IsCodeHost(host) {
		return IsPlaceholderHost(host)
	}
	account, _, _ := strings.Cut(pathOf(url), "/")
	return slices.Contains([]string{"yourusername", "yourname", "yourorg", "youruser", "username", "user", "owner"}, strings.Join(Words(account), ""))
}

var signInWords = NewWordSet("token tokens oauth oauth2 auth authorize authenticate login signin session sessions gettoken")

// IsSignInRoute reports whether a URL's path is one that exchanges a secret for a token.
func IsSignInRoute(url string) bool { return signInWords.Any(Words(pathOf(url))) }
