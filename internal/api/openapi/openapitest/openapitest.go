// Package openapitest checks real requests and replies against an OpenAPI document.
package openapitest

import (
	"bytes"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/skillvet/skillvet/internal/api/openapi"
)

const documentURL = "file:///openapi.json"

// Checker holds one document. It is safe for concurrent use.
type Checker struct {
	operations map[*openapi.Operation]*regexp.Regexp

	mu       sync.Mutex
	compiler *jsonschema.Compiler
}

// New takes a document and the JSON that is served for it.
func New(doc *openapi.Document, served []byte) (*Checker, error) {
	c := &Checker{operations: map[*openapi.Operation]*regexp.Regexp{}, compiler: jsonschema.NewCompiler()}
	parameter := regexp.MustCompile(`\\\{\w+\\\}`)
	for path, item := range doc.Paths {
		for _, op := range item {
			c.operations[op] = regexp.MustCompile("^" + parameter.ReplaceAllString(regexp.QuoteMeta(path), "[^/]+") + "$")
		}
	}
	// The document lets a reply gain fields, but one that it lacks today is a mistake.
	closed := bytes.ReplaceAll(served, []byte(`"type":"object"`), []byte(`"type":"object","unevaluatedProperties":false`))
	tree, err := jsonschema.UnmarshalJSON(bytes.NewReader(closed))
	if err != nil {
		return nil, err
	}
	c.compiler.AssertFormat()
	return c, c.compiler.AddResource(documentURL, tree)
}

// Find returns the operation that a request calls, or nil.
func (c *Checker) Find(method string, address *url.URL) *openapi.Operation {
	for op, pattern := range c.operations {
		if op.Method == method && pattern.MatchString(address.EscapedPath()) {
			return op
		}
	}
	return nil
}

// Reply reports how a reply differs from what the operation promises.
func (c *Checker) Reply(op *openapi.Operation, status int, header http.Header, body []byte) error {
	key := strconv.Itoa(status)
	if status >= http.StatusBadRequest {
		key = "default"
	}
	response, listed := op.Responses[key]
	mediaType, _, _ := mime.ParseMediaType(header.Get("Content-Type"))
	media, offered := response.Content[mediaType]
	switch {
	case !listed:
		return fmt.Errorf("the status %d is not in the document", status)
	case len(response.Content) == 0 && len(body) == 0:
		return nil
	case !offered:
		return fmt.Errorf("the type %q is not in the document", mediaType)
	case media.Schema == nil:
		return nil
	}
	return c.validate(body, "paths", op.Path, strings.ToLower(op.Method), "responses", key, "content", mediaType, "schema")
}

// Request reports how a request that was accepted differs from what the operation takes.
func (c *Checker) Request(op *openapi.Operation, query url.Values, body []byte) error {
	for name := range query {
		if !slices.ContainsFunc(op.Parameters, func(p openapi.Parameter) bool { return p.In == "query" && p.Name == name }) {
			return fmt.Errorf("the parameter %q is not in the document", name)
		}
	}
	switch {
	case len(body) == 0 && op.RequestBody != nil && op.RequestBody.Required:
		return errors.New("the document requires a body")
	case len(body) == 0:
		return nil
	case op.RequestBody == nil:
		return errors.New("the document has no body")
	case op.RequestBody.Content["application/json"].Schema == nil:
		return nil
	}
	return c.validate(body, "paths", op.Path, strings.ToLower(op.Method), "requestBody", "content", "application/json", "schema")
}

// Webhook reports how an event differs from what the document promises for its type.
func (c *Checker) Webhook(eventType string, body []byte) error {
	return c.validate(body, "webhooks", eventType, "post", "requestBody", "content", "application/json", "schema")
}

func (c *Checker) validate(body []byte, pointer ...string) error {
	for i, part := range pointer {
		pointer[i] = url.PathEscape(strings.ReplaceAll(part, "/", "~1"))
	}
	c.mu.Lock()
	schema, err := c.compiler.Compile(documentURL + "#/" + strings.Join(pointer, "/"))
	c.mu.Unlock()
	if err != nil {
		return err
	}
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(body))
	if err != nil {
		return err
	}
	return schema.Validate(value)
}
