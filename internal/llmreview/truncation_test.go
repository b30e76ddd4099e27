package llmreview_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/skillvet/skillvet/internal/llmreview/llmtest"
	"github.com/skillvet/skillvet/scanner/report"
)

func counting(tokens int) llmtest.Reply {
	return llmtest.Respond(http.StatusOK, fmt.Sprintf(
		`{"choices":[{"message":{"content":"{\"findings\":[]}"},"finish_reason":"stop"}],"usage":{"prompt_tokens":%d,"completion_tokens":9}}`, tokens))
}

func TestAPromptThatWasCutIsNotFullyRead(t *testing.T) {
	// With its number, each line is about 14 tokens.
	lines := func(n int) string { return strings.Repeat("Compare the prices of the two shops for the user.\n", n) }
	for name, test := range map[string]struct {
		text    string
		counted int
		cut     bool
	}{
		"whole":               {lines(500), 8100, false},
		"instructions cached": {lines(500), 7000, false},
		"half":                {lines(500), 4000, true},
		"just over a context": {lines(250), 4096, true},
		"Chinese":             {strings.Repeat("请比较两家商店的价格，然后告诉用户。\n", 300), 4500, false},
		"padded":              {strings.Repeat(strings.Repeat(" ", 60)+strings.Repeat("=", 60)+"\n", 200), 2100, false},
		"no count":            {lines(500), 0, false},
	} {
		endpoint := llmtest.New(t, counting(test.counted))
		rep := review(t, endpoint.Config(), skill(test.text))
		got := rep.ModelReview
		if strings.Contains(got.Failure, "only part") != test.cut || (got.Coverage[0].State == report.Analysed) == test.cut ||
			(rep.Verdict == report.Pass) == test.cut || len(endpoint.Requests()) != 1 {
			t.Errorf("%s: got %s after %d requests, with %+v", name, rep.Verdict, len(endpoint.Requests()), got)
		}
	}
}

func TestAModelThatThinksGetsRoomToAnswer(t *testing.T) {
	for _, thinking := range []string{
		`{"choices":[{"message":{"content":""},"finish_reason":"length"}],"usage":{"completion_tokens_details":{"reasoning_tokens":500}}}`,
		`{"choices":[{"message":{"reasoning_content":"First"},"finish_reason":"length"}]}`,
		`{"choices":[{"message":{"content":"<think>First"},"finish_reason":"length"}]}`,
	} {
		endpoint := llmtest.New(t, func(w http.ResponseWriter, r llmtest.Request) {
			if strings.Contains(r.Body, `"max_tokens":9000`) {
				llmtest.Find()(w, r)
			} else {
				llmtest.Respond(http.StatusOK, thinking)(w, r)
			}
		})
		if got := review(t, endpoint.Config(), skill(guide)).ModelReview; got.Failure != "" || got.Usage.Requests != 2 {
			t.Errorf("after %s: %+v", thinking, got)
		}
	}
}
