-- +goose Up
-- The findings of each version's current scan, as it was last judged, with all
-- that the Findings page filters by. Every judgement brings them up to date.
CREATE TABLE current_findings (
    version_id   bigint NOT NULL,
    ordinal      integer NOT NULL,
    publisher    text NOT NULL,
    status       text NOT NULL,
    -- The kinds of capability that the version has, sorted.
    capabilities text[] NOT NULL,
    rule         text NOT NULL,
    category     text NOT NULL,
    -- As the policy grades it.
    severity     text NOT NULL,
    waived       boolean NOT NULL
);

-- The released policy, in SQL. JSON functions refuse the escape of a NUL.
INSERT INTO current_findings
SELECT v.id, f.ordinal, v.publisher, v.status, kinds.list, f.rule, f.category,
       coalesce(p.body -> 'rules' ->> f.rule, f.severity), f.public_id = ANY (v.waived)
FROM versions v
JOIN scans s ON s.id = v.scan_id AND s.found > 0
LEFT JOIN policies p ON p.id = v.policy_id
CROSS JOIN LATERAL (
    SELECT ARRAY(
        SELECT DISTINCT (c ->> 'kind') COLLATE "C"
        FROM json_array_elements(nullif(replace(s.summary::text, '\u0000', '\u0020')::json ->> 'capabilities', 'null')::json) c
        ORDER BY 1) AS list
    OFFSET 0) kinds
JOIN findings f ON f.scan_id = v.scan_id
ORDER BY v.id, f.ordinal;

ALTER TABLE current_findings ADD PRIMARY KEY (version_id, ordinal), ADD FOREIGN KEY (version_id) REFERENCES versions;
CREATE INDEX current_findings_publisher ON current_findings (publisher);
CREATE INDEX current_findings_class ON current_findings (rule, severity, status, capabilities);

-- The sum of n over the rows of a class is the number of its current findings.
-- Writers only append, so that none waits for another. A job merges the rows.
CREATE TABLE finding_tallies (
    status       text NOT NULL,
    capabilities text[] NOT NULL,
    rule         text NOT NULL,
    category     text NOT NULL,
    severity     text NOT NULL,
    waived       boolean NOT NULL,
    n            bigint NOT NULL
);
INSERT INTO finding_tallies
SELECT status, capabilities, rule, category, severity, waived, count(*) FROM current_findings GROUP BY 1, 2, 3, 4, 5, 6;

-- +goose StatementBegin
CREATE FUNCTION tally_finding() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    IF TG_OP <> 'INSERT' THEN
        INSERT INTO finding_tallies VALUES (OLD.status, OLD.capabilities, OLD.rule, OLD.category, OLD.severity, OLD.waived, -1);
    END IF;
    IF TG_OP <> 'DELETE' THEN
        INSERT INTO finding_tallies VALUES (NEW.status, NEW.capabilities, NEW.rule, NEW.category, NEW.severity, NEW.waived, 1);
    END IF;
    RETURN NULL;
END
$$;
-- +goose StatementEnd
CREATE TRIGGER tally AFTER INSERT OR UPDATE OR DELETE ON current_findings
    FOR EACH ROW EXECUTE FUNCTION tally_finding();

-- Each time that a rule stopped a version. The row outlives the finding.
CREATE TABLE rule_stops (
    version_id bigint NOT NULL REFERENCES versions,
    rule       text NOT NULL,
    -- A moderator's latest word on it, or null.
    agreed     boolean,
    PRIMARY KEY (version_id, rule)
);

-- Earlier stops are worked out from the decisions, under the policy of their time.
INSERT INTO rule_stops
SELECT v.id, f.rule, CASE WHEN bool_and(w.first IS NOT NULL) THEN false WHEN v.by_moderator THEN v.status <> 'approved' END
FROM decisions d
JOIN versions v ON v.id = d.version_id
JOIN findings f ON f.scan_id = d.scan_id
LEFT JOIN LATERAL (SELECT body FROM policies WHERE created_at <= d.created_at ORDER BY id DESC LIMIT 1) p ON true
LEFT JOIN (SELECT skill_id, rule, evidence, min(created_at) AS first FROM waivers WHERE ended_at IS NULL GROUP BY 1, 2, 3) w
       ON (w.skill_id, w.rule, w.evidence) = (v.skill_id, f.rule, f.evidence)
WHERE d.cause <> 'moderator' AND d.to_status <> 'approved' AND (w.first IS NULL OR w.first > d.created_at)
  AND array_position('{info,low,medium,high,critical}'::text[], coalesce(p.body -> 'rules' ->> f.rule, f.severity))
   >= array_position('{info,low,medium,high,critical}'::text[], coalesce(nullif(p.body ->> 'review_at', ''), 'high'))
GROUP BY v.id, f.rule;

ANALYZE current_findings, finding_tallies, rule_stops;
