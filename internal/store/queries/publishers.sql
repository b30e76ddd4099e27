-- name: EnsurePublisher :exec
INSERT INTO publishers (name) VALUES ($1) ON CONFLICT DO NOTHING;

-- name: GetPublisher :one
SELECT * FROM publishers WHERE name = $1;

-- name: LockPublisher :one
SELECT * FROM publishers WHERE name = $1 FOR NO KEY UPDATE;

-- name: SetSuspension :exec
UPDATE publishers
SET suspended_at = CASE WHEN @suspended::boolean THEN now() END, suspended_reason = @reason, revision = revision + 1
WHERE name = @name;
