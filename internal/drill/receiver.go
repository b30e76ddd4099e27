package drill

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
)

// receiverMode is how the receiver treats a delivery.
type receiverMode int

const (
	accepting receiverMode = iota
	failing
	hanging
)

// arrival is one accepted delivery.
type arrival struct {
	id, reportURL string
	status        lifecycle.Status
	at            time.Time
}

// receiver is a registry's webhook endpoint. It takes only what is signed.
type receiver struct {
	server   *httptest.Server
	secret   string
	verifier *standardwebhooks.Webhook

	mu       sync.Mutex
	mode     receiverMode
	arrivals map[version][]arrival
	forged   int
}

func newReceiver() (*receiver, error) {
	r := &receiver{secret: "whsec_" + base64.StdEncoding.EncodeToString([]byte(rand.Text())), arrivals: map[version][]arrival{}}
	var err error
	if r.verifier, err = standardwebhooks.NewWebhook(r.secret); err != nil {
		return nil, err
	}
	r.server = httptest.NewServer(r)
	return r, nil
}

func (r *receiver) close() {
	r.server.CloseClientConnections()
	r.server.Close()
}

func (r *receiver) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	body, err := io.ReadAll(request.Body)
	if err != nil {
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	switch r.record(body, request.Header) {
	case accepting:
		w.WriteHeader(http.StatusNoContent)
	case failing:
		w.WriteHeader(http.StatusInternalServerError)
	case hanging:
		<-request.Context().Done()
	}
}

func (r *receiver) record(body []byte, header http.Header) receiverMode {
	var event struct {
		Data struct {
			Publisher, Name, Version string
			Status                   lifecycle.Status
			ReportURL                string `json:"report_url"`
		}
	}
	genuine := r.verifier.Verify(body, header) == nil && json.Unmarshal(body, &event) == nil
	r.mu.Lock()
	defer r.mu.Unlock()
	if !genuine {
		r.forged++
		return failing
	}
	if r.mode == accepting {
		v := version(event.Data.Publisher + "/" + event.Data.Name + "/" + event.Data.Version)
		r.arrivals[v] = append(r.arrivals[v], arrival{header.Get("webhook-id"), event.Data.ReportURL, event.Data.Status, time.Now()})
	}
	return r.mode
}

func (r *receiver) setMode(m receiverMode) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.mode = m
}

func (r *receiver) of(v version) []arrival {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.arrivals[v]
}

// heard counts the versions with at least one delivery.
func (r *receiver) heard() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.arrivals)
}

// await waits until count versions have had a delivery.
func (r *receiver) await(ctx context.Context, count int, limit time.Duration) error {
	if err := until(ctx, limit, "the webhooks", func() bool { return r.heard() >= count }); err != nil {
		return fmt.Errorf("%w: %d of %d came", err, r.heard(), count)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.forged > 0 {
		return fmt.Errorf("%d deliveries had a bad signature or body", r.forged)
	}
	return nil
}
