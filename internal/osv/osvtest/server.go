// Package osvtest is a local OSV API for tests. It follows the API's
// documentation, and refuses what that says is refused.
package osvtest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// Advisory is one record, about one package.
type Advisory struct {
	ID, Summary     string
	Aliases         []string
	Ecosystem, Name string
	// Versions are those that a query matches. With none, every version does.
	Versions []string
	// Events is the JSON of a range's events. With neither it nor Versions, the range is all versions.
	Events    string
	Withdrawn bool

	modified time.Time
}

// Server is the API. Its methods are safe for concurrent use.
type Server struct {
	URL string

	mu         sync.Mutex
	advisories []Advisory
	pageSize   int
	intercept  func(http.ResponseWriter, *http.Request) bool
	requests   []string
}

// Start serves the advisories until the test ends.
func Start(t testing.TB, advisories ...Advisory) *Server {
	s := &Server{pageSize: 1000}
	s.Publish(advisories...)
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/querybatch", s.queryBatch)
	mux.HandleFunc("GET /v1/vulns/{id}", s.vulnerability)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		intercept := s.intercept
		s.mu.Unlock()
		if intercept == nil || !intercept(w, r) {
			s.mu.Lock()
			defer s.mu.Unlock()
			mux.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Publish adds advisories, in place of any with the same IDs.
func (s *Server) Publish(advisories ...Advisory) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, a := range advisories {
		a.modified = time.Now().UTC()
		s.advisories = append(slices.DeleteFunc(s.advisories, func(old Advisory) bool { return old.ID == a.ID }), a)
	}
}

// SetPageSize pages each query's results. The first page then holds only a token, as OSV's may.
func (s *Server) SetPageSize(size int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pageSize = size
}

// Intercept shows each request to a function, which reports whether it has answered. Nil ends that.
func (s *Server) Intercept(intercept func(http.ResponseWriter, *http.Request) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.intercept = intercept
}

// Down is an outage, for Intercept.
func Down(w http.ResponseWriter, _ *http.Request) bool {
	http.Error(w, "unavailable", http.StatusServiceUnavailable)
	return true
}

// Requests returns those since the last call: an advisory's ID, or a batch as "name@version name@version".
func (s *Server) Requests() (requests []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	requests, s.requests = s.requests, nil
	return requests
}

type query struct {
	Package   struct{ Ecosystem, Name string }
	Version   string
	PageToken string `json:"page_token"`
}

type reference struct {
	ID       string    `json:"id"`
	Modified time.Time `json:"modified"`
}

type result struct {
	Vulns         []reference `json:"vulns,omitempty"`
	NextPageToken string      `json:"next_page_token,omitempty"`
}

var ecosystems = []string{"npm", "PyPI", "Go", "crates.io", "RubyGems", "Packagist"}

func (s *Server) queryBatch(w http.ResponseWriter, r *http.Request) {
	var batch struct{ Queries []query }
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	invalid := func(q query) bool { return q.Package.Name == "" || !slices.Contains(ecosystems, q.Package.Ecosystem) }
	if decoder.Decode(&batch) != nil || len(batch.Queries) > 1000 || slices.ContainsFunc(batch.Queries, invalid) {
		http.Error(w, `{"code": 3, "message": "invalid query"}`, http.StatusBadRequest)
		return
	}
	var results []result
	var names []string
	for _, q := range batch.Queries {
		results, names = append(results, s.page(q)), append(names, strings.TrimSuffix(q.Package.Name+"@"+q.Version, "@"))
	}
	s.requests = append(s.requests, strings.Join(names, " "))
	_ = json.NewEncoder(w).Encode(map[string][]result{"results": results})
}

func (s *Server) page(q query) result {
	var all []reference
	for _, a := range s.advisories {
		matches := q.Version == "" || len(a.Versions) == 0 || slices.Contains(a.Versions, q.Version)
		if a.Ecosystem == q.Package.Ecosystem && a.Name == q.Package.Name && matches {
			all = append(all, reference{a.ID, a.modified})
		}
	}
	prefix := q.Package.Name + q.Version + " from "
	from, err := strconv.Atoi(strings.TrimPrefix(q.PageToken, prefix))
	switch {
	case len(all) > s.pageSize && err != nil:
		return result{NextPageToken: prefix + "0"}
	case len(all) > from+s.pageSize:
		return result{all[from : from+s.pageSize], prefix + strconv.Itoa(from+s.pageSize)}
	}
	return result{Vulns: all[from:]}
}

func (s *Server) vulnerability(w http.ResponseWriter, r *http.Request) {
	s.requests = append(s.requests, r.PathValue("id"))
	i := slices.IndexFunc(s.advisories, func(a Advisory) bool { return a.ID == r.PathValue("id") })
	if i < 0 {
		http.Error(w, `{"code": 5, "message": "not found"}`, http.StatusNotFound)
		return
	}
	a, ranges, withdrawn := s.advisories[i], "", ""
	if a.Events == "" && len(a.Versions) == 0 {
		a.Events = `{"introduced": "0"}`
	}
	if a.Events != "" {
		ranges = `{"type": "ECOSYSTEM", "events": [` + a.Events + `]}`
	}
	if a.Withdrawn {
		withdrawn = `"withdrawn": ` + encode(a.modified) + ","
	}
	fmt.Fprintf(w, `{"schema_version": "1.7.0", "id": %q, "modified": %s, %s "summary": %s, "aliases": %s,
		"affected": [{"package": {"ecosystem": %q, "name": %q}, "versions": %s, "ranges": [%s]}]}`,
		a.ID, encode(a.modified), withdrawn, encode(a.Summary), encode(a.Aliases), a.Ecosystem, a.Name, encode(a.Versions), ranges)
}

func encode[T string | []string | time.Time](value T) string {
	text, _ := json.Marshal(value) // These types always encode.
	return string(text)
}
