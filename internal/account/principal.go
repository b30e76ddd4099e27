// Package account knows who is calling and what they may do: users, sessions,
// invitations, API tokens and OpenID Connect sign-in.
package account

import (
	"fmt"
	"slices"
	"time"
)

// Role is the kind of caller. It bounds the caller's scopes.
type Role string

// The roles. Registry belongs to tokens only, and LinkHolder to whoever opened a report link.
const (
	Publisher  Role = "publisher"
	Moderator  Role = "moderator"
	Admin      Role = "admin"
	Registry   Role = "registry"
	LinkHolder Role = "link"
)

// UserRoles are the roles that an account can have.
var UserRoles = []Role{Publisher, Moderator, Admin}

// Scope is one right. Each route needs at most one.
type Scope string

// The scopes.
const (
	// Read sees skills, reports and source.
	Read Scope = "read"
	// Upload submits, checks and rescans versions.
	Upload Scope = "upload"
	// Discuss disputes findings, appeals and answers.
	Discuss Scope = "discuss"
	// Moderate decides, waives and suspends.
	Moderate Scope = "moderate"
	// Administer changes accounts, the policy and webhooks.
	Administer Scope = "admin"
	// Events reads the event feed and looks versions up by digest.
	Events Scope = "events"
	// Compat calls the scanner API of other products. Such a token travels in
	// URLs, so it may have no other scope.
	Compat Scope = "compat"
	// Profile manages the caller's own password and tokens.
	Profile Scope = "account"
)

// Scopes lists all that the role may do.
func (r Role) Scopes() []Scope {
	switch r {
	case Publisher:
		return []Scope{Read, Upload, Discuss, Profile}
	case Moderator:
		return []Scope{Read, Upload, Discuss, Moderate, Profile}
	case Admin:
		return []Scope{Read, Upload, Discuss, Moderate, Administer, Events, Compat, Profile}
	case Registry:
		return []Scope{Read, Upload, Discuss, Events, Compat}
	case LinkHolder:
		return []Scope{Read, Discuss}
	default:
		return nil
	}
}

// Principal is a caller. The zero value is anonymous and may do nothing.
type Principal struct {
	// Name is shown to publishers. Actor identifies the caller in the audit log.
	Name    string  `json:"name"`
	Actor   string  `json:"-"`
	UserID  int64   `json:"user_id,omitempty"`
	TokenID int64   `json:"token_id,omitempty"`
	Role    Role    `json:"role"`
	Scopes  []Scope `json:"scopes"`
	// Grants are the publishers that the account acts for.
	Grants []string `json:"publishers,omitempty"`
	// Only confines a token to one publisher.
	Only string `json:"only_publisher,omitempty"`
	// ExpiresAt is when the caller's token expires.
	ExpiresAt *time.Time `json:"expires_at,omitempty"`
}

// limitExpiry keeps what a token makes from outliving it. A nil time is never.
func (p Principal) limitExpiry(wanted *time.Time) *time.Time {
	if wanted == nil || p.ExpiresAt != nil && p.ExpiresAt.Before(*wanted) {
		return p.ExpiresAt
	}
	return wanted
}

// System is the service acting by itself.
func System() Principal { return Principal{Name: "skillvet", Actor: "skillvet"} }

// Visitor is whoever holds a report link. The link, not this value, says which report.
func Visitor() Principal {
	return Principal{Name: "Report link holder", Actor: "report link", Role: LinkHolder, Scopes: LinkHolder.Scopes()}
}

// Known reports whether the caller has shown a session or a token.
func (p Principal) Known() bool { return p.Role != "" && p.Role != LinkHolder }

// Key names the account, or else the token, that limits are counted against.
func (p Principal) Key() string {
	if p.UserID != 0 {
		return fmt.Sprint("user ", p.UserID)
	}
	return fmt.Sprint("token ", p.TokenID)
}

// Can reports whether the caller has the scope.
func (p Principal) Can(scope Scope) bool { return slices.Contains(p.Scopes, scope) }

// ActsFor reports whether the caller may upload and speak for the publisher.
func (p Principal) ActsFor(publisher string) bool {
	return p.reaches(publisher) && (p.Role == Admin || p.Role == Registry || slices.Contains(p.Grants, publisher))
}

// Sees reports whether the caller may see the publisher's skills.
func (p Principal) Sees(publisher string) bool {
	return p.ActsFor(publisher) || (p.Role == Moderator && p.reaches(publisher))
}

// Visible is Sees as a filter: every publisher, or the listed ones.
func (p Principal) Visible() (everyone bool, publishers []string) {
	switch {
	case p.Only != "" && p.Sees(p.Only):
		return false, []string{p.Only}
	case p.Only != "":
		return false, nil
	default:
		return p.Role == Admin || p.Role == Moderator || p.Role == Registry, p.Grants
	}
}

// Moderates reports whether the caller may decide on the publisher's skills.
// Nobody but an admin decides on their own.
func (p Principal) Moderates(publisher string) bool {
	return p.Can(Moderate) && p.reaches(publisher) && (p.Role == Admin || !slices.Contains(p.Grants, publisher))
}

func (p Principal) reaches(publisher string) bool { return p.Only == "" || p.Only == publisher }
