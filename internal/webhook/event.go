// Package webhook tells registries of status changes, following the Standard
// Webhooks specification.
package webhook

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/skillvet/skillvet/internal/lifecycle"
	"github.com/skillvet/skillvet/internal/queue"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/scanner/report"
)

// Event is the body of a webhook.
type Event struct {
	// Type is "version." and the new status.
	Type      string    `json:"type"`
	Timestamp time.Time `json:"timestamp"`
	Data      Version   `json:"data"`
}

// Version is the subject of an event.
type Version struct {
	Publisher string           `json:"publisher"`
	Name      string           `json:"name"`
	Version   string           `json:"version"`
	Digest    string           `json:"digest"`
	Status    lifecycle.Status `json:"status"`
	Verdict   report.Verdict   `json:"verdict"`
	ReportURL string           `json:"report_url"`
	// Sequence rises per version. A receiver drops an event with a lower one than it has seen.
	Sequence int `json:"sequence"`
}

// The states of a delivery.
const (
	statePending   = "pending"
	stateDelivered = "delivered"
	stateFailed    = "failed"
)

// Publish adds a status change to the feed and queues it for every endpoint.
// It takes a lock that lasts until the commit, so call it late in a transaction.
func Publish(ctx context.Context, tx pgx.Tx, jobs *queue.Client, versionID int64, data Version) error {
	q := store.New(tx)
	if err := q.LockEvents(ctx); err != nil {
		return err
	}
	event := Event{Type: "version." + string(data.Status), Timestamp: time.Now().UTC(), Data: data}
	payload, err := json.Marshal(event)
	if err != nil {
		return err
	}
	eventID, err := q.InsertEvent(ctx, store.InsertEventParams{
		PublicID: "evt_" + rand.Text(), Type: event.Type, VersionID: &versionID, Payload: payload,
	})
	if err != nil {
		return err
	}
	deliveries, err := q.InsertDeliveries(ctx, eventID)
	if err != nil {
		return err
	}
	for _, delivery := range deliveries {
		if delivery.State != statePending {
			continue
		}
		if _, err := jobs.InsertTx(ctx, tx, queue.Deliver{DeliveryID: delivery.ID}, nil); err != nil {
			return err
		}
	}
	return nil
}
