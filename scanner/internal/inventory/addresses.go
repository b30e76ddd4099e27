package inventory

import (
	"iter"
	"net/netip"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/publicsuffix"

	"github.com/skillvet/skillvet/scanner/internal/fact"
)

const (
	longestHost = 253
	longestPath = 300
	// longestLogin bounds the search for the "@" that ends a user's name and password.
	longestLogin = 2000
)

// address is a URL or a bare host in a text.
type address struct {
	// scheme is empty for a bare host.
	scheme, host string
	// text[pathStart:end] is the path, without a query.
	start, pathStart, end int
	query                 string
}

// urls yields each address that has a scheme.
func urls(text string) iter.Seq[address] {
	return func(yield func(address) bool) {
		for at := 0; ; {
			next := strings.Index(text[at:], "://")
			if next < 0 {
				return
			}
			colon := at + next
			start := colon
			for start > at && colon-start < 10 && isAlphanumeric(text[start-1]) {
				start--
			}
			at = colon + len("://")
			if a, ok := readURL(text, at); ok && start < colon {
				a.start, a.scheme = start, strings.ToLower(text[start:colon])
				if !yield(a) {
					return
				}
			}
		}
	}
}

func readURL(text string, at int) (address, bool) {
	authority := text[at:min(len(text), at+longestLogin)]
	if end := strings.IndexAny(authority, "/\\?# \t\n\"'`<>"); end >= 0 {
		authority = authority[:end]
	}
	login := strings.LastIndexByte(authority, '@') + 1
	at, authority = at+login, authority[login:]
	if inner, ok := strings.CutPrefix(authority, "["); ok {
		inner, _, closed := strings.Cut(inner, "]")
		if _, err := netip.ParseAddr(inner); err != nil || !closed {
			return address{}, false
		}
		return withPath(text, inner, at+len(inner)+len("[]")), true
	}
	// Prose in Chinese follows an ASCII host without a space.
	end, dotted := 0, false
	for end < len(authority) {
		r, size := utf8.DecodeRuneInString(authority[end:])
		foreign := r >= utf8.RuneSelf && unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit, unicode.Cf)
		prose := dotted && unicode.Is(unicode.Han, r) && authority[end-1] != '.' && authority[end-1] < utf8.RuneSelf
		if inHost := r < utf8.RuneSelf && isHostByte(byte(r)) || foreign && !prose; !inHost {
			break
		}
		end, dotted = end+size, dotted || r == '.'
	}
	host := strings.Trim(authority[:end], ".")
	// A number alone is an IPv4 address to most clients.
	isNumber := len(host) >= 8 && (strings.Trim(host, "0123456789") == "" || strings.HasPrefix(host, "0x"))
	return withPath(text, host, at+end), len(host) <= longestHost && (strings.Contains(host, ".") || isNumber)
}

// withPath reads the port and path that follow a host.
func withPath(text, host string, at int) address {
	if at < len(text) && text[at] == ':' {
		for at++; at < len(text) && isDigit(text[at]); {
			at++
		}
	}
	a := address{host: strings.ToLower(host), pathStart: at, end: at}
	if at < len(text) && text[at] == '/' {
		path := text[at:min(len(text), at+longestPath)]
		if end := strings.IndexFunc(path, endsPath); end >= 0 {
			path = path[:end]
		}
		a.end += len(strings.TrimRight(path, ".:!_"))
	}
	if query, ok := strings.CutPrefix(text[a.end:min(len(text), a.end+longestPath)], "?"); ok {
		if end := strings.IndexFunc(query, func(r rune) bool { return r != '&' && r != ';' && endsPath(r) }); end >= 0 {
			query = query[:end]
		}
		a.query = strings.TrimRight(query, ".:!;")
	}
	return a
}

func endsPath(r rune) bool {
	return r <= ' ' || r >= utf8.RuneSelf || strings.ContainsRune("?#\"'`<>()[]{}|\\^$*,;&", r)
}

// bareHosts yields the domain names and IP addresses that have no scheme. A
// name such as "setup.py" cannot be told from one, and is yielded too.
func bareHosts(text string) iter.Seq[address] {
	return func(yield func(address) bool) {
		for end := 0; ; {
			dot := strings.IndexByte(text[end:], '.')
			if dot < 0 {
				return
			}
			start := end + dot
			for start > end && isHostByte(text[start-1]) {
				start--
			}
			for end += dot; end < len(text) && isHostByte(text[end]); {
				end++
			}
			host := strings.Trim(text[start:end], ".-_")
			isCall := end < len(text) && text[end] == '('
			previous, _ := utf8.DecodeLastRuneInString(text[:start])
			if isCall || previous >= utf8.RuneSelf && unicode.In(previous, unicode.Latin, unicode.Cyrillic, unicode.Greek) || isAfterScheme(text[:start]) || !isHost(host) {
				continue
			}
			a := withPath(text, host, end)
			if strings.HasSuffix(text[:start], "git@") && strings.HasPrefix(text[end:], ":") {
				// Git's short form for SSH has a colon where the path starts.
				rest := withPath("/"+text[end+1:min(len(text), end+longestPath)], host, 0)
				a.pathStart, a.end = end+1, end+max(rest.end, 1)
			}
			if a.start = start; !yield(a) {
				return
			}
		}
	}
}

// isAfterScheme reports whether urls has yielded what follows.
func isAfterScheme(before string) bool {
	scheme, ok := strings.CutSuffix(before, "://")
	return ok && scheme != "" && isAlphanumeric(scheme[len(scheme)-1])
}

func isHost(name string) bool {
	dot := strings.LastIndexByte(name, '.')
	if dot < 1 || len(name) > longestHost || strings.Contains(name, "..") {
		return false
	}
	if isDigit(name[dot+1]) {
		_, err := netip.ParseAddr(name)
		return err == nil
	}
	top := strings.ToLower(name[dot+1:])
	_, delegated := publicsuffix.PublicSuffix(top)
	return delegated || slices.Contains([]string{"invalid", "example", "test"}, top)
}

// bareIPv6 yields the global IPv6 addresses that are not in a URL.
func bareIPv6(text string) iter.Seq[address] {
	return func(yield func(address) bool) {
		const firstGroup = len("2001")
		for at := firstGroup; at < len(text); at++ {
			colon := strings.IndexByte(text[at:], ':')
			if colon < 0 {
				return
			}
			at += colon
			start, end := at-firstGroup, at
			if text[start] != '2' || start > 0 && (isAlphanumeric(text[start-1]) || text[start-1] == ':') {
				continue
			}
			for end < len(text) && (isAlphanumeric(text[end]) || text[end] == ':') {
				end++
			}
			if _, err := netip.ParseAddr(text[start:end]); err == nil && !yield(address{host: strings.ToLower(text[start:end]), start: start, pathStart: end, end: end}) {
				return
			}
			at = end
		}
	}
}

// shortestToken is the length of "https://a.co" in base64.
const shortestToken = 16

// tokens yields the offset and text of each long run of the letters of base64.
func tokens(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for start, at := 0, 0; at <= len(text); at++ {
			if at < len(text) && byteClasses[text[at]]&inToken != 0 {
				continue
			}
			if at-start >= shortestToken && !yield(start, text[start:at]) {
				return
			}
			start = at + 1
		}
	}
}

const (
	alphanumeric = 1 << iota
	inHost
	inToken
)

var byteClasses = func() (classes [256]uint8) {
	for _, b := range []byte("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz") {
		classes[b] = alphanumeric | inHost | inToken
	}
	classes['-'], classes['_'], classes['.'] = inHost|inToken, inHost|inToken, inHost
	classes['+'], classes['/'] = inToken, inToken
	return classes
}()

func isDigit(b byte) bool        { return b >= '0' && b <= '9' }
func isAlphanumeric(b byte) bool { return byteClasses[b]&alphanumeric != 0 }
func isHostByte(b byte) bool     { return byteClasses[b]&inHost != 0 }

// hasHole reports whether the rest of an address is only known at run time.
func (a address) hasHole(text string) bool {
	return strings.HasPrefix(text[a.end:], fact.Hole) || a.end < len(text) && strings.IndexByte("${<", text[a.end]) >= 0
}
