package reporting

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/api/fault"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/scanner/report"
)

// fewFindings is how many rows one request may fetch by index, and sort or count.
const fewFindings = 20_000

// findingQuery is a filter as SQL. It is written here, and not for sqlc,
// because the way to the rows depends on how many match.
type findingQuery struct {
	// where has no value in it, only the names of args.
	where string
	args  pgx.NamedArgs
	// byPublisher means that the tallies cannot answer: they have no publisher.
	byPublisher bool
}

func checkFilter(f api.FindingFilter) error {
	var problem string
	switch {
	case f.Category != "" && f.Category.Name() == "":
		problem = "category is T01 to T09, or other."
	case f.Severity != "" && f.Severity.Rank() < 0:
		problem = "severity is info, low, medium, high or critical."
	case f.Capability != "" && !slices.Contains(api.CapabilityKinds, f.Capability):
		return fault.New(fault.Invalid, "bad_filter", "capability is one of %v.", api.CapabilityKinds)
	case f.Status != "" && !slices.Contains(lifecycle.Statuses, f.Status):
		return fault.New(fault.Invalid, "bad_filter", "status is one of %v.", lifecycle.Statuses)
	case f.Waiver != "" && f.Waiver != api.Open && f.Waiver != api.Waived:
		problem = "waiver is open or waived."
	default:
		return nil
	}
	return fault.New(fault.Invalid, "bad_filter", "%s", problem)
}

func newFindingQuery(who account.Principal, f api.FindingFilter) (findingQuery, error) {
	everyone, publishers := visibleAmong(who, strings.TrimSpace(f.Publisher))
	conditions := []string{"true"}
	for _, c := range []struct {
		given bool
		sql   string
	}{
		{f.Rule != "", "rule = @rule"},
		{f.Category != "", "category = @category"},
		{f.Severity != "", "severity = @severity"},
		{f.Capability != "", "@capability = ANY (capabilities)"},
		{f.Status != "", "status = @status"},
		{f.Waiver != "", "waived = @waived"},
		{!everyone, "publisher = ANY (@publishers)"},
	} {
		if c.given {
			conditions = append(conditions, c.sql)
		}
	}
	return findingQuery{where: strings.Join(conditions, " AND "), byPublisher: !everyone, args: pgx.NamedArgs{
		"rule": store.Text(f.Rule), "category": f.Category, "severity": f.Severity, "capability": f.Capability,
		"status": f.Status, "waived": f.Waiver == api.Waived, "publishers": publishers,
	}}, checkFilter(f)
}

// matching is a query for the rows, of which there are about total. A few are
// fetched by their classes, because reading newest first might pass a million others.
func (q findingQuery) matching(total int) string {
	if q.byPublisher || total > fewFindings {
		return "SELECT * FROM current_findings WHERE " + q.where
	}
	return `SELECT c.* FROM (SELECT DISTINCT rule, severity, status, capabilities FROM finding_tallies WHERE ` + q.where + `) t,
		LATERAL (SELECT * FROM current_findings
		         WHERE (rule, severity, status, capabilities) = (t.rule, t.severity, t.status, t.capabilities) AND ` + q.where + ` OFFSET 0) c`
}

// class is the number of matching findings that are alike in all but their publisher.
type class struct {
	Rule, Category, Severity, Status string
	Capabilities                     []string
	Count                            int
}

func (s *Service) classes(ctx context.Context, q findingQuery) ([]class, error) {
	count, table := "sum(n)::bigint", "finding_tallies"
	if q.byPublisher {
		count, table = "count(*)", "current_findings"
	}
	return queryFindings[class](ctx, s, q, "SELECT rule, category, severity, status, capabilities, "+count+
		" FROM "+table+" WHERE "+q.where+" GROUP BY 1, 2, 3, 4, 5 HAVING "+count+" > 0")
}

func (s *Service) topPublishers(ctx context.Context, q findingQuery, total int) ([]api.Tally, error) {
	return queryFindings[api.Tally](ctx, s, q, "SELECT publisher, count(*) FROM ("+q.matching(total)+") m GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 20")
}

// position is a place in the list, which has the newest version first, and each one's findings in order.
type position struct {
	VersionID int64
	Ordinal   int32
}

type findingRow struct {
	position
	Publisher, Name, Version string
	Status                   lifecycle.Status
	UploadedAt               time.Time
	ID, Rule                 string
	Category                 report.Category
	Severity                 report.Severity
	Waived                   bool
	Capabilities             []string
	Body                     findingBody
}

// findingBody is what a list needs of a stored finding.
type findingBody struct {
	Confidence  report.Confidence
	Title, Path string
	Line        int
}

func (s *Service) findingsAfter(ctx context.Context, q findingQuery, total int, after position, limit int32) ([]findingRow, error) {
	q.args["version"], q.args["ordinal"], q.args["limit"] = after.VersionID, after.Ordinal, limit
	return queryFindings[findingRow](ctx, s, q, `
		SELECT m.version_id, m.ordinal, v.publisher, v.name, v.version, v.status, v.created_at,
		       f.public_id, m.rule, m.category, m.severity, m.waived, m.capabilities, f.body
		FROM (SELECT * FROM (`+q.matching(total)+`) m
		      WHERE version_id <= @version AND (version_id < @version OR ordinal > @ordinal)
		      ORDER BY version_id DESC, ordinal LIMIT @limit) m
		JOIN versions v ON v.id = m.version_id
		JOIN findings f ON f.scan_id = v.scan_id AND f.ordinal = m.ordinal
		ORDER BY m.version_id DESC, m.ordinal`)
}

// queryFindings has each statement planned anew. A plan that suits a rare rule is slow for a common one.
func queryFindings[Row any](ctx context.Context, s *Service, q findingQuery, sql string) ([]Row, error) {
	rows, _ := s.core.Pool.Query(ctx, sql, pgx.QueryExecModeCacheDescribe, q.args)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Row])
}
