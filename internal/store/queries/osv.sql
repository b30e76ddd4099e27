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
