package account

import (
	"context"
	"time"

	"github.com/skillvet/skillvet/internal/api/fault"
	"github.com/skillvet/skillvet/internal/queue"
	"github.com/skillvet/skillvet/internal/store"
)

// askedResetLifetime is short, because anyone can have such a link sent.
const askedResetLifetime = time.Hour

// SendsMail reports whether links are mailed.
func (s *Service) SendsMail() bool { return s.config.Mail != nil }

// LinkToMail gives an open invitation a second link, which ends any that was made here before.
// Only the hash of the first was kept. Using either ends both.
func (s *Service) LinkToMail(ctx context.Context, id int64) (invitation Invitation, open bool, err error) {
	secret, hash := newSecret("")
	row, err := s.q.SetMailedHash(ctx, hash, id)
	if store.Missing(err) {
		return Invitation{}, false, nil
	}
	invitation = invitationOf(row)
	invitation.URL = s.joinURL(secret)
	return invitation, err == nil, err
}

// AskForReset does the same work whether or not an account has the address, so that its caller learns nothing.
func (s *Service) AskForReset(ctx context.Context, email string) error {
	if !s.SendsMail() {
		return fault.New(fault.Conflict, "no_mail", "This service sends no mail. Ask an admin for a link to set a new password.")
	}
	user, err := s.q.GetLocalUser(ctx, email)
	if err != nil && !store.Missing(err) {
		return err
	}
	_, err = s.config.Mail.Insert(ctx, queue.ResetPassword{UserID: user.ID}, nil)
	return err
}

// SendReset carries out AskForReset.
func (s *Service) SendReset(ctx context.Context, userID int64) error {
	user, err := s.q.GetUser(ctx, userID)
	if store.Missing(err) || user.DisabledAt != nil {
		return nil
	} else if err != nil {
		return err
	}
	// An anonymous request must not end a link that an admin made.
	expiry := time.Now().Add(askedResetLifetime)
	if id, err := s.q.GetLastingResetLink(ctx, userID, expiry); err == nil {
		_, err = s.config.Mail.Insert(ctx, queue.Mail{Topic: queue.Invitation, ID: id}, nil)
		return err
	} else if !store.Missing(err) {
		return err
	}
	asker := Principal{Actor: "the sign-in page", ExpiresAt: &expiry}
	_, err = s.InviteToReset(ctx, asker, userID)
	return err
}
