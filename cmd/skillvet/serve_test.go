package main

import (
	"bytes"
	"encoding/base64"
	"log/slog"
	"strings"
	"testing"
)

func TestTheServiceRefusesALimitThatPostgresCannotHold(t *testing.T) {
	invoke(t, "", "serve", "--listen", "127.0.0.1:0", "--max-upload", "501MiB").expect(t, exitTrouble, "at most 500MiB", "pg_dump")
	enterWorkspace(t)
	invoke(t, "", "scan", "--max-upload", "2GiB", "skills/pass").expect(t, exitPass)
}

func TestAShortWebhookSecretDrawsAWarning(t *testing.T) {
	defer slog.SetDefault(slog.Default())
	for size, want := range map[int]bool{23: true, 24: false} {
		var log bytes.Buffer
		flags := serviceFlags{WebhookURL: "https://registry.example.invalid", WebhookSecret: "whsec_" + base64.StdEncoding.EncodeToString(make([]byte, size))}
		_, err := flags.config(&console{err: &log}, "")
		if must(t, err); strings.Contains(log.String(), "24 bytes") != want {
			t.Errorf("a secret of %d bytes logged %q", size, log.String())
		}
	}
}
