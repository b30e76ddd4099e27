package notify

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api/fault"
	"github.com/skillvet/skillvet/internal/api/precondition"
	"github.com/skillvet/skillvet/internal/queue"
	"github.com/skillvet/skillvet/internal/store"
)

// Optional lists the kinds of mail that a person can switch off.
var Optional = []queue.Topic{queue.Decision, queue.Reply, queue.Digest}

// Settings is what one person is sent.
type Settings struct {
	// Enabled is false if the service sends no mail at all.
	Enabled  bool          `json:"enabled"`
	Kinds    []queue.Topic `json:"kinds"`
	Revision int           `json:"revision"`
}

// SettingsRequest names the kinds that are wanted. Any other is switched off.
type SettingsRequest struct {
	Kinds []queue.Topic `json:"kinds" form:"kinds"`
}

// others turns the wanted kinds into the muted ones, or back. The muted ones
// are stored, so that a kind which is added later starts switched on.
func others[From, To ~string](kinds []From) []To {
	rest := []To{}
	for _, kind := range Optional {
		if !slices.Contains(kinds, From(kind)) {
			rest = append(rest, To(kind))
		}
	}
	return rest
}

func (s *Service) settingsOf(row store.MailSetting) Settings {
	return Settings{Enabled: s.Enabled(), Kinds: others[string, queue.Topic](row.Muted), Revision: max(int(row.Revision), 1)}
}

// Settings reads the caller's settings.
func (s *Service) Settings(ctx context.Context, who account.Principal) (Settings, error) {
	row, err := s.q.GetMailSettings(ctx, who.UserID)
	if store.Missing(err) {
		err = nil
	}
	return s.settingsOf(row), err
}

// SetSettings replaces the caller's settings.
func (s *Service) SetSettings(ctx context.Context, who account.Principal, req SettingsRequest) (Settings, error) {
	if who.UserID == 0 {
		return Settings{}, fault.New(fault.Conflict, "no_account", "This token belongs to no account, so it gets no mail.")
	}
	if slices.ContainsFunc(req.Kinds, func(kind queue.Topic) bool { return !slices.Contains(Optional, kind) }) {
		return Settings{}, fault.New(fault.Invalid, "bad_kind", "The kinds of mail are %v.", Optional)
	}
	var row store.MailSetting
	err := pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) (err error) {
		q := s.q.WithTx(tx)
		if row, err = q.LockMailSettings(ctx, who.UserID); err != nil {
			return err
		}
		if err := precondition.Unchanged(ctx, int(row.Revision), "Your mail settings changed after you opened the page."); err != nil {
			return err
		}
		was := s.settingsOf(row).Kinds
		if row, err = q.SetMuted(ctx, who.UserID, others[queue.Topic, string](req.Kinds)); err != nil {
			return err
		}
		return q.Audit(ctx, who.Actor, "mail.changed", who.Actor, fmt.Sprintf("Changed the kinds of mail from %v to %v.", was, s.settingsOf(row).Kinds))
	})
	return s.settingsOf(row), err
}
