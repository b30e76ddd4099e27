// Package markdown reads documents: it finds their headings, lists, tables,
// fences and comments, and hands them to package prose in reading order.
package markdown

import (
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/lang/hidden"
	"github.com/skillvet/skillvet/scanner/internal/lang/manifest"
	"github.com/skillvet/skillvet/scanner/internal/prose"
	"github.com/skillvet/skillvet/scanner/internal/prose/extract"
	"github.com/skillvet/skillvet/scanner/internal/source"
)

// An agent reads the raw text, so HTML is left as paragraphs, and a line of
// dashes never turns the sentences above it into a heading.
var blockParser = parser.New(parser.WithDefaultParsers(false), parser.WithBlockParsers(
	util.Prioritized(parser.NewThematicBreakParser(), 200),
	util.Prioritized(parser.NewListParser(), 300),
	util.Prioritized(parser.NewListItemParser(), 400),
	util.Prioritized(parser.NewCodeBlockParser(), 500),
	util.Prioritized(parser.NewATXHeadingParser(), 600),
	util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
	util.Prioritized(parser.NewBlockquoteParser(), 800),
	util.Prioritized(parser.NewParagraphParser(), 1000),
), parser.WithParagraphTransformers(util.Prioritized[parser.ParagraphTransformer](keepRaw{}, 0)))

// rawParagraph has its lines where goldmark does not look for inline markup,
// which would take a third of its time and is never used.
type rawParagraph struct {
	ast.Paragraph
	lines []text.Segment
}

type keepRaw struct{}

func (keepRaw) Transform(paragraph *ast.Paragraph, _ text.Reader, _ parser.Context) {
	raw := &rawParagraph{lines: paragraph.Source()}
	raw.Init(raw)
	paragraph.Parent().ReplaceChild(paragraph, raw)
}

// Analyse is the front end for Markdown and plain text. A unit whose
// Context.Entry is a Schedule is read as the message of that task.
func Analyse(scan *lang.Scan, unit lang.Unit) {
	body := unit.Excerpt
	if unit.Form == lang.WholeFile && unit.Language == source.Markdown {
		start := min(manifest.FrontMatter(scan, unit), len(unit.Text))
		readFrontMatter(scan, unit, unit.Slice(0, start))
		body = unit.Slice(start, len(unit.Text))
	}
	o := outlines.Get().(*outline)
	defer o.release()
	o.scan = scan
	o.addDocument(body, position{parent: extract.NoParent})
	o.closeSections(body)
	prose.Read(scan, unit, o.blocks)
}

// outline flattens a document into blocks.
type outline struct {
	scan   *lang.Scan
	blocks []extract.Block
}

// Blocks are large, and most documents fit in the room that an earlier one had.
var outlines = sync.Pool{New: func() any { return &outline{} }}

func (o *outline) release() {
	clear(o.blocks)
	*o = outline{blocks: o.blocks[:0]}
	outlines.Put(o)
}

// position is where in the document's structure a block stands.
type position struct {
	// parent is the list item or lead-in that governs the block.
	parent int
	depth  int
	// fences counts the text fences and comments around the block.
	fences int
	listed bool
	quoted bool
	hiding string
}

const (
	deepestBlock = 64
	deepestFence = 4
)

func (o *outline) addDocument(body source.Excerpt, at position) {
	root := blockParser.Parse([]byte(body.Text))
	parts := findUnseen(body.Text, root)
	if len(parts) == 0 || at.fences >= deepestFence {
		o.addChildren(body, root, at)
		return
	}
	visible := body.Rewritten(blank(body.Text, parts), nil)
	o.addChildren(visible, blockParser.Parse([]byte(visible.Text)), at)
	// A comment inside a fence is on show, like the rest of the fence.
	shown := at.fences > 0
	at.fences++
	for _, part := range parts {
		inner, inside := body.Slice(part.inner.Start, part.inner.End), at
		if !shown {
			inside.parent, inside.hiding = extract.NoParent, part.how
		}
		if part.how == fact.InStyle && !shown {
			hidden.Note(o.scan, fact.Context{Stance: fact.Instructs}, inner.All(), inner.Text, part.how)
		}
		o.addDocument(inner, inside)
	}
}

func (o *outline) addChildren(doc source.Excerpt, node ast.Node, at position) {
	if at.depth++; at.depth > deepestBlock {
		o.addFlattened(doc, node, at)
		return
	}
	// lead is the paragraph that introduces the next list, quotation or fence.
	lead := at.parent
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		led := at
		led.parent = lead
		switch n := child.(type) {
		case *ast.Heading:
			o.add(extract.Block{Kind: extract.Heading, Excerpt: doc.Join(ranges(n.Source())), Level: n.Level}, at)
			lead = at.parent
		case *rawParagraph:
			if o.addParagraph(doc, ranges(n.lines), at) {
				lead = len(o.blocks) - 1
			}
		case *ast.CodeBlock:
			o.addFence(doc.Join(ranges(n.Value.Segments())), fenceLabel(doc, n), led)
		case *ast.List:
			led.listed = true
			o.addChildren(doc, n, led)
		case *ast.ListItem:
			o.addChildren(doc, n, at)
		case *ast.Blockquote:
			led.quoted = true
			o.addChildren(doc, n, led)
		default:
			lead = at.parent
		}
	}
}

// addFlattened adds the text under a node without recursion, and so without its structure.
func (o *outline) addFlattened(doc source.Excerpt, node ast.Node, at position) {
	for pending := []ast.Node{node.FirstChild()}; len(pending) > 0; {
		next := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; next == nil {
			continue
		}
		pending = append(pending, next.NextSibling(), next.FirstChild())
		switch n := next.(type) {
		case *ast.Heading:
			o.addParagraph(doc, ranges(n.Source()), at)
		case *rawParagraph:
			o.addParagraph(doc, ranges(n.lines), at)
		case *ast.CodeBlock:
			o.addFence(doc.Join(ranges(n.Value.Segments())), fenceLabel(doc, n), at)
		}
	}
}

func (o *outline) add(block extract.Block, at position) {
	if block.Text == "" {
		return
	}
	block.Parent, block.Hiding = at.parent, at.hiding
	block.Listed, block.Fenced, block.Quoted = at.listed, at.fences > 0 && at.hiding == "", at.quoted
	o.blocks = append(o.blocks, block)
}

// closeSections gives each block the section that it stands in.
func (o *outline) closeSections(body source.Excerpt) {
	whole := body.All()
	scope := fact.Scope{Span: whole}
	first := 0
	finish := func(next, end int) {
		scope.Span.End = max(end, scope.Span.Start)
		for i := first; i < next; i++ {
			o.blocks[i].Scope = scope
		}
	}
	for i, block := range o.blocks {
		if block.Kind == extract.Heading && !block.Fenced {
			// The heading's # marks are its own, or adding a section would change the one before.
			start := max(whole.Start, len(strings.TrimRight(whole.File.Text[:block.All().Start], "# \t")))
			finish(i, start)
			first, scope = i, fact.Scope{Name: strings.Trim(block.Text, "*_`# \n"), Span: whole}
			scope.Span.Start = start
		}
	}
	finish(len(o.blocks), whole.End)
}

func ranges(segments []text.Segment) []source.Range {
	parts := make([]source.Range, len(segments))
	for i, segment := range segments {
		parts[i] = source.Range{Start: segment.Start, End: max(segment.Start, segment.Stop)}
	}
	return parts
}
