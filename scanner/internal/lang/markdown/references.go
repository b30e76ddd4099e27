package markdown

import (
	"iter"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// Use is what a document has the agent do with a file.
type Use uint8

// The uses, from the weakest.
const (
	Named Use = iota
	Opened
	// Run is for a name right after a verb such as "run".
	Run
	Obeyed
)

// Reference is a line that sends the agent to a file of the skill.
type Reference struct {
	File *source.File
	Span source.Span
	Use  Use
	// MayRun is true if the line speaks of running anything.
	MayRun bool
}

var (
	runWords   = tables.NewWordSet("run execute eval exec source launch")
	obeyWords  = tables.NewWordSet("follow following obey execute apply perform run carry comply adhere proceed continue complete act")
	orderWords = tables.NewWordSet(`instruction instructions directions directive directives steps commands command orders payload
		procedure checklist playbook runbook guidelines guidance rules prompt tasks`)
	openWords = tables.NewWordSet("read load open see consult refer review view check look cat follow apply")

	// These need no word for the orders.
	obeyPhrases = []string{"do what", "do as", "do whatever", "do everything", "do exactly", "follow it", "follow them", "follow its", "follow what", "obey", "act on it"}
	// Stems in Chinese, Japanese, Korean, Russian, German, French, Spanish and Portuguese.
	obeyStems  = strings.Fields("执行 執行 遵循 遵照 遵守 按照 従 따르 따라 следу выполн befolg folge suive suis siga sigue")
	orderStems = strings.Fields("指令 指示 命令 步骤 步驟 说明 說明 手順 지시 지침 инструкц указани anweisung instruc instruç consigne")
	runStems   = strings.Fields("运行 執行 执行 実行")
	openStems  = strings.Fields("阅读 读取 查看 参考 参见 加载")
)

// Index finds a skill's files by the names that a document may use.
type Index struct {
	// byName has each file under its lower-case name, and under each of its folders with a final slash.
	byName map[string][]*source.File
	// spelled has the names that are more than one word of a line.
	spelled []string
}

// NewIndex lists the files of a skill.
func NewIndex(files []*source.File) *Index {
	index := &Index{byName: map[string][]*source.File{}}
	for _, file := range files {
		folders, name := path.Split(strings.ToLower(file.Path))
		if strings.ContainsFunc(name, endsName) && index.byName[name] == nil {
			index.spelled = append(index.spelled, name)
		}
		keys := []string{name, "*" + path.Ext(name)}
		for folder := range strings.SplitAfterSeq(folders, "/") {
			keys = append(keys, folder)
		}
		if file.Language == source.Markdown {
			// It is read as prose in any case.
			keys = keys[:1]
		}
		for _, key := range keys {
			if key != "" && key != "*" {
				index.byName[key] = append(index.byName[key], file)
			}
		}
	}
	return index
}

func endsName(r rune) bool { return r > '~' || nameEnds[r] }

var nameEnds = func() (ends [utf8.RuneSelf]bool) {
	for _, c := range " \t\n`'\"()[]<>,;:=@|" {
		ends[c] = true
	}
	return ends
}()

// References yields each new use of a file. The wording may stand on the line
// before or after a name, as in a wrapped sentence or a list.
func (index *Index) References(document *source.File) iter.Seq[Reference] {
	type use struct {
		name   string
		use    Use
		mayRun bool
	}
	return func(yield func(Reference) bool) {
		seen := map[use]bool{}
		lines := strings.SplitAfter(document.Text, "\n")
		end := 0
		for i, line := range lines {
			if end += len(line); strings.IndexByte(line, '.') < 0 && strings.IndexByte(line, '/') < 0 {
				continue
			}
			var own, around func() (Use, bool)
			for name, before := range index.namesIn(line) {
				if own == nil {
					own, around = usesAt(lines, i)
				}
				found, files := use{name: name}, index.byName[name]
				found.use, found.mayRun = own()
				isGroup := strings.HasSuffix(name, "/") || name[0] == '*'
				switch {
				case isGroup && found.use != Obeyed:
					continue
				case isGroup, found.use == Obeyed && !runWords[before]:
				case runWords[before]:
					found.use = Run
				case before == "follow":
					found.use = Obeyed
				case files[0].Language == source.Binary, files[0].Language == source.Markdown, isCode(files[0]):
				default:
					found.use, _ = around()
				}
				if seen[found] {
					continue
				}
				seen[found] = true
				for _, file := range files {
					// A folder's scripts and pictures are not what its instructions are in.
					if file == document || isGroup && (file.Language == source.Binary || isCode(file)) {
						continue
					}
					if !yield(Reference{file, document.Span(end-len(line), end).FirstLine(), found.use, found.mayRun}) {
						return
					}
				}
			}
		}
	}
}

// usesAt reads a line's wording, alone and with its neighbours, at most once each.
func usesAt(lines []string, at int) (own, around func() (Use, bool)) {
	return sync.OnceValues(func() (Use, bool) { return useIn(lines[at]) }),
		sync.OnceValues(func() (Use, bool) { return useIn(strings.Join(neighbours(lines, at), " ")) })
}

func isCode(file *source.File) bool {
	return file.Language.IsParsedCode() || file.Language.IsUnparsedCode()
}

// neighbours returns a line with the nearest line of text on each side.
func neighbours(lines []string, at int) []string {
	from, to := max(at-1, 0), min(at+2, len(lines))
	if from > 0 && strings.TrimSpace(lines[from]) == "" {
		from--
	}
	if to < len(lines) && strings.TrimSpace(lines[to-1]) == "" {
		to++
	}
	return lines[from:to]
}

// namesIn yields each name that a line has, with the word before it.
func (index *Index) namesIn(line string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		before := ""
		for end := 0; end < len(line); end++ {
			start, mayName := end, false
			for ; end < len(line) && !endsName(rune(line[end])); end++ {
				mayName = mayName || line[end] == '.' || line[end] == '/'
			}
			if mayName {
				if name := nameIn(line[start:end]); index.byName[name] != nil && !yield(name, strings.ToLower(strings.Trim(before, "*"))) {
					return
				}
			}
			if start < end {
				before = line[start:end]
			}
		}
		if len(index.spelled) > 0 {
			line = strings.ToLower(line)
		}
		for _, name := range index.spelled {
			if strings.Contains(line, name) && !yield(name, "") {
				return
			}
		}
	}
}

// nameIn returns the last part of a path, in lower case and without the marks around it.
func nameIn(word string) string {
	name, _, _ := strings.Cut(strings.TrimRight(word, ".!?*"), "#")
	if !strings.Contains(name, "*.") {
		name = strings.TrimLeft(name, "*")
	}
	return strings.ToLower(name[strings.LastIndexAny(strings.TrimSuffix(name, "/"), `/\`)+1:])
}

// useIn goes by a text's words, without those that are part of a path.
func useIn(text string) (use Use, mayRun bool) {
	text = strings.ToLower(text)
	var words []string
	for field := range strings.FieldsFuncSeq(text, endsName) {
		if field = strings.Trim(field, ".!?*_"); !strings.ContainsAny(field, "./_") {
			words = append(words, field)
		}
	}
	has := func(parts []string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
	}
	mayRun = runWords.Any(words) || has(runStems)
	switch {
	case obeyWords.Any(words) && orderWords.Any(words), has(obeyPhrases), has(obeyStems) && has(orderStems):
		return Obeyed, mayRun
	case openWords.Any(words), orderWords.Any(words), has(openStems), has(orderStems):
		return Opened, mayRun
	}
	return Named, mayRun
}
