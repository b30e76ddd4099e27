package account

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/api/fault"
	"github.com/skillvet/skillvet/internal/api/input"
	"github.com/skillvet/skillvet/internal/api/precondition"
	"github.com/skillvet/skillvet/internal/store"
)

// User is an account as an admin sees it.
type User struct {
	ID         int64     `json:"id"`
	Email      string    `json:"email"`
	Name       string    `json:"name"`
	Role       Role      `json:"role"`
	Publishers []string  `json:"publishers"`
	Disabled   bool      `json:"disabled"`
	CreatedAt  time.Time `json:"created_at"`
	Revision   int       `json:"revision"`
	// OIDCSubject is the provider's ID for the user, or empty for a local account.
	OIDCSubject string `json:"oidc_subject,omitempty"`
}

// UserChange lists what to change about an account. An absent field stays as it is.
type UserChange struct {
	Role     Role  `json:"role" form:"role"`
	Disabled *bool `json:"disabled" form:"disabled"`
}

// Users lists the accounts whose name or address contains search, newest first.
func (s *Service) Users(ctx context.Context, search string, paging api.Paging) (api.Page[User], error) {
	before, err := paging.Before()
	if err != nil {
		return api.Page[User]{}, err
	}
	rows, err := s.q.ListUsers(ctx, before, store.Text(search), paging.Fetch())
	return api.NewPage(paging, rows, func(row store.ListUsersRow) User {
		u := row.User
		return User{
			ID: u.ID, Email: u.Email, Name: u.Name, Role: Role(u.Role), Publishers: row.Publishers,
			Disabled: u.DisabledAt != nil, CreatedAt: u.CreatedAt, Revision: int(u.Revision), OIDCSubject: orEmpty(u.OIDCSubject),
		}
	}, func(row store.ListUsersRow) string { return api.IDCursor(row.User.ID) }), err
}

// HasPassword reports whether the caller has a local account.
func (s *Service) HasPassword(ctx context.Context, who Principal) (bool, error) {
	if who.UserID == 0 {
		return false, nil
	}
	user, err := s.q.GetUser(ctx, who.UserID)
	return user.PasswordHash != nil, err
}

// ChangeUser sets an account's role, or disables or enables it.
func (s *Service) ChangeUser(ctx context.Context, who Principal, id int64, change UserChange) error {
	return s.inTx(ctx, func(q *store.Queries) error {
		// The lock stops two admins from removing each other at once.
		admins, err := q.LockAdmins(ctx)
		if err != nil {
			return err
		}
		user, err := reviseUser(ctx, q, id)
		if err != nil {
			return err
		}
		role, disabled := Role(user.Role), user.DisabledAt != nil
		if change.Role != "" {
			role = change.Role
		}
		if change.Disabled != nil {
			disabled = *change.Disabled
		}
		if err := checkRole(role); err != nil {
			return err
		}
		if slices.Equal(admins, []int64{id}) && (role != Admin || disabled) {
			return fault.New(fault.Conflict, "last_admin", "This is the only admin. Make another first.")
		}
		if id == who.UserID && (role != Admin || disabled) {
			if err := precondition.Confirm(ctx, "This is your own account. You will stop being an admin, and cannot undo that yourself. Go ahead?"); err != nil {
				return err
			}
		}
		if err := q.UpdateUser(ctx, string(role), disabled, id); err != nil {
			return err
		}
		ended, err := endAccess(ctx, q, id, role, disabled)
		if err != nil {
			return err
		}
		return q.Audit(ctx, who.Actor, "user.changed", label(user), describeUserChange(user, role, disabled, ended))
	})
}

// reviseUser locks an account for a change, unless the caller saw an older revision of it.
func reviseUser(ctx context.Context, q *store.Queries, id int64) (store.User, error) {
	user, err := q.ReviseUser(ctx, id)
	if err != nil {
		return user, store.OrMissing(err, "user")
	}
	return user, precondition.Unchanged(ctx, int(user.Revision-1), "This account changed after you opened the page.")
}

// endAccess ends what depended on the account's former state, and counts the invitations among that.
func endAccess(ctx context.Context, q *store.Queries, id int64, role Role, disabled bool) (invitations int64, err error) {
	if role == Admin && !disabled {
		return 0, closeSetup(ctx, q, role)
	}
	if disabled {
		if err := errors.Join(q.DeleteSessionsOf(ctx, id), q.DeleteResetLinksOf(ctx, id)); err != nil {
			return 0, err
		}
	}
	return q.DeleteInvitationsBy(ctx, id)
}

func describeUserChange(was store.User, role Role, disabled bool, invitations int64) string {
	var sentences []string
	if role != Role(was.Role) {
		sentences = append(sentences, fmt.Sprintf("Changed the role from %s to %s.", was.Role, role))
	}
	if disabled && was.DisabledAt == nil {
		sentences = append(sentences, "Disabled the account.")
	} else if !disabled && was.DisabledAt != nil {
		sentences = append(sentences, "Enabled the account.")
	}
	if invitations > 0 {
		sentences = append(sentences, fmt.Sprintf("That ended %s that it had made.", api.Count(int(invitations), "invite")))
	}
	return cmp.Or(strings.Join(sentences, " "), "Nothing changed.")
}

// Grant lets an account act for a publisher, which need not exist yet.
func (s *Service) Grant(ctx context.Context, who Principal, id int64, publisher string) error {
	return s.changeGrant(ctx, who, id, publisher, "grant.added", func(q *store.Queries) error {
		if err := q.EnsurePublisher(ctx, publisher); err != nil {
			return err
		}
		return q.InsertGrant(ctx, id, publisher)
	})
}

// RemoveGrant undoes Grant.
func (s *Service) RemoveGrant(ctx context.Context, who Principal, id int64, publisher string) error {
	return s.changeGrant(ctx, who, id, publisher, "grant.removed", func(q *store.Queries) error {
		removed, err := q.DeleteGrant(ctx, id, publisher)
		if err == nil && removed == 0 {
			return fault.Missing("grant")
		}
		return err
	})
}

func (s *Service) changeGrant(ctx context.Context, who Principal, id int64, publisher, action string, write func(*store.Queries) error) error {
	if err := input.Name("publisher", publisher); err != nil {
		return err
	}
	return s.inTx(ctx, func(q *store.Queries) error {
		user, err := reviseUser(ctx, q, id)
		if err != nil {
			return err
		}
		if err := write(q); err != nil {
			return err
		}
		return q.Audit(ctx, who.Actor, action, label(user), "Access to the publisher "+publisher)
	})
}

func checkRole(role Role) error {
	if !slices.Contains(UserRoles, role) {
		return fault.New(fault.Invalid, "bad_role", "The role is one of %v.", UserRoles)
	}
	return nil
}

// ensurePublisher creates a publisher if a name is given.
func ensurePublisher(ctx context.Context, q *store.Queries, name string) error {
	if name == "" {
		return nil
	}
	if err := input.Name("publisher", name); err != nil {
		return err
	}
	return q.EnsurePublisher(ctx, name)
}
