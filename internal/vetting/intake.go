package vetting

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/skillvet/skillvet/internal/fault"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/scanner/archive"
)

const (
	// memoryBudget bounds the archives that this process holds open at once.
	memoryBudget = 1 << 30
	// spoolAbove is the size from which an upload waits on disk until it is
	// whole, so that a slow sender ties up no memory.
	spoolAbove = 1 << 20
	// deflateRatio is the most that one packed byte can become.
	deflateRatio = 1032
)

// reserve waits until there is room to hold and unpack archives of these sizes.
func (s *Service) reserve(ctx context.Context, sizes ...int64) (release func(), err error) {
	var weight int64
	for _, size := range sizes {
		// The database driver makes two copies on the way.
		weight = min(weight+3*size+min(size*deflateRatio, s.config.Limits.UnpackedBytes), memoryBudget*3/4)
	}
	// The budget is served in order, so large archives take turns before they
	// ask for it. Otherwise a small upload would wait behind all of them.
	turns := min(weight/(memoryBudget/4), 1)
	if turns > 0 {
		if err := s.bulky.Acquire(ctx, turns); err != nil {
			return nil, err
		}
	}
	if err := s.memory.Acquire(ctx, weight); err != nil {
		s.bulky.Release(turns)
		return nil, err
	}
	return func() { s.memory.Release(weight); s.bulky.Release(turns) }, nil
}

// receive reads an upload and passes it to use, within the memory budget.
func (s *Service) receive(ctx context.Context, body io.Reader, use func(data []byte) error) error {
	body = io.LimitReader(senderReader{body}, s.config.Limits.UploadBytes+1)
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
	if err := s.config.Limits.CheckUpload(size); err != nil {
		return err
	}

	release, err := s.reserve(ctx, size)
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

var errArchiveGone = fault.New(fault.Gone, "archive_deleted", "This version's archive is no longer stored. Its report stays.")

// openStored unpacks a version's archive. The caller has reserved the memory.
func (s *Service) openStored(ctx context.Context, v store.Version) (*archive.Bundle, error) {
	data, err := s.q.GetArchive(ctx, v.Digest)
	if store.Missing(err) {
		return nil, errArchiveGone
	} else if err != nil {
		return nil, err
	}
	return archive.Open(data, s.config.Limits)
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
