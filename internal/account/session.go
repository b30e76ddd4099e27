package account

import (
	"context"
	"strings"
	"time"

	"github.com/skillvet/skillvet/internal/api/fault"
	"github.com/skillvet/skillvet/internal/store"
)

const sessionLifetime = 14 * 24 * time.Hour

// Session is a browser's sign-in. Its secret goes into a cookie.
type Session struct {
	Secret    string    `json:"-"`
	UserID    int64     `json:"user_id"`
	ExpiresAt time.Time `json:"expires_at"`
}

var errSignIn = fault.New(fault.Unauthenticated, "bad_credentials", "The address or the password is wrong, or the account is disabled.")

// SignIn starts a session for a local account.
func (s *Service) SignIn(ctx context.Context, email, password string) (Session, error) {
	user, err := s.q.GetLocalUser(ctx, store.Text(strings.TrimSpace(email)))
	if err != nil && !store.Missing(err) {
		return Session{}, err
	}
	if !passwordMatches(user.PasswordHash, password) {
		return Session{}, errSignIn
	}
	return startSession(ctx, s.q, user)
}

func startSession(ctx context.Context, q *store.Queries, user store.User) (Session, error) {
	if user.DisabledAt != nil {
		return Session{}, errSignIn
	}
	secret, hash := newSecret("")
	session := Session{Secret: secret, UserID: user.ID, ExpiresAt: time.Now().Add(sessionLifetime)}
	return session, q.InsertSession(ctx, hash, user.ID, session.ExpiresAt)
}

// SignOut ends a session.
func (s *Service) SignOut(ctx context.Context, secret string) error {
	return s.q.DeleteSession(ctx, hashSecret(secret))
}

// FromSession identifies a browser. An unknown or expired session is anonymous.
func (s *Service) FromSession(ctx context.Context, secret string) (Principal, error) {
	user, err := s.q.GetSessionUser(ctx, hashSecret(secret))
	if store.Missing(err) || user.DisabledAt != nil {
		return Principal{}, nil
	} else if err != nil {
		return Principal{}, err
	}
	return s.principalOf(ctx, user)
}

// principalOf reads the role and grants afresh, so that a change applies to the next request.
func (s *Service) principalOf(ctx context.Context, user store.User) (Principal, error) {
	grants, err := s.q.ListGrants(ctx, user.ID)
	role := Role(user.Role)
	return Principal{Name: user.Name, Actor: label(user), UserID: user.ID, Role: role, Scopes: role.Scopes(), Grants: grants}, err
}

// ChangePassword ends all of the caller's sessions and starts a new one.
func (s *Service) ChangePassword(ctx context.Context, who Principal, current, next string) (Session, error) {
	user, err := s.q.GetUser(ctx, who.UserID)
	if err != nil && !store.Missing(err) {
		return Session{}, err
	}
	if !passwordMatches(user.PasswordHash, current) {
		return Session{}, fault.New(fault.Invalid, "wrong_password", "The current password is wrong, or this account has none.")
	}
	hash, err := hashPassword(next)
	if err != nil {
		return Session{}, err
	}
	var session Session
	err = s.inTx(ctx, func(q *store.Queries) (err error) {
		session, err = replacePassword(ctx, q, user, hash)
		return err
	})
	return session, err
}

func replacePassword(ctx context.Context, q *store.Queries, user store.User, hash string) (Session, error) {
	if err := q.SetPassword(ctx, hash, user.ID); err != nil {
		return Session{}, err
	}
	if err := q.DeleteSessionsOf(ctx, user.ID); err != nil {
		return Session{}, err
	}
	if err := q.DeleteResetLinksOf(ctx, user.ID); err != nil {
		return Session{}, err
	}
	if err := q.Audit(ctx, label(user), "user.password_changed", label(user), "Set a new password, which ended the account's other sessions."); err != nil {
		return Session{}, err
	}
	return startSession(ctx, q, user)
}

// DeleteExpiredSessions frees the rows of sessions that no longer work.
func (s *Service) DeleteExpiredSessions(ctx context.Context) error {
	return s.q.DeleteExpiredSessions(ctx)
}
