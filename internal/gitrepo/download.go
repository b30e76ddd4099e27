package gitrepo

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/skillvet/skillvet/scanner/archive"
)

const sizeCheckInterval = 50 * time.Millisecond

// download watches the size of what arrives, since git has no limit for a fetch.
func (r *Repo) download(ctx context.Context, address Address, most int64) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	tooLarge := &archive.Error{Code: archive.TooLarge, Message: fmt.Sprintf("The repository's commit is larger than --max-fetch, which is %d bytes.", most)}
	go func() {
		for ; ctx.Err() == nil; time.Sleep(sizeCheckInterval) {
			if r.size() > most {
				cancel(tooLarge)
			}
		}
	}()
	_, err := r.git(ctx, "", maxListing, "fetch", "--quiet", "--depth=1", "--no-tags", "--no-recurse-submodules", "--no-auto-gc", "--", address.url, cmp.Or(address.ref, "HEAD"))
	if err == nil && r.size() > most {
		return tooLarge
	}
	return err
}

// size passes over errors, which mean that git has just renamed a file.
func (r *Repo) size() (total int64) {
	_ = filepath.WalkDir(filepath.Join(r.dir, "objects"), func(name string, _ fs.DirEntry, _ error) error {
		if info, err := os.Lstat(name); err == nil && info.Mode().IsRegular() {
			total += info.Size()
		}
		return nil
	})
	return total
}
