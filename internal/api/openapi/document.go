// Package openapi builds an OpenAPI 3.1 document from a table of routes. Schemas
// come from the Go types that the handlers read and write, so they cannot drift.
package openapi

import "github.com/invopop/jsonschema"

// Document is an OpenAPI 3.1 document.
type Document struct {
	OpenAPI    string              `json:"openapi"`
	Info       Info                `json:"info"`
	Servers    []Server            `json:"servers"`
	Tags       []Tag               `json:"tags"`
	Paths      map[string]PathItem `json:"paths"`
	Webhooks   map[string]PathItem `json:"webhooks"`
	Components Components          `json:"components"`
}

// Info describes the API.
type Info struct {
	Title       string `json:"title"`
	Version     string `json:"version"`
	Description string `json:"description"`
}

// Server is an address at which the API is served.
type Server struct {
	URL string `json:"url"`
}

// Tag is a group of operations.
type Tag struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// Operations are in the order in which a reader should meet them.
	Operations []*Operation `json:"-"`
}

// PathItem maps a method, in lower case, to its operation.
type PathItem map[string]*Operation

// Operation is one method on one path.
type Operation struct {
	Method      string                `json:"-"`
	Path        string                `json:"-"`
	ID          string                `json:"operationId"`
	Tags        []string              `json:"tags"`
	Summary     string                `json:"summary"`
	Description string                `json:"description,omitempty"`
	Security    []map[string][]string `json:"security"`
	Scope       string                `json:"x-scope,omitempty"`
	Parameters  []Parameter           `json:"parameters,omitempty"`
	RequestBody *RequestBody          `json:"requestBody,omitempty"`
	// Responses are by status, or "default" for the errors.
	Responses map[string]Response `json:"responses"`
}

// Parameter is a part of the path, the query or the header.
type Parameter struct {
	Name        string             `json:"name"`
	In          string             `json:"in"`
	Description string             `json:"description,omitempty"`
	Required    bool               `json:"required"`
	Schema      *jsonschema.Schema `json:"schema"`
}

// RequestBody is what an operation takes.
type RequestBody struct {
	Required bool    `json:"required"`
	Content  Content `json:"content"`
}

// Response is one of an operation's answers.
type Response struct {
	Description string  `json:"description"`
	Content     Content `json:"content,omitempty"`
}

// Content is a body in each of its media types.
type Content map[string]Media

// Media is a body. It has no schema if it is not JSON, or if its format has its own standard.
type Media struct {
	Schema *jsonschema.Schema `json:"schema,omitempty"`
}

// Components are what the operations share.
type Components struct {
	Schemas         jsonschema.Definitions    `json:"schemas"`
	SecuritySchemes map[string]SecurityScheme `json:"securitySchemes"`
}

// SecurityScheme is a way to say who is calling.
type SecurityScheme struct {
	Type   string `json:"type"`
	Scheme string `json:"scheme,omitempty"`
	In     string `json:"in,omitempty"`
	Name   string `json:"name,omitempty"`
}
