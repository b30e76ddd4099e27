-- name: InsertAudit :exec
INSERT INTO audit_log (actor, action, target, detail) VALUES ($1, $2, $3, $4);

-- name: SearchAudit :many
SELECT * FROM audit_log
WHERE id < @before
  AND (@people_only::boolean = false OR actor <> 'skillvet')
  -- The index serves one LIKE, but not LIKE ALL.
  AND lower(actor || ' ' || action || ' ' || target || ' ' || detail) LIKE @longest::text
  AND lower(actor || ' ' || action || ' ' || target || ' ' || detail) LIKE ALL (@patterns::text[])
ORDER BY id DESC LIMIT @page_size;
