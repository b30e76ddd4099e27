package binary

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"io"
	"path"
	"strings"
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
