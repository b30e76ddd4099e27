package binary

import (
	"archive/zip"
	"bytes"
	"io"
	"path"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MostInflated bounds what one document may expand to.
const MostInflated = 8 << 20

// Text returns the words of an office document or a PDF, as far as they can be
// read without laying the document out. It is empty for any other file.
// complete is false if the bound cut it short.
func Text(name string, data []byte) (text string, complete bool) {
	budget := &io.LimitedReader{N: MostInflated}
	switch {
	case bytes.Contains(data[:min(len(data), 1024)], []byte("%PDF-")) && Promised(name) != officeDocument:
		text = pdfText(data, budget)
	case Promised(name) == officeDocument:
		text = officeText(data, budget)
	}
	return strings.ToValidUTF8(strings.TrimSpace(text), ""), budget.N > 0
}

func officeText(data []byte, budget *io.LimitedReader) string {
	parts, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return ""
	}
	var text strings.Builder
	for _, part := range parts.File {
		if !holdsWords(part.Name) {
			continue
		}
		if content, err := part.Open(); err == nil {
			budget.R = content
			writeParagraphs(&text, transform.NewReader(budget, unicode.BOMOverride(transform.Nop)))
			content.Close()
		}
	}
	return text.String()
}

// holdsWords takes every XML part, since a document's relationships may give its body any name.
func holdsWords(part string) bool { return strings.EqualFold(path.Ext(part), ".xml") }

// writeParagraphs uses the tokenizer for HTML, which no malformed tag stops.
func writeParagraphs(text *strings.Builder, part io.Reader) {
	tokens := html.NewTokenizer(part)
	tokens.AllowCDATA(true)
	for {
		kind := tokens.Next()
		var name []byte
		if kind == html.StartTagToken || kind == html.EndTagToken || kind == html.SelfClosingTagToken {
			name = readTag(text, tokens)
		}
		switch kind {
		case html.ErrorToken:
			return
		case html.TextToken:
			text.Write(tokens.Text())
		case html.StartTagToken:
			tokens.NextIsNotRawText()
		case html.EndTagToken, html.SelfClosingTagToken:
			switch string(name[bytes.IndexByte(name, ':')+1:]) {
			case "p", "h", "si", "is", "text", "title", "description":
				text.WriteString("\n\n")
			case "tab", "br":
				text.WriteByte(' ')
			}
		default:
		}
	}
}

// readTag returns a tag's name, and writes the text that it gives in place of a picture.
func readTag(text *strings.Builder, tokens *html.Tokenizer) []byte {
	name, more := tokens.TagName()
	for more {
		var key, value []byte
		if key, value, more = tokens.TagAttr(); string(key) == "descr" || string(key) == "alt" {
			text.WriteString("\n\n" + string(value) + "\n\n")
		}
	}
	return name
}

// Compressed data has no run of printable bytes this long by chance.
const shortestString = 24

// Strings returns the runs of printable ASCII in data, as strings(1) does.
func Strings(data []byte) string {
	var text strings.Builder
	for start, end := 0, 0; end <= len(data); end++ {
		if end < len(data) && (data[end] >= ' ' && data[end] <= '~' || data[end] == '\n' || data[end] == '\t') {
			continue
		}
		if end-start >= shortestString {
			text.Write(data[start:end])
			text.WriteByte('\n')
		}
		start = end + 1
	}
	return text.String()
}
