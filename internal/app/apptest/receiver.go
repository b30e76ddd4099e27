package apptest

import (
	"cmp"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/skillvet/skillvet/internal/webhook"
)

// Receiver is a registry's endpoint. A webhook with a bad signature fails the test.
type Receiver struct {
	URL, Secret string
	// Refuse, unless zero, is the status with which every webhook is turned away.
	Refuse atomic.Int32
	// Refused counts those.
	Refused atomic.Int32

	t      testing.TB
	mu     sync.Mutex
	events map[string]webhook.Event
}

// NewReceiver listens on loopback until the test ends.
func NewReceiver(t testing.TB) *Receiver {
	r := &Receiver{t: t, Secret: "whsec_" + base64.StdEncoding.EncodeToString([]byte(rand.Text())), events: map[string]webhook.Event{}}
	server := httptest.NewServer(http.HandlerFunc(r.receive))
	t.Cleanup(server.Close)
	r.URL = server.URL
	return r
}

func (r *Receiver) receive(w http.ResponseWriter, req *http.Request) {
	body, err := io.ReadAll(req.Body)
	if err != nil {
		return // The service is stopping.
	}
	if status := r.Refuse.Load(); status != 0 {
		r.Refused.Add(1)
		w.WriteHeader(int(status))
		return
	}
	var event webhook.Event
	verifier, err := standardwebhooks.NewWebhook(r.Secret)
	if err == nil {
		err = cmp.Or(verifier.Verify(body, req.Header), json.Unmarshal(body, &event))
	}
	if err != nil {
		r.t.Errorf("webhook %s: %v", body, err)
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.events[req.Header.Get(standardwebhooks.HeaderWebhookID)] = event
}

// Events lists what has arrived for "publisher/name@version", once each and by sequence.
func (r *Receiver) Events(ref string) []webhook.Event {
	r.mu.Lock()
	defer r.mu.Unlock()
	var events []webhook.Event
	for _, event := range r.events {
		if v := event.Data; fmt.Sprintf("%s/%s@%s", v.Publisher, v.Name, v.Version) == ref {
			events = append(events, event)
		}
	}
	slices.SortFunc(events, func(a, b webhook.Event) int { return a.Data.Sequence - b.Data.Sequence })
	return events
}

// Want waits for a version's events, and fails the test unless they are of these types.
func (r *Receiver) Want(ref string, types ...string) []webhook.Event {
	r.t.Helper()
	Eventually(r.t, fmt.Sprint("the webhooks ", types, " of ", ref), func() bool { return len(r.Events(ref)) >= len(types) })
	events := r.Events(ref)
	if !slices.EqualFunc(events, types, func(e webhook.Event, want string) bool { return e.Type == want }) {
		r.t.Fatalf("%s got the webhooks %+v, want %v", ref, events, types)
	}
	return events
}
