package openapi

import (
	"net/http"
	"reflect"
	"strconv"
	"strings"

	"github.com/invopop/jsonschema"
)

// Source is all that a Document is made from.
type Source struct {
	Info      Info
	ServerURL string
	Groups    []Group
	// Webhooks are the requests that the service sends. Each path is an event's type.
	Webhooks Group
	// Cookie names the session cookie.
	Cookie string
	// Problem is the body of every error.
	Problem reflect.Type
	Vocabulary
}

// Build makes the document.
func Build(source Source) *Document {
	b := builder{Source: source, schemas: newSchemas(source.Vocabulary)}
	doc := &Document{
		OpenAPI: "3.1.0", Info: source.Info, Servers: []Server{{URL: source.ServerURL}},
		Paths: map[string]PathItem{}, Webhooks: map[string]PathItem{},
		Components: Components{Schemas: b.schemas.named, SecuritySchemes: map[string]SecurityScheme{
			"token":   {Type: "http", Scheme: "bearer"},
			"session": {Type: "apiKey", In: "cookie", Name: source.Cookie},
		}},
	}
	add := func(items map[string]PathItem, group Group, describe func(Route) *Operation) {
		tag := Tag{Name: group.Name, Description: group.Description}
		for _, route := range group.Routes {
			op := describe(route)
			op.Tags, tag.Operations = []string{group.Name}, append(tag.Operations, op)
			if items[op.Path] == nil {
				items[op.Path] = PathItem{}
			}
			items[op.Path][strings.ToLower(op.Method)] = op
		}
		doc.Tags = append(doc.Tags, tag)
	}
	for _, group := range source.Groups {
		add(doc.Paths, group, b.operation)
	}
	add(doc.Webhooks, source.Webhooks, b.webhook)
	return doc
}

type builder struct {
	Source
	schemas *schemas
}

// Template turns a path in Echo's syntax into OpenAPI's, and lists its parameters.
func Template(path string) (template string, params []string) {
	parts := strings.Split(path, "/")
	for i, part := range parts {
		if name, ok := strings.CutPrefix(part, ":"); ok {
			parts[i], params = "{"+name+"}", append(params, name)
		}
	}
	return strings.Join(parts, "/"), params
}

func (b builder) operation(r Route) *Operation {
	template, params := Template(r.path)
	op := &Operation{
		Method: r.method, Path: template, ID: r.id, Summary: r.summary, Description: r.description,
		Security: []map[string][]string{}, Scope: r.Scope, RequestBody: b.requestBody(r),
		Responses: map[string]Response{"default": {
			Description: "A refusal or a failure",
			Content:     Content{"application/problem+json": {b.schemas.of(b.Problem)}},
		}},
	}
	// A token in the path is the credential itself.
	if op.Scope != "" && !strings.Contains(template, "{token}") {
		op.Security = []map[string][]string{{"token": {}}, {"session": {}}}
	}
	for _, name := range params {
		kind := reflect.TypeFor[string]()
		if name == "id" {
			kind = reflect.TypeFor[int64]()
		}
		op.Parameters = append(op.Parameters, b.parameter(name, "path", kind))
	}
	for _, query := range r.query {
		for _, field := range reflect.VisibleFields(query) {
			if name := field.Tag.Get("query"); name != "" {
				op.Parameters = append(op.Parameters, b.parameter(name, "query", field.Type))
			}
		}
	}
	for _, name := range r.params {
		op.Parameters = append(op.Parameters, b.parameter(name, "query", reflect.TypeFor[string]()))
	}
	for _, answer := range r.replies {
		response := Response{Description: answer.description}
		if answer.mediaType != "" {
			response.Content = Content{answer.mediaType: {b.schemas.of(answer.body)}}
		}
		op.Responses[strconv.Itoa(answer.status)] = response
	}
	return op
}

func (b builder) webhook(r Route) *Operation {
	op := b.operation(r)
	op.RequestBody = &RequestBody{Required: true, Content: Content{jsonType: {b.schemas.of(r.body)}}}
	for _, name := range []string{"webhook-id", "webhook-timestamp", "webhook-signature"} {
		op.Parameters = append(op.Parameters, b.parameter(name, "header", reflect.TypeFor[string]()))
	}
	op.Responses = map[string]Response{
		"2XX":                         {Description: "Received"},
		strconv.Itoa(http.StatusGone): {Description: "Disables the endpoint"},
		"default":                     {Description: "A failure"},
	}
	return op
}

func (b builder) parameter(name, in string, kind reflect.Type) Parameter {
	return Parameter{Name: name, In: in, Description: b.Parameters[name], Required: in != "query", Schema: b.schemas.of(kind)}
}

func (b builder) requestBody(r Route) *RequestBody {
	switch {
	case r.upload != "":
		form := &jsonschema.Schema{Type: "object", Properties: jsonschema.NewProperties(), Required: []string{"file"}}
		form.Properties.Set("file", &jsonschema.Schema{Type: "string", ContentMediaType: r.upload, Description: "The file."})
		return &RequestBody{Required: true, Content: Content{r.upload: {}, "multipart/form-data": {form}}}
	case r.body == nil:
		return nil
	}
	body := &RequestBody{Required: len(r.required) > 0, Content: Content{}}
	for _, mediaType := range r.bodyType {
		body.Content[mediaType] = Media{b.schemas.request(r.body, r.required)}
	}
	return body
}
