-- name: LockEvents :exec
SELECT pg_advisory_xact_lock('events'::regclass::oid::bigint);

-- name: InsertEvent :one
INSERT INTO events (public_id, type, version_id, payload) VALUES ($1, $2, $3, $4) RETURNING id;

-- name: InsertDeliveries :many
-- A disabled endpoint gets its row too, so that nothing is lost while it is off.
INSERT INTO deliveries (event_id, endpoint_id, state)
SELECT @event_id::bigint, e.id, CASE WHEN e.disabled_at IS NULL THEN 'pending' ELSE 'failed' END
FROM webhook_endpoints e
RETURNING *;

-- name: GetDelivery :one
SELECT sqlc.embed(d), sqlc.embed(ev), sqlc.embed(ep)
FROM deliveries d JOIN events ev ON ev.id = d.event_id JOIN webhook_endpoints ep ON ep.id = d.endpoint_id
WHERE d.id = $1;

-- name: RecordAttempt :exec
WITH attempt AS (
    INSERT INTO delivery_attempts (delivery_id, status_code, error, duration_ms)
    VALUES (@id, @status_code, @error, @duration_ms)
)
UPDATE deliveries SET attempts = attempts + 1, state = @state WHERE deliveries.id = @id;

-- name: PutConfigEndpoint :exec
INSERT INTO webhook_endpoints (url, secret, from_config) VALUES ($1, $2, true)
ON CONFLICT (from_config) WHERE from_config
DO UPDATE SET url = excluded.url, secret = excluded.secret, disabled_at = NULL, disabled_reason = '';
