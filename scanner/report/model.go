package report

// ModelRule is the Rule of every finding that a language model reported.
const ModelRule = "model-review"

// ModelReview records a language model's second opinion. The model's findings
// are among the report's own, marked with Finding.Model.
type ModelReview struct {
	Model         string `json:"model"`
	PromptVersion string `json:"prompt_version"`
	// Pending is true while the review is owed. Such a report may not be approved.
	Pending bool `json:"pending,omitempty"`
	// Failure says why the model did not read all of the skill's text.
	Failure string `json:"failure,omitempty"`
	// Coverage says how much of each file the model read.
	Coverage []ModelCoverage `json:"coverage,omitempty"`
	// Doubts are for a moderator to read. They change no finding and no verdict.
	Doubts []Doubt `json:"doubts,omitempty"`
	// Discarded counts the findings whose quotation was not where they said.
	Discarded int        `json:"discarded"`
	Usage     ModelUsage `json:"usage"`
}

// ModelCoverage says that the model read a file's first LinesRead lines.
type ModelCoverage struct {
	Path      string        `json:"path"`
	State     CoverageState `json:"state"`
	LinesRead int           `json:"lines_read"`
	Reason    string        `json:"reason,omitempty"`
}

// Doubt is a model's opinion that a rule's finding is wrong.
type Doubt struct {
	Rule   string `json:"rule"`
	Path   string `json:"path"`
	Line   int    `json:"line"`
	Reason string `json:"reason"`
}

// ModelUsage is what a review cost. Tokens are estimated where the endpoint gave no count.
type ModelUsage struct {
	Requests     int `json:"requests"`
	CachedParts  int `json:"cached_parts"`
	InputTokens  int `json:"input_tokens"`
	OutputTokens int `json:"output_tokens"`
}

// Tokens is the sum of input and output.
func (u ModelUsage) Tokens() int { return u.InputTokens + u.OutputTokens }
