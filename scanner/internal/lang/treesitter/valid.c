// Most of the library's time goes on being ready for edits and syntax errors.
// This runs a grammar's LR tables without either. At a conflict it follows each
// action until all but one fail. Where the library would have to recover, it gives
// up. Text with one reading gets the library's tree, and so do the ties that real
// code has. A contrived tie may get the other of its two readings.

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "cells.h"
#include "tokens.h"

// Beyond these, the text is left to the library.
enum { MOST_HEADS = 16, SPARE_BYTES = 1024, CELLS_PER_BYTE = 4, STEPS_PER_BYTE = 64, DEEPEST_TIE = 200 };

// A Head is one reading of the text so far.
typedef struct {
  uint32_t top;
  // precedence adds up the grammar's preferences among readings.
  int32_t precedence;
  bool has_token, accepted;
  Token token;
  ScannerState scanner;
} Head;

typedef struct {
  const Tables *tables;
  Tokeniser tokeniser;
  Cell *cells;
  uint32_t count, capacity;
  int64_t most_cells, steps;
  bool given_up;
  int head_count;
  Head heads[MOST_HEADS];
} Parser;

static bool grow(Parser *p) {
  int64_t capacity = p->capacity ? 2 * (int64_t)p->capacity : SPARE_BYTES + p->tokeniser.length / 2;
  if (capacity > p->most_cells) capacity = p->most_cells;
  Cell *cells = capacity > p->capacity && capacity < UINT32_MAX ? realloc(p->cells, capacity * sizeof(Cell)) : NULL;
  if (!cells) {
    p->given_up = true;
    return false;
  }
  p->cells = cells;
  p->capacity = capacity;
  return true;
}

static inline void push(Parser *p, Head *head, Cell cell) {
  if (p->count == p->capacity && !grow(p)) return;
  p->cells[p->count] = cell;
  head->top = p->count++;
}

static inline uint16_t look_up(const Parser *p, uint16_t state, uint16_t symbol) {
  return p->tables->dense[state * p->tables->symbol_count + symbol];
}

static inline void shift(Parser *p, Head *head, uint16_t state, bool extra) {
  Token token = head->token;
  push(p, head, (Cell){token.start, token.end, head->top, head->top, token.symbol, .state = state, .extra = extra});
  head->has_token = false;
}

static inline void reduce(Parser *p, Head *head, Action action) {
  const Cell *cells = p->cells;
  uint32_t top = head->top, last = top, trailing = 0;
  for (; action.reduce.children > 0 && cells[last].extra; last = cells[last].below) trailing++;
  uint32_t below = last, start = cells[last].end;
  for (int left = action.reduce.children; left > 0; below = cells[below].below, p->steps++) {
    left -= !cells[below].extra;
    start = cells[below].start;
  }
  uint16_t state = look_up(p, cells[below].state, action.reduce.symbol);
  push(p, head, (Cell){start, cells[last].end, below, last, action.reduce.symbol, action.reduce.production, state, action.reduce.children, false});
  head->precedence += action.reduce.precedence;
  if (trailing == 0) return;

  // Extras after the last child stay outside the node, so they are copied on top of it.
  for (uint32_t i = 0; i < trailing; i++) push(p, head, (Cell){0});
  if (p->given_up) return;
  for (uint32_t copy = head->top; top != last; top = p->cells[top].below, copy--) {
    p->cells[copy] = p->cells[top];
    p->cells[copy].below = p->cells[copy].last = copy - 1;
    p->cells[copy].state = state;
  }
}

static inline void apply(Parser *p, Head *head, Action action) {
  if (action.type == REDUCE) {
    reduce(p, head, action);
  } else if (action.type == SHIFT) {
    shift(p, head, action.shift.extra ? p->cells[head->top].state : action.shift.state, action.shift.extra);
  } else if (action.type == ACCEPT) {
    shift(p, head, 0, false);
    head->accepted = true;
  } else {
    p->given_up = true;
  }
}

static void copy_head(Head *to, const Head *from) { memmove(to, from, offsetof(Head, scanner.bytes) + from->scanner.size); }

static void drop_head(Parser *p, Head *head) { copy_head(head, &p->heads[--p->head_count]); }

// take_token reduces until the head has shifted a token, and reports whether it could.
static bool take_token(Parser *p, Head *head) {
  if (!head->has_token) {
    const Cell *top = &p->cells[head->top];
    if (!next_token(&p->tokeniser, top->state, top->end, &head->scanner, &head->token)) return false;
    head->has_token = true;
  }
  while (head->has_token && !p->given_up) {
    const Action *list = &p->tables->actions[look_up(p, p->cells[head->top].state, head->token.symbol)];
    int count = list->count;
    // A shift comes last. One that continues a repetition is only for edits.
    if (count > 0 && list[count].type == SHIFT && list[count].shift.repetition) count--;
    if (count == 0) {
      if (!head->token.keyword) return false;
      head->token.keyword = false;
      head->token.symbol = p->tables->word;
      continue;
    }
    for (int i = 1; i < count; i++) {
      if (p->head_count == MOST_HEADS) {
        p->given_up = true;
        return false;
      }
      Head *fork = &p->heads[p->head_count++];
      copy_head(fork, head);
      apply(p, fork, list[i]);
    }
    apply(p, head, list[count]);
  }
  return true;
}

// same_future reports whether two heads will treat the rest of the text alike.
static bool same_future(Parser *p, const Head *a, const Head *b) {
  if (a->accepted && b->accepted) return true;
  if (a->has_token || b->has_token || p->cells[a->top].end != p->cells[b->top].end) return false;
  for (uint32_t i = a->top, j = b->top; i != j; i = p->cells[i].below, j = p->cells[j].below, p->steps++) {
    if (i == 0 || j == 0 || p->cells[i].state != p->cells[j].state || p->cells[i].extra != p->cells[j].extra) return false;
  }
  return a->scanner.size == b->scanner.size && memcmp(a->scanner.bytes, b->scanner.bytes, a->scanner.size) == 0;
}

// compare orders two rows of cells, each from its last down to its end: by length, and
// then from the last by symbol and children. It is negative if a comes first.
static int compare(Parser *p, uint32_t a, uint32_t a_end, uint32_t b, uint32_t b_end, int depth) {
  const Cell *cells = p->cells;
  int order = 0;
  p->given_up |= depth > DEEPEST_TIE;
  for (; !p->given_up && (a != b || a_end != b_end); a = cells[a].below, b = cells[b].below, p->steps++) {
    if (a == a_end || b == b_end) return a != a_end ? 1 : b != b_end ? -1 : order;
    if (order == 0) order = cells[a].symbol - cells[b].symbol;
    if (order == 0) order = compare(p, cells[a].last, cells[a].below, cells[b].last, cells[b].below, depth + 1);
  }
  return order;
}

// merge keeps the preferred of two readings that have met again.
static void merge(Parser *p, Head *head) {
  for (Head *other = p->heads; other < p->heads + p->head_count; other++) {
    if (other != head && same_future(p, head, other)) {
      int order = other->precedence - head->precedence;
      if (order == 0) order = compare(p, head->top, 0, other->top, 0, 0);
      // Readings that differ only in the names that they give their children are left to the library.
      p->given_up |= order == 0;
      drop_head(p, order > 0 ? head : other);
      return;
    }
  }
}

// hindmost is the head that has read least, or NULL once all have accepted.
static Head *hindmost(Parser *p) {
  Head *least = NULL;
  for (Head *head = p->heads; head < p->heads + p->head_count; head++) {
    if (!head->accepted && (!least || p->cells[head->top].end < p->cells[least->top].end)) least = head;
  }
  return least;
}

Tree parse_valid(const void *tables, const char *text, uint32_t length) {
  int64_t size = (int64_t)length + SPARE_BYTES;
  Parser p = {.tables = tables, .tokeniser = open_tokeniser(tables, text, length), .most_cells = size * CELLS_PER_BYTE, .head_count = 1};
  push(&p, p.heads, (Cell){.state = START_STATE});
  for (Head *head; !p.given_up && (head = hindmost(&p));) {
    if (take_token(&p, head)) {
      merge(&p, head);
    } else {
      drop_head(&p, head);
    }
    p.given_up |= p.steps + p.tokeniser.characters > size * STEPS_PER_BYTE;
  }
  Tree tree = {0};
  if (!p.given_up && p.head_count == 1) tree = flatten_cells(p.tables, p.cells, p.count, p.heads[0].top);
  close_tokeniser(&p.tokeniser);
  free(p.cells);
  return tree;
}
