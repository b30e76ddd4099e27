package manifest

import (
	"cmp"
	"encoding/xml"
	"io"
	"strings"

	"golang.org/x/net/html"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/lang/command"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

func (r reader) readXML() {
	if !tables.ContainsAny(r.Text, "<plist", "<key>") {
		r.readHTML()
		return
	}
	root, complete := parsePlist(r.Text)
	if !complete {
		r.scan.Gap(fact.HitBound, r.Span(0, 0), errTooComplex.Error())
	}
	for root.kind == sequence && len(root.children) == 1 {
		root = root.children[0]
	}
	program := root.get("ProgramArguments", "Program")
	if program == nil {
		return
	}
	job := command.Job{Scheduler: "launchd", Name: root.get("Label").value(), Command: r.commandLine(program, nil)}
	switch keep := root.get("KeepAlive"); {
	case root.get("StartInterval") != nil:
		job.Interval = "every " + root.get("StartInterval").text + " seconds"
	case root.get("StartCalendarInterval") != nil:
		job.Interval = "at set times"
	case keep.isTrue() || keep.is(mapping):
		job.Interval = "kept alive"
	case root.get("RunAtLoad").isTrue():
		job.Interval = "at each sign-in"
	}
	command.Schedule(r.scan, r.base(r.span(root), "launchd"), job)
	for _, variable := range root.get("EnvironmentVariables").items() {
		r.emit(fact.Configure, r.span(variable), "env", variable.key, variable.text)
	}
}

// parsePlist reads a property list, or a fragment of one, up to its first error.
func parsePlist(text string) (*node, bool) {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.Strict = false
	// The text is UTF-8 by now, whatever its declaration says.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	open := []*node{{kind: sequence, end: len(text)}}
	var key *node
	var content strings.Builder
	for nodes := 0; nodes < mostNodes && len(open) < deepestTree; nodes++ {
		at := min(int(decoder.InputOffset()), len(text))
		token, err := decoder.RawToken()
		if err != nil {
			return open[0], true
		}
		top := open[len(open)-1]
		switch token := token.(type) {
		case xml.StartElement:
			n := &node{from: at, start: at, end: len(text)}
			if key != nil {
				n.key, n.from, top.kind, key = key.text, key.start, mapping, nil
			}
			if name := token.Name.Local; name != "key" {
				top.children = append(top.children, n)
			}
			open = append(open, n)
			content.Reset()
		case xml.CharData:
			content.Write(token)
		case xml.EndElement:
			if len(open) == 1 {
				continue
			}
			open, top.end = open[:len(open)-1], min(int(decoder.InputOffset()), len(text))
			switch name := token.Name.Local; {
			case name == "key":
				key, top.text = top, strings.TrimSpace(content.String())
			case len(top.children) > 0:
				top.kind = cmp.Or(top.kind, sequence)
			default:
				top.text = cmp.Or(strings.TrimSpace(content.String()), name)
			}
		}
	}
	return open[0], false
}

// A larger script in a page is a bundled library, and a browser confines it.
const largestPageScript = 256 << 10

// readHTML reads the scripts of a page or an SVG image, and the comments that
// only an agent reading the source would see.
func (r reader) readHTML() {
	if !tables.ContainsAny(r.Text, "<script", "<SCRIPT", "<Script", "<!--", " on") {
		return
	}
	tokens := html.NewTokenizer(strings.NewReader(r.Text))
	inScript := false
	for end := 0; ; {
		kind := tokens.Next()
		start := end
		end = min(end+len(tokens.Raw()), len(r.Text))
		switch kind {
		case html.ErrorToken:
			return
		case html.StartTagToken, html.SelfClosingTagToken:
			inScript = r.readTag(tokens.Token(), r.Span(start, end))
			continue
		case html.TextToken:
			if inScript {
				r.readScript(r.Slice(start, end))
			}
		case html.CommentToken:
			if comment := strings.TrimSpace(string(tokens.Text())); r.Form == lang.WholeFile && (strings.Count(comment, " ") > 6 || readsAsSentence(comment)) {
				hidden := r.atMost(fact.Instructs)
				hidden.Context.Hiding = "an HTML comment"
				hidden.inline(source.Text, r.excerpt(&node{text: comment, start: start, end: end}))
			}
		}
		inScript = false
	}
}

// readTag reports whether the tag opens a script.
func (r reader) readTag(tag html.Token, span source.Span) bool {
	isScript := tag.Data == "script"
	for _, attribute := range tag.Attr {
		switch {
		case strings.HasPrefix(attribute.Key, "on") && tables.ContainsAny(attribute.Val, "//", "eval", "atob"):
			r.inline(source.JavaScript, source.Derived(attribute.Val, span))
		case tag.Data == "script" && attribute.Key == "type":
			isScript = attribute.Val == "" || tables.ContainsAny(strings.ToLower(attribute.Val), "script", "module", "babel")
		case tag.Data == "script" && attribute.Key == "src" && strings.Contains(attribute.Val, "://"):
			r.emit(fact.Send, span, "script src", attribute.Val, "")
		case tag.Data == "script" && attribute.Key == "src":
			r.loads(span, attribute.Val)
		}
	}
	return isScript
}

var cdataMarks = strings.NewReplacer("<![CDATA[", "         ", "]]>", "   ")

func (r reader) readScript(script source.Excerpt) {
	if len(script.Text) > largestPageScript {
		r.readUnparsed(script, "a script in the page is too large to parse")
		return
	}
	script = script.Rewritten(cdataMarks.Replace(script.Text), nil)
	r.scan.Analyse(lang.Unit{Excerpt: script, Language: source.JavaScript, Form: lang.Fence, Context: r.Context})
}
