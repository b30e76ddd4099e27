#include "flatten.h"

#include <stdbool.h>
#include <stddef.h>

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

void ts_set_allocator(void *(*)(size_t), void *(*)(size_t, size_t), void *(*)(void *, size_t), void (*)(void *));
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

// The binding sends every malloc through a Go callback, which costs more than
// the parsing itself.
void use_libc_allocator(void) { ts_set_allocator(NULL, NULL, NULL, NULL); }

// flatten lists the named nodes in preorder and returns their number. While a
// node is open its next holds its parent; then it holds the index after its
// last descendant.
uint32_t flatten(const void *root, FlatNode *nodes, uint32_t capacity) {
  TSTreeCursor cursor = ts_tree_cursor_new(*(const TSNode *)root);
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
