package llmreview

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

const maxResponseBytes = 4 << 20

type client struct {
	config   Config
	endpoint string
	http     *http.Client
	// Endpoints differ in two request fields. A refusal that names one switches to the other form.
	completionTokens atomic.Bool
	plainJSON        atomic.Bool
	// reasons is set once the model has been seen to think before it answers.
	reasons atomic.Bool
}

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

type chatRequest struct {
	Model               string          `json:"model"`
	Messages            []message       `json:"messages"`
	MaxTokens           int             `json:"max_tokens,omitempty"`
	MaxCompletionTokens int             `json:"max_completion_tokens,omitempty"`
	ResponseFormat      json.RawMessage `json:"response_format"`
}

type chatResponse struct {
	Choices []struct {
		Message struct {
			Content string `json:"content"`
			Refusal string `json:"refusal"`
			// Endpoints name a model's thinking in two ways.
			Reasoning        string `json:"reasoning"`
			ReasoningContent string `json:"reasoning_content"`
		} `json:"message"`
		FinishReason string `json:"finish_reason"`
	} `json:"choices"`
	Usage struct {
		Input   int `json:"prompt_tokens"`
		Output  int `json:"completion_tokens"`
		Details struct {
			Reasoning int `json:"reasoning_tokens"`
		} `json:"completion_tokens_details"`
	} `json:"usage"`
}

// reply is the outcome of one request.
type reply struct {
	content       string
	input, output int
	// problem is empty on success. Publishers read it, so it never quotes the endpoint.
	problem string
	// detail is the endpoint's own message, for the operator's log.
	detail     string
	permanent  bool
	cutOff     bool
	retryAfter time.Duration
}

func (c *client) ask(ctx context.Context, prompt string, answerTokens int) reply {
	ctx, cancel := context.WithTimeout(ctx, c.config.Timeout)
	defer cancel()
	for {
		request := c.request(prompt, answerTokens)
		status, header, body, err := c.post(ctx, request)
		switch {
		case errors.Is(err, context.DeadlineExceeded):
			// The endpoint may have done the work, and charged for it.
			return reply{problem: fmt.Sprintf("no answer came within %s", c.config.Timeout), input: promptTokens(prompt), output: answerTokens}
		case err != nil:
			return reply{problem: "the endpoint could not be reached", detail: c.loggable(errors.Unwrap(err), "")}
		case status == http.StatusOK:
			return c.readCompletion(body, prompt)
		case c.adapt(request, status, body):
			continue
		}
		temporary := status == http.StatusTooManyRequests || status == http.StatusRequestTimeout || status >= 500
		return reply{
			problem:    fmt.Sprintf("the endpoint answered %d %s", status, http.StatusText(status)),
			detail:     c.loggable(nil, string(body)),
			permanent:  !temporary,
			retryAfter: retryAfter(header.Get("Retry-After")),
		}
	}
}

func (c *client) request(prompt string, answerTokens int) chatRequest {
	request := chatRequest{
		Model:          c.config.Name,
		Messages:       []message{{"system", instructions}, {"user", prompt}},
		MaxTokens:      answerTokens,
		ResponseFormat: schemaFormat,
	}
	if c.completionTokens.Load() {
		request.MaxTokens, request.MaxCompletionTokens = 0, answerTokens
	}
	if c.plainJSON.Load() {
		request.ResponseFormat = objectFormat
	}
	return request
}

// adapt reports whether the refused request should be sent again in another form.
func (c *client) adapt(sent chatRequest, status int, body []byte) bool {
	names := func(field string) bool { return bytes.Contains(body, []byte(field)) }
	switch {
	case status != http.StatusBadRequest && status != http.StatusUnprocessableEntity:
		return false
	case sent.MaxTokens > 0 && names("max_completion_tokens"):
		c.completionTokens.Store(true)
	case bytes.Equal(sent.ResponseFormat, schemaFormat) && (names("response_format") || names("json_schema")):
		c.plainJSON.Store(true)
	default:
		return false
	}
	return true
}

func (c *client) post(ctx context.Context, chat chatRequest) (int, http.Header, []byte, error) {
	body, err := json.Marshal(chat)
	if err != nil {
		return 0, nil, nil, fmt.Errorf("encode the request: %w", err)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.endpoint, bytes.NewReader(body))
	if err != nil {
		return 0, nil, nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if c.config.Key != "" {
		request.Header.Set("Authorization", "Bearer "+c.config.Key)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return 0, nil, nil, err
	}
	defer response.Body.Close()
	if body, err = io.ReadAll(io.LimitReader(response.Body, maxResponseBytes)); err != nil {
		return 0, nil, nil, fmt.Errorf("read the answer: %w", err)
	}
	return response.StatusCode, response.Header, body, nil
}

// loggable removes the key, which some endpoints repeat in a refusal.
func (c *client) loggable(err error, text string) string {
	if err != nil {
		text = err.Error()
	}
	if c.config.Key != "" {
		text = strings.ReplaceAll(text, c.config.Key, "[key]")
	}
	return plain(text, 300)
}

func (c *client) readCompletion(body []byte, prompt string) reply {
	var response chatResponse
	if err := json.Unmarshal(body, &response); err != nil || len(response.Choices) == 0 {
		return reply{problem: "the endpoint's reply was not a chat completion", input: promptTokens(prompt)}
	}
	choice := response.Choices[0]
	r := reply{content: choice.Message.Content, input: response.Usage.Input, output: response.Usage.Output}
	if r.input <= 0 || r.output < 0 {
		r.input, r.output = promptTokens(prompt), estimateTokens(r.content)
	}
	if m := choice.Message; response.Usage.Details.Reasoning > 0 || m.Reasoning+m.ReasoningContent != "" || strings.HasPrefix(strings.TrimSpace(m.Content), "<think>") {
		c.reasons.Store(true)
	}
	switch {
	case response.Usage.Input > 0 && truncated(prompt, response.Usage.Input):
		r.problem, r.permanent = "the endpoint read only part of what was sent", true
		r.detail = fmt.Sprintf("it counted %d tokens of about %d; raise its context size, or lower --model-part-tokens", r.input, promptTokens(prompt))
	case choice.Message.Refusal != "" || choice.FinishReason == "content_filter":
		r.problem = "the model refused to answer"
	case choice.FinishReason == "length":
		r.problem, r.cutOff = "the answer was cut off", true
	}
	return r
}

// retryAfter reads both forms of the header: seconds, and a date.
func retryAfter(value string) time.Duration {
	if seconds, err := strconv.ParseInt(value, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(value); err == nil {
		return time.Until(date)
	}
	return 0
}
