#include "parse.h"

#include <stdbool.h>
#include <stdlib.h>

#include "arena.h"

// The Go binding links tree-sitter but does not export its header, so the few
// public declarations that are needed are repeated here.
typedef struct {
  uint32_t context[4];
  const void *id, *tree;
} TSNode;

typedef struct {
  const void *tree, *id;
  uint32_t context[3];
} TSTreeCursor;

void *ts_parser_new(void);
void ts_parser_delete(void *);
bool ts_parser_set_language(void *, const void *);
void ts_parser_set_cancellation_flag(void *, const size_t *);
void *ts_parser_parse_string(void *, const void *, const char *, uint32_t);
TSNode ts_tree_root_node(const void *);
uint32_t ts_node_descendant_count(TSNode);
TSTreeCursor ts_tree_cursor_new(TSNode);
void ts_tree_cursor_delete(TSTreeCursor *);
TSNode ts_tree_cursor_current_node(const TSTreeCursor *);
uint16_t ts_tree_cursor_current_field_id(const TSTreeCursor *);
bool ts_tree_cursor_goto_first_child(TSTreeCursor *);
bool ts_tree_cursor_goto_next_sibling(TSTreeCursor *);
bool ts_tree_cursor_goto_parent(TSTreeCursor *);
uint32_t ts_node_start_byte(TSNode);
uint32_t ts_node_end_byte(TSNode);
uint16_t ts_node_symbol(TSNode);
bool ts_node_is_named(TSNode);

// flatten lists the named nodes in preorder and returns their number. While a
// node is open its next holds its parent; then it holds the index after its
// last descendant.
static uint32_t flatten(TSNode root, FlatNode *nodes, uint32_t capacity) {
  TSTreeCursor cursor = ts_tree_cursor_new(root);
  uint32_t count = 0, open = 0;
  for (;;) {
    TSNode node = ts_tree_cursor_current_node(&cursor);
    if (count < capacity && ts_node_is_named(node)) {
      uint32_t index = count++;
      nodes[index] = (FlatNode){ts_node_start_byte(node), ts_node_end_byte(node), open, ts_node_symbol(node),
                                ts_tree_cursor_current_field_id(&cursor)};
      if (ts_tree_cursor_goto_first_child(&cursor)) {
        open = index;
        continue;
      }
      nodes[index].next = count;
    }
    while (!ts_tree_cursor_goto_next_sibling(&cursor)) {
      if (!ts_tree_cursor_goto_parent(&cursor)) {
        ts_tree_cursor_delete(&cursor);
        return count;
      }
      uint32_t parent = nodes[open].next;
      nodes[open].next = count;
      open = parent;
    }
  }
}

Tree parse(const void *language, const char *text, uint32_t length, int64_t allowance) {
  const size_t *overdrawn = open_arena(allowance);
  Tree flat = {0};
  void *parser = ts_parser_new();
  ts_parser_set_language(parser, language);
  ts_parser_set_cancellation_flag(parser, overdrawn);
  void *tree = ts_parser_parse_string(parser, NULL, text, length);
  if (tree) {
    TSNode root = ts_tree_root_node(tree);
    uint32_t capacity = ts_node_descendant_count(root);
    if ((flat.nodes = malloc(capacity * sizeof(FlatNode)))) flat.count = flatten(root, flat.nodes, capacity);
  }
  // A grammar's own scanner allocates outside the arena, and is freed here.
  ts_parser_delete(parser);
  close_arena();
  return flat;
}
