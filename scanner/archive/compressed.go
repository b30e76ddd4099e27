package archive

import (
	"bytes"
	"compress/bzip2"
	"compress/gzip"
	"errors"
	"io"
)

// readCompressed reads a gzip or bzip2 stream: a tar, or else one file.
func readCompressed(f format, data []byte, loneName string, b *budget) ([]File, *Error) {
	stream, refusal := decompress(f, data, b)
	if refusal != nil {
		return nil, refusal
	}
	head := make([]byte, tarBlock)
	n, err := fill(stream, head)
	if err != nil {
		return nil, explainStreamError(err)
	}
	whole := io.MultiReader(bytes.NewReader(head[:n]), stream)
	if isTar(head[:n]) {
		return readTar(whole, b)
	}
	if loneName == "" {
		return nil, refuse(UnsupportedFormat, "The %s stream does not hold a tar archive. %s", f, acceptedFormats)
	}
	// Measuring first means that a bomb takes no memory.
	size, err := io.Copy(io.Discard, &meteredReader{source: whole, budget: b})
	if err != nil {
		return nil, explainStreamError(err)
	}
	// The first pass has paid for the second.
	stream, _ = decompress(f, data, &budget{Limits: b.Limits})
	content := make([]byte, size)
	if _, err := io.ReadFull(stream, content); err != nil {
		return nil, explainStreamError(err)
	}
	return []File{{Path: loneName, Data: content}}, nil
}

func decompress(f format, data []byte, b *budget) (io.Reader, *Error) {
	if f == gzipFormat {
		return &gzipMembers{data: data, source: bytes.NewReader(data), budget: b}, nil
	}
	return bzip2.NewReader(bytes.NewReader(data)), b.takeBzip2Stream()
}

// gzipMembers reads every member of a gzip file, as gunzip does. Unlike the
// standard reader, it tells zero padding from other trailing data.
type gzipMembers struct {
	data   []byte
	source *bytes.Reader
	member gzip.Reader
	open   bool
	budget *budget
}

func (g *gzipMembers) Read(p []byte) (int, error) {
	if !g.open {
		rest := g.data[len(g.data)-g.source.Len():]
		if !hasPrefix(rest, "\x1f\x8b") {
			if allZero(rest) {
				return 0, io.EOF
			}
			return 0, errExtraData("after its end")
		}
		// Millions of empty members would cost seconds and no bytes.
		if err := g.budget.takeEntry(); err != nil {
			return 0, err
		}
		if err := g.member.Reset(g.source); err != nil {
			return 0, explainStreamError(err)
		}
		g.member.Multistream(false)
		g.open = true
	}
	n, err := g.member.Read(p)
	if errors.Is(err, io.EOF) {
		g.open = false
		return n, nil
	}
	return n, err
}
