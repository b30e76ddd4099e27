package isolate

import (
	"time"

	"github.com/skillvet/skillvet/scanner/archive"
	"github.com/skillvet/skillvet/scanner/report"
)

// childVariable marks a process as a child. Its value is the memory cap in bytes.
const childVariable = "SKILLVET_INTERNAL_SCAN_CHILD"

type source int

const (
	fromBytes source = iota
	fromPath
	fromCheckout
)

// request goes to the child's standard input as gob. The archive follows it as
// raw bytes, which spares both sides a copy.
type request struct {
	Source    source
	Path      string
	Size      int
	Limits    archive.Limits
	Skip      map[string]string
	Inventory bool
	// Reading is how long the child may read files. The rest of its time is for the rules.
	Reading time.Duration
	// Quiet is how long the child may go without naming the file that it is on.
	Quiet time.Duration
}

// reply comes from the child's standard output: one for each file that it
// starts on once Quiet has passed, then one with Refusal or Report.
type reply struct {
	File    string
	Refusal *archive.Error
	Report  *report.Report
	// Bloated asks for a new child, since memory that was once mapped counts
	// against the cap for good.
	Bloated bool
}

// restoreEmptyLists undoes gob's turning of empty lists into nil, which JSON
// would show as null.
func restoreEmptyLists(rep report.Report) report.Report {
	ensure(&rep.Findings)
	ensure(&rep.Capabilities)
	ensure(&rep.Coverage)
	for i := range rep.Findings {
		f := &rep.Findings[i]
		ensure(&f.Related)
		ensure(&f.Safeguards)
		ensure(&f.Remediation)
	}
	return rep
}

func ensure[T any](list *[]T) {
	if *list == nil {
		*list = []T{}
	}
}
