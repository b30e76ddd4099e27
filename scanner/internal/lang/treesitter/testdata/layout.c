// Compiles only if tables.h has the layout of the library's parser.h.
#include <stddef.h>

#include "../tables.h"

#define SAME(ours, theirs) _Static_assert(sizeof(ours) == sizeof(theirs), #ours)
#define AT(ours, member, theirs, name) \
  _Static_assert(offsetof(ours, member) == offsetof(theirs, name) && sizeof(((ours *)0)->member) == sizeof(((theirs *)0)->name), #member)

SAME(Tables, TSLanguage);
SAME(Action, TSParseActionEntry);
SAME(Field, TSFieldMapEntry);
SAME(FieldRange, TSFieldMapSlice);
SAME(SymbolKind, TSSymbolMetadata);
SAME(LexMode, TSLexMode);
AT(Input, at_end, TSLexer, eof);
AT(Action, shift.repetition, TSParseAction, shift.repetition);
AT(Action, reduce.production, TSParseAction, reduce.production_id);
AT(Tables, dense_state_count, TSLanguage, large_state_count);
AT(Tables, dense, TSLanguage, parse_table);
AT(Tables, kinds, TSLanguage, symbol_metadata);
AT(Tables, word, TSLanguage, keyword_capture_token);
AT(Tables, scanner.restore, TSLanguage, external_scanner.deserialize);
_Static_assert(SCANNER_STATE_SIZE == TREE_SITTER_SERIALIZATION_BUFFER_SIZE, "scanner state");
_Static_assert((int)SHIFT == TSParseActionTypeShift && (int)REDUCE == TSParseActionTypeReduce && (int)ACCEPT == TSParseActionTypeAccept, "actions");
