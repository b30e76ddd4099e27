package scanner_test

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/skillvet/skillvet/scanner"
	"github.com/skillvet/skillvet/scanner/archive"
)

func TestAVersionIsMaskedAsAWhole(t *testing.T) {
	var named, bare string
	var values []string
	for i := range 450 {
		values = append(values, fmt.Sprintf("%.16x", sha256.Sum256(fmt.Append(nil, i))))
		named, bare = named+"api_key = '"+values[i]+"'\n", bare+"It was "+values[i]+" then.\n"
	}
	bundle := &archive.Bundle{Files: []archive.File{{Data: []byte(named)}, {Data: []byte(bare)}}}
	across, _ := scanner.Sources(bundle)([]byte(bare))
	within, _ := scanner.Source([]byte(named + strings.Repeat("\n", 3) + bare))
	alone, _ := scanner.Source([]byte(named))
	checked := 0
	for i, value := range values {
		if strings.Contains(alone, value) {
			continue // It does not look random enough to be taken for a secret.
		}
		if checked++; strings.Contains(across, value) || strings.Contains(within, value) {
			t.Fatalf("a copy of secret %d is in view", i+1)
		}
	}
	if checked < 440 || len(across) != len(bare) {
		t.Errorf("%d secrets were found, and %d bytes became %d", checked, len(bare), len(across))
	}
}
