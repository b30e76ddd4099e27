#include "cells.h"

#include <stdlib.h>

// A Visit opens a cell under the name that its parent gives it, or closes a flat node.
typedef struct {
  uint32_t index;
  uint16_t alias, field;
  bool closes;
} Visit;

// field_of falls back on the field of a hidden parent.
static uint16_t field_of(const Tables *tables, uint16_t production, uint8_t child, uint16_t outer) {
  FieldRange range = tables->field_ranges[production];
  for (const Field *field = tables->fields + range.first; range.count > 0; range.count--, field++) {
    if (field->child == child && !field->inherited) return field->id;
  }
  return outer;
}

// push_children puts the first child on top.
static Visit *push_children(const Tables *tables, const Cell *cells, const Cell *parent, uint16_t outer, Visit *next) {
  uint8_t child = parent->children;
  for (uint32_t index = parent->last; index != parent->below; index = cells[index].below) {
    Visit visit = {.index = index};
    if (!cells[index].extra) {
      child--;
      visit.field = outer;
      if (parent->production) {
        visit.alias = tables->aliases[parent->production * tables->aliases_per_production + child];
        visit.field = field_of(tables, parent->production, child, outer);
      }
    }
    *next++ = visit;
  }
  return next;
}

Tree flatten_cells(const Tables *tables, const Cell *cells, uint32_t count, uint32_t top) {
  // No cell is in the tree twice, so none needs more than one place in either list.
  Visit *visits = malloc(count * sizeof(Visit)), *next = visits;
  FlatNode *nodes = malloc(count * sizeof(FlatNode));
  if (!visits || !nodes) {
    free(visits);
    free(nodes);
    return (Tree){0};
  }
  // The root takes in the extras around it.
  FlatNode root = {.start = cells[top].start, .end = cells[top].end};
  for (uint32_t index = cells[top].below; index != 0; index = cells[index].below) {
    const Cell *cell = &cells[index];
    if (cell->extra || cell->children > 0) root.start = cell->start;
    if (cell->extra) {
      *next++ = (Visit){.index = index};
    } else {
      root.symbol = tables->public_symbols[cell->symbol];
      next = push_children(tables, cells, cell, 0, next);
    }
  }
  uint32_t length = 1;
  while (next > visits) {
    Visit visit = *--next;
    if (visit.closes) {
      nodes[visit.index].next = length;
      continue;
    }
    const Cell *cell = &cells[visit.index];
    uint16_t symbol = visit.alias ? visit.alias : cell->symbol;
    if (!visit.alias && !tables->kinds[symbol].visible) {
      next = push_children(tables, cells, cell, visit.field, next);
    } else if (tables->kinds[symbol].named) {
      *next++ = (Visit){.index = length, .closes = true};
      nodes[length++] = (FlatNode){cell->start, cell->end, 0, tables->public_symbols[symbol], visit.field};
      next = push_children(tables, cells, cell, 0, next);
    }
  }
  root.next = length;
  nodes[0] = root;
  free(visits);
  return (Tree){nodes, length};
}
