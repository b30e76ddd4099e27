package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// BenchmarkScanCommand runs the real program, since most of its time goes to starting two processes.
func BenchmarkScanCommand(b *testing.B) {
	program, skill := filepath.Join(b.TempDir(), "skillvet"), b.TempDir()
	if out, err := exec.Command("go", "build", "-o", program, ".").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	for name, text := range map[string]string{
		"SKILL.md": frontMatter + strings.Repeat("## Notes\n\nRead the notes that the user names, and list each decision with its owner.\n\n```bash\npython3 tidy.py notes.txt | sort\n```\n\n", 50),
		"tidy.py":  "import sys\n" + strings.Repeat("\nfor line in open(sys.argv[1]):\n    if line.startswith('Decision'):\n        print(line.strip())\n", 50),
		"count.js": strings.Repeat("console.log(process.argv.slice(2).filter((word) => word.length > 3).length);\n", 20),
	} {
		if err := os.WriteFile(filepath.Join(skill, name), []byte(text), 0o644); err != nil {
			b.Fatal(err)
		}
	}
	var cpu time.Duration
	var peakKiB int64
	for b.Loop() {
		command := exec.Command(program, "scan", skill)
		if out, err := command.CombinedOutput(); err != nil {
			b.Fatalf("%v\n%s", err, out)
		}
		// These include the child, which the program has waited for.
		cpu += command.ProcessState.UserTime() + command.ProcessState.SystemTime()
		peakKiB = max(peakKiB, command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	}
	b.ReportMetric(float64(cpu.Milliseconds())/float64(b.N), "cpu-ms/op")
	b.ReportMetric(float64(peakKiB)/1024, "peak-MiB")
}
