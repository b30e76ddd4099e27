package webhook

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"time"
)

// dialTimeout leaves time to try a host's other addresses.
const dialTimeout = 5 * time.Second

var (
	// Every public IPv6 address is in this range.
	globalIPv6 = netip.MustParsePrefix("2000::/3")
	// NAT64 carries an IPv4 address in its last four bytes (RFC 6052).
	nat64 = netip.MustParsePrefix("64:ff9b::/96")
	// reserved adds to what netip knows as private, from IANA's special-purpose registries.
	reserved = []netip.Prefix{
		netip.MustParsePrefix("0.0.0.0/8"),        // this network
		netip.MustParsePrefix("100.64.0.0/10"),    // carrier NAT, VPNs and one cloud's metadata
		netip.MustParsePrefix("168.63.129.16/32"), // not IANA's: Azure's host agent
		netip.MustParsePrefix("192.0.0.0/24"),     // protocol assignments
		netip.MustParsePrefix("198.18.0.0/15"),    // benchmarking
		netip.MustParsePrefix("240.0.0.0/4"),      // future use
		netip.MustParsePrefix("2001::/23"),        // protocol assignments, Teredo among them
		netip.MustParsePrefix("2002::/16"),        // 6to4
	}
)

// guard keeps deliveries away from internal addresses. It dials the address
// that it checked, so a name that resolves differently next time gains nothing.
type guard struct {
	allowed []netip.Prefix
	resolve func(ctx context.Context, network, host string) ([]netip.Addr, error)
	dial    func(ctx context.Context, network, address string) (net.Conn, error)
}

func (g guard) transport() *http.Transport {
	transport := newTransport()
	// A proxy would resolve the name itself, unchecked.
	transport.Proxy, transport.DialContext = nil, g.dialContext
	return transport
}

func (g guard) dialContext(ctx context.Context, network, address string) (net.Conn, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	candidates, err := g.resolve(ctx, "ip", host)
	if err != nil {
		return nil, err
	}
	err = fmt.Errorf("%s is a loopback, private or link-local address, and --webhook-allow does not list it", host)
	for _, ip := range candidates {
		if !g.permits(ip) {
			continue
		}
		var conn net.Conn
		attempt, cancel := context.WithTimeout(ctx, dialTimeout)
		conn, err = g.dial(attempt, network, net.JoinHostPort(ip.Unmap().String(), port))
		cancel()
		if err == nil {
			return conn, nil
		}
	}
	return nil, err
}

func (g guard) permits(ip netip.Addr) bool {
	// No prefix contains an address that has a zone or is mapped.
	ip = ip.WithZone("").Unmap()
	if nat64.Contains(ip) {
		ip = netip.AddrFrom4([4]byte(ip.AsSlice()[12:]))
	}
	holds := func(p netip.Prefix) bool { return p.Contains(ip) }
	public := ip.IsGlobalUnicast() && !ip.IsPrivate() && (ip.Is4() || globalIPv6.Contains(ip)) && !slices.ContainsFunc(reserved, holds)
	return public || slices.ContainsFunc(g.allowed, holds)
}
