-- name: ListQueue :many
-- The search covers the text of a row on the Queue page.
-- Grouped, it gives each skill's first match.
WITH matching AS NOT MATERIALIZED (
SELECT id, skill_id, priority, queued_at FROM versions
WHERE queued_at IS NOT NULL
  AND (cardinality(@patterns::text[]) = 0 OR lower(concat_ws(' ',
           publisher || '/' || name || '@' || version, replace(headline, '`', ''), array_to_string(holds, ' '), status, flag_reason,
           CASE WHEN headline = '' THEN 'no open findings' END, CASE WHEN disputed THEN 'disputed' END,
           nullif(errors, 0) || ' errors', nullif(warnings, 0) || ' warnings', nullif(notes, 0) || ' notes',
           -- This look-up would double the time of every search.
           CASE WHEN 'superseded' LIKE ANY (@patterns::text[]) THEN (
               SELECT 'superseded by ' || l.version FROM skills s JOIN versions l ON l.id = s.latest_version_id
               WHERE s.id = versions.skill_id AND l.id <> versions.id) END
       )) LIKE ALL (@patterns::text[]))
  AND (@category::text = '' OR @category = ANY (categories))
  AND CASE @waiting::text
        WHEN 'held' THEN status = 'held'
        WHEN 'disputed' THEN disputed
        WHEN 'flagged' THEN flagged
        ELSE true END
)
SELECT v.* FROM matching m JOIN versions v ON v.id = m.id
WHERE (m.priority, m.queued_at, m.id) > (@after_priority::integer, @after_time::timestamptz, @after_id::bigint)
  AND (NOT @grouped::boolean OR NOT EXISTS (
      SELECT 1 FROM matching e
      WHERE e.skill_id = m.skill_id AND (e.priority, e.queued_at, e.id) < (m.priority, m.queued_at, m.id)))
ORDER BY m.priority, m.queued_at, m.id LIMIT @page_size;

-- name: ListQueuedOfSkills :many
-- Each skill's latest few versions in the queue, and those that are asked for, with the number of all.
SELECT sqlc.embed(v), ranked.total FROM versions v JOIN (
    SELECT q.id, count(*) OVER (PARTITION BY q.skill_id) AS total,
           row_number() OVER (PARTITION BY q.skill_id ORDER BY q.id = s.latest_version_id DESC, q.id DESC) AS place
    FROM versions q JOIN skills s ON s.id = q.skill_id
    WHERE q.skill_id = ANY (@skill_ids::bigint[]) AND q.queued_at IS NOT NULL
) ranked ON ranked.id = v.id
WHERE ranked.place <= @few::bigint OR v.id = ANY (@version_ids::bigint[])
ORDER BY ranked.place;

-- name: InsertWaiver :exec
INSERT INTO waivers (skill_id, version_id, finding_id, rule, rule_revision, severity, path, subject,
                     text_hash, evidence, reason, created_by, expires_at)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13);

-- name: ListWaivers :many
SELECT * FROM waivers WHERE skill_id = $1 AND ended_at IS NULL ORDER BY id;

-- name: WasWaived :one
SELECT EXISTS (SELECT 1 FROM waivers WHERE skill_id = @skill_id AND rule = @rule AND evidence = @evidence);

-- name: EndWaiver :execrows
UPDATE waivers SET ended_at = now() WHERE id = $1 AND ended_at IS NULL;

-- name: ListExpiredWaivers :many
SELECT * FROM waivers WHERE ended_at IS NULL AND expires_at <= now() ORDER BY expires_at LIMIT 500;

-- name: ListVersionsWithRule :many
SELECT v.* FROM versions v
WHERE v.skill_id = $1 AND EXISTS (SELECT 1 FROM findings f WHERE f.scan_id = v.scan_id AND f.rule = $2)
ORDER BY v.id;

-- name: PutThread :one
INSERT INTO threads (version_id, finding_id, open) VALUES ($1, $2, $3)
ON CONFLICT (version_id, finding_id) DO UPDATE SET open = excluded.open
RETURNING id;

-- name: InsertComment :one
INSERT INTO comments (thread_id, author, by_moderator, body, author_id)
VALUES (@thread_id, @author, @by_moderator, @body, nullif(@author_id::bigint, 0)) RETURNING *;

-- name: CloseThreads :exec
UPDATE threads SET open = false WHERE version_id = $1 AND open;

-- name: CloseThread :exec
UPDATE threads SET open = false WHERE version_id = $1 AND finding_id = $2;

-- name: AnyOpenThread :one
SELECT EXISTS (SELECT 1 FROM threads WHERE version_id = $1 AND open);

-- name: ListComments :many
SELECT t.finding_id, t.open, c.author, c.by_moderator, c.body, c.created_at
FROM threads t JOIN comments c ON c.thread_id = t.id
WHERE t.version_id = $1 ORDER BY c.id;

-- name: CountByStatus :many
SELECT status, count(*) FROM versions GROUP BY status;

-- name: CountVerdictsByDay :many
SELECT to_char(created_at AT TIME ZONE 'UTC', 'YYYY-MM-DD')::text AS day, verdict, count(*)
FROM versions WHERE created_at >= @since AND status <> 'pending' GROUP BY 1, 2;

-- name: CountQueueByAge :many
-- Bucket n holds the versions that have waited at least the nth bound.
SELECT width_bucket(extract(epoch FROM now() - queued_at)::float8, @bounds::float8[])::integer AS bucket, count(*)
FROM versions WHERE queued_at IS NOT NULL GROUP BY 1;

-- name: CountWaiversByRule :many
SELECT rule, count(*) FROM waivers GROUP BY rule ORDER BY 2 DESC, 1 LIMIT 10;

-- name: ListLatestVersions :many
SELECT v.skill_id, v.version FROM skills s JOIN versions v ON v.id = s.latest_version_id
WHERE s.id = ANY (@skill_ids::bigint[]);
