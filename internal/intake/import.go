package intake

import (
	"context"
	"io"
	"time"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/api/fault"
	"github.com/skillvet/skillvet/internal/store"
)

// importOwner has the turns of all imports, so that together they get one publisher's share. It is no legal name.
const importOwner = "(import)"

// arrival says how a version came. Its zero value is a live upload.
type arrival struct {
	imported bool
	// date is the original one, if it was given.
	date *time.Time
}

// describe is the audit log's detail.
func (a arrival) describe(v store.Version) string {
	switch {
	case a.date != nil:
		return v.Digest + ", imported with the date " + a.date.UTC().Format(time.RFC3339)
	case a.imported:
		return v.Digest + ", imported"
	}
	return v.Digest
}

// Import is Upload for a catalogue's version, which waits behind every live
// upload. A publisher's own catalogue is an ordinary upload, in their own share.
func (s *Service) Import(ctx context.Context, who account.Principal, ref api.Ref, date *time.Time, body io.Reader) (store.Version, bool, error) {
	operator := who.Role == account.Admin || who.Role == account.Registry
	switch {
	case date == nil:
	case !operator:
		// Dates tell an original from its copy.
		return store.Version{}, false, fault.New(fault.Forbidden, "forbidden", "Only an admin or a registry can give a version its date.")
	case date.Year() < 2000 || date.After(time.Now().Add(time.Minute)):
		return store.Version{}, false, fault.New(fault.Invalid, "bad_date", "The date %s is in the future, or before the year 2000.", date.Format(time.RFC3339))
	}
	return s.upload(ctx, who, ref, arrival{imported: operator, date: date}, body)
}

// ownerOf names whose turn the version's scan takes.
func ownerOf(v store.Version) string {
	if importing(v) {
		return importOwner
	}
	return v.Publisher
}

// importing is true until an imported version has its first decision.
func importing(v store.Version) bool { return v.ImportedAt != nil && v.Sequence == 0 }
