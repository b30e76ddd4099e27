package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/api/client"
	"github.com/skillvet/skillvet/internal/format"
	"github.com/skillvet/skillvet/internal/pack"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/scanner/archive"
)

// clientFlags are shared by the commands that call a service.
type clientFlags struct {
	Server string `default:"http://127.0.0.1:8080" placeholder:"URL" help:"The service's address. Default: ${default}."`
	Token  string `required:"" help:"An API token that may upload. Prefer the variable: other users can see arguments."`
}

type submitCommand struct {
	Path string `arg:"" help:"A skill's folder, or an archive to send as it is."`
	clientFlags
	Publisher string        `required:"" placeholder:"NAME" help:"Who publishes the skill."`
	Recursive bool          `short:"r" help:"Submit every skill in the folder or archive, each under its own name."`
	Name      string        `help:"The skill's name. Default: the front matter's, else the folder's."`
	Version   string        `help:"Default: the front matter's, else one made from the archive's digest."`
	Wait      bool          `help:"Wait for the scan, print its findings, and exit 1 unless the version is approved."`
	Timeout   time.Duration `default:"10m" help:"Give up after this long."`
	Save      string        `placeholder:"FILE" help:"Keep the archive that was sent, to publish the same bytes. With --recursive, a folder."`
	reportFlags
	archiveLimitFlags
}

// submission is a target with what became of it.
type submission struct {
	target
	ref     api.Ref
	version client.Version
	err     error
}

func (cmd *submitCommand) Run(ctx context.Context, c *console) error {
	service, err := client.New(cmd.Server, cmd.Token)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, cmd.Timeout)
	defer cancel()
	bar := newProgress(c.err, cmd.Quiet)
	defer bar.clear()
	service.Patient = cmd.Recursive
	service.OnRetry = func(cause error, delay time.Duration) { bar.note("Trying again in %s: %v", delay, cause) }

	targets, err := cmd.targets(bar)
	if err != nil {
		return err
	}
	all := make([]submission, len(targets))
	for i, t := range targets {
		all[i].target = t
		if all[i].err = cmd.send(ctx, service, bar, &all[i]); all[i].err != nil && (!cmd.Recursive || !concernsOneSkill(all[i].err)) {
			return all[i].err
		}
	}
	if cmd.Wait {
		bar.note("Uploaded; waiting for the scan")
		for i := range all {
			if all[i].err != nil {
				continue
			}
			if err := cmd.await(ctx, service, &all[i]); err != nil {
				return err
			}
		}
	}
	bar.clear()
	return cmd.print(c, all)
}

// concernsOneSkill is false for a failure that the next upload would meet too.
func concernsOneSkill(err error) bool {
	_, unread := errors.AsType[*archive.Error](err)
	_, refused := errors.AsType[client.Refusal](err)
	return unread || refused
}

func (cmd *submitCommand) targets(bar *progress) ([]target, error) {
	if !cmd.Recursive {
		return []target{{name: cmd.Path}}, nil
	}
	if cmd.Name != "" {
		return nil, errors.New("--name cannot go with --recursive, which takes each skill's own")
	}
	find := finder{limits: cmd.archiveLimits(), note: bar.note}
	// The rest of a working copy may be private, so a plugin is sent only as an archive.
	found, err := find.search([]string{cmd.Path}, false)
	// A skill inside another is published with the outer one.
	return slices.DeleteFunc(slices.Clone(found), func(inner target) bool {
		return inner.read == nil && slices.ContainsFunc(found, func(outer target) bool {
			relative, err := filepath.Rel(outer.name, inner.name)
			return err == nil && relative != "." && filepath.IsLocal(relative)
		})
	}), err
}

func (cmd *submitCommand) send(ctx context.Context, service *client.Client, bar *progress, s *submission) error {
	data, bundle, err := cmd.read(s.target)
	if err != nil {
		return err
	}
	name, version := pack.Identify(bundle, strings.TrimSuffix(s.name, "!/."), data)
	s.ref = api.Ref{Publisher: cmd.Publisher, Name: cmp.Or(cmd.Name, name), Version: cmp.Or(cmd.Version, version)}
	if err := cmd.save(s.ref, data); err != nil {
		return err
	}
	bar.note("Uploading %s (%.1f kB)", s.ref, float64(len(data))/1000)
	s.version, err = service.Upload(ctx, s.ref, data, func(sent int) { bar.update(fmt.Sprintf("Uploaded %d%%", 100*sent/len(data))) })
	if err != nil {
		return fmt.Errorf("upload %s: %w", s.ref, err)
	}
	return nil
}

func (cmd *submitCommand) read(t target) ([]byte, *archive.Bundle, error) {
	if t.read == nil {
		return pack.WorkingCopy(t.name, cmd.archiveLimits())
	}
	data, err := t.read()
	if err != nil {
		return nil, nil, err
	}
	bundle, err := pack.Open(data, cmd.archiveLimits())
	return data, bundle, err
}

func (cmd *submitCommand) save(ref api.Ref, data []byte) error {
	switch {
	case cmd.Save == "":
		return nil
	case !cmd.Recursive:
		return os.WriteFile(cmd.Save, data, 0o666)
	}
	// A legal name holds no separator.
	if err := ref.Validate(); err != nil {
		return asRefusal(err, "")
	}
	if err := os.MkdirAll(cmd.Save, 0o777); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(cmd.Save, ref.Name+"-"+ref.Version+".zip"), data, 0o666)
}

func (cmd *submitCommand) await(ctx context.Context, service *client.Client, s *submission) (err error) {
	link := s.version.ReportURL
	if s.version, err = service.Wait(ctx, s.ref); err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return fmt.Errorf("%s is uploaded, but has no verdict after %s; follow it at %s", s.ref, cmd.Timeout, link)
	} else if err != nil {
		return fmt.Errorf("%s is uploaded (%s), but waiting failed: %w", s.ref, link, err)
	}
	return nil
}

func (cmd *submitCommand) print(c *console, all []submission) error {
	findings, statuses := c.out, c.err
	switch cmd.Format {
	case "text":
		statuses = c.out
	case "json":
		findings = io.Discard
		for _, s := range all {
			if s.err != nil {
				continue
			}
			if err := format.WriteJSON(c.out, s.version.Raw); err != nil {
				return err
			}
		}
	}
	if cmd.Wait {
		if err := writeFindings(cmd.newWriter(findings), all); err != nil {
			return err
		}
	}
	status := exitPass
	for _, s := range all {
		var err error
		if s.err != nil {
			status = exitTrouble
			_, err = fmt.Fprintf(c.err, "\nskillvet: %s\n", format.Safe(fmt.Sprintf("%s was not submitted: %v", s.name, s.err)))
		} else {
			_, err = fmt.Fprintf(statuses, "\n%s\nReport: %s\n", format.Safe(fmt.Sprintf("%s is %s.", s.ref, s.version.Status)), format.Safe(s.version.ReportURL))
		}
		if err != nil {
			return err
		}
		if cmd.Wait && s.version.Status != lifecycle.Approved {
			status = max(status, exitFindings)
		}
	}
	return status
}

func writeFindings(writer format.Writer, all []submission) error {
	for _, s := range all {
		result := format.Result{Target: s.name}
		if s.err != nil {
			result.Error = asRefusal(s.err, "")
		} else {
			rep, waivers, err := s.version.Export()
			if err != nil {
				return err
			}
			result = format.Result{Target: s.ref.String(), Report: &rep, Waivers: waivers}
		}
		result.Root, result.Packed = s.locate()
		if err := writer.Write(result); err != nil {
			return err
		}
	}
	return writer.Close()
}
