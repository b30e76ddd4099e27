#include "tables.h"

#include <stdlib.h>
#include <string.h>

const Tables *expand_tables(const void *language) {
  const Tables *packed = language;
  if (packed->version != ABI_VERSION) return NULL;
  size_t width = packed->symbol_count;
  Tables *tables = calloc(1, sizeof(Tables) + packed->state_count * width * sizeof(uint16_t));
  if (!tables) return NULL;
  uint16_t *dense = (uint16_t *)(tables + 1);
  memcpy(dense, packed->dense, packed->dense_state_count * width * sizeof(uint16_t));
  // A sparse row is a counted list of groups: a value, then a counted list of its symbols.
  for (uint32_t state = packed->dense_state_count; state < packed->state_count; state++) {
    const uint16_t *next = packed->sparse + packed->sparse_starts[state - packed->dense_state_count];
    for (uint16_t groups = *next++; groups > 0; groups--) {
      uint16_t value = *next++;
      for (uint16_t symbols = *next++; symbols > 0; symbols--) dense[state * width + *next++] = value;
    }
  }
  *tables = *packed;
  tables->dense = dense;
  tables->dense_state_count = packed->state_count;
  return tables;
}
