package drill

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
)

// Import runs `skillvet import`, kills it halfway, and runs it again to its end.
type Import struct {
	Uploads int    `default:"2000" help:"Skills to generate."`
	Skills  string `type:"existingdir" placeholder:"DIR" help:"Import each skill folder in DIR, in place of generated skills."`
	Live    int    `default:"10" help:"Live uploads during the second run, two a second."`
}

// Run prints the rate over both runs, and fails unless each version was stored and decided once.
func (d Import) Run(ctx context.Context, s *Site, out io.Writer) error {
	if err := checkCounts(d.Uploads, d.Live); err != nil {
		return err
	}
	dir := filepath.Join(s.dir, "catalogue")
	total, err := d.layOut(dir)
	if err != nil {
		return err
	}
	server, live, err := Workload{}.stage(ctx, s, d.Live)
	if err != nil {
		return err
	}

	start := time.Now()
	atKill, err := server.importHalf(ctx, dir, total)
	if err != nil {
		return err
	}
	var due []time.Time
	var meanwhile errgroup.Group
	meanwhile.Go(func() (err error) {
		due, err = server.paced(ctx, "publisher0", live, 2)
		return err
	})
	// It exits 2 if some skill cannot be read, so its summary decides.
	output, _ := server.importCommand(ctx, dir).CombinedOutput()
	if err := meanwhile.Wait(); err != nil {
		return err
	}
	var listed, stored, present, failed int
	_, summary, _ := strings.Cut(string(output), "Versions:")
	if _, err := fmt.Sscanf(summary, "%d. Stored: %d. There already: %d. Failed: %d.", &listed, &stored, &present, &failed); err != nil || stored+present+failed != total {
		return fmt.Errorf("the second run did not finish:\n%s", output)
	}
	if err := s.receiver.await(ctx, total-failed+d.Live, patience); err != nil {
		return err
	}
	took := time.Since(start)
	if err := s.checkStoredOnce(ctx, total-failed); err != nil {
		return err
	}
	fmt.Fprintf(out, "killed with %d of %d stored; the second run said:\n%s", atKill, total, output)
	fmt.Fprintf(out, "%d skills, each stored and decided once, first upload to last webhook in %s: %.1f a second\n",
		total-failed, took.Round(time.Millisecond), float64(total-failed)/took.Seconds())
	fmt.Fprintf(out, "upload to webhook of live uploads meanwhile: %s\n", s.receiver.delays("publisher0", due))
	return nil
}

// layOut spreads the skills over 200 publishers, and returns their number.
func (d Import) layOut(dir string) (int, error) {
	place := func(n int) (string, error) {
		publisher := filepath.Join(dir, fmt.Sprint("publisher", n%200))
		return filepath.Join(publisher, fmt.Sprint("old-", n)), os.MkdirAll(publisher, 0o755)
	}
	var folders []os.DirEntry
	count := d.Uploads
	if d.Skills != "" {
		var err error
		if folders, err = skillFolders(d.Skills); err != nil {
			return 0, err
		}
		count = len(folders)
	}
	for n := range count {
		path, err := place(n)
		switch {
		case err != nil:
		case d.Skills != "":
			err = os.Symlink(filepath.Join(d.Skills, folders[n].Name()), path)
		default:
			archive, _ := typicalSkill(maxUploads + n)
			err = os.WriteFile(path+".zip", archive, 0o644)
		}
		if err != nil {
			return 0, err
		}
	}
	return count, nil
}

func (p *process) importCommand(ctx context.Context, dir string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, p.site.binary, "import", "--quiet", dir)
	cmd.Env = []string{"SKILLVET_SERVER=" + p.url, "SKILLVET_TOKEN=" + p.site.token}
	return cmd
}

// importHalf ends the command with SIGKILL, and returns how many versions it had stored.
func (p *process) importHalf(ctx context.Context, dir string, total int) (stored int, err error) {
	cmd := p.importCommand(ctx, dir)
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	err = until(ctx, patience, "half of the import", func() bool {
		return p.site.db.QueryRow(ctx, "SELECT count(*) FROM versions").Scan(&stored) == nil && stored >= total/2
	})
	// It may have ended meanwhile.
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
	return stored, err
}

func (s *Site) checkStoredOnce(ctx context.Context, want int) error {
	var versions, skills, decisions int
	err := s.db.QueryRow(ctx, `
		SELECT count(DISTINCT v.id), count(DISTINCT v.skill_id), count(d.id)
		FROM versions v LEFT JOIN decisions d ON d.version_id = v.id AND d.from_status = 'pending'
		WHERE v.imported_at IS NOT NULL`).Scan(&versions, &skills, &decisions)
	if err == nil && (versions != want || skills != want || decisions != want) {
		err = fmt.Errorf("%d skills gave %d versions of %d skills, and %d first decisions", want, versions, skills, decisions)
	}
	return err
}
