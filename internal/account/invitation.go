package account

import (
	"context"
	"fmt"
	"net/mail"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/skillvet/skillvet/internal/api/fault"
	"github.com/skillvet/skillvet/internal/api/input"
	"github.com/skillvet/skillvet/internal/queue"
	"github.com/skillvet/skillvet/internal/store"
)

const invitationLifetime = 7 * 24 * time.Hour

// Invitation is a link that works once, to make an account or reset its password.
type Invitation struct {
	ID int64 `json:"id"`
	// URL is set once, when the invitation is made.
	URL string `json:"url,omitempty"`
	// Mailed, set with URL, means that a link is being mailed too.
	Mailed bool `json:"mailed,omitempty"`
	// Email is empty in the link for the first admin, who chooses an address.
	Email     string    `json:"email"`
	Role      Role      `json:"role"`
	Publisher string    `json:"publisher,omitempty"`
	Reset     bool      `json:"reset"`
	ExpiresAt time.Time `json:"expires_at"`
	// CreatedBy is for admins only.
	CreatedBy string `json:"created_by,omitempty"`
}

// InvitationRequest says whom to invite. Publisher, if set, is granted on acceptance.
type InvitationRequest struct {
	Email     string `json:"email" form:"email"`
	Role      Role   `json:"role" form:"role"`
	Publisher string `json:"publisher" form:"publisher"`
}

// Acceptance is what an invited person fills in. A reset needs the password only.
type Acceptance struct {
	Email    string `json:"email" form:"email"`
	Name     string `json:"name" form:"name"`
	Password string `json:"password" form:"password"`
}

var (
	errInvitation = fault.New(fault.NotFound, "bad_invitation", "This link has expired, was withdrawn or was already used. Ask an admin for a new one.")
	errEmailTaken = fault.New(fault.Conflict, "email_taken", "An account with that address exists. Reset its password instead.")
)

// SetupLink returns a link that makes an admin account, or "" if there is an admin.
func (s *Service) SetupLink(ctx context.Context) (string, error) {
	if admins, err := s.q.LockAdmins(ctx); err != nil || len(admins) > 0 {
		return "", err
	}
	invitation, err := s.invite(ctx, System(), store.InsertInvitationParams{Role: string(Admin)})
	return invitation.URL, err
}

// Invite makes a link for a new local account.
func (s *Service) Invite(ctx context.Context, who Principal, req InvitationRequest) (Invitation, error) {
	email, err := ParseEmail(req.Email)
	if err != nil {
		return Invitation{}, err
	}
	if err := checkRole(req.Role); err != nil {
		return Invitation{}, err
	}
	if _, err := s.q.GetLocalUser(ctx, email); err == nil {
		return Invitation{}, errEmailTaken
	} else if !store.Missing(err) {
		return Invitation{}, err
	}
	return s.invite(ctx, who, store.InsertInvitationParams{Email: email, Role: string(req.Role), Publisher: optional(req.Publisher)})
}

// InviteToReset makes a link that sets a new password for a local account.
func (s *Service) InviteToReset(ctx context.Context, who Principal, userID int64) (Invitation, error) {
	user, err := s.q.GetUser(ctx, userID)
	if err != nil {
		return Invitation{}, store.OrMissing(err, "user")
	}
	if user.OIDCSubject != nil {
		return Invitation{}, fault.New(fault.Conflict, "no_password", "This account signs in through the identity provider and has no password.")
	}
	return s.invite(ctx, who, store.InsertInvitationParams{Email: user.Email, Role: user.Role, UserID: &user.ID})
}

// invite ends any earlier link for the same address, so that only the latest works.
func (s *Service) invite(ctx context.Context, who Principal, params store.InsertInvitationParams) (Invitation, error) {
	secret, hash := newSecret("")
	params.SecretHash, params.ExpiresAt = hash, *who.limitExpiry(new(time.Now().Add(invitationLifetime)))
	params.CreatedBy, params.CreatorID, params.CreatorTokenID = store.Text(who.Actor), optional(who.UserID), optional(who.TokenID)
	var invitation Invitation
	err := pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) error {
		q := s.q.WithTx(tx)
		if err := ensurePublisher(ctx, q, orEmpty(params.Publisher)); err != nil {
			return err
		}
		replaced, err := q.DeleteReplacedInvitations(ctx, params.Email)
		if err != nil {
			return err
		}
		row, err := q.InsertInvitation(ctx, params)
		if err != nil {
			return err
		}
		invitation = invitationOf(row)
		if invitation.Mailed = s.SendsMail() && row.Email != ""; invitation.Mailed {
			if _, err := s.config.Mail.InsertTx(ctx, tx, queue.Mail{Topic: queue.Invitation, ID: row.ID}, nil); err != nil {
				return err
			}
		}
		detail := "Made " + describeInvitation(row) + "."
		if replaced > 0 {
			detail += " It replaces an earlier link."
		}
		return q.Audit(ctx, who.Actor, "invitation.created", row.Email, detail)
	})
	invitation.URL = s.joinURL(secret)
	return invitation, err
}

func (s *Service) joinURL(secret string) string { return s.config.PublicURL + "/join/" + secret }

// Invitations lists the newest 200 invitations that are still open.
func (s *Service) Invitations(ctx context.Context) ([]Invitation, error) {
	rows, err := s.q.ListInvitations(ctx)
	invitations := make([]Invitation, len(rows))
	for i, row := range rows {
		invitations[i] = invitationOf(row)
	}
	return invitations, err
}

// WithdrawInvitation ends an invitation that has not been used.
func (s *Service) WithdrawInvitation(ctx context.Context, who Principal, id int64) error {
	return s.inTx(ctx, func(q *store.Queries) error {
		row, err := q.TakeInvitation(ctx, id)
		if err != nil {
			return store.OrMissing(err, "invitation")
		}
		return q.Audit(ctx, who.Actor, "invitation.withdrawn", row.Email, "Withdrew "+describeInvitation(row)+", which "+row.CreatedBy+" had made.")
	})
}

// LookUpInvitation describes the invitation behind a link, without using it.
func (s *Service) LookUpInvitation(ctx context.Context, secret string) (Invitation, error) {
	row, err := s.q.GetInvitation(ctx, hashSecret(secret))
	if store.Missing(err) {
		err = errInvitation
	}
	row.CreatedBy = ""
	return invitationOf(row), err
}

// Accept uses an invitation up and signs its holder in.
func (s *Service) Accept(ctx context.Context, secret string, form Acceptance) (Session, error) {
	invitation, err := s.LookUpInvitation(ctx, secret)
	if err != nil {
		return Session{}, err
	}
	hash, err := hashPassword(form.Password)
	if err != nil {
		return Session{}, err
	}
	var session Session
	err = s.inTx(ctx, func(q *store.Queries) error {
		row, err := q.TakeInvitation(ctx, invitation.ID)
		if store.Missing(err) {
			return errInvitation
		} else if err != nil {
			return err
		}
		if row.UserID == nil {
			session, err = join(ctx, q, row, form, hash)
			return err
		}
		user, err := q.GetUser(ctx, *row.UserID)
		if err != nil {
			return err
		}
		session, err = replacePassword(ctx, q, user, hash)
		return err
	})
	return session, err
}

func join(ctx context.Context, q *store.Queries, invitation store.Invitation, form Acceptance, hash string) (Session, error) {
	name, err := input.Line("name", form.Name)
	if err != nil {
		return Session{}, err
	}
	email := invitation.Email
	if email == "" {
		if email, err = ParseEmail(form.Email); err != nil {
			return Session{}, err
		}
	}
	user, err := q.InsertUser(ctx, store.InsertUserParams{Email: email, Name: name, Role: invitation.Role, PasswordHash: &hash})
	if store.Duplicate(err) {
		return Session{}, errEmailTaken
	} else if err != nil {
		return Session{}, err
	}
	if invitation.Publisher != nil {
		if err := q.InsertGrant(ctx, user.ID, *invitation.Publisher); err != nil {
			return Session{}, err
		}
	}
	if err := closeSetup(ctx, q, Role(user.Role)); err != nil {
		return Session{}, err
	}
	if err := q.Audit(ctx, label(user), "user.joined", label(user), "Accepted "+describeInvitation(invitation)+", which "+invitation.CreatedBy+" had made."); err != nil {
		return Session{}, err
	}
	return startSession(ctx, q, user)
}

// closeSetup ends the setup links that earlier starts printed, once there is an admin.
func closeSetup(ctx context.Context, q *store.Queries, role Role) error {
	if role != Admin {
		return nil
	}
	return q.DeleteSetupInvitations(ctx)
}

// ParseEmail returns the bare address in text.
func ParseEmail(text string) (string, error) {
	address, err := mail.ParseAddress(text)
	if err != nil || len(address.Address) > 254 {
		return "", fault.New(fault.Invalid, "bad_email", "Give an e-mail address, such as name@example.com.")
	}
	return address.Address, nil
}

func describeInvitation(row store.Invitation) string {
	switch {
	case row.UserID != nil:
		return "a password reset link"
	case row.Publisher != nil:
		return fmt.Sprintf("an invite to join as %s for %s", row.Role, *row.Publisher)
	default:
		return "an invite to join as " + row.Role
	}
}

func invitationOf(row store.Invitation) Invitation {
	return Invitation{
		ID: row.ID, Email: row.Email, Role: Role(row.Role), Publisher: orEmpty(row.Publisher),
		Reset: row.UserID != nil, ExpiresAt: row.ExpiresAt, CreatedBy: row.CreatedBy,
	}
}
