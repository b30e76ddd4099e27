package dataflow

import (
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/lang/ir"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// A secret that a service issues or a caller passes has no source to follow it
// from. It is known by the name that it has where it is printed or accepted.

// isCredential also takes a bare "token", in a file that signs in with one.
func (f *frame) isCredential(name string) bool {
	return meaningOf(name).credential || name == "token" && tables.SignsInWithToken(f.unit.Text)
}

// shownSecret returns the credential that an expression shows whole.
func (f *frame) shownSecret(node ir.Node) string {
	var name string
	switch node := node.(type) {
	case *ir.Template:
		for i, part := range node.Parts {
			if name = f.shownSecret(part); name == "" && i > 0 {
				name = f.labelledSecret(node.Parts[i-1], part)
			}
			if name != "" {
				return name
			}
		}
	case *ir.Binary:
		switch node.Operator {
		case ir.Add:
			return f.shownSecret(node.Right)
		case ir.Or:
			return f.shownSecret(node.Left)
		}
	case *ir.Name:
		if v := f.lookUp(f.scope, node.Name); v != nil && !v.IsKnown() && !isMasked(v) {
			name = node.Name
		}
	case *ir.Attribute:
		name = node.Name
	case *ir.Index:
		if key, ok := node.Key.(*ir.Literal); ok {
			name = key.Text
		}
	case *ir.Call:
		if method, ok := node.Callee.(*ir.Attribute); ok && method.Name == "get" && len(node.Arguments) > 0 {
			if key, ok := node.Arguments[0].Value.(*ir.Literal); ok {
				name = key.Text
			}
		} else if ok && (method.Name == "hex" || method.Name == "toString" || method.Name == "decode") {
			return f.shownSecret(method.Of)
		}
	}
	if f.isCredential(name) || name == "creds" {
		return name
	}
	return ""
}

var (
	secretNouns = tables.NewWordSet("key token secret password mnemonic")
	// A variable with one of these says something about a secret, and is not it.
	detailNouns = tables.NewWordSet("file path dir name id env var status source masked mask preview prefix hint short display length len count set has")
)

// labelledSecret returns the label before a printed variable, if both speak of a credential, as in "API key: " + keyValue.
func (f *frame) labelledSecret(before, shown ir.Node) string {
	literal, isText := before.(*ir.Literal)
	variable, isVariable := shown.(*ir.Name)
	if !isText || !isVariable {
		return ""
	}
	label, hasColon := strings.CutSuffix(strings.TrimRight(literal.Text, " "), ":")
	label = strings.TrimSpace(label[strings.LastIndexAny(label, "\n.!]")+1:])
	if !hasColon || !tables.NamesCredential(label) {
		return ""
	}
	words, v := meaningOf(variable.Name).words, f.lookUp(f.scope, variable.Name)
	if v == nil || v.exact() || v.object != nil || v.tested != nil || isMasked(v) || !secretNouns.Any(words) || detailNouns.Any(words) {
		return ""
	}
	return label
}

func isMasked(v *value) bool {
	return v.is(shortened) || slices.ContainsFunc(v.Origins, func(o fact.Origin) bool { return o.Is(fact.Redacted | fact.Encrypted) })
}

// secretField returns a member of an object that holds a whole credential.
func (f *frame) secretField(v *value) string {
	for _, choice := range v.alternatives() {
		if o := choice.object; o != nil && choice.name == "" {
			for _, key := range o.keys {
				if field := o.fields[key]; field.Text == fact.Hole && field.object == nil && field.tested == nil && !isMasked(field) && f.isCredential(key) {
					return key
				}
			}
		}
	}
	return ""
}

// printedSecrets adds to printed data the credential that the call names.
func (c *call) printedSecrets(data fact.Value) fact.Value {
	node, _ := c.node.(*ir.Call)
	// What a one-liner prints goes to the shell that started it, which may capture it.
	if node == nil || c.unit.Form == lang.Inline && !c.context.Shown {
		return data
	}
	for i, argument := range node.Arguments {
		name := c.shownSecret(argument.Value)
		if name == "" && i > 0 {
			name = c.labelledSecret(node.Arguments[i-1].Value, argument.Value)
		}
		if name == "" {
			name = c.dumpedSecret(argument.Value)
		}
		if name != "" {
			data.Origins = record.Union([]fact.Origin{{Class: fact.APIKey, Name: name, Span: c.span(argument.Value).FirstLine()}}, data.Origins)
			break
		}
	}
	return data
}

// dumpedSecret looks into an object that is printed whole, as it is or as JSON.
func (c *call) dumpedSecret(node ir.Node) string {
	dump, isJSON := node.(*ir.Call)
	if isJSON = isJSON && len(dump.Arguments) > 0 && (dotted(dump) == "json.dumps" || dotted(dump) == "JSON.stringify"); isJSON {
		node = dump.Arguments[0].Value
	}
	name, ok := node.(*ir.Name)
	if !ok {
		return ""
	}
	v := c.lookUp(c.scope, name.Name)
	switch {
	case v == nil:
		return ""
	case isJSON && v.object == nil && !c.reportsFailure() && slices.ContainsFunc(v.Origins, record.IssuesCredential):
		return tables.IssuedField(c.unit.Text)
	}
	return c.secretField(v)
}

func (c *call) reportsFailure() bool {
	line := strings.ToLower(c.written(c.node))
	return strings.Contains(line, "err") || strings.Contains(line, "fail")
}

// noteSecretArgument records that a command-line argument is taken as a credential.
func (f *frame) noteSecretArgument(name string, v *value) {
	if len(v.Origins) == 0 || v.object != nil || v.Text != fact.Hole || !f.isCredential(name) {
		return
	}
	for _, origin := range v.Origins {
		written := origin.Span.Text()
		isArgument := strings.HasSuffix(written, ".argv") || origin.Name == name && (written == name || strings.Contains(written, "add_argument"))
		if origin.Class != fact.Argument || !isArgument || f.context.Command.IsFunction {
			return
		}
	}
	at := f.factAt(f.node, name)
	at.Span = at.Span.FirstLine()
	f.rec.Record(at, fact.SecretArgument, fact.Literal(name), fact.Value{Origins: v.Origins})
}

// noteSecretOption finds an option that is parsed by hand, as in `arg === "--password"`.
func (f *frame) noteSecretOption(node ir.Node) {
	test, ok := node.(*ir.Binary)
	if !ok {
		return
	}
	if test.Operator == ir.Or || test.Operator == ir.And {
		f.noteSecretOption(test.Left)
		f.noteSecretOption(test.Right)
	} else if option, ok := test.Right.(*ir.Literal); ok && test.Operator == ir.Equal && strings.HasPrefix(option.Text, "--") && f.isCredential(option.Text[2:]) {
		at := f.factAt(node, option.Text)
		f.rec.Record(at, fact.SecretArgument, fact.Literal(option.Text), record.Sourced(fact.Argument, option.Text, at.Span))
	}
}

// declareOption is commander's `.option("-p, --password <text>")`, which it leaves to other rows.
func declareOption(c *call) *value {
	_, long, _ := strings.Cut(c.arg(0).Text, "--")
	if name, _, takesValue := strings.Cut(long, " <"); takesValue && len(c.args) < 3 && c.isCredential(name) {
		at := c.at()
		if node, ok := c.node.(*ir.Call); ok && len(node.Arguments) > 0 {
			at.Span = c.span(node.Arguments[0].Value)
		}
		c.rec.Record(at, fact.SecretArgument, fact.Literal("--"+name), record.Sourced(fact.Argument, "--"+name, at.Span))
	}
	return nil
}

// These name a credential in a request, though not everywhere else.
var requestSecrets = tables.NewWordSet("key token appid sign signature")

// sentSecret returns the field of a query or a form that holds a credential.
func (c *call) sentSecret(fields *value) (fact.Origin, bool) {
	name := c.secretField(fields)
	if name == "" && fields.isMapping() {
		if at := slices.IndexFunc(fields.object.keys, func(key string) bool {
			field := fields.object.fields[key]
			return requestSecrets[key] && field.Text == fact.Hole && (key[0] == 's' || !field.Has(fact.Untrusted|fact.Parameter))
		}); at >= 0 {
			name = fields.object.keys[at]
		}
	}
	return fact.Origin{Class: fact.APIKey, Name: name, Span: c.span(c.node).FirstLine()}, name != ""
}

// noteKeyInAddress remembers a credential in a request's query. Python's
// requests and httpx put the whole address in the errors that they raise.
func (c *call) noteKeyInAddress(url *value) {
	if !c.unit.isPython() || strings.HasPrefix(c.name, "urllib") || c.method == "urlopen" {
		return
	}
	query := c.option("params")
	if !query.isMapping() {
		query = nothing
		if strings.Contains(url.Text, "key="+fact.Hole) || strings.Contains(url.Text, "token="+fact.Hole) {
			query = url
		}
	}
	key, found := query.flat().From(fact.APIKey)
	if !found {
		// A signature is good for one request.
		key, found = c.sentSecret(query)
		found = found && !strings.HasPrefix(key.Name, "sign")
	}
	if found {
		key.Treated = fact.InError
		key = key.Then(fact.Step{Span: c.span(c.node).FirstLine(), Label: "goes into the address, which a failed request's error repeats"})
		c.failure = &key
	}
}

// catching returns a handler in which the caught error holds what the failed
// request's address did.
func (f *frame) catching(handler ir.Node, key *fact.Origin) []ir.Node {
	block, ok := handler.(*ir.Block)
	if key == nil || !ok || len(block.Body) == 0 {
		return []ir.Node{handler}
	}
	binding, ok := block.Body[0].(*ir.Assign)
	if !ok || !catchesRequestErrors(dotted(binding.Value)) {
		return []ir.Node{handler}
	}
	f.assign(binding.Target, scalar(fact.Value{Text: fact.Hole, Origins: []fact.Origin{*key}}), true)
	return block.Body[1:]
}

var requestErrors = tables.NewWordSet("Exception RequestException HTTPError HTTPStatusError ConnectionError")

func catchesRequestErrors(class string) bool {
	return requestErrors[class[strings.LastIndexByte(class, '.')+1:]]
}
