package drill

import (
	"encoding/json"
	"net/http"
	"net/url"
	"path"
	"strings"
	"testing"

	"github.com/skillvet/skillvet/internal/queue/roster"
)

func TestLogsNameRequestsAndHoldNoSecrets(t *testing.T) {
	site, ctx := setup(t), t.Context()
	server := mustStart(t, site, "serve", "--log-format=json", "--log-level=debug")
	link := strings.TrimPrefix(vet(t, server, 3).ReportURL, server.url)
	id := mustGet(t, server, link).header.Get("X-Request-Id")
	_, err := server.request(ctx, http.MethodGet, link+"/no/such/page?token="+site.token, nil)
	check(t, err)
	var failed answer
	check(t, site.withDatabaseDown(ctx, func() (err error) {
		failed, err = server.request(ctx, http.MethodGet, link, nil)
		mustGet(t, server, "/healthz")
		return err
	}))
	if !failed.comeBack() {
		t.Errorf("with the database down, the report gave %s", failed)
	}
	check(t, server.terminate(ctx))

	database, err := url.Parse(site.databaseURL)
	check(t, err)
	password, _ := database.User.Password()
	for name, secret := range map[string]string{
		"report link": path.Base(link), "admin token": site.token, "webhook secret": site.receiver.secret, "database password": password,
	} {
		if strings.Contains(server.log(), secret) {
			t.Errorf("the log holds the %s", name)
		}
	}
	messages := map[string][]string{}
	for text := range strings.Lines(server.log()) {
		var line struct {
			Msg, Route string
			RequestID  string `json:"request_id"`
		}
		if err := json.Unmarshal([]byte(text), &line); err != nil {
			t.Fatalf("not JSON: %s", text)
		}
		messages[line.RequestID] = append(messages[line.RequestID], line.Msg+" "+line.Route)
	}
	for id, want := range map[string]string{
		id: "request /r/:token", failed.header.Get("X-Request-Id"): "request failed /r/:token, request /r/:token",
	} {
		if got := strings.Join(messages[id], ", "); got != want {
			t.Errorf("request %q logged %q, want %q", id, got, want)
		}
	}
}

func TestMetricsAndJobState(t *testing.T) {
	site, ctx := setup(t), t.Context()
	server := mustStart(t, site, "serve", "--no-workers")
	expect := func(p *process, lines ...string) {
		t.Helper()
		var got string
		err := until(ctx, patience/5, "the metrics", func() bool {
			got = string(mustGet(t, p, "/metrics").body)
			for _, line := range lines {
				if !strings.Contains(got, "\nskillvet_"+line+"\n") {
					return false
				}
			}
			return true
		})
		if err != nil {
			t.Fatalf("want %q in:\n%s", lines, got)
		}
	}
	site.receiver.setMode(failing)
	for _, n := range []int{0, 3, 7} {
		archive, _ := typicalSkill(n)
		check(t, server.upload(ctx, nameVersion("acme", n), archive))
	}
	expect(server, "versions_pending 3", "workers 0", `queue_jobs{queue="scans",state="ready"} 3`,
		`http_request_duration_seconds_count{route="/api/v1/skills/:publisher/:name/versions/:version",status="202"} 3`)
	var state roster.State
	check(t, json.Unmarshal(mustGet(t, server, "/api/v1/jobs").body, &state))
	if len(state.Queues) != 1 || state.Queues[0].Ready != 3 || state.Queues[0].OldestSeconds <= 0 {
		t.Errorf("job state: %+v", state)
	}
	if page := string(mustGet(t, server, "/jobs").body); !strings.Contains(page, "No worker is running") {
		t.Errorf("the page does not say that nothing is working:\n%s", page)
	}

	worker := mustStart(t, site, "worker")
	expect(worker, "versions_pending 0", "workers 1", "review_queue_versions 1", "deliveries_failing 3", "scan_duration_seconds_count 3",
		`verdicts_total{verdict="pass"} 1`, `verdicts_total{verdict="review"} 1`, `verdicts_total{verdict="block"} 1`,
		`queue_oldest_job_age_seconds{queue="scans"} 0`)
	check(t, site.withDatabaseDown(ctx, func() error {
		expect(worker, "database_up 0")
		mustGet(t, worker, "/healthz")
		for _, p := range []*process{server, worker} {
			if got, _ := p.request(ctx, http.MethodGet, "/readyz", nil); got.status != http.StatusServiceUnavailable {
				t.Errorf("with the database down, %s's /readyz gave %s", p.args[0], got)
			}
		}
		return nil
	}))
}
