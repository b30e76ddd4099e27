package llmreview

import (
	"crypto/sha256"
	_ "embed"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/skillvet/skillvet/scanner"
	"github.com/skillvet/skillvet/scanner/report"
)

var (
	//go:embed instructions.txt
	task string
	//go:embed schema.json
	schema string

	instructions = task + strings.Join(strings.Fields(schema), "")
	schemaFormat = json.RawMessage(`{"type":"json_schema","json_schema":{"name":"skill_review","strict":true,"schema":` + schema + `}}`)
	objectFormat = json.RawMessage(`{"type":"json_object"}`)

	// promptVersion follows the text, so an edit cannot be served from an old cache.
	promptVersion = digest(instructions)[:12]
)

// The context is bounded, so that a skill cannot crowd its own source out.
const (
	maxCapabilities = 60
	maxRuleFindings = 40
)

// Prompt is the user message. As JSON, no text in a skill can end the data and
// pose as an instruction.
type Prompt struct {
	Name         string        `json:"skill_name"`
	Description  string        `json:"skill_description"`
	Capabilities []string      `json:"capabilities"`
	RuleFindings []RuleFinding `json:"rule_findings"`
	Files        []Source      `json:"files"`
}

// RuleFinding is a rule's finding as the model sees it.
type RuleFinding struct {
	ID       int             `json:"id"`
	Title    string          `json:"title"`
	Severity report.Severity `json:"severity"`
	Path     string          `json:"path"`
	Line     int             `json:"line"`
}

// Source is numbered lines of one file.
type Source struct {
	Path  string `json:"path"`
	Lines string `json:"lines"`
}

// render also returns the findings that the prompt shows, the first of which has ID 1.
func (p part) render(rep report.Report) (string, []report.Finding, error) {
	prompt := Prompt{Name: plain(rep.Name, 100), Description: plain(rep.Description, 1024), Capabilities: []string{}, RuleFindings: []RuleFinding{}}
	for _, c := range rep.Capabilities[:min(len(rep.Capabilities), maxCapabilities)] {
		prompt.Capabilities = append(prompt.Capabilities, plain(fmt.Sprintf("%s: %s", c.Kind, c.Value), 120))
	}
	var shown []report.Finding
	for _, f := range rep.Findings {
		i := slices.IndexFunc(p, func(e excerpt) bool { return e.file.path == f.Path && e.first <= max(f.Line, 1) && f.Line <= e.last })
		if i >= 0 && f.Model == "" && len(shown) < maxRuleFindings {
			shown = append(shown, f)
			prompt.RuleFindings = append(prompt.RuleFindings, RuleFinding{len(shown), plain(f.Title, 160), f.Severity, p[i].file.shownPath, f.Line})
		}
	}
	for _, e := range p {
		prompt.Files = append(prompt.Files, Source{e.file.shownPath, strings.Join(e.rows, "")})
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(prompt)
	return text.String(), shown, err
}

// estimateTokens errs high for most text, since no tokenizer fits every model:
// three bytes are a token, and so is one Chinese character.
func estimateTokens(text string) int { return (len(text) + 2) / 3 }

func promptTokens(prompt string) int { return estimateTokens(instructions) + estimateTokens(prompt) }

// plain makes untrusted text one masked, printable line of bounded length.
func plain(text string, maxRunes int) string {
	text = strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return ' '
	}, text)
	// Mask before cutting, or half a secret would go unrecognised.
	text, _ = scanner.Source([]byte(text))
	if runes := []rune(strings.TrimSpace(text)); len(runes) > maxRunes {
		return string(runes[:maxRunes-1]) + "…"
	}
	return strings.TrimSpace(text)
}

func digest(parts ...string) string {
	hash := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(hash, "%d:%s", len(part), part)
	}
	return hex.EncodeToString(hash.Sum(nil))
}
