package intake

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api/fault"
	"github.com/skillvet/skillvet/scanner/archive"
)

// spoolAbove is the size from which an upload waits on disk until it is
// whole, so that a slow sender ties up no memory.
const spoolAbove = 1 << 20

// room waits until an archive of this size may be held in memory.
type room func(size int64) (release func(), err error)

// roomToStore takes the publisher's turn first, so that what waits for one holds none of the memory budget.
func (s *Service) roomToStore(ctx context.Context, owner string) room {
	return func(size int64) (func(), error) {
		endTurn, err := s.uploads.take(ctx, owner)
		if err != nil {
			return nil, err
		}
		release, err := s.core.Reserve(ctx, size)
		if err != nil {
			endTurn()
			return nil, err
		}
		return func() { release(); endTurn() }, nil
	}
}

// roomToCheck leaves the budget alone, which a slow scan would hold for long. The scan process unpacks the archive.
func (s *Service) roomToCheck(ctx context.Context, who account.Principal) room {
	return func(int64) (func(), error) {
		endTurn, err := s.checkers.take(ctx, who.Key())
		if err != nil {
			return nil, err
		}
		if err := s.checksHeld.Acquire(ctx, 1); err != nil {
			endTurn()
			return nil, err
		}
		return func() { s.checksHeld.Release(1); endTurn() }, nil
	}
}

// receive reads an upload and passes it to use, once there is room.
func (s *Service) receive(body io.Reader, wait room, use func(data []byte) error) error {
	if name := fileName(body); name != "" {
		use = checkingName(name, use)
	}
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

	release, err := wait(size)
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

// senderReader reports a failed read as the sender's error, to tell it from a full disk.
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

// fileName is empty unless the body is the file of a form.
func fileName(body io.Reader) string {
	if file, ok := body.(interface{ FileName() string }); ok {
		return file.FileName()
	}
	return ""
}

// checkingName refuses the file of a form if its name says that it is no skill.
func checkingName(name string, use func(data []byte) error) func(data []byte) error {
	return func(data []byte) error {
		if err := archive.CheckName(name, data); err != nil {
			return err
		}
		return use(data)
	}
}
