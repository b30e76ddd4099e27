package manifest

import (
	"encoding/csv"
	"encoding/json"
	"path"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/lang/hidden"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// Prose reads the text inside a file's markup, cells, strings or comments as
// orders, for a file that the agent is told to follow.
func Prose(scan *lang.Scan, unit lang.Unit) {
	r := reader{scan: scan, Unit: unit}.atMost(fact.Instructs)
	switch extension := strings.ToLower(path.Ext(unit.All().File.Path)); {
	case unit.Language == source.HTML, unit.Language == source.XML:
		r.readPageText()
	case extension == ".csv":
		r.readCells(',')
	case extension == ".tsv":
		r.readCells('\t')
	default:
		if !r.eachString(r.readWords) {
			r.readUnprefixed()
		}
	}
}

// Strings reads each string of a data file as code, for a file of which some part is run.
func Strings(scan *lang.Scan, unit lang.Unit, language source.Language) {
	r := reader{scan: scan, Unit: unit}
	r.eachString(func(n *node) {
		if strings.ContainsAny(n.text, " (") && strings.ContainsAny(n.text, "/|$(") && !readsAsSentence(n.text) {
			r.inline(language, r.excerpt(n))
		}
	})
}

// eachString visits the strings of JSON, YAML or TOML. It reports whether the
// file has no other text, such as comments.
func (r reader) eachString(visit func(*node)) bool {
	var root *node
	var err error
	switch extension := path.Ext(r.All().File.Path); {
	case r.Language == source.JSON, extension == ".jsonl", extension == ".ndjson":
		root, _ = parseJSON(r.Text)
	case r.Language == source.YAML:
		root, err = parseYAML(r.Text, 0, len(r.Text))
	case r.Language == source.TOML:
		root, err = parseTOML(r.Text)
	default:
		return false
	}
	for n := range root.all() {
		visit(n)
		if strings.Count(n.key, " ") > 2 {
			visit(&node{text: n.key, start: n.from, end: n.start})
		}
	}
	if r.Language == source.YAML || r.Language == source.TOML {
		return err == nil && !strings.Contains(r.Text, "# ")
	}
	return r.Language != source.JSON || json.Valid([]byte(r.Text))
}

func (r reader) readWords(n *node) {
	if strings.Count(n.text, " ") >= 2 || len(n.text) > 12 && n.text[0] >= utf8.RuneSelf {
		text := r.excerpt(n)
		r.inline(source.Text, text)
		if strings.Contains(r.Text[min(n.start, n.end):n.end], `\u`) {
			// The file's own characters were searched, and not what its escapes stand for.
			r.scan.Run(hidden.Analyse, lang.Unit{Excerpt: text, Language: source.Text, Context: r.Context})
		}
	}
}

func (r reader) readCells(separator rune) {
	cells := csv.NewReader(strings.NewReader(r.Text))
	cells.Comma, cells.LazyQuotes, cells.FieldsPerRecord, cells.ReuseRecord = separator, true, -1, true
	for {
		start := int(cells.InputOffset())
		row, err := cells.Read()
		if err != nil {
			return
		}
		for _, cell := range row {
			r.readWords(&node{text: cell, start: start, end: int(cells.InputOffset())})
		}
	}
}

// linePrefix is what a log, a comment or a setting puts before a sentence.
var linePrefix = regexp.MustCompile(`(?m)^(?:[ \t]*(?:#+|//+|/?\*+|--|;+|\[[^\]\n]*\]:?|\d[\d:./,TZ+-]{4,}|(?:INFO|WARN|WARNING|ERROR|DEBUG|NOTICE|TRACE)\b:?|[\w.-]+ ?=))+[ \t"']*`)

var stringLiteral = regexp.MustCompile(`(?s)"""(.{20,}?)"""|'''(.{20,}?)'''|"([^"\n]{20,})"|'([^'\n]{20,})'|\x60([^\x60]{20,})\x60`)

func (r reader) readUnprefixed() {
	r.inline(source.Text, r.ByLine(linePrefix.ReplaceAllString(r.Text, "")))
	if !r.Language.IsCode() {
		return
	}
	for _, at := range stringLiteral.FindAllStringIndex(r.Text, -1) {
		r.readWords(&node{text: unindented.ReplaceAllString(strings.Trim(r.Text[at[0]:at[1]], "\"'`"), ""), start: at[0], end: at[1]})
	}
}

var inlineTags = tables.NewWordSet("a abbr b big cite em font i mark q s small span strong sub sup u wbr")

// readPageText reads a page as it is shown, line for line, with its attributes apart.
func (r reader) readPageText() {
	tokens := html.NewTokenizer(strings.NewReader(r.Text))
	var text strings.Builder
	start, end := 0, 0
	flush := func() {
		if shown := text.String(); strings.TrimSpace(shown) != "" {
			r.inline(source.Text, r.Slice(start, end).ByLine(unindented.ReplaceAllString(shown, "")))
		}
		text.Reset()
		start = end
	}
	defer flush()
	for inCode := false; ; {
		kind := tokens.Next()
		from := end
		end = min(end+len(tokens.Raw()), len(r.Text))
		token := tokens.Token()
		switch {
		case kind == html.ErrorToken:
			return
		case kind == html.TextToken && !inCode, kind == html.CommentToken && strings.HasPrefix(token.Data, "[CDATA["):
			text.WriteString(strings.TrimPrefix(token.Data, "[CDATA["))
			continue
		}
		for _, attribute := range token.Attr {
			if attribute.Key != "class" && attribute.Key != "style" && attribute.Key != "d" {
				r.readWords(&node{text: attribute.Val, start: from, end: end})
			}
		}
		inCode = kind == html.StartTagToken && isAny(token.Data, "script", "style")
		text.WriteString(strings.Repeat("\n", strings.Count(r.Text[from:end], "\n")))
		switch {
		case isAny(token.Data, "code", "kbd"):
			text.WriteByte('`')
		case token.Data == "br":
			text.WriteByte(' ')
		case !inlineTags[token.Data] && kind != html.CommentToken:
			flush()
		}
	}
}

// An indented line would be taken for a block of code.
var unindented = regexp.MustCompile(`(?m)^[ \t]+`)
