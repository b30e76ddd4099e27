-- +goose Up
ALTER TABLE webhook_endpoints
    -- These three describe the failures since the last success.
    ADD COLUMN failing_since timestamptz,
    ADD COLUMN strikes       integer NOT NULL DEFAULT 0,
    ADD COLUMN last_error    text NOT NULL DEFAULT '',
    -- Nothing is sent before this.
    ADD COLUMN paused_until  timestamptz,
    -- The one job that stays behind for deliveries that are not due yet, and when it wakes.
    ADD COLUMN waker_job_id  bigint NOT NULL DEFAULT 0,
    ADD COLUMN wake_at       timestamptz NOT NULL DEFAULT now();

ALTER TABLE deliveries
    -- The next attempt. During an attempt it is the end of the sender's lease.
    ADD COLUMN due_at    timestamptz NOT NULL DEFAULT now(),
    -- When the current round of retries began. A replay starts a new one.
    ADD COLUMN queued_at timestamptz NOT NULL DEFAULT now();
CREATE INDEX deliveries_due ON deliveries (endpoint_id, due_at, id) WHERE state = 'pending';

ALTER TABLE delivery_attempts ADD COLUMN endpoint_id bigint;
UPDATE delivery_attempts a SET endpoint_id = d.endpoint_id FROM deliveries d WHERE d.id = a.delivery_id;
ALTER TABLE delivery_attempts ALTER COLUMN endpoint_id SET NOT NULL;
CREATE INDEX delivery_attempts_endpoint ON delivery_attempts (endpoint_id, id);
