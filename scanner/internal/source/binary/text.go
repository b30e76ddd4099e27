package binary

import (
	"archive/zip"
	"bytes"
	"io"
	"path"
	"strings"

	"golang.org/x/net/html"
)

// MostInflated bounds what one document may expand to.
const MostInflated = 8 << 20

// Text returns the words of an office document or a PDF, as far as they can be
// read without laying the document out. It is empty for any other file.
// complete is false if the bound cut it short.
func Text(name string, data []byte) (text string, complete bool) {
	budget := &io.LimitedReader{N: MostInflated}
	switch {
	case bytes.HasPrefix(data, []byte("%PDF-")):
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
			writeParagraphs(&text, budget)
			content.Close()
		}
	}
	return text.String()
}

func holdsWords(part string) bool {
	for _, prefix := range []string{"document", "comment", "header", "footer", "footnotes", "endnotes", "sharedStrings", "sheet", "drawing", "chart", "page", "slide", "notesSlide", "content.", "core."} {
		if base := path.Base(part); strings.HasPrefix(base, prefix) && strings.HasSuffix(base, ".xml") {
			return !strings.HasPrefix(base, "slideLayout") && !strings.HasPrefix(base, "slideMaster")
		}
	}
	return false
}

// writeParagraphs uses the tokenizer for HTML, which no malformed tag stops.
func writeParagraphs(text *strings.Builder, part io.Reader) {
	tokens := html.NewTokenizer(part)
	tokens.AllowCDATA(true)
	for {
		switch tokens.Next() {
		case html.ErrorToken:
			return
		case html.TextToken:
			text.Write(tokens.Text())
		case html.StartTagToken:
			tokens.NextIsNotRawText()
		case html.EndTagToken, html.SelfClosingTagToken:
			name, _ := tokens.TagName()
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
