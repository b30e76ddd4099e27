// Package reporting reads what is known of skills and versions. It changes no version.
package reporting

import (
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/vetting"
)

// Service assembles reports, comparisons and lists.
type Service struct {
	core    *vetting.Service
	q       *store.Queries
	waiters waiters
}

// New returns a Service.
func New(core *vetting.Service) *Service {
	return &Service{core: core, q: store.New(core.Pool), waiters: waiters{stopped: make(chan struct{})}}
}
