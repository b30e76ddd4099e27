// Package mail hands plain-text messages to an SMTP server.
package mail

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	netmail "net/mail"
	"strconv"
	"strings"
	"time"

	gomail "github.com/wneessen/go-mail"
)

// Timeout bounds the sending of one message.
const Timeout = 30 * time.Second

// Config names the server and the sender. The zero value sends no mail.
type Config struct {
	// URL is smtp:// or smtps://, with a user and a password if the server wants them.
	URL  string
	From string
	// RootCAs replaces the system's certificate authorities.
	RootCAs *x509.CertPool
}

// Enabled reports whether mail was asked for.
func (c Config) Enabled() bool { return c.URL != "" || c.From != "" }

// Message is one mail to one person.
type Message struct {
	// ID stays the same across retries, so that a mailbox can drop a repeat.
	ID, To, Subject, Body string
	// Unsubscribe is the page on which this kind of mail is switched off, if it can be.
	Unsubscribe string
}

// ErrRecipient marks an address that will never take the message.
var ErrRecipient = errors.New("the recipient was refused")

// Sender opens one connection for each message.
type Sender struct {
	server server
	from   *netmail.Address
	tls    *tls.Config
}

// NewSender checks the configuration. It does not contact the server.
func NewSender(config Config) (*Sender, error) {
	if config.URL == "" || config.From == "" {
		return nil, errors.New("--smtp-url and --mail-from go together")
	}
	from, err := netmail.ParseAddress(config.From)
	if err != nil {
		return nil, errors.New(`--mail-from must be an address, such as "skillvet <vet@example.com>"`)
	}
	server, err := parseServer(config.URL)
	if err != nil {
		return nil, fmt.Errorf("--smtp-url %w", err)
	}
	return &Sender{server: server, from: from, tls: &tls.Config{ServerName: server.host, RootCAs: config.RootCAs}}, nil
}

// Send returns once the server has accepted the message.
func (s *Sender) Send(ctx context.Context, m Message) error {
	msg, err := s.compose(m)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	client, err := gomail.NewClient(s.server.host, s.options(ctx)...)
	if err != nil {
		return err
	}
	err = client.DialAndSendWithContext(ctx, msg)
	if msg.IsDelivered() {
		return nil // A failure to say goodbye must not send it twice.
	}
	if refusal, ok := errors.AsType[*gomail.SendError](err); ok && refusal.Reason == gomail.ErrSMTPRcptTo && refusal.ErrorCode() >= 500 {
		return fmt.Errorf("%w: %w", ErrRecipient, err)
	}
	return err
}

func (s *Sender) compose(m Message) (*gomail.Msg, error) {
	msg := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	msg.FromMailAddress(s.from)
	if err := msg.To(m.To); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrRecipient, err)
	}
	msg.Subject(m.Subject)
	msg.SetMessageIDWithValue(m.ID + s.from.Address[strings.LastIndex(s.from.Address, "@"):])
	// RFC 3834: no out-of-office reply.
	msg.SetGenHeader("Auto-Submitted", "auto-generated")
	if m.Unsubscribe != "" {
		msg.SetGenHeader(gomail.HeaderListUnsubscribe, "<"+m.Unsubscribe+">")
	}
	msg.SetBodyString(gomail.TypeTextPlain, m.Body)
	return msg, nil
}

// options tie the connection to ctx. The library heeds a context only while it dials.
func (s *Sender) options(ctx context.Context) []gomail.Option {
	dial := new(net.Dialer).DialContext
	if s.server.security == implicitTLS {
		dial = (&tls.Dialer{Config: s.tls}).DialContext
	}
	policy := gomail.NoTLS
	if s.server.security == startTLS {
		policy = gomail.TLSMandatory
	}
	options := []gomail.Option{
		gomail.WithTimeout(Timeout), gomail.WithTLSPolicy(policy), gomail.WithTLSConfig(s.tls),
		gomail.WithDialContextFunc(func(_ context.Context, network, _ string) (net.Conn, error) {
			conn, err := dial(ctx, network, net.JoinHostPort(s.server.host, strconv.Itoa(s.server.port)))
			if err == nil {
				context.AfterFunc(ctx, func() { conn.Close() })
			}
			return conn, err
		}),
	}
	if user := s.server.user; user != nil {
		password, _ := user.Password()
		options = append(options, gomail.WithOpportunisticSMTPAuth(gomail.SMTPAuthPlain, gomail.SMTPAuthLogin),
			gomail.WithUsername(user.Username()), gomail.WithPassword(password))
	}
	return options
}
