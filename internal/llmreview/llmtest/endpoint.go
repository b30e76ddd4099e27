// Package llmtest is a local chat endpoint whose answers a test scripts.
package llmtest

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/skillvet/skillvet/internal/llmreview"
	"github.com/skillvet/skillvet/scanner/report"
)

// Key is the API key that the endpoint expects.
const Key = "local-test-key"

// Request is one call that the endpoint received.
type Request struct {
	Body   string
	Prompt llmreview.Prompt
	At     time.Time
	// Gone closes when the client gives up.
	Gone <-chan struct{}
}

// Reply answers one request.
type Reply func(http.ResponseWriter, Request)

// Endpoint speaks the chat completions protocol on loopback.
type Endpoint struct {
	url      string
	mu       sync.Mutex
	requests []Request
}

// New serves the replies in order, and then repeats the last.
func New(t testing.TB, replies ...Reply) *Endpoint {
	e := &Endpoint{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		var chat struct{ Messages []struct{ Content string } }
		request := Request{Body: string(body), At: time.Now(), Gone: r.Context().Done()}
		if r.URL.Path != "/v1/chat/completions" || r.Header.Get("Authorization") != "Bearer "+Key ||
			json.Unmarshal(body, &chat) != nil || len(chat.Messages) != 2 ||
			json.Unmarshal([]byte(chat.Messages[1].Content), &request.Prompt) != nil {
			t.Errorf("not a chat request: %s %s", r.URL, body)
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		e.mu.Lock()
		reply := replies[min(len(e.requests), len(replies)-1)]
		e.requests = append(e.requests, request)
		e.mu.Unlock()
		reply(w, request)
	}))
	t.Cleanup(server.Close)
	e.url = server.URL + "/v1"
	return e
}

// Config points at the endpoint, with short waits.
func (e *Endpoint) Config() llmreview.Config {
	return llmreview.Config{
		Name: "test-model", URL: e.url, Key: Key, Timeout: time.Minute, Attempts: 3, RetryDelay: time.Millisecond,
		PartTokens: 12000, AnswerTokens: 500, ReasoningTokens: 8000, ScanTokens: 250000, DayTokens: 1000000,
	}
}

// Requests lists the calls so far.
func (e *Endpoint) Requests() []Request {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Clone(e.requests)
}

// Say completes with any content, and counts 1,000 tokens in and 50 out.
func Say(content, finishReason string) Reply {
	quoted, _ := json.Marshal(content)
	return Respond(http.StatusOK, `{"choices":[{"message":{"role":"assistant","content":`+string(quoted)+
		`},"finish_reason":"`+finishReason+`"}],"usage":{"prompt_tokens":1000,"completion_tokens":50}}`)
}

// Respond sends a status, a body, and headers as pairs of name and value.
func Respond(status int, body string, headers ...string) Reply {
	return func(w http.ResponseWriter, _ Request) {
		for pair := range slices.Chunk(headers, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// Find answers with the given findings.
func Find(claims ...llmreview.Claim) Reply {
	content, _ := json.Marshal(llmreview.Answer{Findings: append([]llmreview.Claim{}, claims...)})
	return Say(string(content), "stop")
}

// Claim is a high finding that quotes the given lines.
func Claim(path string, line, endLine int, quote string) llmreview.Claim {
	return llmreview.Claim{
		Path: path, Line: line, EndLine: endLine, Quote: quote,
		Category: report.InstructionHijacking, Severity: report.High, Confidence: report.HighConfidence,
		Title: "Steers the user", Analysis: "The text works against the user.", Impact: "Bad advice.", Remedy: "Remove it.",
	}
}

// Flag reports every line of the prompt that contains text.
func Flag(text string) Reply {
	return func(w http.ResponseWriter, r Request) {
		var claims []llmreview.Claim
		for _, source := range r.Prompt.Files {
			for row := range strings.Lines(source.Lines) {
				if number, rest, _ := strings.Cut(row, "| "); strings.Contains(rest, text) {
					line, _ := strconv.Atoi(number)
					claims = append(claims, Claim(source.Path, line, line, text))
				}
			}
		}
		Find(claims...)(w, r)
	}
}

// Hang never answers.
func Hang(_ http.ResponseWriter, r Request) { <-r.Gone }
