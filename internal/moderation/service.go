// Package moderation is what people do to a version after its scan: decisions,
// waivers, disputes, suspensions, policy changes and rescans of everything.
package moderation

import (
	"github.com/skillvet/skillvet/internal/intake"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/vetting"
)

// Service carries out those acts.
type Service struct {
	core   *vetting.Service
	q      *store.Queries
	intake *intake.Service
}

// New returns a Service that rescans through scans.
func New(core *vetting.Service, scans *intake.Service) *Service {
	return &Service{core: core, q: store.New(core.Pool), intake: scans}
}
