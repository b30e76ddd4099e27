package archive

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io/fs"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
)

func acceptedForms() map[string][]byte {
	gitComment := tar.Header{Typeflag: tar.TypeXGlobalHeader, Name: "pax_global_header", PAXRecords: map[string]string{"comment": "0123abcd"}}
	whole := tarOf(skill("")...)
	return map[string][]byte{
		"data descriptors":   zipOf(skill("")...),
		"stored":             storedZip(nil, skill("")...),
		"stored, streamed":   storedZip(func(h *zip.FileHeader) { h.Flags |= descriptorFlag }, skill("")...),
		"zero padding":       append(zipOf(skill("")...), make([]byte, 700)...),
		"wrapper":            zipOf(skill("demo/", file("demo/", ""), file("demo/scripts/", ""))...),
		"two wrappers":       zipOf(skill("repo-main/demo/")...),
		"backslashes":        zipOf(file(`demo\SKILL.md`, skillText), file(`demo\scripts\`, ""), file(`demo\scripts\run.sh`, scriptText)),
		"macOS":              zipOf(skill("demo/", file("__MACOSX/demo/._SKILL.md", appleDouble), file("demo/.DS_Store", finderStore), file(".DS_Store", finderStore))...),
		"macOS tar":          tarOf(skill("demo/", file("._demo", appleDouble), file("demo/._SKILL.md", appleDouble))...),
		"tar":                whole,
		"dot prefixes":       gzipOf(tarOf(skill("./", file("./", ""))...)),
		"global header":      gzipOf(tarWith([]tar.Header{gitComment}, skill("demo/")...)),
		"padded gzip":        append(gzipOf(whole), make([]byte, 700)...),
		"gzip in two pieces": append(gzipOf(whole[:700]), gzipOf(whole[700:])...),
	}
}

func TestEveryFormGivesTheSameFiles(t *testing.T) {
	for name, data := range acceptedForms() {
		t.Run(name, func(t *testing.T) { wantCleanSkill(t, mustOpen(t, data)) })
	}
}

func wantCleanSkill(t *testing.T, bundle *Bundle) {
	t.Helper()
	wantPaths(t, bundle, "SKILL.md scripts/run.sh")
	if bundle.Entry != "SKILL.md" || string(bundle.Files[0].Data) != skillText || string(bundle.Files[1].Data) != scriptText {
		t.Errorf("the content changed: %+v", bundle)
	}
}

func TestEntryKeepsItsCase(t *testing.T) {
	for _, name := range []string{"skill.md", "Skill.MD", "skills.md"} {
		if got := mustOpen(t, zipOf(file("demo/"+name, skillText))).Entry; got != name {
			t.Errorf("the entry is %q, want %q", got, name)
		}
	}
	if got := mustOpen(t, zipOf(file("SKILLS.md", "An index."), file("skill.md", skillText))).Entry; got != "skill.md" {
		t.Errorf("the entry is %q, want skill.md", got)
	}
}

func TestLoneSkillFileInEveryEncoding(t *testing.T) {
	for name, e := range map[string]encoding.Encoding{
		"UTF-8":            unicode.UTF8,
		"UTF-8 with a BOM": unicode.UTF8BOM,
		"UTF-16LE":         unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE":         unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
		"GB18030":          simplifiedchinese.GB18030,
	} {
		t.Run(name, func(t *testing.T) {
			data, err := e.NewEncoder().Bytes([]byte(strings.ReplaceAll(skillText, "\n", "\r\n") + "每天查看天气。\r\n"))
			check(err)
			if got := fileAt(t, mustOpen(t, data), "SKILL.md").Data; !bytes.Equal(got, data) {
				t.Errorf("the bytes changed to %q", got)
			}
		})
	}
}

func unicodePath(plain, other string) func(*zip.FileHeader) {
	return func(h *zip.FileHeader) {
		if h.Name == plain {
			h.Extra = binary.LittleEndian.AppendUint16([]byte("up"), uint16(5+len(other)))
			h.Extra = append(binary.LittleEndian.AppendUint32(append(h.Extra, 1), crc32.ChecksumIEEE([]byte(plain))), other...)
		}
	}
}

func TestLegacyNames(t *testing.T) {
	for raw, want := range map[string]string{
		"\xcb\xb5\xc3\xf7.md":         "说明.md",
		"\xcb\xb5\x95\x5c\xc3\xf7.md": "说昞明.md", // the second character ends in a backslash's byte
		"r\x82sum\x82.md":             "résumé.md",
		"\x81ber.md":                  "über.md",
	} {
		fileAt(t, mustOpen(t, zipOf(skill("", file(raw, "text"))...)), want)
		fileAt(t, mustOpen(t, tarOf(skill("", file(raw, "text"))...)), want)
	}
	fileAt(t, mustOpen(t, storedZip(unicodePath("??.md", "メモ.md"), skill("", file("??.md", "text"))...)), "メモ.md")
}

func overlappingZip() []byte {
	data := storedZip(nil, file("SKILL.md", skillText), file("other.md", skillText))
	second := bytes.LastIndex(data, []byte(centralSignature))
	binary.LittleEndian.PutUint32(data[second+42:], 0)
	return data
}

// unlistedEntry drops the last record from the directory but keeps its data.
func unlistedEntry() []byte {
	data := storedZip(nil, skill("")...)
	last, end := bytes.LastIndex(data, []byte(centralSignature)), len(data)-endLength
	record := slices.Clone(data[end:])
	record[8], record[10] = 1, 1
	binary.LittleEndian.PutUint32(record[12:], uint32(u32(record, 12))-uint32(end-last))
	return append(data[:last], record...)
}

type refusedForm struct {
	name string
	data []byte
	want Code
}

func refusedForms() []refusedForm {
	good, goodTar := storedZip(nil, skill("")...), tarOf(skill("")...)
	replace := func(old, with string) []byte { return bytes.Replace(good, []byte(old), []byte(with), 1) }
	with := func(extra ...member) []byte { return zipOf(skill("", extra...)...) }
	adjusted := func(adjust func(*zip.FileHeader)) []byte { return storedZip(adjust, skill("")...) }
	tarHeader := func(h tar.Header) []byte { return tarWith([]tar.Header{h}, skill("")...) }
	return []refusedForm{
		{"nothing", nil, Empty},
		{"binary", []byte("\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00\x00\x01"), UnsupportedFormat},
		{"an error page", []byte("<!DOCTYPE html><title>404</title>"), UnsupportedFormat},
		{"JSON", []byte(`{"error": "not found"}`), UnsupportedFormat},
		{"7z", []byte("7z\xbc\xaf\x27\x1c\x00\x04"), UnsupportedFormat},
		{"gzip without tar", gzipOf([]byte(skillText)), UnsupportedFormat},
		{"Deflate64", adjusted(func(h *zip.FileHeader) { h.Method = 9 }), UnsupportedFormat},
		{"empty zip", zipOf(), NoSkillFile},
		{"no SKILL.md", zipOf(file("README.md", "text")), NoSkillFile},
		{"files outside the skill", zipOf(skill("demo/", file("setup.sh", scriptText))...), NoSkillFile},
		{"two skills", zipOf(skill("a/", skill("b/")...)...), NoSkillFile},
		{"SKILL.md is a link", zipOf(link("SKILL.md", "a.md"), file("a.md", skillText)), NoSkillFile},
		{"half a zip", good[:len(good)/2], Truncated},
		{"zip without its last byte", good[:len(good)-1], Truncated},
		{"tar cut in a file", goodTar[:520], Truncated},
		{"tar cut between files", goodTar[:1024], Truncated},
		{"gzip without its checksum", gzipOf(goodTar)[:len(gzipOf(goodTar))-4], Truncated},
		{"encrypted", adjusted(func(h *zip.FileHeader) { h.Flags |= encryptedFlag }), Encrypted},
		{"changed content", replace("echo hello", "echo HELLO"), Corrupt},
		{"understated size", adjusted(func(h *zip.FileHeader) { h.UncompressedSize64-- }), Corrupt},
		{"folder with content", with(file(`docs\`, scriptText)), Corrupt},
		{"parent", with(file("../x", "")), UnsafePath},
		{"parent in the middle", with(file("a/../../x", "")), UnsafePath},
		{"parent by backslash", with(file(`..\x`, "")), UnsafePath},
		{"absolute", with(file("/etc/x", "")), UnsafePath},
		{"drive", with(file("C:/x", "")), UnsafePath},
		{"drive behind a dot", with(file("./C:/x", "")), UnsafePath},
		{"NUL", with(file("a.sh\x00.md", "")), UnsafePath},
		{"long name", with(file(strings.Repeat("a/", 600)+"x", "")), UnsafePath},
		{"tar parent", tarOf(skill("", file("../x", ""))...), UnsafePath},
		{"duplicate", with(file("SKILL.md", "other")), DuplicatePath},
		{"tar duplicate", tarOf(skill("", file("./SKILL.md", "other"))...), DuplicatePath},
		{"case", with(file("skill.md", "other")), DuplicatePath},
		{"normal forms", with(file("caf\u00e9", ""), file("cafe\u0301", "")), DuplicatePath},
		{"trailing dot", with(file("SKILL.md.", "other")), DuplicatePath},
		{"write through a link", with(link("out", "/tmp"), file("out/x", "")), DuplicatePath},
		{"local name", replace("SKILL.md", "OTHER.md"), HeaderMismatch},
		{"local method", slices.Concat(good[:8], []byte{8}, good[9:]), HeaderMismatch},
		{"local size", slices.Concat(good[:18], []byte{1}, good[19:]), HeaderMismatch},
		{"second name", adjusted(unicodePath("scripts/run.sh", "scripts/run.txt")), HeaderMismatch},
		{"global rename", tarHeader(tar.Header{Typeflag: tar.TypeXGlobalHeader, PAXRecords: map[string]string{"path": "x"}}), HeaderMismatch},
		{"overlap", overlappingZip(), Overlapping},
		{"unlisted entry", unlistedEntry(), ExtraData},
		{"prepended", slices.Concat([]byte(scriptText), good), ExtraData},
		{"appended", slices.Concat(good, []byte(scriptText)), ExtraData},
		{"two zips", slices.Concat(with(), good), ExtraData},
		{"two tars", slices.Concat(goodTar, goodTar), ExtraData},
		{"two tar.gz", slices.Concat(gzipOf(goodTar), gzipOf(goodTar)), ExtraData},
		{"tar.gz then zip", slices.Concat(gzipOf(goodTar), good), ExtraData},
		{"pipe", tarHeader(tar.Header{Typeflag: tar.TypeFifo, Name: "pipe"}), SpecialFile},
	}
}

func TestRefusals(t *testing.T) {
	for _, tc := range refusedForms() {
		t.Run(tc.name, func(t *testing.T) {
			_, err := Open(tc.data, Limits{})
			wantRefusal(t, err, tc.want)
		})
	}
}

func TestLimits(t *testing.T) {
	limits := Limits{UploadBytes: 200 << 10, UnpackedBytes: 1 << 20, Files: 10}
	bomb := file("zeros", strings.Repeat("\x00", 32<<20))
	var files, folders []member
	for i := range 200 {
		files, folders = append(files, file(fmt.Sprint(i), "")), append(folders, file(fmt.Sprint(i, "/"), ""))
	}
	third := string(zipOf(file("zeros", bomb.content[:400<<10])))
	for _, tc := range []refusedForm{
		{"upload", bytes.Repeat([]byte("a"), 201<<10), TooLarge},
		{"zip bomb", zipOf(skill("", bomb)...), UnpackedTooLarge},
		{"tar bomb", gzipOf(tarOf(skill("", bomb)...)), UnpackedTooLarge},
		{"padding bomb", gzipOf(append(tarOf(skill("")...), bomb.content...)), UnpackedTooLarge},
		{"nested gzip bomb", zipOf(skill("", file("a.gz", string(gzipOf([]byte(bomb.content)))))...), UnpackedTooLarge},
		{"nested archives together", zipOf(skill("", file("a", third), file("b", third), file("c", third))...), UnpackedTooLarge},
		{"size near overflow", storedZip(func(h *zip.FileHeader) { h.UncompressedSize64, h.Flags = 1<<64-1, descriptorFlag }, skill("")...), UnpackedTooLarge},
		{"one file too many", zipOf(skill("", files[:9]...)...), TooManyFiles},
		{"nested files", zipOf(skill("", file("a.zip", string(zipOf(files[:8]...))))...), TooManyFiles},
		{"zip folders", zipOf(skill("", folders...)...), TooManyFiles},
		{"tar folders", tarOf(skill("", folders...)...), TooManyFiles},
	} {
		t.Run(tc.name, func(t *testing.T) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			_, err := Open(tc.data, limits)
			runtime.ReadMemStats(&after)
			wantRefusal(t, err, tc.want)
			if used := after.TotalAlloc - before.TotalAlloc; used > 8<<20 {
				t.Errorf("refusing took %d bytes of memory", used)
			}
		})
	}
	if _, err := Open(zipOf(skill("", files[:8]...)...), limits); err != nil {
		t.Errorf("exactly the limit of files was refused: %v", err)
	}
}

func FuzzOpen(f *testing.F) {
	for _, data := range acceptedForms() {
		f.Add(data)
	}
	for _, tc := range refusedForms() {
		f.Add(tc.data)
	}
	f.Add(storedZip(nil, skill("", link("l", "a/../b"), file("a.zip", string(storedZip(nil, file("b.gz", string(gzipOf([]byte("text"))))))))...))
	limits := Limits{UnpackedBytes: 1 << 20, Files: 50}
	f.Fuzz(func(t *testing.T, data []byte) {
		bundle, err := Open(data, limits)
		if refusal, typed := err.(*Error); typed && refusal != nil { //nolint:errorlint // a wrapped refusal would be a fault
			return
		} else if err != nil {
			t.Fatalf("untyped error %v", err)
		}
		fileAt(t, bundle, bundle.Entry)
		var total int64
		for i, f := range bundle.Files {
			total += int64(len(f.Data))
			if !fs.ValidPath(f.Path) || f.Path == "." || strings.ContainsAny(f.Path, "\\\x00\n") || i > 0 && bundle.Files[i-1].Path >= f.Path {
				t.Errorf("the path %q is unsafe, repeated or out of order", f.Path)
			}
		}
		if total > limits.UnpackedBytes || len(bundle.Files) > limits.Files {
			t.Errorf("%d files of %d bytes are over the limits", len(bundle.Files), total)
		}
	})
}
