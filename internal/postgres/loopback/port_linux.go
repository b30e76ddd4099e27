package loopback

import (
	"fmt"
	"net/netip"
	"sync"
	"syscall"
)

// Reserve holds the port with a socket that is bound and never listens. Linux
// lets a server share it if both set SO_REUSEADDR, as Go and PostgreSQL do.
func Reserve(port uint16) (Reservation, error) {
	socket, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0)
	if err != nil {
		return Reservation{}, fmt.Errorf("reserve a port: %w", err)
	}
	release := sync.OnceFunc(func() { _ = syscall.Close(socket) })
	if port, err = bind(socket, port); err != nil {
		release()
		return Reservation{}, fmt.Errorf("reserve a port: %w", err)
	}
	return Reservation{Address: netip.AddrPortFrom(localhost, port), release: release}, nil
}

func bind(socket int, port uint16) (uint16, error) {
	if err := syscall.SetsockoptInt(socket, syscall.SOL_SOCKET, syscall.SO_REUSEADDR, 1); err != nil {
		return 0, err
	}
	if err := syscall.Bind(socket, &syscall.SockaddrInet4{Addr: localhost.As4(), Port: int(port)}); err != nil {
		return 0, err
	}
	bound, err := syscall.Getsockname(socket)
	if err != nil {
		return 0, err
	}
	return uint16(bound.(*syscall.SockaddrInet4).Port), nil
}
