-- name: PutCurrentFindings :exec
-- A row that is right already is left alone, so that a rescan of everything writes little.
WITH surplus AS (
    DELETE FROM current_findings WHERE version_id = @version_id AND ordinal >= cardinality(@rules::text[])
)
INSERT INTO current_findings AS c (version_id, ordinal, publisher, status, capabilities, rule, category, severity, waived)
SELECT @version_id, generate_subscripts(@rules::text[], 1) - 1, @publisher::text, @status::text, @capabilities::text[],
       unnest(@rules::text[]), unnest(@categories::text[]), unnest(@severities::text[]), unnest(@waived::boolean[])
ON CONFLICT (version_id, ordinal) DO UPDATE SET
    status = excluded.status, capabilities = excluded.capabilities, rule = excluded.rule,
    category = excluded.category, severity = excluded.severity, waived = excluded.waived
WHERE (c.status, c.capabilities, c.rule, c.category, c.severity, c.waived)
   <> (excluded.status, excluded.capabilities, excluded.rule, excluded.category, excluded.severity, excluded.waived);

-- name: MergeFindingTallies :exec
WITH merged AS (
    DELETE FROM finding_tallies t
    WHERE (t.status, t.capabilities, t.rule, t.category, t.severity, t.waived) IN (
        SELECT o.status, o.capabilities, o.rule, o.category, o.severity, o.waived FROM finding_tallies o
        GROUP BY 1, 2, 3, 4, 5, 6 HAVING count(*) > 1)
    RETURNING t.status, t.capabilities, t.rule, t.category, t.severity, t.waived, t.n
)
INSERT INTO finding_tallies (status, capabilities, rule, category, severity, waived, n)
SELECT m.status, m.capabilities, m.rule, m.category, m.severity, m.waived, sum(m.n) FROM merged m
GROUP BY 1, 2, 3, 4, 5, 6 HAVING sum(m.n) <> 0;

-- name: InsertRuleStops :exec
INSERT INTO rule_stops (version_id, rule) SELECT @version_id::bigint, unnest(@rules::text[]) ON CONFLICT DO NOTHING;

-- name: SettleRuleStops :exec
UPDATE rule_stops SET agreed = rule = ANY (@agreed::text[])
WHERE version_id = @version_id AND rule = ANY (@agreed::text[] || @overruled::text[]);

-- name: CountRuleStops :many
SELECT rule, count(*) AS stopped, count(*) FILTER (WHERE agreed) AS agreed, count(*) FILTER (WHERE NOT agreed) AS overruled
FROM rule_stops GROUP BY rule ORDER BY 2 DESC, 1;

-- name: ListModerated :many
-- The versions that a moderator decided, or on which one waived a finding.
SELECT * FROM versions v
WHERE v.id > @after AND (v.by_moderator OR v.waived <> '{}' AND EXISTS (
    SELECT 1 FROM waivers w WHERE w.skill_id = v.skill_id AND w.version_id = v.id AND w.ended_at IS NULL))
ORDER BY v.id LIMIT 200;
