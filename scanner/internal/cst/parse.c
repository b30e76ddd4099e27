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

typedef struct {
  uint32_t row, column;
} TSPoint;

typedef struct {
  void *payload;
  const char *(*read)(void *payload, uint32_t offset, TSPoint, uint32_t *length);
  int encoding;
  void *decode;
} TSInput;

typedef struct {
  void *payload;
  uint32_t current_byte_offset;
  bool has_error;
} TSParseState;

typedef struct {
  void *payload;
  bool (*progress_callback)(TSParseState *);
} TSParseOptions;

void *ts_parser_new(void);
void ts_parser_delete(void *);
bool ts_parser_set_language(void *, const void *);
void *ts_parser_parse_with_options(void *, const void *, TSInput, TSParseOptions);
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

typedef struct {
  const char *text;
  uint32_t length;
} Text;

static const char *read_text(void *payload, uint32_t offset, TSPoint point, uint32_t *length) {
  const Text *text = payload;
  *length = offset < text->length ? text->length - offset : 0;
  return *length ? text->text + offset : "";
}

static bool give_up(TSParseState *state) { return --*(int64_t *)state->payload < 0; }

Tree parse(const void *language, const char *bytes, uint32_t length, int64_t reports) {
  open_arena();
  Tree flat = {0};
  Text text = {bytes, length};
  void *parser = ts_parser_new();
  ts_parser_set_language(parser, language);
  void *tree = ts_parser_parse_with_options(parser, NULL, (TSInput){&text, read_text}, (TSParseOptions){&reports, give_up});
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
