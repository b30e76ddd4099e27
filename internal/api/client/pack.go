package client

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"strings"
	"time"

	"github.com/skillvet/skillvet/scanner/archive"
)

// Pack zips a bundle that was opened without its nested archives, leaving out
// Git's folder. The same files give the same bytes, so that submitting a
// version twice is no conflict.
func Pack(bundle *archive.Bundle) ([]byte, error) {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for _, f := range bundle.Files {
		if f.Path == ".git" || strings.HasPrefix(f.Path, ".git/") {
			continue
		}
		header := &zip.FileHeader{Name: f.Path, Method: zip.Deflate, Modified: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)}
		content, mode := f.Data, fs.FileMode(0o644)
		if f.Link != "" {
			content, mode = []byte(f.Link), fs.ModeSymlink|0o777
		} else if f.Executable {
			mode = 0o755
		}
		header.SetMode(mode)
		entry, err := w.CreateHeader(header)
		if err == nil {
			_, err = entry.Write(content)
		}
		if err != nil {
			return nil, err
		}
	}
	if err := w.Close(); err != nil {
		return nil, err
	}
	return packed.Bytes(), nil
}
