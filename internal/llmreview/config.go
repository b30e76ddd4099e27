// Package llmreview asks a language model for a second opinion on a skill, through
// any OpenAI-compatible chat endpoint. The skill can inject prompts, so the
// answer is as untrusted as the skill: it may add findings that quote the
// source, and can change nothing else.
package llmreview

import (
	"errors"
	"net/url"
	"time"
)

// Config names the endpoint and bounds its use. Its tags make it a group of
// command-line flags. With no Name and no URL, the feature is off.
type Config struct {
	Name            string        `name:"model" placeholder:"NAME" help:"Language model to ask for a second opinion. Skill content is sent to --model-url."`
	URL             string        `name:"model-url" placeholder:"URL" help:"Base URL of an OpenAI-compatible endpoint, such as http://localhost:11434/v1."`
	Key             string        `name:"model-key" placeholder:"KEY" help:"API key of the endpoint. Prefer the variable to the flag."`
	Timeout         time.Duration `name:"model-timeout" default:"3m" help:"Time allowed for one request."`
	Attempts        int           `name:"model-attempts" default:"4" help:"Tries for each request."`
	RetryDelay      time.Duration `name:"model-retry-delay" default:"2s" help:"Wait before the second try. It doubles each time."`
	PartTokens      int           `name:"model-part-tokens" default:"12000" help:"Source in one request. A larger skill is split."`
	AnswerTokens    int           `name:"model-answer-tokens" default:"4000" help:"Longest answer. Doubled once after an answer is cut off."`
	ReasoningTokens int           `name:"model-reasoning-tokens" default:"24000" help:"Added to the longest answer for a model that thinks first."`
	ScanTokens      int           `name:"model-scan-tokens" default:"250000" help:"Cap on the tokens that one scan may use."`
	DayTokens       int           `name:"model-day-tokens" default:"10000000" help:"Cap on the tokens used in a UTC day, or in one run of scan."`
}

const minPartTokens = 200

// Enabled reports whether the operator has asked for a model.
func (c Config) Enabled() bool { return c.Name != "" || c.URL != "" }

// endpoint checks the configuration and returns where to post.
func (c Config) endpoint() (*url.URL, error) {
	base, err := url.Parse(c.URL)
	switch {
	case c.Name == "" || c.URL == "":
		return nil, errors.New("--model and --model-url are both needed")
	case err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https":
		return nil, errors.New("--model-url must be an http or https URL, such as http://localhost:11434/v1")
	case c.Timeout <= 0 || c.RetryDelay < 0 || c.ReasoningTokens < 0 || min(c.Attempts, c.AnswerTokens, c.ScanTokens, c.DayTokens) < 1:
		return nil, errors.New("the model's time-out, attempts and token caps must be above zero")
	case c.PartTokens < minPartTokens:
		return nil, errors.New("--model-part-tokens must be at least 200")
	}
	return base.JoinPath("chat/completions"), nil
}
