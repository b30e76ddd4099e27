package archive

import (
	"bytes"
	"compress/bzip2"
	"compress/gzip"
	"io"
)

// readCompressed reads a gzip or bzip2 stream: a tar, or else one file.
func readCompressed(f format, data []byte, loneName string, b *budget) ([]File, *Error) {
	stream := bzip2.NewReader(bytes.NewReader(data))
	if f == gzipFormat {
		stream = &gzipMembers{data: data, source: bytes.NewReader(data)}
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
	content, err := io.ReadAll(&meteredReader{source: whole, budget: b})
	if err != nil {
		return nil, explainStreamError(err)
	}
	return []File{{Path: loneName, Data: content}}, nil
}

// gzipMembers reads every member of a gzip file, as gunzip does. Unlike the
// standard reader, it tells zero padding from other trailing data.
type gzipMembers struct {
	data   []byte
	source *bytes.Reader
	member gzip.Reader
	open   bool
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
		if err := g.member.Reset(g.source); err != nil {
			return 0, explainStreamError(err)
		}
		g.member.Multistream(false)
		g.open = true
	}
	n, err := g.member.Read(p)
	if err == io.EOF {
		g.open = false
		return n, nil
	}
	return n, err
}
