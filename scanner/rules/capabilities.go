package rules

import (
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/report"
)

// Capabilities lists what a skill can do. It is for package scanner.
func Capabilities(*fact.Set) []report.Capability { return nil }
