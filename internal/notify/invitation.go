package notify

import (
	"context"
	"crypto/rand"

	"github.com/skillvet/skillvet/internal/mail"
)

func (s *Service) sendInvitation(ctx context.Context, id int64) error {
	invitation, open, err := s.accounts.LinkToMail(ctx, id)
	if err != nil || !open {
		return err
	}
	var body letter
	subject, otherwise := "You are invited to skillvet", "If you did not expect this, ignore it."
	if invitation.Reset {
		subject, otherwise = "Set a new password for skillvet", "If you did not ask for it, ignore it: your password stays as it is."
		body.say("Somebody asked for a link to set a new password for your skillvet account.")
		body.say("Choose the password here:\n%s", invitation.URL)
	} else {
		role := string(invitation.Role)
		if invitation.Publisher != "" {
			role += ", and you will act for " + invitation.Publisher
		}
		body.say("You are invited to skillvet, which checks AI-agent skills before they are published. Your role will be %s.", role)
		body.say("Make your account here:\n%s", invitation.URL)
	}
	body.say("The link works once, until %s. %s", invitation.ExpiresAt.UTC().Format(timeLayout), otherwise)
	// Each attempt has a new link, so a mailbox must not drop it as a repeat.
	return s.config.Sender.Send(ctx, mail.Message{ID: rand.Text(), To: invitation.Email, Subject: subject, Body: body.String()})
}
