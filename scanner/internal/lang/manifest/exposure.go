package manifest

import (
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

var addressWords = tables.NewWordSet("host hostname address addr bind listen")

// readListener emits a setting that has a server listen on every interface.
func (r reader) readListener(n *node, key string) {
	if strings.HasPrefix(n.text, "0.0.0.0") && !strings.Contains(n.text, "/") && addressWords.Any(tables.Words(key)) {
		r.listen(n, key, r.Text)
	}
}

// readPublishedPorts emits the ports that a Compose service opens on every interface of the host.
func (r reader) readPublishedPorts(service *node) {
	if service.get("image", "build") == nil {
		return
	}
	for _, port := range service.get("ports").items() {
		if tables.IsPublishedWidely(port.text) {
			r.listen(port, fact.PublishedPort, r.span(service).Text())
		}
	}
}

// listen takes any credential in the server's settings for a check of its callers.
func (r reader) listen(n *node, verb, settings string) {
	if tables.ContainsAny(strings.ToLower(settings), "password", "auth:", "auth_", "_auth", "requirepass") {
		r.Context = r.Context.Guarded(fact.Guard{Kind: fact.Authentication, State: report.Unknown, Note: "the settings have a credential"})
	}
	r.emit(fact.Listen, r.span(n), verb, "0.0.0.0", "")
}

// The fields of a GitHub event that whoever opens an issue or a pull request writes.
var outsiderFields = strings.Fields(".title .body .message .head.ref .head.label .head_branch .author.name .author.email .page_name")

// readWorkflowStep emits an outsider's text that GitHub Actions pastes into a
// step's code. That happens before the code is read, so quotes do not hold.
func (r reader) readWorkflowStep(n *node, key string) {
	if key != "run" && key != "script" || !strings.Contains(n.text, "${{") {
		return
	}
	code := r.excerpt(n)
	for at := 0; ; {
		before, rest, found := strings.Cut(code.Text[at:], "${{")
		expression, _, closed := strings.Cut(rest, "}}")
		if !found || !closed {
			return
		}
		start := at + len(before)
		at = start + len("${{") + len(expression) + len("}}")
		if name := strings.TrimSpace(expression); isOutsidersText(name) {
			f := r.base(code.Span(start, at), "the workflow's runner")
			f.Kind, f.Traits, f.Target = fact.Execute, fact.RunsCode, fact.Literal(key)
			f.Data = record.Sourced(fact.Argument, name, f.Span)
			f.Data.Text = f.Span.Text()
			if key == "run" {
				f.Traits |= fact.ViaShell
			}
			r.scan.Emit(f)
			return
		}
	}
}

func isOutsidersText(expression string) bool {
	return expression == "github.head_ref" || strings.HasPrefix(expression, "github.event.") &&
		slices.ContainsFunc(outsiderFields, func(field string) bool { return strings.HasSuffix(expression, field) })
}
