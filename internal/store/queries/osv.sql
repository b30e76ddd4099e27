-- name: ListOSVAnswers :many
SELECT * FROM osv_answers WHERE query = ANY(@queries::text[]);

-- name: SaveOSVAnswers :exec
-- Rows are written in order, so that two workers cannot deadlock.
INSERT INTO osv_answers (query, advisories, checked_at)
SELECT query, string_to_array(ids, ' '), @checked_at
FROM (SELECT unnest(@queries::text[]) AS query, unnest(@advisories::text[]) AS ids) AS answer
ORDER BY query
ON CONFLICT (query) DO UPDATE SET advisories = excluded.advisories, checked_at = excluded.checked_at;

-- name: ListOSVRevisions :many
SELECT id, modified FROM osv_records WHERE id = ANY(@ids::text[]);

-- name: ListOSVRecords :many
SELECT id, body FROM osv_records WHERE id = ANY(@ids::text[]);

-- name: SaveOSVRecord :exec
INSERT INTO osv_records (id, modified, body) VALUES ($1, $2, $3)
ON CONFLICT (id) DO UPDATE SET modified = excluded.modified, body = excluded.body;

-- name: GetDependencyCheck :one
SELECT * FROM dependency_checks WHERE version_id = $1;

-- name: SaveDependencyCheck :exec
INSERT INTO dependency_checks (version_id, checked_at, failure, due_at) VALUES ($1, $2, $3, $4)
ON CONFLICT (version_id) DO UPDATE
SET checked_at = coalesce(excluded.checked_at, dependency_checks.checked_at), failure = excluded.failure, due_at = excluded.due_at;

-- name: ListDueForOSV :many
-- A version that OSV may have stopped is asked about too, since an advisory can be withdrawn.
SELECT v.* FROM versions v
JOIN inventories i ON i.version_id = v.id
LEFT JOIN dependency_checks c ON c.version_id = v.id
WHERE (c.version_id IS NULL OR c.due_at <= now())
  AND (v.status IN ('approved', 'held') OR v.status <> 'pending' AND NOT v.by_moderator
       AND EXISTS (SELECT 1 FROM step_findings s WHERE s.version_id = v.id AND s.step = @step))
ORDER BY v.status = 'held' DESC, c.due_at, v.id DESC
LIMIT @batch;

-- name: DeleteOSVAnswers :exec
-- An answer with advisories stays, since a rescan without OSV relies on it.
DELETE FROM osv_answers WHERE checked_at < $1 AND advisories = '{}';
