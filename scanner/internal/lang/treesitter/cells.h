#pragma once

#include "parse.h"
#include "tables.h"

// A Cell is both an entry of a parse stack and a node of the tree. Cells never
// change, so stacks share them. The children are found by following below, from
// last until the cell's own below. Cell 0 is the bottom of every stack.
typedef struct {
  uint32_t start, end, below, last;
  uint16_t symbol, production, state;
  // children leaves out extras, which are comments and the like.
  uint8_t children;
  bool extra;
} Cell;

// flatten_cells lists the named nodes of an accepted stack, whose top is the end of the text.
Tree flatten_cells(const Tables *, const Cell *cells, uint32_t count, uint32_t top);
