package openapi

import (
	"net/http"
	"reflect"
)

const jsonType = "application/json"

// Route describes one route.
type Route struct {
	// Scope is what the caller must have; empty if anyone may call.
	Scope string

	method, path, id, summary, description string

	query    []reflect.Type
	params   []string
	body     reflect.Type
	required []string
	bodyType []string
	upload   string
	replies  []reply
}

type reply struct {
	status      int
	description string
	mediaType   string
	body        reflect.Type
}

// Option adds to a Route.
type Option func(*Route)

// Describe makes a Route. The path is in Echo's syntax.
func Describe(method, path, id, summary string, options ...Option) Route {
	r := Route{method: method, path: path, id: id, summary: summary}
	for _, apply := range options {
		apply(&r)
	}
	return r
}

// Note says what the summary leaves out.
func Note(text string) Option { return func(r *Route) { r.description = text } }

// Query adds a parameter for each field of T that has a query tag.
func Query[T any]() Option { return func(r *Route) { r.query = append(r.query, reflect.TypeFor[T]()) } }

// Params adds query parameters that are strings.
func Params(names ...string) Option { return func(r *Route) { r.params = append(r.params, names...) } }

// Takes gives the JSON body, and which of its fields must be there.
func Takes[T any](required ...string) Option {
	return func(r *Route) { r.body, r.required, r.bodyType = reflect.TypeFor[T](), required, []string{jsonType} }
}

// OrYAML follows Takes where the body may be YAML too.
func OrYAML(r *Route) { r.bodyType = append(r.bodyType, "application/yaml") }

// TakesArchive marks a body that is an archive, raw or as the multipart part "file".
func TakesArchive(r *Route) { r.upload = "application/octet-stream" }

// TakesCSV is TakesArchive for a table.
func TakesCSV(r *Route) { r.upload = "text/csv" }

// Gives adds a JSON reply. Its description is the status's name, or else the one given.
func Gives[T any](status int, description ...string) Option {
	answer := reply{status: status, description: http.StatusText(status), mediaType: jsonType, body: reflect.TypeFor[T]()}
	if len(description) > 0 {
		answer.description = description[0]
	}
	return func(r *Route) { r.replies = append(r.replies, answer) }
}

// GivesFile adds a reply of 200 in some other format.
func GivesFile(mediaType string) Option {
	return func(r *Route) {
		r.replies = append(r.replies, reply{status: http.StatusOK, description: "OK", mediaType: mediaType})
	}
}

// GivesNothing adds a reply of 204.
func GivesNothing(r *Route) {
	r.replies = append(r.replies, reply{status: http.StatusNoContent, description: "Done"})
}

// NotModified adds the reply of 304, for a route that gives an ETag.
func NotModified(r *Route) {
	r.replies = append(r.replies, reply{status: http.StatusNotModified, description: "The same as the `ETag` in `If-None-Match`"})
}

// Group is the routes under one tag.
type Group struct {
	Name, Description string
	Routes            []Route
}
