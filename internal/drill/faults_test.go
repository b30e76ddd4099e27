package drill

import (
	"io"
	"net/http"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestNothingIsLostThroughFaults(t *testing.T) {
	site := setup(t)
	var summary strings.Builder
	check(t, Faults{Uploads: 70, Rounds: 1, Outage: time.Second, Seed: 1}.Run(t.Context(), site, &summary))
	t.Log(summary.String())
}

func TestTwoServersAndTwoWorkersShareADatabase(t *testing.T) {
	site, ctx := setup(t), t.Context()
	servers := []*process{mustStart(t, site, "serve", "--no-workers"), mustStart(t, site, "serve", "--no-workers")}
	archives, err := Workload{}.pack(40)
	check(t, err)
	for n, archive := range archives {
		check(t, servers[n%2].upload(ctx, nameVersion("acme", n), archive))
	}
	var started int
	check(t, site.db.QueryRow(ctx, "SELECT count(*) FROM river_job WHERE attempt > 0").Scan(&started))
	if started > 0 {
		t.Fatalf("%d jobs ran with no worker", started)
	}

	mustStart(t, site, "worker")
	mustStart(t, site, "worker")
	// The first worker may have cleared the backlog alone, so go on until each has scanned.
	uploads := len(archives)
	for scanners := 0; scanners < 2; uploads++ {
		if uploads == 1000 {
			t.Fatal("one worker did all the scans")
		}
		archive, _ := typicalSkill(uploads)
		check(t, servers[0].upload(ctx, nameVersion("acme", uploads), archive))
		check(t, site.db.QueryRow(ctx, "SELECT count(DISTINCT attempted_by) FROM river_job WHERE kind = 'scan'").Scan(&scanners))
	}
	check(t, site.receiver.await(ctx, uploads, patience))
	for n := range uploads {
		_, want := typicalSkill(n)
		if got, sent := decided(t, servers[1-n%2], nameVersion("acme", n)), site.receiver.of(nameVersion("acme", n)); got.Status != want || len(sent) != 1 {
			t.Errorf("skill %d is %s (want %s), with the webhooks %+v", n, got.Status, want, sent)
		}
	}
	// A worker has no address of its own, so its links name a server.
	if link := site.receiver.of(nameVersion("acme", 0))[0].reportURL; !strings.HasPrefix(link, servers[1].url+"/r/") {
		t.Errorf("the webhook links to %s, want %s", link, servers[1].url)
	}
}

func TestSIGTERMFinishesAnUploadInProgress(t *testing.T) {
	site, ctx := setup(t), t.Context()
	server := mustStart(t, site, "serve")
	archive, want := typicalSkill(3)
	body, sender := io.Pipe()
	request, err := http.NewRequestWithContext(ctx, http.MethodPut, server.url+nameVersion("acme", 3).path(), body)
	check(t, err)
	request.Header.Set("Authorization", "Bearer "+site.token)
	// With this, the first write returns only once the handler has begun to read.
	request.Header.Set("Expect", "100-continue")
	go func() {
		_, _ = sender.Write(archive[:100])
		_ = server.cmd.Process.Signal(syscall.SIGTERM)
		_ = until(ctx, time.Minute, "the port to close", func() bool {
			_, err := server.request(ctx, http.MethodGet, "/healthz", nil)
			return err != nil
		})
		_, _ = sender.Write(archive[100:])
		sender.Close()
	}()
	if got, err := server.send(request); err != nil || got.status != http.StatusAccepted {
		t.Fatalf("the upload got %s, %v", got, err)
	}
	if <-server.exited; !server.cmd.ProcessState.Success() {
		t.Fatalf("serve ended with %s", server.cmd.ProcessState)
	}
	var left int
	check(t, site.db.QueryRow(ctx, "SELECT (SELECT count(*) FROM river_job WHERE state = 'running') + (SELECT count(*) FROM workers)").Scan(&left))
	if left > 0 {
		t.Errorf("%d jobs or workers were left behind", left)
	}
	check(t, server.run(ctx))
	if got := decided(t, server, nameVersion("acme", 3)); got.Status != want {
		t.Errorf("after the restart it is %s, want %s", got.Status, want)
	}
}

func TestAFloodDoesNotStarveAnotherPublisher(t *testing.T) {
	site, ctx := setup(t), t.Context()
	server := mustStart(t, site, "serve", "--no-workers")
	archives, err := Workload{}.pack(61)
	check(t, err)
	check(t, server.flood(ctx, "flood", archives[:60], 1))
	check(t, server.upload(ctx, nameVersion("other", 0), archives[60]))
	mustStart(t, site, "worker", "--scan-processes=1")
	decided(t, server, nameVersion("other", 0))
	var before int
	const earlier = "SELECT count(*) FROM scans WHERE id < (SELECT scan_id FROM versions WHERE publisher = 'other')"
	if check(t, site.db.QueryRow(ctx, earlier).Scan(&before)); before > 8 {
		t.Errorf("the last upload waited for %d of the flood's 60 scans", before)
	}
}

func TestAnImportThatIsKilledStoresEachVersionOnce(t *testing.T) {
	check(t, Import{Uploads: 40, Live: 1}.Run(t.Context(), setup(t), t.Output()))
}
