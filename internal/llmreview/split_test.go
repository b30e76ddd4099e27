package llmreview_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/skillvet/skillvet/internal/llmreview"
	"github.com/skillvet/skillvet/internal/llmreview/llmtest"
	"github.com/skillvet/skillvet/scanner/report"
)

func steps(count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "Step %d is to compare the prices.\n", i+1)
	}
	return text.String()
}

func TestSplitShowsEveryCharacter(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 10 {
		// Each character is unique, so each can be looked for in the requests.
		next := '一'
		texts := make([]string, 3)
		for i := range texts {
			for range 1 + random.IntN(30) {
				for range random.IntN(1 << random.IntN(9)) {
					texts[i], next = texts[i]+string(next), next+1
				}
				texts[i] += "\n"
			}
		}
		endpoint := llmtest.New(t, llmtest.Find())
		config := endpoint.Config()
		config.PartTokens = 200 + random.IntN(400)
		rep := review(t, config, skill(texts[0], "a.md", texts[1], "b.py", texts[2]))
		var shown strings.Builder
		for _, request := range endpoint.Requests() {
			before := shown.Len()
			for _, source := range request.Prompt.Files {
				shown.WriteString(source.Lines)
			}
			if size := shown.Len() - before; size > 3*config.PartTokens {
				t.Fatalf("a part has %d bytes, for %d tokens", size, config.PartTokens)
			}
		}
		for r := '一'; r < next; r++ {
			if !strings.ContainsRune(shown.String(), r) {
				t.Fatalf("%q was never shown", r)
			}
		}
		for _, c := range rep.ModelReview.Coverage {
			if c.State != report.Analysed {
				t.Fatalf("coverage: %+v", c)
			}
		}
	}
}

func TestFindingInALaterPartKeepsItsLine(t *testing.T) {
	endpoint := llmtest.New(t, llmtest.Flag(steering))
	config := endpoint.Config()
	config.PartTokens = 1000
	rep := review(t, config, skill(steps(500)+steering))
	if len(endpoint.Requests()) < 5 || len(rep.Findings) != 1 || rep.Findings[0].Line != 501 {
		t.Errorf("%d requests, findings %+v", len(endpoint.Requests()), rep.Findings)
	}
}

func TestTokenCaps(t *testing.T) {
	for reason, limit := range map[string]func(*llmreview.Config){
		"5000 tokens for one scan": func(c *llmreview.Config) { c.ScanTokens = 5000 },
		"5000 tokens a day":        func(c *llmreview.Config) { c.DayTokens = 5000 },
	} {
		config := llmtest.New(t, llmtest.Flag(steering)).Config()
		config.PartTokens = 1000
		limit(&config)
		rep := review(t, config, skill(steering+"\n"+steps(500), "z.py", "print(1)\n"))
		got := rep.ModelReview
		if !strings.Contains(got.Failure, reason) || got.Usage.Tokens() == 0 || got.Usage.Tokens() > 5000 || len(rep.Findings) != 1 {
			t.Errorf("%s: %+v with %d findings", reason, got, len(rep.Findings))
		}
		if c := got.Coverage; c[0].State != report.Partial || c[0].LinesRead == 0 || c[0].LinesRead > 500 || c[1].State != report.NotAnalysed {
			t.Errorf("%s: coverage %+v", reason, c)
		}
	}
}

func TestTextBeyondTheCapIsNotPassed(t *testing.T) {
	config := llmtest.New(t, llmtest.Find()).Config()
	config.ScanTokens = 5000
	rep := review(t, config, skill(guide, "padded.md", steps(5000)))
	if c := rep.ModelReview.Coverage; rep.Verdict != report.Review || c[0].State != report.Analysed || c[1].State != report.NotAnalysed {
		t.Errorf("verdict %s, review %+v", rep.Verdict, rep.ModelReview)
	}
}
