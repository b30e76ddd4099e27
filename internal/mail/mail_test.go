package mail_test

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"net"
	"net/url"
	"strings"
	"testing"

	"github.com/skillvet/skillvet/internal/mail"
	"github.com/skillvet/skillvet/internal/mail/mailtest"
)

const reader = "reader@example.invalid"

var hello = mail.Message{ID: "1", To: reader, Subject: "Hello", Body: "Hello.\n"}

func send(ctx context.Context, t *testing.T, config mail.Config, m mail.Message) error {
	t.Helper()
	sender, err := mail.NewSender(config)
	if err != nil {
		t.Fatal(err)
	}
	return sender.Send(ctx, m)
}

func withPassword(config mail.Config, password string) mail.Config {
	config.URL = strings.Replace(config.URL, "://", "://"+url.UserPassword("vet", password).String()+"@", 1)
	return config
}

func TestEachWayToConnect(t *testing.T) {
	t.Parallel()
	password := rand.Text() + "@/:#"
	for _, options := range []mailtest.Options{{Password: password}, {Password: password, StartTLS: true}, {Password: password, ImplicitTLS: true}} {
		server := mailtest.Start(t, options)
		if err := send(t.Context(), t, withPassword(server.Config, "wrong"), hello); err == nil || errors.Is(err, mail.ErrRecipient) {
			t.Errorf("%s with a wrong password: %v", server.Config.URL, err)
		}
		if err := send(t.Context(), t, withPassword(server.Config, password), hello); err != nil {
			t.Fatalf("%s: %v", server.Config.URL, err)
		}
		if got := server.To(reader); len(got) != 1 || got[0].TLS != (options.StartTLS || options.ImplicitTLS) {
			t.Errorf("%s got %+v", server.Config.URL, got)
		}
	}
}

func TestNothingIsSentWithoutTheTLSThatWasAskedFor(t *testing.T) {
	t.Parallel()
	plain, unknown := mailtest.Start(t, mailtest.Options{}), mailtest.Start(t, mailtest.Options{StartTLS: true})
	plain.Config.URL += "?starttls=on"
	unknown.Config.RootCAs = nil
	for want, server := range map[string]*mailtest.Server{"STARTTLS": plain, "certificate": unknown} {
		if err := send(t.Context(), t, server.Config, hello); err == nil || !strings.Contains(err.Error(), want) || len(server.To(reader)) > 0 {
			t.Errorf("got %v, want an error about %s", err, want)
		}
	}
}

func TestTextCannotBecomeAHeaderOrEndTheMessage(t *testing.T) {
	t.Parallel()
	server := mailtest.Start(t, mailtest.Options{})
	m := mail.Message{ID: "7", To: reader, Subject: "技能\r\nBcc: other@example.invalid", Body: "<b>é</b>\n.\nQUIT\n" + strings.Repeat("long ", 400) + "end\n"}
	if err := send(t.Context(), t, server.Config, m); err != nil {
		t.Fatal(err)
	}
	got := server.To(reader)[0]
	if len(got.To) != 1 || got.Header.Get("Bcc") != "" || !strings.HasPrefix(got.Subject, "技能") || got.Body != m.Body ||
		!strings.HasPrefix(got.Header.Get("Content-Type"), "text/plain") || got.Header.Get("Message-ID") != "<7@example.invalid>" {
		t.Errorf("got %+v", got)
	}
}

func TestOnlyARefusedAddressIsFinal(t *testing.T) {
	t.Parallel()
	server := mailtest.Start(t, mailtest.Options{})
	for code, final := range map[int32]bool{451: false, 550: true} {
		server.Refuse.Store(code)
		if err := send(t.Context(), t, server.Config, hello); err == nil || errors.Is(err, mail.ErrRecipient) != final {
			t.Errorf("%d gave %v", code, err)
		}
	}
	if err := send(t.Context(), t, server.Config, mail.Message{To: "no address"}); !errors.Is(err, mail.ErrRecipient) {
		t.Errorf("a malformed address gave %v", err)
	}
}

func TestASilentServerIsLeftWhenTheContextEnds(t *testing.T) {
	t.Parallel()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		if conn, err := listener.Accept(); err == nil {
			defer conn.Close()
			_, _ = io.WriteString(conn, "220 ready\r\n")
			_, _ = conn.Read(make([]byte, 1))
			cancel()
			_, _ = io.Copy(io.Discard, conn)
		}
	}()
	if err := send(ctx, t, mail.Config{URL: "smtp://" + listener.Addr().String(), From: reader}, hello); !errors.Is(err, net.ErrClosed) {
		t.Errorf("got %v, want a closed connection", err)
	}
}

func TestBadSettingsAreNamedWithoutThePassword(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ url, from, want string }{
		{"smtp://mail.example.invalid", "", "go together"},
		{"", reader, "go together"},
		{"smtp://mail.example.invalid", "vet", "--mail-from must be an address"},
		{"mail.example.invalid:25", reader, "must look like"},
		{"https://mail.example.invalid", reader, "must look like"},
		{"smtp://vet:hush/hush@mail.example.invalid", reader, "percent-encoded"},
		{"smtp://mail.example.invalid:70000", reader, "port"},
		{"smtp://mail.example.invalid?tls=no", reader, "one option"},
		{"smtps://mail.example.invalid?starttls=off", reader, "one option"},
		{"smtp://vet:hush@mail.example.invalid?starttls=off", reader, "without TLS"},
	} {
		if _, err := mail.NewSender(mail.Config{URL: c.url, From: c.from}); err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%q from %q gave %v, want %q", c.url, c.from, err, c.want)
		}
	}
}
