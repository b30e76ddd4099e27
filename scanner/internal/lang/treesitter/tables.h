// The layout of a generated grammar, in version 14 of tree-sitter's ABI. A test
// compiles these declarations beside the real header.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { ABI_VERSION = 14, START_STATE = 1, SCANNER_STATE_SIZE = 1024 };

// Input is what a grammar's lexers read characters from.
typedef struct Input {
  int32_t character;
  uint16_t symbol;
  void (*advance)(struct Input *, bool skip);
  void (*mark_end)(struct Input *);
  uint32_t (*column)(struct Input *);
  bool (*at_start)(const struct Input *);
  bool (*at_end)(const struct Input *);
} Input;

enum { SHIFT, REDUCE, ACCEPT };

// A list of actions starts with an element that holds only their count.
typedef union {
  uint8_t count, type;
  struct {
    uint8_t type;
    uint16_t state;
    bool extra, repetition;
  } shift;
  struct {
    uint8_t type, children;
    uint16_t symbol;
    int16_t precedence;
    uint16_t production;
  } reduce;
} Action;

typedef struct {
  uint16_t id;
  uint8_t child;
  bool inherited;
} Field;

typedef struct {
  uint16_t first, count;
} FieldRange;

typedef struct {
  bool visible, named, supertype;
} SymbolKind;

typedef struct {
  uint16_t internal, external;
} LexMode;

typedef struct {
  uint32_t version, symbol_count, alias_count, token_count, external_count;
  uint32_t state_count, dense_state_count, production_count, field_count;
  uint16_t aliases_per_production;
  const uint16_t *dense, *sparse;
  const uint32_t *sparse_starts;
  const Action *actions;
  const void *symbol_names, *field_names;
  const FieldRange *field_ranges;
  const Field *fields;
  const SymbolKind *kinds;
  const uint16_t *public_symbols, *alias_map, *aliases;
  const LexMode *lex_modes;
  bool (*lex)(Input *, uint16_t state);
  bool (*lex_keyword)(Input *, uint16_t state);
  uint16_t word;
  struct {
    const bool *expected;
    const uint16_t *symbols;
    void *(*create)(void);
    void (*destroy)(void *);
    bool (*scan)(void *, Input *, const bool *expected);
    unsigned (*save)(void *, char *);
    void (*restore)(void *, const char *, unsigned);
  } scanner;
  const uint16_t *primary_states;
} Tables;

// expand_tables returns a copy of a grammar in which every state has a dense
// row, so that no step has to search. It is NULL for another ABI.
const Tables *expand_tables(const void *language);
