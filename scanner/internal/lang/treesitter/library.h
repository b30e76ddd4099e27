// The Go binding links tree-sitter, but cgo cannot include a header from another
// module. These declarations name no field of the library's: grammar.go checks
// the sizes at build time, and a test compiles them beside the real header.
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct TSLanguage TSLanguage;
typedef struct TSParser TSParser;
typedef struct TSTree TSTree;
typedef struct TSTreeCursor TSTreeCursor;
typedef uint16_t TSSymbol;

// CursorStorage has room for a cursor, which starts as zeros.
typedef struct {
  void *words[16];
} CursorStorage;

typedef struct {
  uint64_t words[2];
  const void *pointers[2];
} NodeStorage;

#ifdef TREE_SITTER_API_H_
_Static_assert(sizeof(TSTreeCursor) <= sizeof(CursorStorage), "a cursor has outgrown its storage");
_Static_assert(sizeof(TSNode) == sizeof(NodeStorage) && _Alignof(TSNode) <= _Alignof(NodeStorage), "a node has another layout");
#else
typedef NodeStorage TSNode;
#endif

void ts_set_allocator(void *(*)(size_t), void *(*)(size_t, size_t), void *(*)(void *, size_t), void (*)(void *));
uint32_t ts_language_field_count(const TSLanguage *);
TSParser *ts_parser_new(void);
void ts_parser_delete(TSParser *);
bool ts_parser_set_language(TSParser *, const TSLanguage *);
void ts_parser_set_cancellation_flag(TSParser *, const size_t *);
TSTree *ts_parser_parse_string(TSParser *, const TSTree *, const char *, uint32_t);
TSNode ts_tree_root_node(const TSTree *);
uint32_t ts_node_descendant_count(TSNode);
uint32_t ts_node_start_byte(TSNode);
uint32_t ts_node_end_byte(TSNode);
TSSymbol ts_node_symbol(TSNode);
bool ts_node_is_named(TSNode);
void ts_tree_cursor_reset(TSTreeCursor *, TSNode);
void ts_tree_cursor_delete(TSTreeCursor *);
TSNode ts_tree_cursor_current_node(const TSTreeCursor *);
uint16_t ts_tree_cursor_current_field_id(const TSTreeCursor *);
bool ts_tree_cursor_goto_first_child(TSTreeCursor *);
bool ts_tree_cursor_goto_next_sibling(TSTreeCursor *);
bool ts_tree_cursor_goto_parent(TSTreeCursor *);
