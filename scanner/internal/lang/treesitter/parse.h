#pragma once

#include <stdint.h>

// FlatNode has the layout of the Go type node.
typedef struct {
  uint32_t start, end, next;
  uint16_t symbol, field;
} FlatNode;

// A Tree's nodes come from malloc. They are NULL if the parse was given up.
typedef struct {
  FlatNode *nodes;
  uint32_t count;
} Tree;

// parse gives up once it has asked for so many bytes of memory.
Tree parse(const void *language, const char *text, uint32_t length, int64_t allowance);
// parse_valid is several times as fast, but gives up on a syntax error. It needs
// the result of expand_tables, and UTF-8 with no byte order mark.
Tree parse_valid(const void *tables, const char *text, uint32_t length);
