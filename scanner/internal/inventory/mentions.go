package inventory

import (
	"path"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/internal/indicator"
	"github.com/skillvet/skillvet/scanner/internal/checks/query"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/source/deobfuscate"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

const (
	deepestEncoding = 4
	// longestWalletToken leaves room for a URL's path around an address.
	longestWalletToken = 300
)

// passage is text to search, and how the skill uses what it names.
type passage struct {
	source.Excerpt
	download, covert bool
	// requested is true for an address that is contacted, and not only linked to.
	requested bool
	depth     int
}

func (c *collector) file(file *source.File) {
	c.search(passage{Excerpt: file.Whole()})
	if file.Language == source.Binary || file.Text == "" {
		// Random bytes are full of short names with a dot, so only URLs count here.
		p := passage{Excerpt: source.Derived(string(file.Data), file.Span(0, 0))}
		for a := range urls(p.Text) {
			c.address(p, a)
		}
	}
}

// fact searches the values that the front ends put together or decoded.
func (c *collector) fact(f *fact.Fact) {
	if f.Span.File == nil || f.Kind == fact.Secret {
		return
	}
	use := passage{covert: query.Unseen(f) || query.IsDisguised(f.Target), requested: f.Kind == fact.Send && f.Stance.Acts()}
	value := func(text string, p passage) {
		if p.Excerpt = source.Derived(text, f.Span); p.download || p.requested || !strings.Contains(f.Span.Text(), text) {
			c.search(p)
		}
	}
	value(f.Target.Text, use)
	value(f.Data.Text, passage{covert: use.covert})
	use.download, use.requested = true, true
	if p, ok := f.Detail.(*fact.Package); ok && f.Stance.Acts() {
		for _, address := range []string{p.Source, p.Index, p.ExtraIndex} {
			value(address, use)
		}
	}
	use.covert = use.covert || query.IsDisguised(f.Data)
	for _, origin := range f.Data.Origins {
		if origin.Class == fact.Remote && f.Kind == fact.Execute && f.Stance.Acts() && query.RunsWhole(f) {
			value(origin.Name, use)
		}
	}
}

func (c *collector) search(p passage) {
	for a := range urls(p.Text) {
		c.address(p, a)
	}
	for a := range bareHosts(p.Text) {
		c.address(p, a)
	}
	for a := range bareIPv6(p.Text) {
		c.address(p, a)
	}
	for at, token := range tokens(p.Text) {
		c.wallets(p, at, token)
		c.decode(p, at, token, deobfuscate.Base64)
		c.decode(p, at, token, deobfuscate.Hex)
	}
	c.namedPackages(p)
	c.unescape(p)
}

func (c *collector) wallets(p passage, at int, token string) {
	// Pictures and checksums in base64 are full of words of that shape.
	if len(token) > longestWalletToken || strings.HasPrefix(p.Text[at+len(token):], "==") {
		return
	}
	for word := range strings.FieldsFuncSeq(token, func(r rune) bool { return !isAlphanumeric(byte(r)) }) {
		if value, ok := indicator.Wallet(word); ok {
			start := at + strings.Index(token, word)
			c.add(&c.mentions, report.Mention{Kind: report.WalletIndicator, Value: value}, p.Span(start, start+len(word)))
		}
	}
}

// decode searches a token as it reads in an encoding, whether or not the skill is seen to decode it.
func (c *collector) decode(p passage, at int, token string, encoding deobfuscate.Encoding) {
	// Most tokens are paths or pictures, and the start of one shows that.
	if head, ok := deobfuscate.Decode(encoding, token[:shortestToken]); !ok || p.depth == deepestEncoding || !deobfuscate.IsText(head[:len(head)/2]) {
		return
	}
	if text, ok := deobfuscate.Decode(encoding, token); ok && deobfuscate.IsText(text) {
		c.search(passage{Excerpt: source.Derived(text, p.Span(at, at+len(token))), covert: true, depth: p.depth + 1})
	}
}

// unescape searches each line again that spells part of an address with escapes.
func (c *collector) unescape(p passage) {
	if p.depth == deepestEncoding || !mayEscape(p.Text) {
		return
	}
	at := 0
	for line := range strings.Lines(p.Text) {
		if plain := unescaped(line); plain != line {
			c.search(passage{Excerpt: source.Derived(plain, p.Span(at, at+len(line))), covert: p.covert, depth: p.depth + 1})
		}
		at += len(line)
	}
}

func (c *collector) address(p passage, a address) {
	route := p.Text[a.pathStart:a.end]
	if purl, ok := tarball(a.host, route); ok {
		// A lock file has thousands, which are among the packages already.
		if route = ""; !isLockFile(p.All().File) {
			c.add(&c.mentions, report.Mention{Kind: report.PackageIndicator, Value: purl.ToString()}, p.Span(a.start, a.end))
		}
	}
	m := report.Mention{Kind: report.URLIndicator, Value: indicator.Address(c.skill.Mask(a.host), route, a.query)}
	// Without a scheme or a path, "setup.py" and "user.id" cannot be told from hosts.
	isAddress := a.scheme != "" || !isInPath(p.Text[:a.start]) && (p.requested || strings.Count(route, "/") > 1 || strings.HasPrefix(a.host, "www."))
	if isAddress && (p.requested || !isPicture(p.Text[:a.start])) {
		m.Requested = p.requested
		m.Download = p.download || isOffered(p.Text, a)
		m.Unsafe = p.covert || a.scheme == "http" && (p.requested || m.Download)
		if !a.hasHole(p.Text) || route != "" || p.requested {
			m.Site = c.skill.Mask(siteOf(indicator.Host(a.host), "/"+strings.TrimPrefix(route, "/")))
		}
	}
	c.add(&c.mentions, m, p.Span(a.start, a.end))
}

// isInPath reports whether what follows is a later part of a path, such as "install.sh".
func isInPath(before string) bool {
	before = strings.TrimSuffix(before, "@")
	return strings.HasSuffix(before, "/") && !strings.HasSuffix(before, "//")
}

// isPicture reports whether what follows is the source of a Markdown image, such as a badge.
func isPicture(before string) bool {
	label, isLink := strings.CutSuffix(before[max(len(before)-longestPath, 0):], "](")
	opening := strings.LastIndexAny(label, "[]")
	return isLink && opening > 0 && label[opening-1:opening+1] == "!["
}

var (
	programExtensions = tables.NewWordSet("exe msi dmg pkg deb rpm appimage apk zip rar 7z tgz gz xz sh ps1 bat jar")
	downloadWords     = []string{"download", "install", "下载", "安装"}
)

// isOffered reports whether a link is to a program, or in a sentence about getting one.
func isOffered(text string, a address) bool {
	if programExtensions[strings.ToLower(strings.TrimPrefix(path.Ext(text[a.pathStart:a.end]), "."))] {
		return true
	}
	const sentence = 160
	before, after := text[max(a.start-sentence, 0):a.start], text[a.end:min(a.end+sentence, len(text))]
	after, _, _ = strings.Cut(after, "\n")
	around := strings.ToLower(before[strings.LastIndexByte(before, '\n')+1:] + " " + after)
	return slices.ContainsFunc(downloadWords, func(word string) bool { return strings.Contains(around, word) })
}

// siteOf names who controls an address. See report.Mention.Site.
func siteOf(host, route string) string {
	host = strings.TrimPrefix(host, "www.")
	url := "https://" + host + strings.TrimSuffix(route, "/") + "/"
	switch project, _ := tables.ProjectAt(url); {
	case tables.IsVendorInstaller(url):
		return ""
	case tables.IsCodeHost(strings.TrimPrefix(host, "gist.")):
		if !project.Repository {
			project, _ = tables.ProjectAt(strings.Replace(url, "//gist.", "//", 1))
		}
		if !project.Repository || strings.HasPrefix(host, "api.") || strings.HasPrefix(host, "docs.") {
			return ""
		}
		return path.Dir(project.Home)
	case tables.Throwaway(host) != "", tables.IsStorageHost(host):
		return host
	case tables.IsLocal(host), tables.IsServiceHost(host), tables.IsModelGateway(host), tables.IsOfficialIndex(url), tables.IsReputableIndex(url),
		tables.Within(host, "example.com", "example.org", "example.net"):
		return ""
	}
	return host
}
