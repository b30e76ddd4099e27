package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/app"
	"github.com/skillvet/skillvet/internal/app/demo"
	"github.com/skillvet/skillvet/internal/postgres"
	"github.com/skillvet/skillvet/internal/telemetry/logging"
	"github.com/skillvet/skillvet/internal/webhook"
)

// maxStoredArchive fits one bytea. pg_dump writes that as hex, twice as long, in a row of at most 1 GiB.
const maxStoredArchive = 500 << 20

// serviceFlags are shared by every command that opens the database.
type serviceFlags struct {
	DatabaseURL   string         `name:"database-url" env:"DATABASE_URL,SKILLVET_DATABASE_URL" placeholder:"URL" help:"PostgreSQL to use. Without it, serve runs its own under the data directory."`
	PublicURL     string         `name:"public-url" placeholder:"URL" help:"Address at which people reach the service, for links. Default: the listening address."`
	WebhookURL    string         `name:"webhook-url" placeholder:"URL" help:"Registry endpoint that is told of every status change."`
	WebhookSecret string         `placeholder:"whsec_…" help:"Secret that signs those webhooks."`
	WebhookAllow  []netip.Prefix `placeholder:"CIDR" help:"Loopback or private ranges that endpoints added by admins may reach."`
	LogLevel      slog.Level     `default:"info" help:"One of debug, info, warn and error."`
	limitFlags
	operationFlags
	mailFlags
}

// config checks the flags. publicURL stands in when --public-url is not given.
func (f serviceFlags) config(c *console, publicURL string) (app.Config, error) {
	publicURL = strings.TrimRight(cmp.Or(f.PublicURL, publicURL), "/")
	if u, err := url.Parse(publicURL); publicURL != "" && (err != nil || (u.Scheme != "http" && u.Scheme != "https") || publicURL != u.Scheme+"://"+u.Host) {
		return app.Config{}, errors.New("--public-url must be a scheme and a host with no path, such as https://vet.example.com")
	}
	if f.WebhookURL != "" {
		if err := webhook.CheckEndpoint(f.WebhookURL, f.WebhookSecret); err != nil {
			return app.Config{}, err
		}
	}
	if f.MaxUpload > maxStoredArchive {
		return app.Config{}, errors.New("--max-upload can be at most 500MiB for the service, because pg_dump cannot back up a larger archive")
	}
	mailConfig, err := f.mailConfig()
	if err != nil {
		return app.Config{}, err
	}
	logger := logging.New(c.err, f.LogFormat, f.LogLevel)
	slog.SetDefault(logger)
	if f.WebhookURL != "" && webhook.WeakSecret(f.WebhookSecret) {
		logger.Warn("the webhook secret is under the 24 bytes that Standard Webhooks asks for, and some receivers refuse it; make one with: echo whsec_$(openssl rand -base64 32)")
	}
	return f.configure(app.Config{
		DatabaseURL: f.DatabaseURL, PublicURL: publicURL, WebhookURL: f.WebhookURL, WebhookSecret: f.WebhookSecret,
		Scan: f.poolConfig(), Logger: logger, WebhookAllow: f.WebhookAllow, Mail: mailConfig, DigestHour: int(f.DigestHour),
	}), nil
}

// accessFlags say who may call the web side, and how often.
type accessFlags struct {
	AdminToken         string   `group:"Access" placeholder:"TOKEN" help:"Bearer token with every right."`
	OIDCIssuer         string   `group:"Access" name:"oidc-issuer" placeholder:"URL" help:"OpenID Connect provider to sign in with."`
	OIDCClientID       string   `group:"Access" name:"oidc-client-id" placeholder:"ID" help:"Client ID at that provider."`
	OIDCClientSecret   string   `group:"Access" name:"oidc-client-secret" placeholder:"SECRET" help:"Client secret at that provider."`
	PublicSummaries    bool     `group:"Access" help:"Show anyone what each approved version can do, under /public."`
	TrustedProxies     []string `group:"Access" placeholder:"CIDR" help:"Proxies whose X-Forwarded-For is believed."`
	UploadRate         int      `group:"Access" default:"120" help:"Uploads a minute for one account; 0 for no limit."`
	RegistryUploadRate int      `group:"Access" default:"60000" help:"Uploads a minute for one registry token or admin; 0 for no limit."`
}

func (f accessFlags) apply(config *app.Config) error {
	if (f.OIDCIssuer == "") != (f.OIDCClientID == "") {
		return errors.New("--oidc-issuer and --oidc-client-id go together")
	}
	if f.UploadRate < 0 || f.RegistryUploadRate < 0 {
		return errors.New("an upload rate cannot be negative")
	}
	for _, cidr := range f.TrustedProxies {
		_, network, err := net.ParseCIDR(cidr)
		if err != nil {
			return fmt.Errorf("--trusted-proxies takes ranges such as 10.0.0.0/8: %w", err)
		}
		config.TrustedProxies = append(config.TrustedProxies, network)
	}
	config.AdminToken, config.UploadRate, config.RegistryUploadRate = strings.TrimSpace(f.AdminToken), f.UploadRate, f.RegistryUploadRate
	config.PublicSummaries = f.PublicSummaries
	config.OIDC = account.OIDCConfig{Issuer: f.OIDCIssuer, ClientID: f.OIDCClientID, ClientSecret: f.OIDCClientSecret}
	return nil
}

type serveCommand struct {
	Listen    string `default:"127.0.0.1:8080" placeholder:"ADDR" help:"Address to listen on. Default: ${default}."`
	DataDir   string `placeholder:"DIR" help:"Where the service's own PostgreSQL keeps its files. Default: ~/.local/share/skillvet."`
	Demo      bool   `help:"Load a few example skills, if the database has no skills yet."`
	NoWorkers bool   `help:"Run the web side alone."`
	serviceFlags
	accessFlags
}

func (s serveCommand) Run(ctx context.Context, c *console) (err error) {
	// Listening comes first, so that a taken port is reported before a database is made.
	listener, err := net.Listen("tcp", s.Listen)
	if err != nil {
		return fmt.Errorf("%w\nChoose another address with --listen", err)
	}
	defer listener.Close()
	config, err := s.config(c, browserURL(listener.Addr().(*net.TCPAddr)))
	if err != nil {
		return err
	}
	if err := s.apply(&config); err != nil {
		return err
	}
	if config.DatabaseURL == "" {
		database, startErr := s.startDatabase(ctx)
		if startErr != nil {
			return startErr
		}
		defer func() { err = errors.Join(err, database.Stop()) }()
		config.DatabaseURL = database.URL()
	}
	service, err := app.Open(ctx, config)
	if err != nil {
		return err
	}
	defer service.Close()
	if s.Demo {
		if err := loadDemo(ctx, c, service); err != nil {
			return err
		}
	}
	if err := announce(ctx, c, service, config.PublicURL); err != nil {
		return err
	}

	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return service.Serve(ctx, listener) })
	group.Go(func() error { return s.monitor(ctx, service) })
	if !s.NoWorkers {
		group.Go(func() error { return service.Work(ctx) })
	}
	return group.Wait()
}

func (s serveCommand) startDatabase(ctx context.Context) (*postgres.Server, error) {
	if s.DataDir != "" {
		return postgres.Start(ctx, s.DataDir)
	}
	base := os.Getenv("XDG_DATA_HOME")
	if base == "" {
		home, err := os.UserHomeDir()
		if err != nil {
			return nil, fmt.Errorf("%w\nName a folder with --data-dir, or set DATABASE_URL", err)
		}
		base = filepath.Join(home, ".local", "share")
	}
	return postgres.Start(ctx, filepath.Join(base, "skillvet"))
}

func browserURL(addr *net.TCPAddr) string {
	if addr.IP.IsUnspecified() {
		return fmt.Sprintf("http://localhost:%d", addr.Port)
	}
	return "http://" + addr.String()
}

func loadDemo(ctx context.Context, c *console, service *app.App) error {
	loaded, err := demo.Load(ctx, service)
	if err == nil && !loaded {
		fmt.Fprintln(c.out, "The database has skills already, so no examples were added.")
	}
	return err
}

func announce(ctx context.Context, c *console, service *app.App, publicURL string) error {
	link, err := service.Accounts.SetupLink(ctx)
	if err != nil {
		return err
	}
	fmt.Fprintf(c.out, "skillvet is at %s\n", publicURL)
	if link != "" {
		fmt.Fprintf(c.out, "\nThere is no admin account yet. Open this link to make one and sign in:\n\n  %s\n\n", link)
	}
	return nil
}
