package indicator

import (
	"fmt"
	"net/netip"
	"regexp"
	"strings"
)

var (
	// ipSpan is a first and a last address, as WHOIS gives a network.
	ipSpan     = regexp.MustCompile(`^(\d+(?:\.\d+){3}) *[-–] *(\d+(?:\.\d+){3})$`)
	ipWildcard = regexp.MustCompile(`^\d+(\.\d+){0,2}(\.\*){1,3}$`)
)

// asCIDR rewrites a span or a wildcard that is exactly one network. It returns any other text unchanged.
func asCIDR(text string) string {
	var first, last string
	if span := ipSpan.FindStringSubmatch(text); span != nil {
		first, last = span[1], span[2]
	} else if ipWildcard.MatchString(text) {
		first, last = strings.ReplaceAll(text, "*", "0"), strings.ReplaceAll(text, "*", "255")
	} else {
		return text
	}
	// No prefix contains an address that does not parse.
	low, _ := netip.ParseAddr(first)
	high, _ := netip.ParseAddr(last)
	for bits := range 33 {
		if prefix := netip.PrefixFrom(low, bits); prefix == prefix.Masked() && prefix.Contains(high) && !prefix.Contains(high.Next()) {
			return prefix.String()
		}
	}
	return text
}

func parseRange(text string) (Indicator, error) {
	prefix, err := netip.ParsePrefix(text)
	if ip, single := netip.ParseAddr(text); single == nil {
		prefix, err = ip.Unmap().Prefix(ip.Unmap().BitLen())
	}
	if err != nil {
		return Indicator{}, fmt.Errorf("%q is not an IP range such as 203.0.113.0/24", text)
	}
	return Indicator{rangeKey(prefix), prefix.Masked().String()}, nil
}
