// Package indicator spells hosts, URLs, IP ranges, digests, packages and
// wallets in one way, so that what a moderator pastes compares with what a skill
// holds. These spellings are stored: a change to one needs a new index.
package indicator

import (
	"fmt"
	"iter"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/package-url/packageurl-go"

	"github.com/skillvet/skillvet/scanner/report"
)

// Key is a value as it is compared and indexed.
type Key struct {
	Kind  report.IndicatorKind
	Value string
}

// IsPrefix reports whether the key stands for all keys that start with it.
func (k Key) IsPrefix() bool {
	return k.Kind == report.URLIndicator || k.Kind == report.RangeIndicator || k.Kind == report.PackageIndicator
}

// End is the least value, in bytes, above all those that the key stands for.
func (k Key) End() string {
	if k.IsPrefix() {
		return k.Value + "\x7f"
	}
	return k.Value + "\x01"
}

// Covering yields the key, and each shorter one that stands for it.
func (k Key) Covering() iter.Seq[Key] {
	return func(yield func(Key) bool) {
		for end := len(k.Value); end > 0; end-- {
			whole, boundary := end == len(k.Value), k.Kind == report.RangeIndicator || k.Value[end-1] == '/'
			if (whole || k.IsPrefix() && boundary) && !yield(Key{k.Kind, k.Value[:end]}) {
				return
			}
		}
	}
}

// Mentions lists all that a scanned skill can be matched by: what it names, its packages and its files.
func Mentions(rep report.Report) []report.Mention {
	var all []report.Mention
	if rep.Inventory != nil {
		all = slices.Clone(rep.Inventory.Mentions)
	}
	for _, p := range rep.Packages {
		all = append(all, report.Mention{Kind: report.PackageIndicator, Value: p.PURL, Path: p.Path, Line: p.Line, Requested: true})
	}
	for _, file := range rep.Coverage {
		if file.SHA256 != "" {
			all = append(all, report.Mention{Kind: report.FileIndicator, Value: file.SHA256, Path: file.Path, Line: 1})
		}
	}
	return all
}

// HostOf returns the host of an address that Address has spelt.
func HostOf(address string) string {
	host, _, _ := strings.Cut(address, "/")
	return host
}

// longestKey keeps a key within what an index takes. The end of a URL is lost, so its prefixes still match.
const longestKey = 600

// Keys lists the keys under which a mention is found.
func Keys(m report.Mention) []Key {
	var keys []Key
	switch m.Kind {
	case report.URLIndicator:
		keys = addressKeys(m.Value)
	case report.PackageIndicator:
		keys = packageKeys(m.Value)
	default:
		keys = []Key{{m.Kind, m.Value}}
	}
	for i, key := range keys {
		keys[i].Value = strings.ToValidUTF8(key.Value[:min(len(key.Value), longestKey)], "")
	}
	return keys
}

func addressKeys(address string) (keys []Key) {
	host, route, _ := strings.Cut(address, "/")
	if ip, err := netip.ParseAddr(host); err == nil {
		keys = append(keys, Key{report.HostIndicator, host}, rangeKey(netip.PrefixFrom(ip, ip.BitLen())))
	} else {
		for domain := host; strings.Contains(domain, "."); _, domain, _ = strings.Cut(domain, ".") {
			keys = append(keys, Key{report.HostIndicator, domain})
		}
	}
	address = withoutWWW(host) + "/" + route
	if route != "" {
		keys = append(keys, Key{report.URLIndicator, address})
	}
	if other := home(address); other != "" {
		keys = append(keys, Key{report.URLIndicator, other})
	}
	return keys
}

func withoutWWW(host string) string {
	if rest, ok := strings.CutPrefix(host, "www."); ok && strings.Contains(rest, ".") {
		return withoutWWW(rest)
	}
	return host
}

// rangeKey writes the bits out, so that a range is a prefix of its addresses.
func rangeKey(prefix netip.Prefix) Key {
	var bits []byte
	for _, b := range prefix.Addr().AsSlice() {
		bits = fmt.Appendf(bits, "%08b", b)
	}
	return Key{report.RangeIndicator, fmt.Sprintf("%d/%s", prefix.Addr().BitLen(), bits[:prefix.Bits()])}
}

func packageKeys(text string) (keys []Key) {
	purl, err := packageurl.FromString(text)
	if err != nil {
		return nil
	}
	name := packageName(purl)
	keys = append(keys, packageKey(name, purl.Type, purl.Version))
	if purl.Type == packageurl.TypePyPi && strings.Contains(name, "-") {
		// An entry that names no ecosystem cannot be normalised as PyPI does it.
		for _, separator := range []string{"_", "."} {
			keys = append(keys, packageKey(strings.ReplaceAll(name, "-", separator), purl.Type, purl.Version))
		}
	}
	return keys
}

func packageName(purl packageurl.PackageURL) string {
	return strings.TrimPrefix(purl.Namespace+"/"+purl.Name, "/")
}

// packageKey puts the name first, so that a name alone is a prefix of it in any ecosystem and version.
func packageKey(name, ecosystem, version string) Key {
	key := Key{Kind: report.PackageIndicator}
	for _, part := range []string{name, ecosystem, strings.TrimPrefix(version, "v")} {
		if part == "" {
			break
		}
		key.Value += url.PathEscape(strings.ToLower(part)) + "/"
	}
	return key
}
