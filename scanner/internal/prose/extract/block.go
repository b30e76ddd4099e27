package extract

import (
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/source"
)

// BlockKind is the part that a block plays in its document.
type BlockKind uint8

// The kinds of block.
const (
	Paragraph BlockKind = iota
	Heading
	// Row is a line of a table. Its parent is the header row.
	Row
	Code
	// Description is the front matter that tells the agent when to use a skill.
	Description
	// Field is any other value of the front matter.
	Field
)

// NoParent marks a block that nothing introduces.
const NoParent = -1

// Block is a piece of a document.
type Block struct {
	Kind BlockKind
	source.Excerpt
	// Parent is the index of the earlier block that introduces this one.
	Parent int
	// Level is that of a heading.
	Level int
	Scope fact.Scope
	// These say that the block is in a list, a text fence or a block quotation.
	Listed, Fenced, Quoted bool
	// Header marks the first Row of a table.
	Header bool
	// Hiding names what keeps the block off the rendered page.
	Hiding string

	// Language and Form describe Code.
	Language source.Language
	Form     lang.Form
	// RunsOnLoad marks code that the host runs before the agent reads it.
	RunsOnLoad bool
}
