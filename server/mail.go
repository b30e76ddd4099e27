package server

import (
	"net/http"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api/fault"
	oa "github.com/skillvet/skillvet/internal/api/openapi"
	"github.com/skillvet/skillvet/internal/notify"
	"github.com/skillvet/skillvet/views"
)

func (s *Server) mailRoutes() []Route {
	givesSettings := oa.Gives[notify.Settings](http.StatusOK)
	return slices.Concat(
		apiOnly(http.MethodGet, "/account/mail", account.Profile, s.showMailSettings,
			accountTag.op("getMailSettings", "Read which kinds of mail you get", givesSettings)),
		both(http.MethodPut, "/account/mail", account.Profile, s.setMailSettings,
			accountTag.op("setMailSettings", "Choose them", checksRevision, oa.Takes[notify.SettingsRequest]("kinds"), givesSettings)),
		page(http.MethodGet, "/password-resets", Anyone, func(c echo.Context) error { return render(c, http.StatusOK, views.ForgottenPasswordPage()) }),
		both(http.MethodPost, "/password-resets", Anyone, s.askForReset,
			accountTag.op("askForPasswordReset", "Have a reset link mailed", oa.Takes[resetRequest]("email"), oa.GivesNothing,
				oa.Note("The answer is the same whether or not an account has the address. It is 409 `no_mail` if the service sends no mail."))),
	)
}

func (s *Server) showMailSettings(c echo.Context) error {
	settings, err := s.config.Notify.Settings(ctxOf(c), caller(c))
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, settings)
}

func (s *Server) setMailSettings(c echo.Context) error {
	req, err := bindBody[notify.SettingsRequest](c)
	if err != nil {
		return err
	}
	if req.Kinds == nil && isAPI(c) {
		return fault.New(fault.Invalid, "bad_kind", "Give kinds, the list of those that you want. An empty list switches all off.")
	}
	settings, err := s.config.Notify.SetSettings(ctxOf(c), caller(c), req)
	if err != nil {
		return err
	}
	return done(c, http.StatusOK, settings, "/account", views.Saved)
}

type resetRequest struct {
	Email string `json:"email" form:"email"`
}

func (s *Server) askForReset(c echo.Context) error {
	req, err := bindBody[resetRequest](c)
	if err != nil {
		return err
	}
	if err := s.limits.resetsByClient.take(c, c.RealIP()); err != nil {
		return err
	}
	// The limit counts the parsed address, which has many spellings.
	email, err := account.ParseEmail(req.Email)
	if err != nil {
		return err
	}
	if err := s.limits.resetsByAddress.take(c, strings.ToLower(email)); err != nil {
		return err
	}
	if err := s.accounts.AskForReset(ctxOf(c), email); err != nil {
		return err
	}
	return doneEmpty(c, "/sign-in", views.ResetAsked)
}
