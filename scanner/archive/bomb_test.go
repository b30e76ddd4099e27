package archive

import (
	"archive/zip"
	"bytes"
	"fmt"
	"runtime"
	"strings"
	"testing"
)

func numberedFiles(count int, prefix, content string) []member {
	members := make([]member, count)
	for i := range members {
		members[i] = file(fmt.Sprint(prefix, i), content)
	}
	return members
}

func TestBombsAreRefusedCheaplyAtTheDefaultLimits(t *testing.T) {
	tiny := skill("", numberedFiles(100_000, "f", "x")...)
	zeros := bytes.Repeat(gzipOf(make([]byte, 8<<20)), 40)
	for _, tc := range []refusedForm{
		{"tiny files in a zip", storedZip(nil, tiny...), TooManyFiles},
		{"tiny files in a tar", tarOf(tiny...), TooManyFiles},
		{"zeros in a nested gzip", zipOf(skill("", file("a.gz", string(zeros)))...), UnpackedTooLarge},
		{"empty gzip members", append(gzipOf(tarOf(skill("")...)), bytes.Repeat(gzipOf(nil), 100_000)...), TooManyFiles},
		{"bzip2 entries", storedZip(func(h *zip.FileHeader) { h.Method = bzip2Method }, tiny[:maxBzip2Streams+1]...), TooManyFiles},
	} {
		t.Run(tc.name, func(t *testing.T) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			_, err := Open(tc.data, Limits{})
			runtime.ReadMemStats(&after)
			wantRefusal(t, err, tc.want)
			if used := after.TotalAlloc - before.TotalAlloc; used > 64<<20 {
				t.Errorf("refusing took %d bytes of memory", used)
			}
		})
	}
}

func TestJunkBeyondTheBudgetIsKeptForTheScanner(t *testing.T) {
	const dropped = maxInspectedBytes / maxJunkBytes
	junk := numberedFiles(dropped+3, "._", "\x00\x05\x16\x07"+strings.Repeat("\x00", maxJunkBytes-4))
	if kept := len(mustOpen(t, zipOf(skill("", junk...)...)).Files) - len(skill("")); kept != 3 {
		t.Errorf("%d files were kept, want 3", kept)
	}
}
