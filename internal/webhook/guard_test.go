package webhook

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"github.com/skillvet/skillvet/internal/store"
)

// fakeNetwork answers lookups from a list and refuses every dial, so no connection is opened.
type fakeNetwork struct {
	// answers holds the addresses of each lookup in turn.
	answers []string
	dialled []string
}

func (n *fakeNetwork) guard(allowed ...netip.Prefix) guard {
	return guard{
		allowed: allowed,
		resolve: func(context.Context, string, string) (ips []netip.Addr, _ error) {
			for text := range strings.FieldsSeq(n.answers[0]) {
				ips = append(ips, netip.MustParseAddr(text))
			}
			n.answers = n.answers[1:]
			return ips, nil
		},
		dial: func(_ context.Context, _, address string) (net.Conn, error) {
			n.dialled = append(n.dialled, address)
			return nil, errors.New("the fake dialer refuses")
		},
	}
}

// attempt sends an event to an admin's endpoint, and returns why that failed.
func attempt(t *testing.T, g guard) string {
	s := &Service{guarded: newClient(g.transport())}
	endpoint := store.WebhookEndpoint{URL: "https://hooks.example.invalid/in?key=hush", Secret: newSecret()}
	failure := s.send(t.Context(), endpoint, store.Event{PublicID: newEventID()}).failure
	if strings.Contains(failure, "hush") {
		t.Errorf("the failure repeats the address: %s", failure)
	}
	return failure
}

func TestGuardDialsNoInternalAddress(t *testing.T) {
	for address := range strings.FieldsSeq(`127.0.0.1 127.9.9.9 0.0.0.0 0.1.2.3 10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1
		169.254.1.1 100.64.0.1 192.0.0.9 198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255
		:: ::1 fe80::1 fe80::1%eth0 fc00::1 fd00::1 fec0::1 ff02::1 ::ffff:127.0.0.1 ::ffff:10.0.0.1 ::10.0.0.1
		64:ff9b::10.0.0.1 64:ff9b:1::1 2002:a00:1:: 2001::1 2002:a00:1::%eth0`) {
		network := &fakeNetwork{answers: []string{address}}
		if failure := attempt(t, network.guard()); len(network.dialled) > 0 || !strings.Contains(failure, "--webhook-allow") {
			t.Errorf("%s: dialled %v and failed with %q", address, network.dialled, failure)
		}
	}
}

func TestGuardDialsOnlyTheAddressesThatItChecked(t *testing.T) {
	network := &fakeNetwork{answers: []string{"10.0.0.1 ::ffff:203.0.113.7 2001:db8::1 64:ff9b::cb00:7107", "127.0.0.1"}}
	g := network.guard()
	attempt(t, g)
	// The name now points inward.
	attempt(t, g)
	if want := []string{"203.0.113.7:443", "[2001:db8::1]:443", "[64:ff9b::cb00:7107]:443"}; !slices.Equal(network.dialled, want) {
		t.Errorf("dialled %v, want %v", network.dialled, want)
	}
}

func TestOperatorAllowsARange(t *testing.T) {
	network := &fakeNetwork{answers: []string{"10.2.0.1 10.1.0.1 127.0.0.1"}}
	attempt(t, network.guard(netip.MustParsePrefix("10.1.0.0/16")))
	if want := []string{"10.1.0.1:443"}; !slices.Equal(network.dialled, want) {
		t.Errorf("dialled %v, want %v", network.dialled, want)
	}
}

func TestGuardUsesNoProxy(t *testing.T) {
	if (guard{}).transport().Proxy != nil {
		t.Error("a proxy would resolve the name unchecked")
	}
}
