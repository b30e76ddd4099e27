-- name: InsertDeliveries :many
-- A disabled endpoint gets its row too, so that nothing is lost while it is off.
-- The lock skips an endpoint that is being deleted, which would break the foreign key.
WITH endpoints AS (SELECT id, disabled_at FROM webhook_endpoints WHERE comments OR NOT @is_comment::boolean FOR KEY SHARE),
     added AS (INSERT INTO deliveries (event_id, endpoint_id, imported)
               SELECT @event_id::bigint, id, EXISTS (
                   SELECT FROM events ev JOIN versions v ON v.id = ev.version_id
                   WHERE ev.id = @event_id::bigint AND v.imported_at IS NOT NULL AND v.sequence = 1)
               FROM endpoints)
SELECT id FROM endpoints WHERE disabled_at IS NULL;

-- name: InsertTestDelivery :one
-- It starts as failed, so that no worker takes it and nothing retries it.
INSERT INTO deliveries (event_id, endpoint_id, state) VALUES ($1, $2, 'failed') RETURNING id;

-- name: ClaimDelivery :one
-- Leases the delivery that has been due for longest, an import's last, and says whether another is due.
WITH due AS (
    SELECT d.id FROM deliveries d
    WHERE d.endpoint_id = @endpoint_id AND d.state = 'pending' AND d.due_at <= now()
      AND EXISTS (SELECT FROM webhook_endpoints e WHERE e.id = @endpoint_id
                  AND e.disabled_at IS NULL AND (e.paused_until IS NULL OR e.paused_until <= now()))
    ORDER BY d.imported, d.due_at, d.id LIMIT 1 FOR UPDATE SKIP LOCKED
), claimed AS (
    UPDATE deliveries SET due_at = now() + make_interval(secs => @lease_seconds::float8)
    WHERE deliveries.id = (SELECT due.id FROM due)
    RETURNING deliveries.id, event_id, endpoint_id, attempts, queued_at
)
SELECT c.id, c.attempts, c.queued_at, sqlc.embed(ev), sqlc.embed(ep),
       EXISTS (SELECT FROM deliveries o WHERE o.endpoint_id = @endpoint_id AND o.state = 'pending'
               AND o.due_at <= now() AND o.id <> c.id) AS more
FROM claimed c JOIN events ev ON ev.id = c.event_id JOIN webhook_endpoints ep ON ep.id = c.endpoint_id;

-- name: RecordAttempt :exec
WITH delivery AS (
    UPDATE deliveries
    SET attempts = attempts + 1, due_at = now() + make_interval(secs => @retry_seconds::float8),
        state = CASE WHEN state = 'delivered' THEN state ELSE @state::text END
    WHERE deliveries.id = @id RETURNING deliveries.id, endpoint_id
)
INSERT INTO delivery_attempts (delivery_id, endpoint_id, status_code, error, duration_ms)
SELECT delivery.id, delivery.endpoint_id, @status_code::integer, @error::text, @duration_ms::integer FROM delivery;

-- name: ClaimWake :one
-- Makes the job the endpoint's waker, unless nothing waits or another job wakes in time.
WITH next AS (
    SELECT least(greatest(d.due_at, e.paused_until, now() + make_interval(secs => @least_seconds::float8)),
                 now() + make_interval(secs => @most_seconds::float8)) AS at
    FROM webhook_endpoints e JOIN deliveries d ON d.endpoint_id = @endpoint_id AND d.state = 'pending'
    WHERE e.id = @endpoint_id AND e.disabled_at IS NULL
    ORDER BY d.due_at LIMIT 1
)
UPDATE webhook_endpoints SET waker_job_id = @job_id, wake_at = next.at FROM next
WHERE webhook_endpoints.id = @endpoint_id
  AND (waker_job_id = @job_id OR wake_at <= now() OR wake_at > next.at)
RETURNING extract(epoch FROM wake_at - now())::float8 AS seconds;

-- name: QueueEvents :execrows
-- Queues the feed's events from a time on, or one of them, whether or not the endpoint has had them.
INSERT INTO deliveries (event_id, endpoint_id)
SELECT ev.id, @endpoint_id::bigint FROM events ev
WHERE ev.version_id IS NOT NULL AND (ev.id = @event_id OR ev.created_at >= sqlc.narg(since))
  AND (@comments::boolean OR ev.type <> 'comment.created')
ORDER BY ev.id
ON CONFLICT (endpoint_id, event_id) DO UPDATE SET state = 'pending', due_at = now(), queued_at = now();

-- name: DropUndeliveredComments :exec
DELETE FROM deliveries d USING events ev
WHERE d.endpoint_id = $1 AND d.state <> 'delivered' AND ev.id = d.event_id AND ev.type = 'comment.created';

-- name: QueueUndelivered :execrows
UPDATE deliveries d SET state = 'pending', due_at = now(), queued_at = now() FROM events ev
WHERE d.endpoint_id = $1 AND d.state <> 'delivered' AND ev.id = d.event_id AND ev.version_id IS NOT NULL;

-- name: ListDeliveries :many
SELECT sqlc.embed(d), sqlc.embed(ev) FROM deliveries d JOIN events ev ON ev.id = d.event_id
WHERE d.endpoint_id = @endpoint_id AND d.event_id < @before AND (@state::text = '' OR d.state = @state)
ORDER BY d.event_id DESC LIMIT @page_size;

-- name: ListAttempts :many
SELECT sqlc.embed(a), sqlc.embed(ev)
FROM delivery_attempts a JOIN deliveries d ON d.id = a.delivery_id JOIN events ev ON ev.id = d.event_id
WHERE a.endpoint_id = @endpoint_id AND a.id < @before
ORDER BY a.id DESC LIMIT @page_size;

-- name: ListEventAttempts :many
SELECT sqlc.embed(a), sqlc.embed(ev)
FROM delivery_attempts a JOIN deliveries d ON d.id = a.delivery_id JOIN events ev ON ev.id = d.event_id
WHERE d.endpoint_id = @endpoint_id AND ev.public_id = @event AND a.id < @before
ORDER BY a.id DESC LIMIT @page_size;
