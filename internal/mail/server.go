package mail

import (
	"cmp"
	"errors"
	"net"
	"net/url"
	"strconv"
)

type security int

const (
	startTLS security = iota
	implicitTLS
	noTLS
)

// server is what an SMTP URL says.
type server struct {
	host     string
	port     int
	user     *url.Userinfo
	security security
}

// parseServer never quotes the address, which may hold a password.
func parseServer(address string) (server, error) {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "smtp" && u.Scheme != "smtps" || u.Hostname() == "" || len(u.Path) > 1 || u.Fragment != "" {
		return server{}, errors.New("must look like smtp://user:password@host:587 or smtps://host, with signs in the password percent-encoded")
	}
	s, port := server{host: u.Hostname(), user: u.User}, "587"
	local := s.host == "localhost" || net.ParseIP(s.host).IsLoopback()
	switch {
	case u.Scheme == "smtps" && u.RawQuery == "":
		s.security, port = implicitTLS, "465"
	case u.Scheme == "smtps" || u.RawQuery != "" && u.RawQuery != "starttls=on" && u.RawQuery != "starttls=off":
		return server{}, errors.New("takes one option, ?starttls=on or ?starttls=off, and only after smtp://")
	case u.RawQuery == "starttls=off" || u.RawQuery == "" && local:
		s.security = noTLS
	}
	if s.security == noTLS && s.user != nil && !local {
		return server{}, errors.New("would send a password without TLS")
	}
	if s.port, err = strconv.Atoi(cmp.Or(u.Port(), port)); err != nil || s.port < 1 || s.port > 65535 {
		return server{}, errors.New("has a port outside 1 to 65535")
	}
	return s, nil
}
