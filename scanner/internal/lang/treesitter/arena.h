#include <stddef.h>
#include <stdint.h>

// install_arena makes tree-sitter allocate through the arena. Outside a pair
// of open_arena and close_arena on the same thread, that is plain malloc.
void install_arena(void);
// open_arena returns a flag that is set once so many bytes have been asked for.
const size_t *open_arena(int64_t allowance);
// close_arena frees all that was allocated since open_arena.
void close_arena(void);
