package indicator

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"regexp"
	"strings"
	"unicode"

	"github.com/package-url/packageurl-go"
	"golang.org/x/net/publicsuffix"

	"github.com/skillvet/skillvet/scanner/report"
)

// Kinds lists the kinds that a threat list holds.
var Kinds = []report.IndicatorKind{
	report.HostIndicator, report.URLIndicator, report.RangeIndicator, report.FileIndicator, report.PackageIndicator, report.WalletIndicator,
}

// Indicator is a value that somebody gave.
type Indicator struct {
	Key
	// Text is the value as it is shown. It parses to the same Key.
	Text string
}

const longestText = 500

// Parse reads a value of a kind, which may be defanged. An empty kind is
// guessed. The result has a narrower or wider kind where the value shows one: a
// URL without a path is a host, and a host with a mask is a range.
func Parse(kind report.IndicatorKind, text string) (Indicator, error) {
	text = asCIDR(refang(text))
	if text == "" || len(text) > longestText {
		return Indicator{}, fmt.Errorf("a value has 1 to %d characters", longestText)
	}
	kind = cmp.Or(kind, guess(text))
	switch kind {
	case report.HostIndicator, report.URLIndicator:
		if _, err := netip.ParsePrefix(text); err == nil {
			return parseRange(text)
		}
		return parseAddress(kind, text)
	case report.RangeIndicator:
		return parseRange(text)
	case report.FileIndicator, report.PayloadIndicator:
		match := sha256Text.FindStringSubmatch(strings.ToLower(text))
		if match == nil {
			return Indicator{}, fmt.Errorf("%q is not a SHA-256 digest, which has 64 hex digits", text)
		}
		return Indicator{Key{kind, match[1]}, match[1]}, nil
	case report.PackageIndicator:
		return parsePackage(text)
	case report.WalletIndicator:
		// A payment link or a CashAddr has its chain before the address.
		text = text[strings.LastIndexByte(text, ':')+1:]
		value, ok := Wallet(text)
		if !ok {
			return Indicator{}, fmt.Errorf("%q is not a wallet's address, which has 25 to 110 letters and digits", text)
		}
		return Indicator{Key{kind, value}, text}, nil
	}
	return Indicator{}, fmt.Errorf("the kind is %q; use host, url, ip_range, file, package or wallet", kind)
}

var (
	defanged = regexp.MustCompile(`(?i) ?[\[({](\.|dot|:|://|/|@|at)[\])}] ?|\\\.`)
	scheme   = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+\[\]*]*://`)

	sha256Text = regexp.MustCompile(`^(?:sha-?256[:= ] *)?([0-9a-f]{64})$`)
	hexDigest  = regexp.MustCompile(`^[0-9a-f]{32,}$`)
	// bracketed is a value in parentheses, alone or as the target of a Markdown link.
	bracketed = regexp.MustCompile(`^(?:\[[^\]]*\])?\((\S+)\)$`)
	hostName  = regexp.MustCompile(`^[a-z0-9_-]+(\.[a-z0-9_-]+)+$`)
)

// refang undoes what reports do to keep a value from being a link, and drops what comes along when one is copied.
func refang(text string) string {
	text = strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, text)
	text = defanged.ReplaceAllStringFunc(text, func(mark string) string {
		mark = strings.ToLower(strings.Trim(mark, ` []{}()\`))
		return cmp.Or(map[string]string{"dot": ".", "at": "@"}[mark], mark)
	})
	text = strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("<>\"'`“”,;", r) })
	return bracketed.ReplaceAllString(text, "$1")
}

func guess(text string) report.IndicatorKind {
	_, isWallet := Wallet(text)
	_, _, hasEcosystem := cutEcosystem(text)
	switch {
	// Another digest, such as MD5, would otherwise pass for a package and match nothing.
	case sha256Text.MatchString(strings.ToLower(text)), hexDigest.MatchString(strings.ToLower(text)):
		return report.FileIndicator
	case ipSpan.MatchString(text):
		return report.RangeIndicator
	case isWallet:
		return report.WalletIndicator
	case hasEcosystem, strings.HasPrefix(text, "pkg:"), strings.HasPrefix(text, "@"), strings.Contains(text, "=="), !strings.ContainsAny(text, ".:"):
		return report.PackageIndicator
	}
	return report.URLIndicator
}

func parseAddress(kind report.IndicatorKind, text string) (Indicator, error) {
	rest, _, _ := strings.Cut(scheme.ReplaceAllString(text, ""), "#")
	if ssh, ok := strings.CutPrefix(text, "git@"); ok {
		rest = strings.Replace(ssh, ":", "/", 1)
	}
	rest, query, _ := strings.Cut(rest, "?")
	authority, route, _ := strings.Cut(rest, "/")
	route = strings.Trim(strings.TrimSuffix(route, "*"), "/")
	host := authority[strings.LastIndexByte(authority, '@')+1:]
	if inner, ok := strings.CutPrefix(host, "["); ok {
		host, _, _ = strings.Cut(inner, "]")
	} else if strings.Count(host, ":") == 1 {
		host, _, _ = strings.Cut(host, ":")
	}
	host = withoutWWW(Host(strings.TrimPrefix(host, "*")))
	ip, err := netip.ParseAddr(host)
	if err != nil && (!hostName.MatchString(host) || len(host) > 253) {
		return Indicator{}, fmt.Errorf("%q has no host name or IP address", text)
	}
	address := Address(host, route, query)
	if address == host+"/" || kind == report.HostIndicator && !IsCodeHost(host) {
		return Indicator{Key{report.HostIndicator, host}, host}, nil
	}
	if ip.Is6() {
		host = "[" + host + "]"
	}
	shown := strings.TrimSuffix(host+"/"+route+"?"+query, "?")
	return Indicator{Key{report.URLIndicator, cmp.Or(home(address), address)}, shown}, nil
}

// ecosystems maps the usual names of registries to their types of package URL.
var ecosystems = map[string]string{
	"npm": packageurl.TypeNPM, "pypi": packageurl.TypePyPi, "pip": packageurl.TypePyPi, "cargo": packageurl.TypeCargo, "crates": packageurl.TypeCargo,
	"gem": packageurl.TypeGem, "rubygems": packageurl.TypeGem, "go": packageurl.TypeGolang, "golang": packageurl.TypeGolang,
	"brew": "brew", "apt": packageurl.TypeDebian,
}

func cutEcosystem(text string) (ecosystem, rest string, ok bool) {
	if at := strings.IndexAny(text, ":/"); at > 0 {
		if ecosystem, ok = ecosystems[strings.ToLower(text[:at])]; ok {
			return ecosystem, text[at+1:], true
		}
	}
	return "", text, false
}

var (
	packageText    = regexp.MustCompile(`^(@?\w[\w./+-]*)(?:(?:@|==)(\w[\w.+!-]*))?$`)
	pypiSeparators = regexp.MustCompile(`[-_.]+`)
)

// PyPIName normalises a name as PEP 503 does.
func PyPIName(name string) string { return pypiSeparators.ReplaceAllString(strings.ToLower(name), "-") }

func parsePackage(text string) (Indicator, error) {
	ecosystem, rest, _ := cutEcosystem(strings.TrimPrefix(text, "pkg:"))
	if purl, err := packageurl.FromString(text); err == nil && purl.Name != "" {
		ecosystem, rest = purl.Type, strings.TrimSuffix(packageName(purl)+"@"+purl.Version, "@")
	}
	match := packageText.FindStringSubmatch(rest)
	if match == nil {
		return Indicator{}, fmt.Errorf("%q is not a package such as pkg:npm/name, pkg:pypi/name@1.2.3 or a name alone", text)
	}
	name, version := match[1], match[2]
	if ecosystem == "" && version != "" {
		return Indicator{}, fmt.Errorf("%q has a version but no registry; write it as pkg:npm/%s@%s or pkg:pypi/%[2]s@%[3]s", text, name, version)
	}
	if ecosystem == packageurl.TypePyPi {
		name = PyPIName(name)
	}
	shown := name
	if ecosystem != "" {
		slash := strings.LastIndexByte(name, '/')
		shown = packageurl.NewPackageURL(ecosystem, name[:max(slash, 0)], name[slash+1:], version, nil, "").ToString()
	}
	return Indicator{packageKey(name, ecosystem, version), shown}, nil
}

// CheckBreadth refuses a value that would match much of the internet, which is sure to be a slip.
func (i Indicator) CheckBreadth() error {
	if suffix, delegated := publicsuffix.PublicSuffix(i.Text); i.Kind == report.HostIndicator && delegated && suffix == i.Text {
		return fmt.Errorf("anyone can register a name under %s; give a whole domain", i.Text)
	}
	if prefix, err := netip.ParsePrefix(i.Text); i.Kind == report.RangeIndicator && err == nil && prefix.Bits() < 8 {
		return errors.New("a range has a mask of at least 8 bits")
	}
	return nil
}

// IsShared reports whether strangers can publish under the value.
func (i Indicator) IsShared() bool {
	suffix, _ := publicsuffix.PublicSuffix(i.Text)
	return i.Kind == report.HostIndicator && (IsCodeHost(i.Text) || suffix == i.Text)
}

// Readings lists what a pasted value may mean, narrowest first. Unless the
// kind says otherwise, a URL also stands for its host, or on a code host
// for its repository and account, and a digest for a payload.
func Readings(kind report.IndicatorKind, text string) ([]Indicator, error) {
	loose := kind == "" || kind == report.HostIndicator
	if loose {
		kind = ""
	}
	first, err := Parse(kind, text)
	if err != nil {
		return nil, err
	}
	readings := []Indicator{first}
	switch {
	case first.Kind == report.FileIndicator && loose:
		readings = append(readings, Indicator{Key{report.PayloadIndicator, first.Value}, first.Text})
	case first.Kind == report.URLIndicator && loose:
		plain, _, _ := strings.Cut(first.Text, "?")
		for _, kind := range []report.IndicatorKind{report.URLIndicator, report.HostIndicator} {
			if wider, err := Parse(kind, plain); err == nil && wider != readings[len(readings)-1] {
				readings = append(readings, wider)
			}
		}
		readings = append(readings, homesOf(first.Key, plain)...)
	case first.Kind == report.PackageIndicator && loose && !strings.ContainsAny(first.Text, ":/"):
		// A machine on a private network has such a name.
		readings = append([]Indicator{{Key{report.HostIndicator, Host(first.Text)}, Host(first.Text)}}, readings...)
	}
	return readings, nil
}

// homesOf lists the repository and then the account that a URL on a code host lies under.
func homesOf(key Key, text string) (homes []Indicator) {
	const hostAccountRepository = 3
	for IsCodeHost(HostOf(key.Value)) && strings.Contains(text, "/") {
		text = text[:strings.LastIndexByte(text, '/')]
		home, err := Parse(report.URLIndicator, text)
		if err == nil && home.Kind == report.URLIndicator && strings.HasPrefix(key.Value, home.Value) && strings.Count(home.Value, "/") <= hostAccountRepository {
			homes = append(homes, home)
		}
	}
	return homes
}
