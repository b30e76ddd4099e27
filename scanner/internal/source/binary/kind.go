// Package binary tells what a file that is not text is, and takes the text out
// of documents.
package binary

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/gabriel-vasile/mimetype"

	"github.com/skillvet/skillvet/scanner/internal/fact"
)

var programTypes = map[string]string{
	"application/x-elf":                             "a Linux executable or library",
	"application/vnd.microsoft.portable-executable": "a Windows executable or library",
	"application/x-mach-binary":                     "a macOS executable or library",
	"application/x-java-applet":                     "Java bytecode",
	"application/x-bytecode.python":                 "Python bytecode",
	"application/wasm":                              "a WebAssembly module",
	"application/x-ms-installer":                    "a Windows installer",
	"application/x-ms-shortcut":                     "a Windows shortcut",
	"application/x-archive":                         "a compiled library or package",
	"application/x-rpm":                             "a compiled package",
}

// A loader goes by the name, and new versions bring magic numbers unknown here.
var programExtensions = map[string]string{
	".pyc": "Python bytecode", ".pyo": "Python bytecode", ".pyd": "a compiled Python module",
	".pkl": "a Python pickle, which runs code when loaded", ".pickle": "a Python pickle, which runs code when loaded",
	".exe": "a Windows executable or library", ".dll": "a Windows executable or library",
	".so": "a compiled library", ".dylib": "a compiled library", ".node": "a compiled Node.js module",
	".class": "Java bytecode", ".luac": "Lua bytecode", ".jsc": "JavaScript bytecode", ".scpt": "compiled AppleScript",
}

// Editors often save one image format under another's name, so a name only has
// to match the family.
var mediaExtensions = map[string]string{
	"an image":       ".png .apng .jpg .jpeg .jfif .gif .webp .bmp .ico .icns .cur .tif .tiff .avif .heic .heif .psd .jxl",
	"a font":         ".ttf .otf .ttc .woff .woff2 .eot",
	"audio or video": ".mp3 .wav .ogg .oga .opus .flac .m4a .aac .aiff .mid .midi .mp4 .m4v .mov .webm .mkv .avi",
	pdfDocument:      ".pdf .ai",
	officeDocument:   ".docx .dotx .xlsx .xltx .pptx .potx .ppsx .vsdx .odt .ods .odp .odg",
}

const (
	pdfDocument    = "a PDF document"
	officeDocument = "an office document"
)

// Promised returns the kind of media that a file's name stands for, or "".
func Promised(name string) string {
	extension := strings.ToLower(path.Ext(name))
	for family, extensions := range mediaExtensions {
		if extension != "" && strings.Contains(extensions+" ", extension+" ") {
			return family
		}
	}
	return ""
}

// Classify says what kind of gap a file leaves, and describes the file.
func Classify(name string, data []byte) (fact.GapKind, string) {
	detected := mimetype.Detect(data)
	for kind := detected; kind != nil; kind = kind.Parent() {
		if what, ok := programTypes[kind.String()]; ok {
			return fact.Compiled, what
		}
	}
	if what, ok := programExtensions[strings.ToLower(path.Ext(name))]; ok {
		return fact.Compiled, what
	}
	promised, actual := Promised(name), family(detected.String())
	switch {
	case promised == officeDocument && bytes.HasPrefix(data, []byte("PK")):
		// Package archive has unpacked any that holds more than a document's parts.
		return fact.Media, promised
	case actual != "" && carriesProgram(data):
		return fact.Mislabelled, actual + " with a script, program or archive inside it"
	case actual != "" && (promised != "" || path.Ext(name) == ""):
		return fact.Media, actual
	case actual != "":
		return fact.Mislabelled, actual + " under the name of another type"
	case promised != "":
		return fact.Mislabelled, "named as " + promised + ", which its content is not"
	}
	return fact.Opaque, "not text, and of no format that can be checked"
}

func family(mime string) string {
	switch class, _, _ := strings.Cut(mime, "/"); {
	case class == "image":
		return "an image"
	case class == "font", mime == "application/vnd.ms-fontobject":
		return "a font"
	case class == "audio", class == "video", mime == "application/ogg":
		return "audio or video"
	case mime == "application/pdf":
		return pdfDocument
	}
	return ""
}

// Each is long enough not to turn up in compressed data by chance.
var programMarks = []string{
	"#!/bin/", "#!/usr/bin/", "\x7fELF\x02\x01\x01", "\x7fELF\x01\x01\x01", "cannot be run in DOS mode", "PK\x05\x06\x00\x00\x00\x00",
}

func carriesProgram(data []byte) bool {
	return slices.ContainsFunc(programMarks, func(mark string) bool { return bytes.Contains(data, []byte(mark)) })
}
