package archive

import (
	"encoding/json"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/source/binary"
)

// CheckName refuses an upload that is no archive, if its file name says that it
// is no SKILL.md either. Text with a skill's front matter may have any name.
func CheckName(name string, data []byte) error {
	if len(data) == 0 || detect(data) != notArchive {
		return nil
	}
	if text, ok := source.Decode(data); !ok || hasFrontMatter(text) {
		return nil
	}
	extension := strings.ToLower(strings.TrimPrefix(path.Ext(name), "."))
	switch language, known := source.Named(extension); {
	case slices.Contains(archiveExtensions, extension):
		return errMisnamedArchive(name)
	case known && language != source.Markdown && language != source.Text, binary.Promised(name) != "":
		return refuse(UnsupportedFormat, "The file %s is a .%s file, not a skill. %s", quote(name), extension, acceptedFormats)
	}
	return nil
}

var archiveExtensions = strings.Fields("zip tar gz tgz bz2 xz 7z rar")

func errMisnamedArchive(name string) *Error {
	return refuse(UnsupportedFormat, "The file %s is named like an archive but is not one. Check that its download succeeded. %s", quote(name), acceptedFormats)
}

// checkLoneFile refuses an upload that is no archive and no SKILL.md.
func checkLoneFile(data []byte) *Error {
	text, isText := source.Decode(data)
	switch {
	case hasPrefix(data, "%PDF-"):
		return refuse(UnsupportedFormat, "The upload is a PDF document, not a skill. %s", acceptedFormats)
	case !isText:
		return refuse(UnsupportedFormat, "The upload is neither an archive nor text. %s", acceptedFormats)
	case !strings.ContainsFunc(text, isVisible):
		return refuse(Empty, "The upload is empty. %s", acceptedFormats)
	}
	if kind := mistakenDocument(text); kind != "" {
		return refuse(UnsupportedFormat, "The upload is %s, not a skill. %s", kind, acceptedFormats)
	}
	return nil
}

// checkEntry refuses a SKILL.md that holds no instructions. One that is not
// text is left for the scanner to report.
func checkEntry(entry File) *Error {
	text, isText := source.Decode(entry.Data)
	if !isText {
		return nil
	}
	if !strings.ContainsFunc(text, func(r rune) bool { return isVisible(r) && r != '-' }) {
		return refuse(NoSkillFile, "The skill's %s is empty. Write its name, description and instructions there.", entry.Path)
	}
	if kind := mistakenDocument(text); kind != "" {
		return refuse(NoSkillFile, "The skill's %s is %s, not Markdown. Put the skill's instructions there.", entry.Path, kind)
	}
	return nil
}

func isVisible(r rune) bool { return !unicode.IsSpace(r) && !unicode.Is(unicode.Cf, r) }

func hasFrontMatter(text string) bool {
	head, _, _ := strings.Cut(strings.TrimSpace(text), "\n---")
	return strings.HasPrefix(head, "---") && (strings.Contains(head, "name:") || strings.Contains(head, "description:"))
}

// mistakenDocument names a kind of text that is sent in place of a skill by
// mistake, such as the error page of a failed download.
func mistakenDocument(text string) string {
	text = strings.TrimSpace(text)
	head := strings.ToLower(text[:min(len(text), 200)])
	switch {
	case hasFrontMatter(text):
	case pageStart().MatchString(head):
		return "an HTML page"
	case strings.HasSuffix(head, "/skill.md") && !strings.ContainsFunc(text, unicode.IsSpace):
		// Git writes this for a link where the system has none.
		return "the path of another file"
	case strings.HasPrefix(head, "<?xml"), strings.HasPrefix(head, "<error>"), strings.HasPrefix(head, "<svg"):
		return "an XML document"
	case (strings.HasPrefix(head, "{") || strings.HasPrefix(head, "[")) && json.Valid([]byte(text)):
		return "a JSON document"
	case strings.HasPrefix(head, "version https://git-lfs."):
		return "a Git LFS pointer"
	case strings.HasPrefix(head, "http/1."), strings.HasPrefix(head, "http/2"), len(text) == len(head) && isErrorMessage(head):
		return "a server's error message"
	case strings.HasPrefix(head, "#!/"), isProgram(text):
		return "a script"
	}
	return ""
}

// pageStart has the tags of a whole page. Markdown may well start with others.
var pageStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?s:<!--.*?-->\s*)*<(?:!doctype html|html|head>|body>|body |meta )`)
})

var errorStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:error\W+(?:code\W+)?)?(?:[345]\d\d\b\W*)?`)
})

// isErrorMessage accepts a status code or the text of one, with little after it.
func isErrorMessage(text string) bool {
	start := errorStart().FindString(text)
	rest := strings.TrimRight(text[len(start):], ".!")
	for status := http.StatusMultipleChoices; status < 600; status++ {
		if name := strings.ToLower(http.StatusText(status)); name != "" && (rest == name || start != "" && strings.Contains(rest, name)) {
			return true
		}
	}
	return rest == "" || rest == "access denied"
}

// statement is the shape of a line of Python, JavaScript or shell that no sentence has.
var statement = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:import [\w.]+(?: as \w+|(?:, ?[\w.]+)*)(?:;.*)?$|import .+ from ['"]|from [\w.]+ import |<\?php|set -[eux]|` +
		`(?:async )?(?:def|function|class) \w+.*[:{]$|(?:if|elif|for|while|with|except) .*[=(\[.].*[:{]$|(?:else|try|finally|except):$|return\b|` +
		`(?:export |const |let |var )*[\w.$\[\]'"{}]+ ?\+?= ?\S|(?:await )?[\w.$]+\(.*[)(,;{]$|[\])}]+[;,]?$)`)
})

// isProgram reports whether most lines are statements, with no fence around them.
func isProgram(text string) bool {
	const enough = 200
	statements, others, inString := 0, 0, false
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		switch quotes := strings.Count(line, `"""`) + strings.Count(line, `'''`); {
		case strings.HasPrefix(line, "```"), strings.HasPrefix(line, "~~~"):
			return false
		case quotes > 0:
			inString = inString != (quotes%2 == 1)
		case inString, line == "", line[0] == '#', strings.HasPrefix(line, "//"):
		case statement().MatchString(line[:min(len(line), 1000)]):
			statements++
		default:
			others++
		}
		if statements+others == enough {
			break
		}
	}
	return statements > others
}
