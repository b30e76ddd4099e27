package indicator

import (
	"net/netip"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"
)

// Host spells a host as a resolver would read it: in lower-case ASCII, and an
// IP address in its usual form.
func Host(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return r >= utf8.RuneSelf }) {
		// A name that IDNA refuses is still mapped as far as it goes.
		name, _ = idna.Lookup.ToASCII(name)
	}
	name = strings.Trim(strings.ToLower(name), ".")
	if ip, ok := parseIP(name); ok {
		return ip.String()
	}
	return name
}

// parseIP also reads the decimal, octal and hexadecimal forms of inet_aton, which most clients accept.
func parseIP(host string) (netip.Addr, bool) {
	if host == "" || host[0] > '9' && !strings.Contains(host, ":") {
		return netip.Addr{}, false
	}
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.Unmap().WithZone(""), true
	}
	parts := strings.Split(host, ".")
	if len(parts) > 4 {
		return netip.Addr{}, false
	}
	var whole uint64
	for i, part := range parts {
		bits, shift := 8, 24-8*i
		if i == len(parts)-1 {
			bits, shift = 32-8*i, 0
		}
		n, err := strconv.ParseUint(part, 0, bits)
		if err != nil {
			return netip.Addr{}, false
		}
		whole |= n << shift
	}
	return netip.AddrFrom4([4]byte{byte(whole >> 24), byte(whole >> 16), byte(whole >> 8), byte(whole)}), true
}

const (
	// shortestSecret is the length from which a segment of a path may be a token.
	shortestSecret = 16
	mostSegments   = 16
)

// Address spells a URL as "host/segment/segment/", without scheme, port or
// case, so that a URL's prefixes are prefixes of the text. A query is one more
// segment. It and any long segment are hashed, because they can hold a secret.
func Address(host, route, query string) string {
	if plain, err := url.PathUnescape(route); err == nil {
		route = plain
	}
	segments := strings.FieldsFunc(path.Clean("/"+strings.ToLower(route)), func(r rune) bool { return r == '/' })
	segments = segments[:min(len(segments), mostSegments)]
	for i, segment := range segments {
		segments[i] = strings.TrimSuffix(segment, ".git")
		if len(segments[i]) >= shortestSecret || strings.ContainsFunc(segment, func(r rune) bool { return r <= ' ' || r > '~' }) {
			segments[i] = "#" + Digest(segments[i])[:shortestSecret]
		}
	}
	if query != "" {
		parameters := strings.Split(strings.ReplaceAll(query, "&amp;", "&"), "&")
		slices.Sort(parameters)
		segments = append(segments, "?"+Digest(strings.Join(parameters, "&"))[:shortestSecret])
	}
	return strings.Join(append([]string{Host(host)}, segments...), "/") + "/"
}

// mirrors maps the other addresses of an account to its page on the code host.
var mirrors = [][2]string{
	{"raw.githubusercontent.com/", "github.com/"},
	{"gist.githubusercontent.com/", "github.com/"},
	{"gist.github.com/", "github.com/"},
	{"raw.github.com/", "github.com/"},
	{"codeload.github.com/", "github.com/"},
	{"api.github.com/repos/", "github.com/"},
	{"cdn.jsdelivr.net/gh/", "github.com/"},
	{"ghcr.io/", "github.com/"},
	{"hf.co/", "huggingface.co/"},
	{"huggingface.co/datasets/", "huggingface.co/"},
	{"huggingface.co/spaces/", "huggingface.co/"},
}

// home returns the address on the code host that another address serves, or "".
func home(address string) string {
	for _, mirror := range mirrors {
		if rest, ok := strings.CutPrefix(address, mirror[0]); ok && rest != "" {
			return mirror[1] + rest
		}
	}
	host, rest, _ := strings.Cut(address, "/")
	for _, site := range []string{"github", "gitlab"} {
		if account, ok := strings.CutSuffix(host, "."+site+".io"); ok {
			return Address(site+".com", account, "") + rest
		}
	}
	return ""
}

// IsCodeHost reports whether a host serves the accounts of many people.
func IsCodeHost(host string) bool {
	return slices.Contains([]string{"gitlab.com", "bitbucket.org", "codeberg.org", "gitee.com", "githubusercontent.com"}, host) ||
		slices.ContainsFunc(mirrors, func(mirror [2]string) bool {
			return strings.HasPrefix(mirror[0], host+"/") || mirror[1] == host+"/"
		})
}

// Wallet returns the digest by which a wallet's address is compared, since a
// secret can look like one. It reports false unless the word has the length and
// the letters of an address, on any chain.
func Wallet(word string) (string, bool) {
	if len(word) < 25 || len(word) > 110 {
		return "", false
	}
	word = strings.ToLower(word)
	if strings.Trim(word, "0123456789abcdef") == "" || !strings.ContainsAny(word, "0123456789") ||
		strings.ContainsFunc(word, func(r rune) bool { return (r < '0' || r > '9') && (r < 'a' || r > 'z') }) {
		return "", false
	}
	return Digest(word), true
}
