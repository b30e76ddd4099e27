// Package app wires the service together, for the commands and for tests alike.
package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"runtime"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/intake"
	"github.com/skillvet/skillvet/internal/isolate"
	"github.com/skillvet/skillvet/internal/llmreview"
	"github.com/skillvet/skillvet/internal/mail"
	"github.com/skillvet/skillvet/internal/moderation"
	"github.com/skillvet/skillvet/internal/notify"
	"github.com/skillvet/skillvet/internal/osv"
	"github.com/skillvet/skillvet/internal/queue"
	"github.com/skillvet/skillvet/internal/queue/roster"
	"github.com/skillvet/skillvet/internal/reporting"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/vetting"
	"github.com/skillvet/skillvet/internal/webhook"
	"github.com/skillvet/skillvet/jobs"
	"github.com/skillvet/skillvet/migrations"
	"github.com/skillvet/skillvet/server"
)

// drainTime is how long requests in progress get to finish on shutdown.
const drainTime = 20 * time.Second

// maxConnections lets a server and a worker, with three more each outside their pools, fit PostgreSQL's default of 100.
const maxConnections = 40

// Config is the whole of the service's configuration.
type Config struct {
	DatabaseURL string
	// PublicURL is where browsers reach the service, without a trailing slash.
	// If it is empty, Open waits for the one that another process was given.
	PublicURL  string
	AdminToken string
	// WebhookURL and WebhookSecret set up the operator's own endpoint.
	WebhookURL, WebhookSecret string
	OIDC                      account.OIDCConfig
	TrustedProxies            []*net.IPNet
	// UploadRate and RegistryUploadRate are uploads a minute for one caller; zero for no limit.
	UploadRate, RegistryUploadRate int
	// PublicSummaries opens the summaries of approved versions to anyone.
	PublicSummaries bool
	// WebhookAllow lists the internal ranges that other endpoints may reach.
	WebhookAllow []netip.Prefix
	// Scan.Size is how many uploads are scanned at once. Scan.Limits must have no zero field.
	Scan isolate.Config
	// Model, if enabled, is asked for a second opinion, on ModelWorkers versions at once.
	Model        llmreview.Config
	ModelWorkers int
	// Mail, if enabled, is the mail server. DigestHour is the hour, in UTC, of the moderators' digest.
	Mail       mail.Config
	DigestHour int
	// OSVURL, if set, is the base address of an OSV API to ask about packages.
	OSVURL string
	// KeepArchives, if above zero, is the age at which an archive may be deleted.
	KeepArchives time.Duration
	// WrapScanner, if set, lets a test stand between the service and the scanner.
	WrapScanner func(intake.Scanner) intake.Scanner
	Logger      *slog.Logger
}

// App is the service on a migrated database. It does nothing until Serve or Work is called.
type App struct {
	Pool       *pgxpool.Pool
	Vetting    *vetting.Service
	Intake     *intake.Service
	Moderation *moderation.Service
	Reporting  *reporting.Service
	Accounts   *account.Service
	Webhooks   *webhook.Service
	Notify     *notify.Service
	Server     *server.Server

	config   Config
	scanners *isolate.Pool
}

// Open connects to the database and migrates it.
func Open(ctx context.Context, config Config) (*App, error) {
	config.Scan.Size, config.Scan.Logger = cmp.Or(config.Scan.Size, runtime.GOMAXPROCS(0)), config.Logger
	pool, err := connect(ctx, config)
	if err != nil {
		return nil, err
	}
	// A sweep and checks have children of their own, so that no upload waits behind them.
	children := config.Scan
	children.Inventory = true
	children.Size = 1 + intake.Processes(config.Scan.Size)
	a := &App{Pool: pool, config: config, scanners: isolate.NewPool(children)}
	if err := a.wire(ctx); err != nil {
		a.Close()
		return nil, err
	}
	return a, nil
}

func connect(ctx context.Context, config Config) (*pgxpool.Pool, error) {
	settings, err := pgxpool.ParseConfig(config.DatabaseURL)
	if err != nil {
		return nil, fmt.Errorf("read DATABASE_URL: %w", err)
	}
	if !strings.Contains(config.DatabaseURL, "pool_max_conns") {
		settings.MaxConns = int32(min(12+2*config.Scan.Size, maxConnections))
	}
	settings.ConnConfig.ConnectTimeout = cmp.Or(settings.ConnConfig.ConnectTimeout, 5*time.Second)
	settings.ConnConfig.Tracer = &store.DiskWatch{}
	// Without it, a database that has gone silent would hold requests until TCP gives up.
	settings.PingTimeout = cmp.Or(settings.PingTimeout, settings.ConnConfig.ConnectTimeout)
	if !strings.Contains(config.DatabaseURL, "idle_in_transaction_session_timeout") {
		// A process that freezes, or whose host vanishes, would keep its locks and stop every other.
		settings.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
			_, err := conn.Exec(ctx, "SET idle_in_transaction_session_timeout = '45s'")
			return err
		}
	}
	return pgxpool.NewWithConfig(ctx, settings)
}

func (a *App) wire(ctx context.Context) error {
	config := a.config
	if err := migrations.Up(ctx, a.Pool); err != nil {
		return err
	}
	var reviewer *llmreview.Reviewer
	if config.Model.Enabled() {
		var err error
		if reviewer, err = llmreview.New(config.Model, llmreview.DatabaseLedger{Queries: store.New(a.Pool)}); err != nil {
			return err
		}
	}
	var checker *osv.Checker
	if config.OSVURL != "" {
		var err error
		if checker, err = osv.New(config.OSVURL, store.New(a.Pool)); err != nil {
			return err
		}
	}
	if err := shareAddress(ctx, store.New(a.Pool), &config); err != nil {
		return err
	}
	inserter, err := river.NewClient(riverpgxv5.New(a.Pool), &river.Config{FetchCooldown: queue.FetchCooldown, Logger: config.Logger})
	if err != nil {
		return err
	}
	a.Webhooks = webhook.New(a.Pool, inserter, webhook.Config{Allowed: config.WebhookAllow, Logger: config.Logger})
	if err := a.Webhooks.Configure(ctx, config.WebhookURL, config.WebhookSecret); err != nil {
		return err
	}
	var scanner intake.Scanner = a.scanners
	if config.WrapScanner != nil {
		scanner = config.WrapScanner(scanner)
	}
	a.Vetting = vetting.New(a.Pool, inserter, vetting.Config{PublicURL: config.PublicURL, Mail: config.Mail.Enabled(), Limits: config.Scan.Limits})
	a.Intake = intake.New(a.Vetting, intake.Config{Scanner: scanner, Scans: config.Scan.Size, Model: reviewer, OSV: checker})
	a.Moderation = moderation.New(a.Vetting, a.Intake)
	a.Reporting = reporting.New(a.Vetting)
	if err := a.wirePeople(config, inserter); err != nil {
		return err
	}
	a.Server, err = server.New(server.Config{
		Pool: a.Pool, Vetting: a.Vetting, Accounts: a.Accounts, Logger: config.Logger, PublicURL: config.PublicURL,
		Intake: a.Intake, Moderation: a.Moderation, Reporting: a.Reporting, Webhooks: a.Webhooks,
		Notify: a.Notify, PublicSummaries: config.PublicSummaries,
		TrustedProxies: config.TrustedProxies, UploadRate: config.UploadRate, RegistryUploadRate: config.RegistryUploadRate,
	})
	return err
}

// wirePeople sets up accounts, and the mail to their owners.
func (a *App) wirePeople(config Config, inserter *queue.Client) (err error) {
	accounts := account.Config{PublicURL: config.PublicURL, AdminToken: config.AdminToken, OIDC: config.OIDC}
	notices := notify.Config{PublicURL: config.PublicURL, DigestHour: config.DigestHour}
	if config.Mail.Enabled() {
		accounts.Mail = inserter
		notices.Sender, err = mail.NewSender(config.Mail)
	}
	a.Accounts = account.New(a.Pool, accounts)
	a.Notify = notify.New(a.Pool, inserter, a.Accounts, notices)
	return err
}

// Work runs the background jobs until ctx ends and those in progress have finished.
func (a *App) Work(ctx context.Context) error {
	member := roster.NewMember(a.Pool)
	client, err := jobs.NewClient(jobs.Config{
		Pool: a.Pool, Vetting: a.Vetting, Intake: a.Intake, Moderation: a.Moderation,
		Accounts: a.Accounts, Webhooks: a.Webhooks, Notify: a.Notify, Logger: a.config.Logger,
		ScanWorkers: a.config.Scan.Size, LongestScan: a.config.Scan.MaxDuration(), Member: member,
		ModelWorkers: a.config.ModelWorkers, ModelTimeout: a.config.Model.Timeout, KeepArchives: a.config.KeepArchives,
	})
	if err != nil {
		return err
	}
	// The claims must last through the drain, or another worker would take the jobs over.
	defer member.Start(context.WithoutCancel(ctx))()
	if err := client.Start(ctx); err != nil && ctx.Err() == nil {
		return fmt.Errorf("start the workers: %w", err)
	}
	a.config.Logger.Info("working", "worker", member.Name(), "scan_processes", a.config.Scan.Size, "model", a.config.Model.Name)
	<-client.Stopped()
	return nil
}

// Serve answers requests until ctx ends and those in progress have finished.
func (a *App) Serve(ctx context.Context, listener net.Listener) error {
	web := &http.Server{
		Handler: a.Server, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
		ErrorLog: slog.NewLogLogger(a.config.Logger.Handler(), slog.LevelWarn),
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var failure error
	served := make(chan struct{})
	go func() {
		defer close(served)
		defer cancel()
		if err := web.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			failure = err
		}
	}()
	a.Reporting.Listen(ctx)

	drain, stop := context.WithTimeout(context.WithoutCancel(ctx), drainTime)
	defer stop()
	if err := web.Shutdown(drain); err != nil {
		a.config.Logger.Warn("requests were cut off at shutdown", "error", errors.Join(err, web.Close()))
	}
	<-served
	return failure
}

// Close ends the scan processes and the database connections.
func (a *App) Close() {
	a.scanners.Close()
	a.Pool.Close()
}
