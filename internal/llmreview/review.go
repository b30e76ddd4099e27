package llmreview

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"time"

	"github.com/skillvet/skillvet/scanner/archive"
	"github.com/skillvet/skillvet/scanner/report"
)

// maxWait bounds the pause between tries. An endpoint that asks for more is given up on.
const maxWait = 5 * time.Minute

// cacheFormat sets aside the answers that were stored without a check that the whole prompt was read.
const cacheFormat = "2"

// Reviewer asks one model. It is safe for concurrent use.
type Reviewer struct {
	config Config
	client *client
	ledger Ledger
}

// New checks the configuration. It sends nothing.
func New(config Config, ledger Ledger) (*Reviewer, error) {
	endpoint, err := config.endpoint()
	if err != nil {
		return nil, err
	}
	// A redirect would send the skill somewhere that the operator did not name.
	direct := &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	return &Reviewer{config: config, ledger: ledger, client: &client{config: config, endpoint: endpoint.String(), http: direct}}, nil
}

// Pending is the mark of a review that is owed.
func (r *Reviewer) Pending() *report.ModelReview {
	return &report.ModelReview{Model: r.config.Name, PromptVersion: promptVersion, Pending: true}
}

// Made reports whether a review came from this model and this prompt.
func (r *Reviewer) Made(review *report.ModelReview) bool {
	return review.Model == r.config.Name && review.PromptVersion == promptVersion
}

// Review returns rep with the model's findings and its ModelReview added; the
// policy must be applied again. A model that fails is recorded in the report.
// An error means that ctx ended or the ledger failed.
func (r *Reviewer) Review(ctx context.Context, bundle *archive.Bundle, rep report.Report) (report.Report, error) {
	review := r.Resume(bundle, rep, Progress{})
	for !review.Done() {
		wait, err := review.Step(ctx)
		if err != nil {
			return rep, err
		}
		select {
		case <-ctx.Done():
			return rep, ctx.Err()
		case <-time.After(wait):
		}
	}
	return review.Report(), nil
}

// Progress is the state of a review between requests. A job stores it as JSON,
// so that it can wait without holding a worker, and go on after a crash.
type Progress struct {
	// Plan identifies the settings under which Answered was counted.
	Plan      string            `json:"plan"`
	Answered  int               `json:"answered"`
	Failures  int               `json:"failures"`
	CutOff    bool              `json:"cut_off"`
	Failure   string            `json:"failure"`
	Findings  []report.Finding  `json:"findings"`
	Doubts    []report.Doubt    `json:"doubts"`
	Discarded int               `json:"discarded"`
	Usage     report.ModelUsage `json:"usage"`
}

// Review is one skill's review under way.
type Review struct {
	Progress Progress
	reviewer *Reviewer
	report   report.Report
	files    []*file
	parts    []part
}

// Resume prepares a review of the skill that rep describes. The zero Progress starts one.
func (r *Reviewer) Resume(bundle *archive.Bundle, rep report.Report, progress Progress) *Review {
	files := readFiles(bundle, r.config.ScanTokens)
	parts := split(files, r.config.PartTokens)
	if plan := digest(r.config.Name, promptVersion, fmt.Sprint(r.config.PartTokens, r.config.ScanTokens, len(parts))); plan != progress.Plan {
		progress = Progress{Plan: plan, Findings: progress.Findings, Usage: progress.Usage}
	}
	return &Review{Progress: progress, reviewer: r, report: rep, files: files, parts: parts}
}

// Done reports whether every part is answered, or the review has failed.
func (v *Review) Done() bool { return v.Progress.Failure != "" || v.Progress.Answered >= len(v.parts) }

// Step takes the next part from the cache or makes one request for it, and
// returns how long to wait before the next step.
func (v *Review) Step(ctx context.Context) (time.Duration, error) {
	r := v.reviewer
	prompt, shown, err := v.parts[v.Progress.Answered].render(v.report)
	if err != nil {
		return 0, err
	}
	key := digest(cacheFormat, r.client.endpoint, r.config.Name, promptVersion, prompt)
	cached, err := r.ledger.Answer(ctx, key)
	if err != nil {
		return 0, err
	}
	if answer, err := parseAnswer(string(cached)); err == nil {
		v.Progress.Usage.CachedParts++
		v.accept(answer, shown)
		return 0, nil
	}

	got, err := v.askWithinCaps(ctx, prompt)
	if err != nil {
		return 0, err
	}
	if got.problem != "" {
		return v.fail(ctx, got), nil
	}
	answer, err := parseAnswer(got.content)
	if err != nil {
		return v.fail(ctx, reply{problem: "the answer was not in the required form", detail: plain(err.Error(), 300)}), nil
	}
	v.accept(answer, shown)
	encoded, err := json.Marshal(answer)
	if err != nil {
		return 0, err
	}
	return 0, r.ledger.SaveAnswer(ctx, key, encoded)
}

func (v *Review) askWithinCaps(ctx context.Context, prompt string) (reply, error) {
	r, usage := v.reviewer, &v.Progress.Usage
	answerTokens := r.config.AnswerTokens
	if v.Progress.CutOff {
		answerTokens *= 2
	}
	left := r.config.ScanTokens - usage.Tokens() - promptTokens(prompt) - answerTokens
	if left < 0 {
		return reply{problem: v.overScanCap(), permanent: true}, nil
	}
	if r.client.reasons.Load() {
		answerTokens += min(r.config.ReasoningTokens, left)
	}
	need, day := promptTokens(prompt)+answerTokens, time.Now().UTC()
	if ok, err := r.ledger.Reserve(ctx, day, need, r.config.DayTokens); err != nil || !ok {
		return reply{problem: fmt.Sprintf("the cap of %d tokens a day is used up", r.config.DayTokens), permanent: true}, err
	}
	got := r.client.ask(ctx, prompt, answerTokens)
	if ctx.Err() != nil {
		// The reservation stays, since the endpoint may have charged for the request.
		return got, ctx.Err()
	}
	// No count, however wrong, may overflow the day's total.
	used := report.ModelUsage{Requests: 1, InputTokens: min(got.input, r.config.ScanTokens), OutputTokens: min(got.output, r.config.ScanTokens)}
	usage.Requests++
	usage.InputTokens += used.InputTokens
	usage.OutputTokens += used.OutputTokens
	return got, r.ledger.Settle(ctx, day, need, used)
}

func (v *Review) overScanCap() string {
	return fmt.Sprintf("the skill needs more than the cap of %d tokens for one scan", v.reviewer.config.ScanTokens)
}

// fail records a failed try, and returns the wait before the next if there is to be one.
func (v *Review) fail(ctx context.Context, got reply) time.Duration {
	config, p := v.reviewer.config, &v.Progress
	p.Failures++
	p.CutOff = p.CutOff || got.cutOff
	slog.WarnContext(ctx, "the model gave no usable answer", "problem", got.problem, "detail", got.detail, "try", p.Failures)
	switch {
	case got.permanent:
		p.Failure = got.problem
	case got.retryAfter > maxWait:
		p.Failure = fmt.Sprintf("%s, and asked for a wait of %s", got.problem, got.retryAfter.Round(time.Second))
	case p.Failures >= config.Attempts:
		p.Failure = fmt.Sprintf("%s (try %d of %d)", got.problem, p.Failures, config.Attempts)
	default:
		return max(got.retryAfter, min(config.RetryDelay<<min(p.Failures-1, 16), maxWait))
	}
	return 0
}

func (v *Review) accept(answer Answer, shown []report.Finding) {
	p := &v.Progress
	for _, claim := range answer.Findings {
		if finding, ok := v.parts[p.Answered].verify(claim, v.reviewer.config.Name); ok {
			p.Findings = append(p.Findings, finding)
		} else {
			p.Discarded++
		}
	}
	p.Doubts = append(p.Doubts, doubts(answer.Doubts, shown)...)
	p.Answered, p.Failures, p.CutOff = p.Answered+1, 0, false
}

// Report is the scanner's report with the outcome of a review that is done.
func (v *Review) Report() report.Report {
	p, rep := v.Progress, v.report
	if p.Failure == "" && slices.ContainsFunc(v.files, func(f *file) bool { return f.tooLarge }) {
		p.Failure = v.overScanCap()
	}
	rep.Findings = AddFindings(rep.Findings, p.Findings)
	rep.ModelReview = &report.ModelReview{
		Model: v.reviewer.config.Name, PromptVersion: promptVersion, Failure: p.Failure,
		Coverage: coverage(v.files, v.parts[:p.Answered]), Doubts: p.Doubts, Discarded: p.Discarded, Usage: p.Usage,
	}
	return rep
}

// AddFindings merges a model's findings into a report's, worst first. Of two
// that a model made about the same text, the more severe is kept.
func AddFindings(findings, added []report.Finding) []report.Finding {
	merged := append([]report.Finding{}, findings...)
	for _, f := range added {
		i := slices.IndexFunc(merged, func(old report.Finding) bool {
			return old.Model != "" && old.Path == f.Path && old.Line == f.Line && old.Subject == f.Subject && old.TextHash == f.TextHash
		})
		if i < 0 {
			merged = append(merged, f)
		} else if f.Severity.Rank() > merged[i].Severity.Rank() {
			merged[i] = f
		}
	}
	slices.SortStableFunc(merged, func(a, b report.Finding) int {
		return cmp.Or(b.Severity.Rank()-a.Severity.Rank(), cmp.Compare(a.Path, b.Path), a.Line-b.Line)
	})
	return merged
}
