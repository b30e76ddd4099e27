// Package loopback finds a port for another process to listen on.
package loopback

import "net/netip"

// AnyPort asks Reserve for whichever port is free.
const AnyPort = 0

var localhost = netip.AddrFrom4([4]byte{127, 0, 0, 1})

// Reservation is a TCP port on 127.0.0.1 that nothing listened on when it was
// made. On Linux the system gives it to no other connection or listener until
// Release, while a server that asks for it by number can come and go.
type Reservation struct {
	Address netip.AddrPort
	release func()
}

// Release gives the port back. It does nothing to a server that listens there.
func (r Reservation) Release() {
	if r.release != nil {
		r.release()
	}
}
