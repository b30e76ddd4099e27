package intake

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/skillvet/skillvet/internal/api/fault"
	"github.com/skillvet/skillvet/scanner/archive"
)

// spoolAbove is the size from which an upload waits on disk until it is
// whole, so that a slow sender ties up no memory.
const spoolAbove = 1 << 20

// receive reads an upload and passes it to use, within the memory budget.
func (s *Service) receive(ctx context.Context, body io.Reader, use func(data []byte) error) error {
	body = io.LimitReader(senderReader{body}, s.core.Limits().UploadBytes+1)
	var head bytes.Buffer
	size, err := io.Copy(&head, io.LimitReader(body, spoolAbove))
	if err != nil {
		return err
	}
	var whole io.Reader = &head
	if size == spoolAbove {
		spool, err := os.CreateTemp("", "skillvet-upload-")
		if err != nil {
			return err
		}
		defer spool.Close()
		// Unlinked at once, so that not even a crash leaves it behind.
		if err := os.Remove(spool.Name()); err != nil {
			defer os.Remove(spool.Name())
		}
		rest, err := io.Copy(spool, body)
		if err != nil {
			return err
		}
		size, whole = size+rest, io.MultiReader(&head, io.NewSectionReader(spool, 0, rest))
	}
	if err := s.core.Limits().CheckUpload(size); err != nil {
		return err
	}

	release, err := s.core.Reserve(ctx, size)
	if err != nil {
		return err
	}
	defer release()
	data := make([]byte, size)
	if _, err := io.ReadFull(whole, data); err != nil {
		return err
	}
	return use(data)
}

// senderReader blames the sender for a failed read, which sets it apart from a full disk.
type senderReader struct{ io.Reader }

func (r senderReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = fault.New(fault.Invalid, "upload_incomplete", "The upload stalled or broke off before its end. Send it again.")
	}
	return n, err
}

// contentDigest is the same for the same files, however they were packed.
func contentDigest(bundle *archive.Bundle) string {
	hash := sha256.New()
	for _, file := range bundle.Files {
		if !file.Unpacked {
			fmt.Fprintf(hash, "%q %q %x\n", file.Path, file.Link, sha256.Sum256(file.Data))
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}
