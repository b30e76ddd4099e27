#include <stdint.h>

// FlatNode has the layout of the Go type node.
typedef struct {
  uint32_t start, end, next;
  uint16_t symbol, field;
} FlatNode;

void use_libc_allocator(void);
uint32_t flatten(const void *root, FlatNode *nodes, uint32_t capacity);
