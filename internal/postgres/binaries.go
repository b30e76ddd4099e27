//go:build unix

package postgres

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"syscall"

	embedded "github.com/fergusstrange/embedded-postgres/v2"
)

const (
	anyMajor      = 0
	oldestMajor   = 14
	downloadMajor = 17
)

var (
	downloads      = map[int]embedded.PostgresVersion{15: embedded.V15, 16: embedded.V16, 17: embedded.V17, 18: embedded.V18}
	versionPattern = regexp.MustCompile(`\(PostgreSQL\) (\d+)`)
)

// binaries is a folder with initdb and postgres in it.
type binaries struct {
	dir     string
	release func()
}

// source says where to look for PostgreSQL.
type source struct {
	// folders are glob patterns.
	folders  []string
	download embedded.DownloadProvider
}

func systemSource() source {
	s := source{folders: []string{
		"/usr/lib/postgresql/*/bin", "/usr/pgsql-*/bin", "/usr/libexec/postgresql*", "/usr/local/pgsql/bin",
		"/opt/homebrew/opt/postgresql*/bin", "/usr/local/opt/postgresql*/bin", "/Applications/Postgres.app/Contents/Versions/*/bin",
	}}
	if initdb, err := exec.LookPath("initdb"); err == nil {
		s.folders = append(s.folders, filepath.Dir(initdb))
	}
	if os.Geteuid() == 0 {
		// Root's own cache folder is closed to the account that runs PostgreSQL.
		s.download.CacheDir = "/var/cache/skillvet-postgres"
	}
	return s
}

// find prefers the newest installed version to a download. Existing data can
// only be opened by the major version that made it.
func (s source) find(ctx context.Context, major int, account *syscall.Credential) (binaries, error) {
	best, bestMajor := "", oldestMajor-1
	for _, pattern := range s.folders {
		dirs, _ := filepath.Glob(pattern)
		for _, dir := range dirs {
			if found := majorVersion(dir, account); found > bestMajor && (major == anyMajor || found == major) {
				best, bestMajor = dir, found
			}
		}
	}
	if best != "" {
		return binaries{dir: best, release: func() {}}, nil
	}
	fetched, err := s.fetch(ctx, major, account)
	if err == nil {
		return fetched, nil
	}
	missing := "PostgreSQL is not installed"
	if major != anyMajor {
		missing = fmt.Sprintf("the data was made by PostgreSQL %d, which is not installed,", major)
	}
	return binaries{}, fmt.Errorf("%s and could not be downloaded (%w).\nSet DATABASE_URL, or install it:\n\n    %s", missing, err, installCommand(major))
}

// majorVersion is 0 unless dir holds a server that the account can run.
func majorVersion(dir string, account *syscall.Credential) int {
	if _, err := os.Stat(filepath.Join(dir, "initdb")); err != nil {
		return 0
	}
	output, _ := command(dir, "postgres", account, "--version").Output()
	match := versionPattern.FindSubmatch(output)
	if match == nil {
		return 0
	}
	major, _ := strconv.Atoi(string(match[1]))
	return major
}

// fetch downloads a build whose digest the library pins, or finds it in the cache.
func (s source) fetch(ctx context.Context, major int, account *syscall.Credential) (binaries, error) {
	if major == anyMajor {
		major = downloadMajor
	}
	version, ok := downloads[major]
	if !ok {
		return binaries{}, fmt.Errorf("no build of version %d is known", major)
	}
	slog.Info("PostgreSQL is not installed; using a downloaded copy", "version", string(version))
	installed, err := s.download.Acquire(ctx, embedded.BinaryRequest{Version: version, GOOS: runtime.GOOS, GOARCH: runtime.GOARCH})
	if err != nil {
		return binaries{}, err
	}
	fetched := binaries{dir: filepath.Join(installed.Dir, "bin"), release: func() { _ = installed.Release() }}
	if account != nil {
		// The library makes its cache private. A failure here shows in the check below.
		for _, dir := range []string{s.download.CacheDir, filepath.Dir(installed.Dir), installed.Dir} {
			_ = os.Chmod(dir, 0o755)
		}
	}
	if majorVersion(fetched.dir, account) != major {
		fetched.release()
		return binaries{}, fmt.Errorf("the copy in %s does not run on this system", installed.Dir)
	}
	return fetched, nil
}

func installCommand(major int) string {
	versioned := func(separator string) string {
		if major == anyMajor {
			return "postgresql"
		}
		return "postgresql" + separator + strconv.Itoa(major)
	}
	for _, manager := range []struct{ program, command string }{
		{"brew", "brew install " + versioned("@")},
		{"dnf", "sudo dnf install " + versioned("") + "-server " + versioned("") + "-contrib"},
		{"apk", "sudo apk add " + versioned("") + " " + versioned("") + "-contrib"},
		{"pacman", "sudo pacman -S postgresql"},
	} {
		if _, err := exec.LookPath(manager.program); err == nil {
			return manager.command
		}
	}
	return "sudo apt-get install " + versioned("-")
}
