// Package server is the HTTP side: the API under /api/v1 and the pages. Most
// handlers serve both, so the API can do all that the pages do.
package server

import (
	"log/slog"
	"net"
	"net/http"
	"sync"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api/openapi"
	"github.com/skillvet/skillvet/internal/intake"
	"github.com/skillvet/skillvet/internal/moderation"
	"github.com/skillvet/skillvet/internal/notify"
	"github.com/skillvet/skillvet/internal/reporting"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/vetting"
	"github.com/skillvet/skillvet/internal/webhook"
)

// Config is what the handlers need.
type Config struct {
	Pool       *pgxpool.Pool
	Vetting    *vetting.Service
	Intake     *intake.Service
	Moderation *moderation.Service
	Reporting  *reporting.Service
	Accounts   *account.Service
	Webhooks   *webhook.Service
	Notify     *notify.Service
	Logger     *slog.Logger
	// PublicURL is where browsers reach the service, without a trailing slash.
	PublicURL string
	// PublicSummaries opens the summaries of approved versions to anyone.
	PublicSummaries bool
	// TrustedProxies may name the client's address in X-Forwarded-For.
	TrustedProxies []*net.IPNet
	// UploadRate and RegistryUploadRate are uploads a minute for one caller; zero for no limit.
	UploadRate, RegistryUploadRate int
}

// Server is an http.Handler.
type Server struct {
	config     Config
	vetting    *vetting.Service
	intake     *intake.Service
	moderation *moderation.Service
	reporting  *reporting.Service
	accounts   *account.Service
	echo       *echo.Echo
	limits     limits
	openAPI    func() *openapi.Document
}

// New returns a Server with every route.
func New(config Config) (*Server, error) {
	s := &Server{
		config: config, vetting: config.Vetting, intake: config.Intake, moderation: config.Moderation, reporting: config.Reporting,
		accounts: config.Accounts, echo: echo.New(), limits: newLimits(config),
	}
	s.openAPI = sync.OnceValue(s.buildOpenAPI)
	origins := http.NewCrossOriginProtection()
	if err := origins.AddTrustedOrigin(config.PublicURL); err != nil {
		return nil, err
	}
	s.echo.HTTPErrorHandler = s.handleError
	s.echo.IPExtractor = clientAddress(config.TrustedProxies)
	s.echo.Use(
		s.observe, s.frameSite,
		middleware.RecoverWithConfig(middleware.RecoverConfig{DisableStackAll: true, LogErrorFunc: s.logPanic}),
		securityHeaders, boundBodyTime, sameOrigin(origins),
	)
	for _, route := range s.Routes() {
		s.echo.Add(route.Method, route.Path, route.handle, s.guard(route.Need), preconditions)
	}
	return s, nil
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodHead {
		// Echo has no routes for HEAD. net/http still drops the body, as it keeps the original request.
		r = r.Clone(r.Context())
		r.Method = http.MethodGet
	}
	s.echo.ServeHTTP(w, r)
}

func clientAddress(proxies []*net.IPNet) echo.IPExtractor {
	if len(proxies) == 0 {
		return echo.ExtractIPDirect()
	}
	trust := []echo.TrustOption{echo.TrustLoopback(false), echo.TrustLinkLocal(false), echo.TrustPrivateNet(false)}
	for _, proxy := range proxies {
		trust = append(trust, echo.TrustIPRange(proxy))
	}
	return echo.ExtractIPFromXFFHeader(trust...)
}

func (s *Server) ready(c echo.Context) error {
	if err := store.Ready(ctxOf(c), s.config.Pool); err != nil {
		return err
	}
	return c.String(http.StatusOK, "ready\n")
}
