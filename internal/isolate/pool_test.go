package isolate

import (
	"archive/zip"
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/skillvet/skillvet/scanner"
	"github.com/skillvet/skillvet/scanner/archive"
	"github.com/skillvet/skillvet/scanner/report"
)

const orphanVariable = "ISOLATE_TEST_PARENT"

func TestMain(m *testing.M) {
	runIfChild(misbehave)
	if os.Getenv(orphanVariable) != "" {
		pool := NewPool(Config{Size: 1})
		rep, _ := pool.Scan(context.Background(), skillWith())
		fmt.Println(rep.Name)
		_, _ = pool.Scan(context.Background(), skillWith("spin"))
		return
	}
	os.Exit(m.Run())
}

// misbehave stands in for parsers that fail as a file's name says. It reports
// one finding for each file that it survives, and its own process ID.
func misbehave(_ context.Context, bundle *archive.Bundle, options scanner.Options) report.Report {
	rep := report.Report{Name: strconv.Itoa(os.Getpid()), Description: strings.Join(os.Environ(), " ")}
	for _, f := range bundle.Files {
		if reason, skip := options.Skip[f.Path]; skip {
			rep.Coverage = append(rep.Coverage, report.Coverage{Path: f.Path, Reason: reason})
			continue
		}
		options.OnFile(f.Path)
		switch strings.TrimRight(f.Path, "0123456789") {
		case "panic":
			panic("a parser's fault")
		case "recurse":
			os.Exit(recurse(0))
		case "allocate":
			var kept [][]byte
			for range 40 {
				kept = append(kept, bytes.Repeat([]byte{1}, 32<<20))
			}
			runtime.KeepAlive(kept)
		case "spin":
			for start := time.Now(); time.Since(start) < time.Minute; {
				runtime.Gosched()
			}
		case "between":
			options.OnFile("")
			panic("a rule's fault")
		case "print":
			fmt.Println("stray output")
		}
		rep.Findings = append(rep.Findings, report.Finding{Title: f.Path})
	}
	return rep
}

func recurse(depth int) int {
	if depth < 0 {
		return 0
	}
	return recurse(depth+1) + 1
}

func skillWith(names ...string) []byte {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for _, name := range append(names, "SKILL.md", "z.sh") {
		member, _ := w.Create(name)
		_, _ = member.Write([]byte("Notes."))
	}
	_ = w.Close()
	return packed.Bytes()
}

func newPool(t *testing.T, config Config) *Pool {
	t.Parallel()
	config.MemoryBytes = 384 << 20
	pool := NewPool(config)
	t.Cleanup(pool.Close)
	return pool
}

func mustScan(t *testing.T, pool *Pool, names ...string) report.Report {
	t.Helper()
	rep, err := pool.Scan(t.Context(), skillWith(names...))
	if err != nil {
		t.Fatal(err)
	}
	return rep
}

func TestOneBadFileHidesNoOther(t *testing.T) {
	for name, cause := range map[string]string{"panic": "crashed", "recurse": "out of stack", "allocate": "out of memory", "spin": "out of time"} {
		t.Run(name, func(t *testing.T) {
			config := Config{Size: 1}
			if name == "spin" {
				config.Timeout = 2 * time.Second
			}
			rep := mustScan(t, newPool(t, config), name, "panic2")
			if rep.Failure != "" || len(rep.Findings) != 2 || len(rep.Coverage) != 2 {
				t.Fatalf("got %+v, want two findings and two skipped files", rep)
			}
			if reasons := rep.Coverage[0].Reason + rep.Coverage[1].Reason; !strings.Contains(reasons, cause) {
				t.Errorf("the reasons are %q, want %q", reasons, cause)
			}
		})
	}
}

func TestAUsedChildStillBlamesTheRightFile(t *testing.T) {
	for name, timeout := range map[string]time.Duration{"panic": time.Hour, "recurse": time.Hour, "spin": 2 * time.Second} {
		t.Run(name, func(t *testing.T) {
			pool := newPool(t, Config{Size: 1, Timeout: timeout})
			mustScan(t, pool)
			if rep := mustScan(t, pool, name); rep.Failure != "" || len(rep.Coverage) != 1 || rep.Coverage[0].Path != name {
				t.Errorf("got %+v, want only %s skipped", rep, name)
			}
		})
	}
}

func TestCrashesWithNoCureFailTheScan(t *testing.T) {
	pool := newPool(t, Config{Size: 1})
	var many []string
	for i := range maxSkippedFiles + 1 {
		many = append(many, fmt.Sprint("panic", i))
	}
	for _, names := range [][]string{{"between"}, many} {
		if rep := mustScan(t, pool, names...); rep.Failure == "" || rep.Findings == nil || rep.RuleSet == "" {
			t.Errorf("got %+v, want a failure", rep)
		}
	}
	if rep := mustScan(t, pool); rep.Failure != "" {
		t.Errorf("the next scan failed: %s", rep.Failure)
	}
}

func TestChildrenAreReusedAndKnowNoSecrets(t *testing.T) {
	pool := newPool(t, Config{Size: 2})
	var children sync.Map
	var scans sync.WaitGroup
	for i := range 20 {
		scans.Go(func() {
			name := fmt.Sprint("print", i)
			rep, err := pool.Scan(t.Context(), skillWith(name))
			if err != nil || rep.Findings[1].Title != name || rep.Findings[1].Related == nil || strings.Contains(rep.Description, "PATH=") {
				t.Errorf("got %+v, %v", rep, err)
			}
			children.Store(rep.Name, true)
		})
	}
	scans.Wait()
	pool.Close()
	started := 0
	for pid := range children.Range {
		if started++; processState(pid.(string)) != "" {
			t.Errorf("child %s was not waited for", pid)
		}
	}
	if started > 2 {
		t.Errorf("%d children were started, want at most 2", started)
	}
	if _, err := pool.Scan(t.Context(), skillWith()); !errors.Is(err, ErrClosed) {
		t.Errorf("a closed pool gave %v", err)
	}
}

func TestAKilledChildBlamesNoSkill(t *testing.T) {
	pool := newPool(t, Config{Size: 1})
	pid, _ := strconv.Atoi(mustScan(t, pool).Name)
	child, _ := os.FindProcess(pid)
	if err := child.Kill(); err != nil {
		t.Fatal(err)
	}
	if rep := mustScan(t, pool); rep.Failure != "" || len(rep.Coverage) > 0 {
		t.Errorf("got %+v", rep)
	}
}

func TestRefusalAndCancellationAreErrors(t *testing.T) {
	pool := newPool(t, Config{Size: 1, Limits: archive.Limits{Files: 3}})
	_, err := pool.Scan(t.Context(), skillWith("a", "b"))
	if refusal, ok := errors.AsType[*archive.Error](err); !ok || refusal.Code != archive.TooManyFiles {
		t.Errorf("got %v, want a refusal", err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	if _, err := pool.Scan(ctx, skillWith("spin")); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v, want the context's error", err)
	}
}

// processState is a process's state letter on Linux, or empty if it is gone.
func processState(pid string) string {
	stat, _ := os.ReadFile("/proc/" + pid + "/stat")
	_, rest, _ := strings.Cut(string(stat), ") ")
	return rest[:min(1, len(rest))]
}

func TestABusyChildDiesWithItsParent(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs /proc")
	}
	t.Parallel()
	parent := exec.Command(os.Args[0])
	parent.Env = append(os.Environ(), orphanVariable+"=1")
	stdout, _ := parent.StdoutPipe()
	if err := parent.Start(); err != nil {
		t.Fatal(err)
	}
	line, _ := bufio.NewReader(stdout).ReadString('\n')
	child := strings.TrimSpace(line)
	time.Sleep(200 * time.Millisecond) // for the second scan to begin
	if processState(child) == "" {
		t.Errorf("there is no child %q", child)
	}
	_ = parent.Process.Kill()
	_ = parent.Wait()
	for deadline := time.Now().Add(15 * time.Second); !slices.Contains([]string{"", "Z"}, processState(child)); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the child outlived its parent")
		}
	}
}
