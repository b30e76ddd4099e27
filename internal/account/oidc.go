package account

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/skillvet/skillvet/internal/api/fault"
	"github.com/skillvet/skillvet/internal/api/input"
	"github.com/skillvet/skillvet/internal/store"
)

// OIDCConfig names an OpenID Connect provider. Without an issuer there is none.
type OIDCConfig struct {
	Issuer       string
	ClientID     string
	ClientSecret string
}

// OIDCAttempt ties a provider's answer to the browser that asked. The browser
// keeps it in a cookie meanwhile.
type OIDCAttempt struct {
	State, Nonce, Verifier string
}

// oidcProvider is discovered on first use, so that the service starts while the provider is down.
type oidcProvider = atomic.Pointer[oidc.Provider]

var (
	oidcClient = &http.Client{Timeout: 15 * time.Second}
	errOIDC    = fault.New(fault.Unauthenticated, "oidc_failed", "The identity provider did not confirm this sign-in. Start again from the sign-in page.")
)

// HasOIDC reports whether a provider is configured.
func (s *Service) HasOIDC() bool { return s.config.OIDC.Issuer != "" }

func (s *Service) discover(ctx context.Context) (*oidc.Provider, *oauth2.Config, error) {
	if !s.HasOIDC() {
		return nil, nil, fault.New(fault.NotFound, "no_oidc", "No identity provider is set up.")
	}
	provider := s.provider.Load()
	if provider == nil {
		var err error
		if provider, err = oidc.NewProvider(oidc.ClientContext(ctx, oidcClient), s.config.OIDC.Issuer); err != nil {
			return nil, nil, fmt.Errorf("discover the identity provider: %w", err)
		}
		s.provider.Store(provider)
	}
	return provider, &oauth2.Config{
		ClientID: s.config.OIDC.ClientID, ClientSecret: s.config.OIDC.ClientSecret,
		Endpoint: provider.Endpoint(), RedirectURL: s.config.PublicURL + "/oidc/callback",
		Scopes: []string{oidc.ScopeOpenID, "email", "profile"},
	}, nil
}

// StartOIDC returns the provider's page to send the browser to.
func (s *Service) StartOIDC(ctx context.Context) (string, OIDCAttempt, error) {
	_, client, err := s.discover(ctx)
	if err != nil {
		return "", OIDCAttempt{}, err
	}
	attempt := OIDCAttempt{State: rand.Text(), Nonce: rand.Text(), Verifier: oauth2.GenerateVerifier()}
	return client.AuthCodeURL(attempt.State, oidc.Nonce(attempt.Nonce), oauth2.S256ChallengeOption(attempt.Verifier)), attempt, nil
}

// FinishOIDC checks the provider's answer and starts a session. A person is
// known by issuer and subject alone. A new one gets a publisher account with no
// grants, whatever name or address the provider gives.
func (s *Service) FinishOIDC(ctx context.Context, attempt OIDCAttempt, state, code string) (Session, error) {
	provider, client, err := s.discover(ctx)
	if err != nil {
		return Session{}, err
	}
	if attempt.State == "" || state != attempt.State || code == "" {
		return Session{}, errOIDC
	}
	identity, err := redeem(oidc.ClientContext(ctx, oidcClient), provider, client, attempt, code)
	if err != nil {
		slog.WarnContext(ctx, "OpenID Connect sign-in refused", "error", err)
		return Session{}, errOIDC
	}
	var session Session
	err = s.inTx(ctx, func(q *store.Queries) error {
		user, err := q.GetOIDCUser(ctx, identity.Issuer, identity.Subject)
		if store.Missing(err) {
			user, err = register(ctx, q, identity)
		}
		if err != nil {
			return err
		}
		session, err = startSession(ctx, q, user)
		return err
	})
	return session, err
}

func redeem(ctx context.Context, provider *oidc.Provider, client *oauth2.Config, attempt OIDCAttempt, code string) (*oidc.IDToken, error) {
	token, err := client.Exchange(ctx, code, oauth2.VerifierOption(attempt.Verifier))
	if err != nil {
		return nil, err
	}
	raw, _ := token.Extra("id_token").(string)
	identity, err := provider.Verifier(&oidc.Config{ClientID: client.ClientID}).Verify(ctx, raw)
	if err != nil {
		return nil, err
	}
	if identity.Nonce != attempt.Nonce || identity.Subject == "" {
		return nil, fmt.Errorf("the ID token from %s has the wrong nonce or no subject", identity.Issuer)
	}
	return identity, nil
}

func register(ctx context.Context, q *store.Queries, identity *oidc.IDToken) (store.User, error) {
	var claims struct {
		Email    string `json:"email"`
		Name     string `json:"name"`
		Username string `json:"preferred_username"`
	}
	if err := identity.Claims(&claims); err != nil {
		return store.User{}, err
	}
	user, err := q.InsertUser(ctx, store.InsertUserParams{
		Email: input.Clip(cmp.Or(claims.Email, identity.Subject), 254),
		Name:  input.Clip(cmp.Or(claims.Name, claims.Username, "Unnamed"), 100),
		Role:  string(Publisher), OIDCIssuer: &identity.Issuer, OIDCSubject: &identity.Subject,
	})
	if err != nil {
		return store.User{}, err
	}
	return user, q.Audit(ctx, label(user), "user.joined", label(user), "Signed in for the first time, through "+identity.Issuer)
}
