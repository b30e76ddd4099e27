package loopback

import (
	"net"
	"runtime"
	"testing"
)

func reserve(t *testing.T) Reservation {
	t.Helper()
	reserved, err := Reserve(AnyPort)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(reserved.Release)
	return reserved
}

func TestServerComesAndGoes(t *testing.T) {
	address := reserve(t).Address
	for range 2 {
		listener, err := net.Listen("tcp", address.String())
		if err != nil {
			t.Fatal(err)
		}
		if _, err := Reserve(address.Port()); err == nil {
			t.Error("reserved a port that has a listener")
		}
		listener.Close()
	}
}

// Were the ports not held, dozens of these listeners would be given one.
func TestNobodyElseIsGivenThePort(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux can hold a port for another process")
	}
	reserved := map[string]bool{}
	for range 300 {
		address := reserve(t).Address.String()
		if reserved[address] {
			t.Fatalf("%s was reserved twice", address)
		}
		reserved[address] = true
	}
	for range 2000 {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		listener.Close()
		if reserved[listener.Addr().String()] {
			t.Fatalf("a listener was given %s", listener.Addr())
		}
	}
}
