-- name: InsertScan :one
INSERT INTO scans (version_id, rule_set, verdict, failure, found, summary, coverage, duration_ms, amends, cause)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
RETURNING id;

-- name: InsertFindings :copyfrom
INSERT INTO findings (scan_id, ordinal, public_id, rule, category, severity, confidence, model,
                      path, subject, text_hash, other_hashes, evidence, also_rules, body)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15);

-- name: InsertIndicators :exec
INSERT INTO indicators (kind, value, version_id)
SELECT unnest(@kinds::text[]), unnest(@vals::text[]), @version_id::bigint
ON CONFLICT DO NOTHING;

-- name: GetScan :one
SELECT * FROM scans WHERE id = $1;

-- name: GetScanTime :one
-- An amendment reads no file, so it has the time of the scan that it amends.
SELECT o.created_at FROM scans s JOIN scans o ON o.id = coalesce(s.amends, s.id) WHERE s.id = $1;

-- name: ListScans :many
SELECT id, rule_set, verdict, failure, found, duration_ms, created_at, amends, cause
FROM scans WHERE version_id = $1 ORDER BY id DESC LIMIT 50;

-- name: ListFindings :many
SELECT public_id, body FROM findings WHERE scan_id = $1 ORDER BY ordinal;

-- name: ListScanCoverage :many
SELECT id, failure, coverage,
       EXISTS (SELECT 1 FROM model_reviews m WHERE m.version_id = scans.version_id AND m.state = 'complete') AS read_by_model
FROM scans WHERE id = ANY (@scan_ids::bigint[]);

-- name: ListFindingKeys :many
SELECT scan_id, rule, path, subject, text_hash, other_hashes, evidence
FROM findings WHERE scan_id = ANY (@scan_ids::bigint[]) ORDER BY scan_id, ordinal;

-- name: ListCopies :many
SELECT v.* FROM indicators i JOIN versions v ON v.id = i.version_id
WHERE i.kind = @kind AND i.value = @value AND i.version_id < @before
ORDER BY i.version_id DESC LIMIT @page_size;

-- name: ListScanRules :many
SELECT DISTINCT unnest(array_append(also_rules, rule))::text AS name FROM findings WHERE scan_id = $1 ORDER BY name;
