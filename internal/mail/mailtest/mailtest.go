// Package mailtest runs a real SMTP server on loopback.
package mailtest

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"io"
	"mime"
	"mime/quotedprintable"
	"net"
	"net/http/httptest"
	netmail "net/mail"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"

	"github.com/skillvet/skillvet/internal/mail"
)

// Options say what the server offers and demands.
type Options struct {
	StartTLS, ImplicitTLS bool
	// Password, if set, is required, for any user.
	Password string
}

// Mail is a message as it arrived, decoded.
type Mail struct {
	// To is the envelope's recipients.
	To            []string
	Header        netmail.Header
	Subject, Body string
	TLS           bool
}

// Server keeps what it is sent.
type Server struct {
	// Config reaches the server, without credentials.
	Config mail.Config
	// Refuse, unless zero, is the code with which every recipient is turned away.
	Refuse atomic.Int32
	// Refused counts those.
	Refused atomic.Int32

	options Options
	mu      sync.Mutex
	mails   []Mail
}

// Start listens until the test ends.
func Start(t testing.TB, options Options) *Server {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	s := &Server{options: options, Config: mail.Config{URL: "smtp://" + listener.Addr().String(), From: "skillvet <vet@example.invalid>"}}
	server := smtp.NewServer(smtp.BackendFunc(func(conn *smtp.Conn) (smtp.Session, error) { return &session{server: s, conn: conn}, nil }))
	server.AllowInsecureAuth = true
	switch {
	case options.StartTLS:
		server.TLSConfig = s.certify()
		s.Config.URL += "?starttls=on"
	case options.ImplicitTLS:
		listener = tls.NewListener(listener, s.certify())
		s.Config.URL = "smtps://" + listener.Addr().String()
	}
	go server.Serve(listener) //nolint:errcheck // It ends with Close.
	t.Cleanup(func() { server.Close() })
	return s
}

// certify borrows httptest's certificate for loopback.
func (s *Server) certify() *tls.Config {
	web := httptest.NewTLSServer(nil)
	defer web.Close()
	s.Config.RootCAs = x509.NewCertPool()
	s.Config.RootCAs.AddCert(web.Certificate())
	return &tls.Config{Certificates: web.TLS.Certificates}
}

// To lists the mail for an address, oldest first.
func (s *Server) To(address string) []Mail {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.mails), func(m Mail) bool { return !slices.Contains(m.To, address) })
}

type session struct {
	server   *Server
	conn     *smtp.Conn
	signedIn bool
	to       []string
}

func (s *session) AuthMechanisms() []string { return []string{sasl.Plain} }

func (s *session) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, _, password string) error {
		if s.signedIn = password == s.server.options.Password; !s.signedIn {
			return smtp.ErrAuthFailed
		}
		return nil
	}), nil
}

func (s *session) Mail(string, *smtp.MailOptions) error {
	if s.server.options.Password != "" && !s.signedIn {
		return smtp.ErrAuthRequired
	}
	return nil
}

func (s *session) Rcpt(to string, _ *smtp.RcptOptions) error {
	if code := s.server.Refuse.Load(); code != 0 {
		s.server.Refused.Add(1)
		return &smtp.SMTPError{Code: int(code), Message: "Not accepted"}
	}
	s.to = append(s.to, to)
	return nil
}

func (s *session) Data(r io.Reader) error {
	message, err := netmail.ReadMessage(r)
	if err != nil {
		return err
	}
	body, bodyErr := io.ReadAll(quotedprintable.NewReader(message.Body))
	subject, err := new(mime.WordDecoder).DecodeHeader(message.Header.Get("Subject"))
	if err := cmp.Or(bodyErr, err); err != nil {
		return err
	}
	_, secure := s.conn.TLSConnectionState()
	s.server.mu.Lock()
	defer s.server.mu.Unlock()
	s.server.mails = append(s.server.mails, Mail{
		To: s.to, Header: message.Header, Subject: subject, Body: strings.ReplaceAll(string(body), "\r\n", "\n"), TLS: secure,
	})
	return nil
}

func (s *session) Reset() { s.to = nil }

func (s *session) Logout() error { return nil }
