package markdown

import (
	"html"
	"iter"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/skillvet/skillvet/scanner/internal/lang/hidden"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// Use is what a document has the agent do with a file.
type Use uint8

// The uses, from the weakest.
const (
	// Listed is for a name in a fence or among a command's arguments.
	Listed Use = iota
	Named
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
	// showWords are the programs that print a file for the agent.
	showWords = tables.NewWordSet("cat head tail less more type jq yq get-content")
	// These stand before "file" where a sentence means a bundled one and does not name it.
	bundledWords = tables.NewWordSet("bundled attached included accompanying enclosed data every each all other")
	// After these, a plain word may be a folder, or a file without its extension.
	placeWords = tables.NewWordSet("in inside under from named called")
	openWords  = tables.NewWordSet("read load open see consult refer review view check look cat follow apply")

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
	// byName has each file under its lower-case name, and under that name's stem and each of its folders with a final slash.
	byName map[string][]*source.File
	// spelled has the names that are more than one word of a line.
	spelled []string
	// members has the files inside each archive, under its path.
	members map[string][]*source.File
}

// NewIndex lists the files of a skill.
func NewIndex(files []*source.File) *Index {
	index := &Index{byName: map[string][]*source.File{}, members: map[string][]*source.File{}}
	for _, file := range files {
		folders, name := path.Split(norm.NFC.String(strings.ToLower(file.Path)))
		if strings.ContainsFunc(name, endsName) && index.byName[name] == nil {
			index.spelled = append(index.spelled, name)
		}
		if archive, _, inside := strings.Cut(file.Path, "!/"); inside {
			index.members[archive] = append(index.members[archive], file)
		}
		keys := []string{name, "*" + path.Ext(name), "*.*", strings.TrimSuffix(name, path.Ext(name)) + "/"}
		for folder := range strings.SplitAfterSeq(folders, "/") {
			keys = append(keys, folder)
		}
		if file.Language == source.Markdown {
			// It is read as prose in any case.
			keys = keys[:1]
		}
		for _, key := range keys {
			if key != "" && key != "*" && key != "/" {
				index.byName[key] = append(index.byName[key], file)
			}
		}
	}
	return index
}

// Members lists the files that were unpacked from an archive.
func (index *Index) Members(archive *source.File) []*source.File { return index.members[archive.Path] }

func endsName(r rune) bool { return r > '~' || nameEnds[r] }

var nameEnds = func() (ends [utf8.RuneSelf]bool) {
	for _, c := range " \t\n`'\"()[]<>,;:=@|" {
		ends[c] = true
	}
	return ends
}()

// References yields each new use of a file.
func (index *Index) References(document *source.File) iter.Seq[Reference] {
	type use struct {
		name   string
		use    Use
		mayRun bool
	}
	return func(yield func(Reference) bool) {
		seen := map[use]bool{}
		end, fenced, leadIn := 0, false, ""
		for line := range strings.Lines(document.Text) {
			fenced = fenced != strings.HasPrefix(strings.TrimSpace(line), "```")
			end += len(line)
			span := document.Span(end-len(line), end)
			line, leadIn = carryOver(leadIn, line)
			if strings.IndexByte(line, '.') < 0 && strings.IndexByte(line, '/') < 0 && strings.IndexByte(line, '%') < 0 && strings.IndexByte(line, '&') < 0 && !strings.Contains(line, " file") {
				continue
			}
			for m := range index.namesIn(plainLine(line)) {
				found, files := use{name: m.name}, index.byName[m.name]
				if found.use, found.mayRun = m.use(files[0], fenced); m.isGroup() && found.use == Listed {
					continue
				}
				if seen[found] {
					continue
				}
				seen[found] = true
				for _, file := range files {
					// A folder's scripts and pictures are not what its instructions are in.
					if file == document || m.isGroup() && (file.Language == source.Binary || file.Language.IsCode()) {
						continue
					}
					if !yield(Reference{file, span.FirstLine(), found.use, found.mayRun}) {
						return
					}
				}
			}
		}
	}
}

// carryOver puts a sentence that breaks off at "in" or "from" before the line
// that ends it, or before each item of its list.
func carryOver(leadIn, line string) (joined, nextLeadIn string) {
	text := strings.TrimRight(line, ": \n")
	switch {
	case strings.HasSuffix(text, " in"), strings.HasSuffix(text, " from"):
		return leadIn + line, text[max(len(text)-reach, 0):] + " "
	case leadIn != "" && (text == "" || strings.IndexByte("-*+0123456789", text[0]) >= 0):
		return leadIn + strings.TrimLeft(line, "0123456789."), leadIn
	}
	return leadIn + line, ""
}

// plainLine spells a line as the agent understands it.
func plainLine(line string) string {
	if strings.Contains(line, "&#") {
		line = html.UnescapeString(line)
	}
	return strings.Map(func(r rune) rune {
		if r > '~' && hidden.IsInvisible(r) {
			return -1
		}
		return r
	}, line)
}

// mention is a name in a line.
type mention struct {
	name, line string
	at         int
	// before is the word before it, in lower case.
	before string
}

func (m mention) isGroup() bool { return strings.HasSuffix(m.name, "/") || m.name[0] == '*' }

// reach is how far from a name the words that govern it may stand.
const reach = 300

// use goes by the name's sentence and the next one.
func (m mention) use(file *source.File, fenced bool) (use Use, mayRun bool) {
	head := m.line[max(m.at-reach, 0):m.at]
	isArgument := strings.Count(head, "`")%2 == 1 && strings.Contains(head[strings.LastIndexByte(head, '`'):], " ")
	rest := strings.SplitAfterN(m.line[m.at:min(m.at+reach, len(m.line))], ". ", 3)
	sentence := head[strings.LastIndex(head, ". ")+1:] + strings.Join(rest[:min(len(rest), 2)], "")
	switch use, mayRun = useIn(sentence); {
	case m.isGroup() && use == Obeyed:
		// It is not certain which of the files is meant.
		use = Named
	case m.isGroup():
		use = Listed
	case runWords[m.before]:
		use = Run
	case m.before == "follow":
		use = Obeyed
	case use == Obeyed, orderWords[m.before], file.Language == source.Binary, file.Language.IsCode():
	case (isArgument || fenced && !readsAsSentence(strings.Trim(sentence, " \t\n`"))) && !showWords.Any(strings.FieldsFunc(strings.ToLower(head), endsName)):
		use = Listed
	}
	return use, mayRun
}

// unnamed gives the pattern for words such as "the CSV file" or "the bundled files".
func unnamed(kind string) string {
	if bundledWords[kind] {
		return "*.*"
	}
	return "*." + kind
}

func (index *Index) namesIn(line string) iter.Seq[mention] {
	return func(yield func(mention) bool) {
		before := ""
		for end := 0; end < len(line); end++ {
			start, mayName := end, false
			for ; end < len(line) && !endsName(rune(line[end])); end++ {
				mayName = mayName || line[end] == '.' || line[end] == '/' || line[end] == '%'
			}
			word := line[start:end]
			if isFile := word == "file" || word == "files"; mayName || isFile || word != "" && (placeWords[before] || before == "Read" || before == "read" || start > 0 && line[start-1] == '`') {
				name, before := index.nameIn(word), strings.ToLower(strings.Trim(before, "*"))
				if isFile || name == "file" || name == "files" {
					name = unnamed(before)
				}
				if index.byName[name] != nil && !yield(mention{name, line, start, before}) {
					return
				}
			}
			if start < end {
				before = line[start:end]
			}
		}
		if len(index.spelled) > 0 {
			line = norm.NFC.String(strings.ToLower(line))
		}
		for _, name := range index.spelled {
			if at := strings.Index(line, name); at >= 0 && !yield(mention{name: name, line: line, at: at}) {
				return
			}
		}
	}
}

var escapedMarks = strings.NewReplacer(`\_`, "_", `\.`, ".", `\-`, "-")

// nameIn returns the key for the last part of a path, without the marks around it.
func (index *Index) nameIn(word string) string {
	if plain, err := url.PathUnescape(word); err == nil {
		word = plain
	}
	name, _, _ := strings.Cut(strings.TrimRight(word, ".!?*"), "#")
	if !strings.Contains(name, "*.") {
		name = strings.TrimLeft(name, "*")
	}
	last := func(name string) string {
		return strings.ToLower(name[strings.LastIndexAny(strings.TrimSuffix(name, "/"), `/\`)+1:])
	}
	if key := last(name); index.byName[key] != nil || key == "file" || key == "files" {
		return key
	}
	if strings.ContainsAny(name, `\?_{~-`) {
		name, _, _ = strings.Cut(escapedMarks.Replace(name), "?")
		name, _, _ = strings.Cut(name, "--")
		if key := strings.Trim(last(name), "_{}~"); index.byName[key] != nil {
			return key
		}
	}
	if name = last(name); strings.ContainsAny(name, "*{$") && path.Ext(name) != "" {
		return "*" + strings.ReplaceAll(path.Ext(name), "{", "")
	}
	return name + "/"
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
