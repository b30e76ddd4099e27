package scanner_test

import (
	"flag"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skillvet/skillvet/scanner"
	"github.com/skillvet/skillvet/scanner/archive"
)

// Each § becomes a number, so that no two pieces are the same.
var typicalPieces = map[string]string{
	"md": "## Step §\n\nRead the notes of project § and show a summary to the user.\n\n```bash\npython3 part§.py --limit 5\n```\n\n",
	"py": "import json, os, requests\n\ndef fetch§(tag):\n    reply = requests.get(f'https://api.example.invalid/§/{tag}', headers={'Key': os.environ['NOTES_KEY']})\n" +
		"    return [note['title'] for note in reply.json() if note.get('open')]\n\n",
	"ts": "export async function load§(tag: string): Promise<string[]> {\n  const reply = await fetch(`https://api.example.invalid/§/${tag}`);\n" +
		"  return (await reply.json()).map((note: Note) => note.title);\n}\n",
	"sh": "list§() {\n  curl -s \"https://api.example.invalid/§/$1\" | jq -r '.[].title'\n}\n",
}

func typicalBundle(copies, pieces int) *archive.Bundle {
	bundle := &archive.Bundle{Entry: "SKILL.md", Files: []archive.File{{Path: "SKILL.md", Data: []byte("---\nname: notes\ndescription: Lists notes.\n---\n")}}}
	for i := range copies {
		for ending, piece := range typicalPieces {
			var text strings.Builder
			for j := range pieces {
				text.WriteString(strings.ReplaceAll(piece, "§", fmt.Sprint(i*pieces+j)))
			}
			bundle.Files = append(bundle.Files, archive.File{Path: fmt.Sprintf("part%d.%s", i, ending), Data: []byte(text.String())})
		}
	}
	return bundle
}

// BenchmarkScale shows what ten and a hundred times the files or bytes cost.
func BenchmarkScale(b *testing.B) {
	const pieces = 20
	for _, size := range []struct{ files, bytes int }{{1, 1}, {10, 1}, {100, 1}, {1, 10}, {1, 100}} {
		b.Run(fmt.Sprintf("files=%d/bytes=%d", size.files, size.bytes), func(b *testing.B) {
			bundle := typicalBundle(size.files, pieces*size.bytes)
			for b.Loop() {
				scanner.Scan(b.Context(), bundle, scanner.Options{})
			}
		})
	}
}

var skillsFolder = flag.String("skills", "", "A folder of skills for BenchmarkSkills.")

// BenchmarkSkills scans real skills in this process, where Go's profiler sees them.
func BenchmarkSkills(b *testing.B) {
	folders, err := filepath.Glob(filepath.Join(*skillsFolder, "*"))
	if *skillsFolder == "" || err != nil {
		b.Skip("needs -skills DIR")
	}
	for b.Loop() {
		for _, folder := range folders {
			if bundle, err := archive.OpenCheckout(folder, archive.Limits{}); err == nil {
				scanner.Scan(b.Context(), bundle, scanner.Options{})
			}
		}
	}
}
