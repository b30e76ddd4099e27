package server

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	oa "github.com/skillvet/skillvet/internal/api/openapi"
	"github.com/skillvet/skillvet/views"
)

func (s *Server) accountRoutes() []Route {
	givesInvitation := oa.Gives[account.Invitation](http.StatusCreated)
	return slices.Concat(
		apiOnly(http.MethodGet, "/account", account.Read, showCaller,
			accountTag.op("getCaller", "Identify the caller", oa.Gives[account.Principal](http.StatusOK))),
		apiOnly(http.MethodGet, "/tokens", account.Profile, s.listTokens,
			accountTag.op("listTokens", "List your tokens, or as an admin everyone's", paged, oa.Gives[api.Page[account.Token]](http.StatusOK))),
		page(http.MethodGet, "/account", account.Profile, s.listTokens),
		both(http.MethodPut, "/account/password", account.Profile, s.changePassword,
			accountTag.op("changePassword", "Change your password", oa.Takes[passwordRequest]("current_password", "new_password"), givesSession)),
		both(http.MethodPost, "/tokens", account.Profile, s.createToken,
			accountTag.op("createToken", "Make a token", oa.Takes[account.TokenRequest]("name", "scopes"), oa.Gives[account.Token](http.StatusCreated))),
		both(http.MethodDelete, "/tokens/:id", account.Profile, s.revokeToken,
			accountTag.op("revokeToken", "Revoke a token", oa.GivesNothing)),

		both(http.MethodGet, "/users", account.Administer, s.listUsers,
			accountTag.op("listUsers", "Search the users", paged, oa.Params("q"), oa.Gives[api.Page[account.User]](http.StatusOK))),
		both(http.MethodPatch, "/users/:id", account.Administer, s.changeUser,
			accountTag.op("changeUser", "Change a user's role, or disable the account", checksRevision, oa.Takes[account.UserChange](), oa.GivesNothing)),
		both(http.MethodPost, "/users/:id/grants", account.Administer, s.grant,
			accountTag.op("grantPublisher", "Let a user act for a publisher", checksRevision, oa.Takes[grantRequest]("publisher"), oa.GivesNothing)),
		both(http.MethodDelete, "/users/:id/grants/:publisher", account.Administer, s.removeGrant,
			accountTag.op("removeGrant", "Remove a user's grant for a publisher", checksRevision, oa.GivesNothing)),
		both(http.MethodPost, "/users/:id/password-resets", account.Administer, s.inviteToReset,
			accountTag.op("resetPassword", "Make a link that sets a new password", givesInvitation)),
		apiOnly(http.MethodGet, "/invitations", account.Administer, s.listInvitations,
			accountTag.op("listInvitations", "List the open invitations", oa.Gives[api.Page[account.Invitation]](http.StatusOK))),
		both(http.MethodPost, "/invitations", account.Administer, s.invite,
			accountTag.op("invite", "Make an invitation link", oa.Takes[account.InvitationRequest]("email", "role"), givesInvitation)),
		both(http.MethodDelete, "/invitations/:id", account.Administer, s.withdrawInvitation,
			accountTag.op("withdrawInvitation", "Withdraw an invitation", oa.GivesNothing)),
	)
}

func showCaller(c echo.Context) error { return c.JSON(http.StatusOK, caller(c)) }

func (s *Server) listTokens(c echo.Context) error {
	paging, err := bindQuery[api.Paging](c)
	if err != nil {
		return err
	}
	tokens, err := s.accounts.Tokens(ctxOf(c), caller(c), paging)
	if err != nil {
		return err
	}
	hasPassword, err := s.accounts.HasPassword(ctxOf(c), caller(c))
	if err != nil {
		return err
	}
	mail, err := s.config.Notify.Settings(ctxOf(c), caller(c))
	if err != nil {
		return err
	}
	return show(c, http.StatusOK, tokens, views.AccountPage(tokens, hasPassword, mail))
}

type passwordRequest struct {
	Current string `json:"current_password" form:"current_password"`
	New     string `json:"new_password" form:"new_password"`
}

func (s *Server) changePassword(c echo.Context) error {
	if err := s.limits.signInByAccount.take(c, caller(c).Key()); err != nil {
		return err
	}
	req, err := bindBody[passwordRequest](c)
	if err != nil {
		return err
	}
	session, err := s.accounts.ChangePassword(ctxOf(c), caller(c), req.Current, req.New)
	if err != nil {
		return err
	}
	return s.signedIn(c, session, "/account", views.PasswordChanged)
}

func (s *Server) createToken(c echo.Context) error {
	req, err := bindBody[account.TokenRequest](c)
	if err != nil {
		return err
	}
	token, err := s.accounts.CreateToken(ctxOf(c), caller(c), req)
	if err != nil {
		return err
	}
	return show(c, http.StatusCreated, token, views.NewTokenPage(token))
}

func (s *Server) revokeToken(c echo.Context) error {
	if err := s.accounts.RevokeToken(ctxOf(c), caller(c), idParam(c)); err != nil {
		return err
	}
	return doneEmpty(c, "/account", views.TokenRevoked)
}

func (s *Server) listUsers(c echo.Context) error {
	paging, err := bindQuery[api.Paging](c)
	if err != nil {
		return err
	}
	users, err := s.accounts.Users(ctxOf(c), c.QueryParam("q"), paging)
	if err != nil {
		return err
	}
	invitations, err := s.accounts.Invitations(ctxOf(c))
	if err != nil {
		return err
	}
	return show(c, http.StatusOK, users, views.UsersPage(users, invitations, c.QueryParam("q")))
}

// savedUser answers a change to an account or an invitation.
func savedUser(c echo.Context, err error) error {
	if err != nil {
		return err
	}
	return doneEmpty(c, cameFrom(c, "/users"), views.Saved)
}

func (s *Server) changeUser(c echo.Context) error {
	change, err := bindBody[account.UserChange](c)
	if err != nil {
		return err
	}
	err = s.accounts.ChangeUser(ctxOf(c), caller(c), idParam(c), change)
	if err == nil && idParam(c) == caller(c).UserID {
		// The Users page may be closed to them now.
		return doneEmpty(c, "/account", views.Saved)
	}
	return savedUser(c, err)
}

type grantRequest struct {
	Publisher string `json:"publisher" form:"publisher"`
}

func (s *Server) grant(c echo.Context) error {
	req, err := bindBody[grantRequest](c)
	if err != nil {
		return err
	}
	return savedUser(c, s.accounts.Grant(ctxOf(c), caller(c), idParam(c), req.Publisher))
}

func (s *Server) removeGrant(c echo.Context) error {
	return savedUser(c, s.accounts.RemoveGrant(ctxOf(c), caller(c), idParam(c), param(c, "publisher")))
}

func (s *Server) listInvitations(c echo.Context) error {
	invitations, err := s.accounts.Invitations(ctxOf(c))
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, api.Page[account.Invitation]{Items: invitations})
}

func (s *Server) invite(c echo.Context) error {
	req, err := bindBody[account.InvitationRequest](c)
	if err != nil {
		return err
	}
	invitation, err := s.accounts.Invite(ctxOf(c), caller(c), req)
	if err != nil {
		return err
	}
	return show(c, http.StatusCreated, invitation, views.NewInvitationPage(invitation))
}

func (s *Server) inviteToReset(c echo.Context) error {
	invitation, err := s.accounts.InviteToReset(ctxOf(c), caller(c), idParam(c))
	if err != nil {
		return err
	}
	return show(c, http.StatusCreated, invitation, views.NewInvitationPage(invitation))
}

func (s *Server) withdrawInvitation(c echo.Context) error {
	return savedUser(c, s.accounts.WithdrawInvitation(ctxOf(c), caller(c), idParam(c)))
}
