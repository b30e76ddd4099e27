// Package pack makes a skill's files ready for upload: it finds the skills in a
// repository, zips each, and names it.
package pack

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"time"

	"github.com/skillvet/skillvet/scanner/archive"
)

// Zip packs files that were read without their nested archives. The same files
// give the same bytes, so that submitting a version twice is no conflict.
func Zip(files []archive.File) ([]byte, error) {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for _, f := range files {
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
