-- name: PutConfigEndpoint :exec
-- A new secret is a rotation. Only a new address lifts a disabling.
INSERT INTO webhook_endpoints AS e (url, secret, from_config) VALUES (@url, @secret, true)
ON CONFLICT (from_config) WHERE from_config DO UPDATE SET
    url = excluded.url, secret = excluded.secret,
    old_secret            = CASE WHEN e.secret = excluded.secret THEN e.old_secret ELSE e.secret END,
    old_secret_expires_at = CASE WHEN e.secret = excluded.secret THEN e.old_secret_expires_at ELSE @old_secret_expires_at::timestamptz END,
    disabled_at           = CASE WHEN e.url = excluded.url THEN e.disabled_at END,
    disabled_reason       = CASE WHEN e.url = excluded.url THEN e.disabled_reason ELSE '' END,
    failing_since         = CASE WHEN e.url = excluded.url THEN e.failing_since END,
    paused_until          = CASE WHEN e.url = excluded.url THEN e.paused_until END;

-- name: LockEndpointCount :exec
SELECT pg_advisory_xact_lock('webhook_endpoints'::regclass::oid::bigint);

-- name: InsertEndpoint :one
INSERT INTO webhook_endpoints (url, description, secret, comments)
SELECT @url::text, @description::text, @secret::text, @comments::boolean WHERE (SELECT count(*) FROM webhook_endpoints) < @most::integer
RETURNING *;

-- name: ListEndpoints :many
-- An ID of zero lists all.
SELECT sqlc.embed(e),
       (SELECT count(*) FROM deliveries d WHERE d.endpoint_id = e.id AND d.state = 'pending') AS waiting,
       (SELECT count(*) FROM deliveries d JOIN events ev ON ev.id = d.event_id
        WHERE d.endpoint_id = e.id AND d.state = 'failed' AND ev.version_id IS NOT NULL) AS given_up,
       test.created_at AS test_failed_at, test.error AS test_error
FROM webhook_endpoints e
-- The latest attempt, if that was a test that failed.
LEFT JOIN delivery_attempts test
       ON test.id = (SELECT max(a.id) FROM delivery_attempts a WHERE a.endpoint_id = e.id) AND test.error <> ''
      AND EXISTS (SELECT FROM deliveries d JOIN events ev ON ev.id = d.event_id WHERE d.id = test.delivery_id AND ev.version_id IS NULL)
WHERE @id::bigint IN (0, e.id) ORDER BY e.id;

-- name: GetEndpoint :one
SELECT * FROM webhook_endpoints WHERE id = $1;

-- name: LockEndpoint :one
SELECT * FROM webhook_endpoints WHERE id = $1 FOR NO KEY UPDATE;

-- name: ReviseEndpoint :exec
UPDATE webhook_endpoints SET revision = revision + 1 WHERE id = $1;

-- name: ListWaitingEndpoints :many
SELECT id FROM webhook_endpoints e
WHERE disabled_at IS NULL AND EXISTS (SELECT FROM deliveries d WHERE d.endpoint_id = e.id AND d.state = 'pending');

-- name: EditEndpoint :exec
UPDATE webhook_endpoints SET url = $2, description = $3 WHERE id = $1;

-- name: SetEndpointComments :exec
UPDATE webhook_endpoints SET comments = $2 WHERE id = $1;

-- name: RotateSecret :exec
UPDATE webhook_endpoints SET old_secret = secret, old_secret_expires_at = @expires_at::timestamptz, secret = @secret WHERE id = @id;

-- name: DeleteEndpoint :exec
DELETE FROM webhook_endpoints WHERE id = $1;

-- name: DisableEndpoint :execrows
UPDATE webhook_endpoints SET disabled_at = now(), disabled_reason = $2 WHERE id = $1 AND disabled_at IS NULL;

-- name: EnableEndpoint :exec
UPDATE webhook_endpoints
SET disabled_at = NULL, disabled_reason = '', failing_since = NULL, strikes = 0, last_error = '', paused_until = NULL
WHERE id = $1;

-- name: UnpauseEndpoint :exec
UPDATE webhook_endpoints SET paused_until = NULL WHERE id = $1;

-- name: NoteSuccess :exec
-- A pause stays: the receiver may have asked for it while this request was under way.
UPDATE webhook_endpoints SET failing_since = NULL, strikes = 0, last_error = '' WHERE id = $1 AND failing_since IS NOT NULL;

-- name: NoteFailure :one
UPDATE webhook_endpoints
SET failing_since = coalesce(failing_since, now()), strikes = strikes + @strikes, last_error = @last_error
WHERE id = @id RETURNING strikes, extract(epoch FROM now() - failing_since)::float8 AS failing_seconds;

-- name: PauseEndpoint :exec
UPDATE webhook_endpoints SET paused_until = greatest(paused_until, now() + make_interval(secs => @seconds::float8)) WHERE id = @id;
