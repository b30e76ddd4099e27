//go:build !linux

package loopback

import (
	"fmt"
	"net"
	"net/netip"
)

// Reserve only checks that the port is free: holding it here would keep the server out too.
func Reserve(port uint16) (Reservation, error) {
	probe, err := net.ListenTCP("tcp4", net.TCPAddrFromAddrPort(netip.AddrPortFrom(localhost, port)))
	if err != nil {
		return Reservation{}, fmt.Errorf("reserve a port: %w", err)
	}
	defer probe.Close()
	return Reservation{Address: netip.AddrPortFrom(localhost, uint16(probe.Addr().(*net.TCPAddr).Port))}, nil
}
