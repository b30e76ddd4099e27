package binary

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"io"
	"path"
	"strings"
)

// mostInflated bounds what one document may expand to.
const mostInflated = 8 << 20

// Text returns the words of an office document or a PDF, as far as they can be
// read without laying the document out. It is empty for any other file.
func Text(name string, data []byte) string {
	var text string
	switch {
	case bytes.HasPrefix(data, []byte("%PDF-")):
		text = pdfText(data)
	case Promised(name) == officeDocument:
		text = officeText(data)
	}
	return strings.ToValidUTF8(strings.TrimSpace(text), "")
}

func officeText(data []byte) string {
	parts, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return ""
	}
	var text strings.Builder
	budget := &io.LimitedReader{N: mostInflated}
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
	for _, prefix := range []string{"document", "comment", "header", "footer", "footnotes", "endnotes", "sharedStrings", "slide", "notesSlide", "content.", "core."} {
		if base := path.Base(part); strings.HasPrefix(base, prefix) && strings.HasSuffix(base, ".xml") {
			return !strings.HasPrefix(base, "slideLayout") && !strings.HasPrefix(base, "slideMaster")
		}
	}
	return false
}

func writeParagraphs(text *strings.Builder, part io.Reader) {
	decoder := xml.NewDecoder(part)
	decoder.Strict = false
	for {
		token, err := decoder.RawToken()
		if err != nil {
			return
		}
		switch token := token.(type) {
		case xml.CharData:
			text.Write(token)
		case xml.EndElement:
			switch token.Name.Local {
			case "p", "h", "si", "title", "description":
				text.WriteString("\n\n")
			case "tab", "br":
				text.WriteByte(' ')
			}
		}
	}
}
