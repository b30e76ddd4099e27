package drill

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strconv"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// Memory watches the service's memory while archives at the size limit arrive at once.
type Memory struct {
	Uploads int `default:"20" help:"Simultaneous uploads."`
	MiB     int `name:"mib" default:"100" help:"Size of each, and the limit that the server is given."`
}

// Run prints the peaks, sampled 40 times a second.
func (d Memory) Run(ctx context.Context, s *Site, out io.Writer) error {
	if d.Uploads < 1 || d.MiB < 1 || d.MiB > 200 || d.Uploads*d.MiB > 4096 {
		return errors.New("each upload must be from 1 to 200 MiB, and all together at most 4 GiB")
	}
	server, err := s.start(ctx, "serve", fmt.Sprintf("--max-upload=%dMiB", d.MiB))
	if err != nil {
		return err
	}
	noise := make([]byte, d.MiB<<20-4096)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	picture := "\x89PNG\r\n\x1a\n" + string(noise)
	archives := make([][]byte, d.Uploads)
	for n := range archives {
		archives[n] = files{"SKILL.md": fmt.Sprintf("%sShow picture %d.\n", frontMatter, n), "picture.png": picture}.zip(zip.Store)
	}

	start := time.Now()
	group, ctx := errgroup.WithContext(ctx)
	var deferred atomic.Int64
	for n, archive := range archives {
		group.Go(func() error {
			for {
				got, err := server.put(ctx, nameVersion("large", n), archive)
				if err != nil || got.status == http.StatusAccepted {
					return err
				}
				if !got.comeBack() {
					return fmt.Errorf("upload: %s", got)
				}
				deferred.Add(1)
				if err := pause(ctx, time.Second); err != nil {
					return err
				}
			}
		})
	}
	const smallCount = 20
	var small timings
	group.Go(func() error {
		archives, _ := Workload{}.pack(smallCount)
		due, err := server.paced(ctx, "small", archives, 2)
		if err == nil {
			err = s.receiver.await(ctx, d.Uploads+smallCount, 2*patience)
		}
		if err == nil {
			small = s.receiver.delays("small", due)
		}
		return err
	})
	var peakOwn, peakAll int
	group.Go(func() error {
		return until(ctx, 2*patience, "the webhooks", func() bool {
			own, children := residentBytes(strconv.Itoa(server.cmd.Process.Pid))
			peakOwn, peakAll = max(peakOwn, own), max(peakAll, own+children)
			return s.receiver.heard() == d.Uploads+smallCount
		})
	})
	if err := group.Wait(); err != nil {
		return err
	}
	fmt.Fprintf(out, "%d uploads of %d MiB decided in %s, %d told to come back; peak resident memory %d MiB, or %d MiB with the scan processes\n",
		d.Uploads, d.MiB, time.Since(start).Round(time.Second), deferred.Load(), peakOwn>>20, peakAll>>20)
	fmt.Fprintf(out, "upload to webhook for typical skills meanwhile: %s\n", small)
	return nil
}
