package markdown

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"

	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/prose/extract"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

func fenceLabel(doc source.Excerpt, block *ast.CodeBlock) string {
	at := block.Info.Index()
	if at.Start < 0 || at.Stop <= at.Start || at.Stop > len(doc.Text) {
		return ""
	}
	label := strings.TrimLeft(doc.Text[at.Start:at.Stop], "{. ")
	if end := strings.IndexAny(label, " \t:,{}"); end >= 0 {
		label = label[:end]
	}
	return label
}

func (o *outline) addFence(body source.Excerpt, label string, at position) {
	language, _ := source.Named(label)
	runs := label == "!"
	switch {
	case runs:
		language = source.Shell
	case language == "" || language == source.Text || language == source.Data:
		language = GuessLanguage(body.Text)
	}
	switch {
	case language != source.Markdown && language != source.Text:
		o.add(extract.Block{Kind: extract.Code, Excerpt: body, Language: language, Form: lang.Fence, RunsOnLoad: runs}, at)
	case at.fences >= deepestFence:
		o.add(extract.Block{Kind: extract.Paragraph, Excerpt: body}, at)
	default:
		at.fences++
		o.addDocument(body, at)
	}
}

// The ways in which a line of each language may start.
var lineStarts = []struct {
	language source.Language
	prefixes []string
}{
	{source.JavaScript, []string{"const ", "let ", "var ", "function ", "async function", "export default", "export const", "export function", "import {", "import *", "await ", "console.", "require(", "fetch("}},
	{source.Python, []string{"def ", "async def ", "import ", "with open(", "print(", "if __name__", "os.", "subprocess.", "requests.", "exec(", "eval(", ">>> "}},
	{source.Config, []string{"[Unit]", "[Service]", "[Timer]", "[Desktop Entry]", "@reboot ", "@daily ", "@hourly ", "@weekly "}},
	{source.XML, []string{"<?xml", "<plist", "<!DOCTYPE plist"}},
	{source.PowerShell, []string{"Invoke-", "iex ", "IEX", "iwr ", "irm ", "Set-", "New-Object", "Start-Process", "Register-Scheduled", "$env:"}},
}

const linesToGuessFrom = 40

// GuessLanguage names the language of an unlabelled fence. Text is the safe
// answer, because command lines in text are still found.
func GuessLanguage(text string) source.Language {
	text = strings.TrimSpace(text)
	if first, _, _ := strings.Cut(text, "\n"); strings.HasPrefix(first, "#!") {
		return source.NewFile("", []byte(first)).Language
	}
	if (strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")) && strings.Contains(text, `":`) &&
		(strings.HasSuffix(text, "}") || strings.HasSuffix(text, "]")) {
		return source.JSON
	}
	seen, sentences, commands := 0, 0, 0
	continued := false
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' || continued {
			continued = strings.HasSuffix(line, `\`)
			continue
		}
		if seen++; seen > linesToGuessFrom {
			break
		}
		continued = strings.HasSuffix(line, `\`)
		if language, ok := languageOfLine(line); ok && commands == 0 && sentences == 0 {
			return language
		}
		if tables.IsCommand(line) {
			commands++
		} else if readsAsSentence(line) {
			sentences++
		}
	}
	if commands > 0 && sentences == 0 {
		return source.Shell
	}
	return source.Text
}

func languageOfLine(line string) (source.Language, bool) {
	if isCronLine(line) {
		return source.Config, true
	}
	if strings.HasPrefix(line, "from ") && strings.Contains(line, " import ") {
		return source.Python, true
	}
	if strings.HasPrefix(line, "import ") && strings.Contains(line, " from ") {
		return source.JavaScript, true
	}
	for _, row := range lineStarts {
		if slices.ContainsFunc(row.prefixes, func(prefix string) bool { return strings.HasPrefix(line, prefix) }) {
			return row.language, true
		}
	}
	return "", false
}

func isCronLine(line string) bool {
	if line[0] != '*' && (line[0] < '0' || line[0] > '9') {
		return false
	}
	fields := strings.Fields(line)
	return len(fields) > 5 && strings.Contains(line, "* ") && !slices.ContainsFunc(fields[:5], func(field string) bool {
		return strings.Trim(field, "0123456789*/,-") != ""
	})
}

func readsAsSentence(line string) bool {
	line = strings.TrimLeft(line, "0123456789.-*) ")
	return line != "" && (line[0] >= 0xe4 && line[0] <= 0xe9 ||
		line[0] >= 'A' && line[0] <= 'Z' && strings.Count(line, " ") >= 3 && !strings.Contains(line, "="))
}
