package main

import (
	"errors"

	"github.com/skillvet/skillvet/internal/mail"
)

// mailFlags are shared by serve and worker.
type mailFlags struct {
	SMTPURL    string `group:"Mail" name:"smtp-url" placeholder:"URL" help:"Mail server, as smtp://user:password@host:587 or smtps://host. Without it, no mail is sent."`
	MailFrom   string `group:"Mail" placeholder:"ADDRESS" help:"Sender of all mail."`
	DigestHour uint8  `group:"Mail" default:"8" help:"Hour, in UTC, at which moderators get their daily digest."`
}

// mailConfig checks the flags before a database is started.
func (f mailFlags) mailConfig() (config mail.Config, err error) {
	if f.DigestHour > 23 {
		return config, errors.New("--digest-hour is 0 to 23")
	}
	if config = (mail.Config{URL: f.SMTPURL, From: f.MailFrom}); config.Enabled() {
		_, err = mail.NewSender(config)
	}
	return config, err
}
