package markdown

import (
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/prose/extract"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// addParagraph splits a paragraph into sentences, table rows and bare command
// lines. It reports whether the last block added can introduce what follows.
func (o *outline) addParagraph(doc source.Excerpt, lines []source.Range, at position) bool {
	line := func(i int) string { return strings.TrimSpace(doc.Text[lines[i].Start:lines[i].End]) }
	pending, leads := 0, false
	// flush adds the sentences before a line, and returns the position under them.
	flush := func(end int) position {
		under := at
		before := len(o.blocks)
		o.add(extract.Block{Kind: extract.Paragraph, Excerpt: doc.Join(lines[pending:end])}, at)
		if leads = len(o.blocks) > before; leads {
			under.parent = before
		} else if last := before - 1; last >= 0 && o.blocks[last].Kind == extract.Paragraph && o.blocks[last].Parent == at.parent && !at.listed {
			under.parent = last
		}
		return under
	}
	for i := 0; i < len(lines); {
		end := i + 1
		switch first := line(i); {
		case strings.HasPrefix(first, "|"):
			under := flush(i)
			for end < len(lines) && strings.HasPrefix(line(end), "|") {
				end++
			}
			o.addTable(doc, lines[i:end], under)
		case tables.IsBareCommand(first):
			under := flush(i)
			open := togglesQuote(first)
			for ; end < len(lines) && (open || strings.HasSuffix(line(end-1), `\`) || tables.IsBareCommand(line(end))); end++ {
				open = open != togglesQuote(line(end))
			}
			if open {
				end = i + 1
			}
			o.add(extract.Block{Kind: extract.Code, Excerpt: doc.Join(lines[i:end]), Language: source.Shell, Form: lang.Inline}, under)
			if open {
				// The quote never closed, so looking ahead again would be quadratic.
				pending = end
				flush(len(lines))
				return leads
			}
		default:
			i++
			continue
		}
		i, pending = end, end
	}
	flush(len(lines))
	return leads
}

func togglesQuote(line string) bool { return strings.Count(line, "'")%2 == 1 }

func (o *outline) addTable(doc source.Excerpt, rows []source.Range, at position) {
	for i, row := range rows {
		cells := doc.Slice(row.Start, row.End)
		if strings.Trim(cells.Text, "|-: \t\n") == "" {
			continue
		}
		if strings.Contains(cells.Text, "`") {
			// A table needs a backslash before each pipe of a command, and shows none.
			cells = cells.Rewritten(strings.ReplaceAll(cells.Text, ` \| `, "  | "), nil)
		}
		o.add(extract.Block{Kind: extract.Row, Excerpt: cells, Header: i == 0}, at)
		if i == 0 {
			at.parent = len(o.blocks) - 1
		}
	}
}
