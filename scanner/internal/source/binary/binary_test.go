package binary

import (
	"archive/zip"
	"bytes"
	"compress/zlib"
	"fmt"
	"strings"
	"testing"

	"github.com/skillvet/skillvet/scanner/internal/fact"
)

func TestClassify(t *testing.T) {
	padding := strings.Repeat("\x00", 64)
	png := "\x89PNG\r\n\x1a\n" + padding
	for _, c := range []struct {
		name, data string
		want       fact.GapKind
	}{
		{"tool", "\x7fELF\x02\x01\x01" + padding, fact.Compiled},
		{"logo.png", "MZ" + padding, fact.Compiled},
		{"model.pkl", "\x80\x04" + padding, fact.Compiled},
		{"logo.png", png, fact.Media},
		{"logo.jpg", png, fact.Media},
		{"logo.png", png + "#!/bin/sh\n", fact.Mislabelled},
		{"notes.txt", png, fact.Mislabelled},
		{"logo.png", "\x01\x02\x03" + padding, fact.Mislabelled},
		{"data.bin", "\x01\x02\x03" + padding, fact.Opaque},
	} {
		if got, what := Classify(c.name, []byte(c.data)); got != c.want {
			t.Errorf("Classify(%s, %.8q) = %d (%s), want %d", c.name, c.data, got, what, c.want)
		}
	}
}

func TestTextOfOfficeDocument(t *testing.T) {
	var document bytes.Buffer
	parts := zip.NewWriter(&document)
	part, _ := parts.Create("word/document.xml")
	fmt.Fprint(part, "<w:p><w:t>Read </w:t><w:t>this.</w:t></w:p><w:p><w:t>Then that.</w:t></w:p>")
	parts.Close()
	want := "Read this.\n\nThen that."
	if got, complete := Text("a.docx", document.Bytes()); got != want || !complete {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTextOfPDF(t *testing.T) {
	var stream bytes.Buffer
	deflater := zlib.NewWriter(&stream)
	fmt.Fprint(deflater, `BT /F1 9 Tf [(Read)-250(th)-2(is \(now\))] TJ ET`)
	deflater.Close()
	pdf := "%PDF-1.4\n1 0 obj <</Filter /FlateDecode>> stream\n" + stream.String() + "endstream endobj"
	want := "Read this (now)"
	if got, complete := Text("a.pdf", []byte(pdf)); got != want || !complete {
		t.Errorf("got %q, want %q", got, want)
	}
}
