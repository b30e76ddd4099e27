package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/api/client"
	"github.com/skillvet/skillvet/internal/format"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/scanner/archive"
)

type submitCommand struct {
	Path      string        `arg:"" help:"A skill's folder, or an archive to send as it is."`
	Server    string        `default:"http://127.0.0.1:8080" placeholder:"URL" help:"The service's address. Default: ${default}."`
	Token     string        `required:"" help:"An API token that may upload. Prefer the variable: other users can see arguments."`
	Publisher string        `required:"" placeholder:"NAME" help:"Who publishes the skill."`
	Name      string        `help:"The skill's name. Default: the front matter's, else the folder's."`
	Version   string        `help:"Default: the front matter's, else one made from the archive's digest."`
	Wait      bool          `help:"Wait for the scan, print its findings, and exit 1 unless the version is approved."`
	Timeout   time.Duration `default:"10m" help:"Give up after this long."`
	Save      string        `placeholder:"FILE" help:"Keep the archive that was sent, to publish the same bytes."`
	reportFlags
	archiveLimitFlags
}

func (cmd *submitCommand) Run(ctx context.Context, c *console) error {
	service, err := client.New(cmd.Server, cmd.Token)
	if err != nil {
		return err
	}
	data, ref, err := cmd.pack()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, cmd.Timeout)
	defer cancel()
	bar := newProgress(c.err, cmd.Quiet)
	defer bar.clear()
	service.OnRetry = func(cause error, delay time.Duration) { bar.note("Trying again in %s: %v", delay, cause) }

	bar.note("Uploading %s (%.1f kB)", ref, float64(len(data))/1000)
	version, err := service.Upload(ctx, ref, data, func(sent int) { bar.update(fmt.Sprintf("Uploaded %d%%", 100*sent/len(data))) })
	if err != nil {
		return fmt.Errorf("upload %s: %w", ref, err)
	}
	if link := version.ReportURL; cmd.Wait {
		bar.note("Uploaded; waiting for the scan")
		if version, err = service.Wait(ctx, ref); err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
			return fmt.Errorf("%s is uploaded, but has no verdict after %s; follow it at %s", ref, cmd.Timeout, link)
		} else if err != nil {
			return fmt.Errorf("%s is uploaded (%s), but waiting failed: %w", ref, link, err)
		}
	}
	bar.clear()
	if err := cmd.print(c, ref, version); err != nil {
		return err
	}
	if cmd.Wait && version.Status != lifecycle.Approved {
		return exitFindings
	}
	return nil
}

func (cmd *submitCommand) pack() (data []byte, ref api.Ref, err error) {
	limits := cmd.archiveLimits()
	limits.Depth = -1
	bundle, err := archive.OpenCheckout(cmd.Path, limits)
	if err != nil {
		return nil, ref, err
	}
	if info, statErr := os.Stat(cmd.Path); statErr == nil && !info.IsDir() {
		data, err = os.ReadFile(cmd.Path)
	} else {
		// A working copy's .git is not published, and may hold the author's credentials.
		bundle.Files = slices.DeleteFunc(bundle.Files, func(f archive.File) bool { return strings.HasPrefix(f.Path, ".git/") })
		data, err = client.Pack(bundle)
	}
	if err == nil && len(data) == 0 {
		err = fmt.Errorf("%s is empty", cmd.Path)
	}
	if err == nil && cmd.Save != "" {
		err = os.WriteFile(cmd.Save, data, 0o666)
	}
	name, version := client.Identify(bundle, cmd.Path, data)
	return data, api.Ref{Publisher: cmd.Publisher, Name: cmp.Or(cmd.Name, name), Version: cmp.Or(cmd.Version, version)}, err
}

func (cmd *submitCommand) print(c *console, ref api.Ref, v client.Version) error {
	findings, status := c.out, c.err
	switch cmd.Format {
	case "text":
		status = c.out
	case "json":
		findings = io.Discard
		if err := format.WriteJSON(c.out, v.Raw); err != nil {
			return err
		}
	}
	if cmd.Wait {
		rep, waivers, err := v.Export()
		if err != nil {
			return err
		}
		result, writer := format.Result{Target: ref.String(), Report: &rep, Waivers: waivers}, cmd.newWriter(findings)
		result.Root, result.Packed = locate(cmd.Path)
		if err := errors.Join(writer.Write(result), writer.Close()); err != nil {
			return err
		}
	}
	_, err := fmt.Fprintf(status, "\n%s\nReport: %s\n", format.Safe(fmt.Sprintf("%s is %s.", ref, v.Status)), format.Safe(v.ReportURL))
	return err
}
