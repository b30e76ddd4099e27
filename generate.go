// Package skillvet is the root of a service that vets AI-agent skills. The
// program is in cmd/skillvet, and the library in scanner.
package skillvet

// The generated code is committed, so that a build needs only Go and a C
// compiler. sqlc has its own module, which keeps its dependencies out of ours.

//go:generate go tool templ generate -path views -log-level warn
//go:generate go tool -modfile=tools/go.mod sqlc generate
//go:generate go generate ./scanner/rules
