#include "parse.h"

#include <stdbool.h>
#include <stdlib.h>

#include "arena.h"
#include "library.h"

// flatten lists the named nodes in preorder and returns their number. While a
// node is open its next holds its parent; then it holds the index after its
// last descendant.
static uint32_t flatten(TSNode root, FlatNode *nodes, uint32_t capacity) {
  CursorStorage storage = {0};
  TSTreeCursor *cursor = (TSTreeCursor *)&storage;
  ts_tree_cursor_reset(cursor, root);
  uint32_t count = 0, open = 0;
  for (;;) {
    TSNode node = ts_tree_cursor_current_node(cursor);
    if (count < capacity && ts_node_is_named(node)) {
      uint32_t index = count++;
      nodes[index] = (FlatNode){ts_node_start_byte(node), ts_node_end_byte(node), open, ts_node_symbol(node),
                                ts_tree_cursor_current_field_id(cursor)};
      if (ts_tree_cursor_goto_first_child(cursor)) {
        open = index;
        continue;
      }
      nodes[index].next = count;
    }
    while (!ts_tree_cursor_goto_next_sibling(cursor)) {
      if (!ts_tree_cursor_goto_parent(cursor)) {
        ts_tree_cursor_delete(cursor);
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
  TSParser *parser = ts_parser_new();
  ts_parser_set_language(parser, language);
  ts_parser_set_cancellation_flag(parser, overdrawn);
  TSTree *tree = ts_parser_parse_string(parser, NULL, text, length);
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
