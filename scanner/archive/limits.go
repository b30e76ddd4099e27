package archive

import (
	"cmp"
	"fmt"
)

// Limits bound the work of reading one skill. Nested archives count toward the
// same totals. A zero field takes its default.
type Limits struct {
	// UploadBytes is the size of the archive itself.
	UploadBytes int64
	// UnpackedBytes is the size of all files together.
	UnpackedBytes int64
	Files         int
	// Depth is how many levels of nested archives are unpacked; negative for none.
	Depth int
}

// DefaultLimits are 100 MiB packed, 250 MiB unpacked, 10,000 files and two
// levels of nested archives.
func DefaultLimits() Limits {
	return Limits{UploadBytes: 100 << 20, UnpackedBytes: 250 << 20, Files: 10_000, Depth: 2}
}

// CheckUpload refuses an archive of the given size if it is over the limit.
func (l Limits) CheckUpload(size int64) error {
	if limit := newBudget(l).UploadBytes; size > limit {
		return refuse(TooLarge, "The archive is larger than the limit of %s. Remove large files such as dependencies, models and media.", byteSize(limit))
	}
	return nil
}

const (
	// Each bzip2 decoder clears 3.6 MB before its first byte.
	maxBzip2Streams   = 1000
	maxInspectedBytes = 4 << 20
)

// budget tracks what one skill has used of its limits.
type budget struct {
	Limits
	bytes   int64
	files   int
	entries int
	// bzip2Streams and inspected count work that is slow for its size.
	bzip2Streams int
	inspected    int
}

func newBudget(l Limits) *budget {
	d := DefaultLimits()
	return &budget{Limits: Limits{
		UploadBytes:   cmp.Or(l.UploadBytes, d.UploadBytes),
		UnpackedBytes: cmp.Or(l.UnpackedBytes, d.UnpackedBytes),
		Files:         cmp.Or(l.Files, d.Files),
		Depth:         cmp.Or(l.Depth, d.Depth),
	}}
}

// maxEntries leaves room for folders and junk, which do not count as files.
func (b *budget) maxEntries() int { return 4*b.Files + 64 }

func (b *budget) takeEntry() *Error {
	if b.entries++; b.entries > b.maxEntries() {
		return b.errTooManyFiles()
	}
	return nil
}

func (b *budget) takeFiles(n int) *Error {
	if b.files += n; b.files > b.Files {
		return b.errTooManyFiles()
	}
	return nil
}

// takeBytes is called before the bytes are unpacked, so a bomb costs nothing.
func (b *budget) takeBytes(n uint64) *Error {
	if n > uint64(max(b.bytesLeft(), 0)) {
		return b.errUnpackedTooLarge()
	}
	b.bytes += int64(n)
	return nil
}

func (b *budget) takeBzip2Stream() *Error {
	if b.bzip2Streams++; b.bzip2Streams > maxBzip2Streams {
		return refuse(TooManyFiles, "The skill has more than %d files compressed with bzip2. Pack it with ordinary Deflate.", maxBzip2Streams)
	}
	return nil
}

func (b *budget) bytesLeft() int64 { return b.UnpackedBytes - b.bytes }

func (b *budget) errTooManyFiles() *Error {
	return refuse(TooManyFiles, "The skill has more than the limit of %d files, nested archives included. Remove generated folders such as node_modules and .venv.", b.Files)
}

func (b *budget) errUnpackedTooLarge() *Error {
	return refuse(UnpackedTooLarge, "The skill unpacks to more than the limit of %s, nested archives included. Remove large files such as dependencies, models and media.", byteSize(b.UnpackedBytes))
}

func byteSize(n int64) string {
	switch {
	case n%(1<<20) == 0:
		return fmt.Sprintf("%d MiB", n>>20)
	case n%(1<<10) == 0:
		return fmt.Sprintf("%d KiB", n>>10)
	default:
		return fmt.Sprintf("%d bytes", n)
	}
}
