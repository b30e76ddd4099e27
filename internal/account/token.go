package account

import (
	"cmp"
	"context"
	"crypto/subtle"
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

// Token describes an API token. Secret is set once, when the token is made.
type Token struct {
	ID     int64  `json:"id"`
	Name   string `json:"name"`
	Secret string `json:"secret,omitempty"`
	// Owner is the user's address, or empty for a registry's token.
	Owner      string     `json:"owner,omitempty"`
	Scopes     []Scope    `json:"scopes"`
	Publisher  string     `json:"publisher,omitempty"`
	CreatedBy  string     `json:"created_by,omitempty"`
	CreatedAt  time.Time  `json:"created_at"`
	ExpiresAt  *time.Time `json:"expires_at,omitempty"`
	LastUsedAt *time.Time `json:"last_used_at,omitempty"`
}

// TokenRequest asks for a token.
type TokenRequest struct {
	Name string `json:"name" form:"name"`
	// Registry asks for a token that belongs to no user and acts for any publisher.
	Registry bool    `json:"registry" form:"registry"`
	Scopes   []Scope `json:"scopes" form:"scopes"`
	// Publisher confines the token to one publisher.
	Publisher string `json:"publisher" form:"publisher"`
	// Days is the token's lifetime; zero for no limit.
	Days int `json:"expires_in_days" form:"expires_in_days"`
}

var errToken = fault.New(fault.Unauthenticated, "bad_token", "The token is unknown, expired or revoked.")

// FromToken identifies the bearer of an API token.
func (s *Service) FromToken(ctx context.Context, secret string) (Principal, error) {
	hash := hashSecret(secret)
	if admin := s.config.AdminToken; admin != "" && subtle.ConstantTimeCompare(hash, hashSecret(admin)) == 1 {
		return Principal{Name: "Admin", Actor: "admin token", Role: Admin, Scopes: Admin.Scopes()}, nil
	}
	token, err := s.q.GetLiveToken(ctx, hash)
	if store.Missing(err) {
		return Principal{}, errToken
	} else if err != nil {
		return Principal{}, err
	}
	who := Principal{Name: token.Name, Actor: "registry", Role: Registry}
	if token.UserID != nil {
		user, err := s.q.GetUser(ctx, *token.UserID)
		if err != nil {
			return Principal{}, err
		}
		if user.DisabledAt != nil {
			return Principal{}, errToken
		}
		if who, err = s.principalOf(ctx, user); err != nil {
			return Principal{}, err
		}
	}
	who.TokenID, who.Only, who.ExpiresAt = token.ID, orEmpty(token.Publisher), token.ExpiresAt
	who.Actor += " with " + tokenLabel(token)
	// A demoted user's tokens lose the scopes that the new role lacks.
	who.Scopes = slices.DeleteFunc(who.Role.Scopes(), func(scope Scope) bool {
		return !slices.Contains(token.Scopes, string(scope))
	})
	if token.LastUsedAt == nil || time.Since(*token.LastUsedAt) > time.Minute {
		return who, s.q.TouchToken(ctx, token.ID)
	}
	return who, nil
}

// CreateToken makes a token that can do no more than the caller, and lasts no longer.
func (s *Service) CreateToken(ctx context.Context, who Principal, req TokenRequest) (Token, error) {
	name, err := input.Line("name", req.Name)
	if err != nil {
		return Token{}, err
	}
	if err := req.check(who); err != nil {
		return Token{}, err
	}
	expiry, err := input.Expiry(req.Days)
	if err != nil {
		return Token{}, err
	}
	secret, hash := newSecret("skv_")
	params := store.InsertTokenParams{SecretHash: hash, Name: name, Publisher: optional(req.Publisher), ExpiresAt: who.limitExpiry(expiry), CreatedBy: store.Text(who.Actor)}
	if !req.Registry {
		params.UserID = &who.UserID
	}
	for _, scope := range slices.Compact(slices.Sorted(slices.Values(req.Scopes))) {
		params.Scopes = append(params.Scopes, string(scope))
	}
	var row store.APIToken
	err = s.inTx(ctx, func(q *store.Queries) (err error) {
		if err := ensurePublisher(ctx, q, req.Publisher); err != nil {
			return err
		}
		if row, err = q.InsertToken(ctx, params); err != nil {
			return err
		}
		return q.Audit(ctx, who.Actor, "token.created", tokenLabel(row), describeToken(row))
	})
	token := tokenOf(row)
	token.Secret = secret
	return token, err
}

func (req TokenRequest) check(who Principal) error {
	allowed := who.Scopes
	switch {
	case req.Registry && !who.Can(Administer):
		return fault.New(fault.Forbidden, "forbidden", "Only an admin can make a registry token.")
	case req.Registry:
		allowed = Registry.Scopes()
	case who.UserID == 0:
		return fault.New(fault.Invalid, "no_account", "The admin token has no account, so it can make registry tokens only. Set registry to true.")
	}
	switch {
	case len(req.Scopes) == 0:
		return fault.New(fault.Invalid, "bad_scope", "Choose at least one scope of %v.", allowed)
	case slices.Contains(req.Scopes, Compat) && (len(req.Scopes) > 1 || !req.Registry):
		return fault.New(fault.Invalid, "bad_scope", "A compat token travels in URLs, so it is a registry token with no other scope.")
	case req.Publisher != "" && !who.ActsFor(req.Publisher):
		return fault.New(fault.Forbidden, "forbidden", "You do not act for that publisher.")
	}
	for _, scope := range req.Scopes {
		if !slices.Contains(allowed, scope) {
			return fault.New(fault.Invalid, "bad_scope", "This token cannot have the scope %q. Choose from %v.", scope, allowed)
		}
		if req.Publisher != "" && scope != Read && scope != Upload && scope != Discuss {
			return fault.New(fault.Invalid, "bad_scope", "A token for one publisher can only read, upload and discuss.")
		}
	}
	return nil
}

// Tokens lists the caller's tokens, or everyone's for an admin.
func (s *Service) Tokens(ctx context.Context, who Principal, paging api.Paging) (api.Page[Token], error) {
	before, err := paging.Before()
	if err != nil {
		return api.Page[Token]{}, err
	}
	rows, err := s.q.ListTokens(ctx, store.ListTokensParams{
		Before: before, Everyone: who.Can(Administer), UserID: who.UserID, PageSize: paging.Fetch(),
	})
	return api.NewPage(paging, rows, func(row store.ListTokensRow) Token {
		token := tokenOf(row.APIToken)
		token.Owner = row.Owner
		return token
	}, func(row store.ListTokensRow) string { return api.IDCursor(row.APIToken.ID) }), err
}

// RevokeToken ends one of the caller's tokens, or anyone's for an admin.
func (s *Service) RevokeToken(ctx context.Context, who Principal, id int64) error {
	return s.inTx(ctx, func(q *store.Queries) error {
		token, err := q.RevokeToken(ctx, id, who.Can(Administer), who.UserID)
		if err != nil {
			return store.OrMissing(err, "token")
		}
		if err := precondition.Confirm(ctx, "Whatever uses this token will stop working. Revoke it?"); err != nil {
			return err
		}
		return q.Audit(ctx, who.Actor, "token.revoked", tokenLabel(token), describeToken(token)+" Made by "+token.CreatedBy+".")
	})
}

func tokenLabel(token store.APIToken) string {
	return fmt.Sprintf("token %s #%d", token.Name, token.ID)
}

func describeToken(token store.APIToken) string {
	kind, expiry := "Personal", "never expires"
	if token.UserID == nil {
		kind = "Registry"
	}
	if token.ExpiresAt != nil {
		expiry = "expires on " + token.ExpiresAt.UTC().Format(time.DateOnly)
	}
	return fmt.Sprintf("%s token with the scopes %s, for %s. It %s.", kind, strings.Join(token.Scopes, ", "), cmp.Or(orEmpty(token.Publisher), "any publisher"), expiry)
}

func tokenOf(row store.APIToken) Token {
	token := Token{
		ID: row.ID, Name: row.Name, Publisher: orEmpty(row.Publisher),
		CreatedBy: row.CreatedBy, CreatedAt: row.CreatedAt, ExpiresAt: row.ExpiresAt, LastUsedAt: row.LastUsedAt,
	}
	for _, scope := range row.Scopes {
		token.Scopes = append(token.Scopes, Scope(scope))
	}
	return token
}
