-- name: EnsurePublisher :exec
INSERT INTO publishers (name) VALUES ($1) ON CONFLICT DO NOTHING;

-- name: GetPublisher :one
SELECT * FROM publishers WHERE name = $1;

-- name: SetSuspension :execrows
UPDATE publishers
SET suspended_at = CASE WHEN @suspended::boolean THEN now() END, suspended_reason = @reason
WHERE name = @name AND (suspended_at IS NOT NULL) <> @suspended::boolean;
