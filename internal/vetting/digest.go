package vetting

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"strings"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/fault"
	"github.com/skillvet/skillvet/internal/store"
)

// UnnamedPublisher holds the uploads of clients that send no names.
const UnnamedPublisher = "_compat"

// WithDigest lists the versions, of any publisher, that were uploaded as these bytes.
func (s *Service) WithDigest(ctx context.Context, digest string, paging store.Paging) (store.Page[Summary], error) {
	sum, err := hex.DecodeString(strings.TrimPrefix(digest, "sha256:"))
	if err != nil || len(sum) != sha256.Size {
		return store.Page[Summary]{}, fault.New(fault.Invalid, "bad_digest", `A digest is "sha256:" and 64 hex digits.`)
	}
	before, err := paging.Before()
	if err != nil {
		return store.Page[Summary]{}, err
	}
	rows, err := s.q.ListVersionsByDigest(ctx, fmt.Sprintf("sha256:%x", sum), before, paging.Fetch())
	return s.pageOf(paging, rows), err
}

// UploadUnnamed is Upload for a client that names no publisher, skill or
// version. Each archive becomes a skill of its own, named for its digest, since
// two strangers' skills must not share a history or a waiver.
func (s *Service) UploadUnnamed(ctx context.Context, who account.Principal, body io.Reader) (v store.Version, err error) {
	err = s.receive(ctx, body, func(data []byte) (err error) {
		sum := sha256.Sum256(data)
		v, _, err = s.admit(ctx, who, Ref{Publisher: UnnamedPublisher, Name: hex.EncodeToString(sum[:16]), Version: "1"}, data)
		return err
	})
	return v, err
}
