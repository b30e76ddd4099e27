-- name: LockEvents :exec
SELECT pg_advisory_xact_lock('events'::regclass::oid::bigint);

-- name: InsertEvent :one
INSERT INTO events (public_id, type, version_id, payload) VALUES ($1, $2, $3, $4) RETURNING *;

-- name: GetEvent :one
SELECT * FROM events WHERE public_id = $1 AND version_id IS NOT NULL;

-- name: ListEvents :many
-- A test event has no version, and is no part of the feed.
SELECT * FROM events WHERE id > @after AND version_id IS NOT NULL AND (@comments::boolean OR type <> 'comment.created')
ORDER BY id LIMIT @page_size;

-- name: LastEventID :one
SELECT coalesce(max(id), 0)::bigint FROM events;

-- name: ListVersionsByDigest :many
SELECT * FROM versions WHERE digest = @digest AND id < @before ORDER BY id DESC LIMIT @page_size;
