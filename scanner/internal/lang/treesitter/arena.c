// A parse makes and drops millions of small nodes. Free lists by size make that
// cheap, and the finished tree is released at once instead of node by node.

#include "arena.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "library.h"

enum { GRAIN = 16, LARGEST_SMALL = 512, SLAB = 64 << 10 };

// Region is one allocation from malloc: a slab of small blocks, or a large one.
typedef struct Region {
  struct Region *previous, *next;
} Region;

// Block stands before each piece of memory that is handed out.
typedef struct Block {
  size_t size;
  struct Block *next_free;
} Block;

typedef struct {
  bool open;
  int64_t allowance;
  size_t overdrawn;
  Region *regions;
  char *unused, *end;
  Block *free[LARGEST_SMALL / GRAIN + 1];
} Arena;

static _Thread_local Arena arena;

static void *new_region(size_t size) {
  Region *region = malloc(sizeof(Region) + size);
  if (!region) {
    fputs("the parser is out of memory\n", stderr);
    abort();
  }
  *region = (Region){NULL, arena.regions};
  if (region->next) region->next->previous = region;
  arena.regions = region;
  return region + 1;
}

static void *allocate(size_t size) {
  if (!arena.open) return malloc(size);
  if ((arena.allowance -= size) < 0) arena.overdrawn = 1;
  size = (size + GRAIN - 1) / GRAIN * GRAIN;
  Block *block;
  if (size > LARGEST_SMALL) {
    block = new_region(sizeof(Block) + size);
  } else if ((block = arena.free[size / GRAIN])) {
    arena.free[size / GRAIN] = block->next_free;
  } else {
    if ((size_t)(arena.end - arena.unused) < sizeof(Block) + size) {
      arena.unused = new_region(SLAB);
      arena.end = arena.unused + SLAB;
    }
    block = (Block *)arena.unused;
    arena.unused += sizeof(Block) + size;
  }
  block->size = size;
  return block + 1;
}

static void release(void *memory) {
  if (!arena.open || !memory) {
    free(memory);
    return;
  }
  Block *block = (Block *)memory - 1;
  if (block->size <= LARGEST_SMALL) {
    block->next_free = arena.free[block->size / GRAIN];
    arena.free[block->size / GRAIN] = block;
    return;
  }
  Region *region = (Region *)block - 1;
  *(region->previous ? &region->previous->next : &arena.regions) = region->next;
  if (region->next) region->next->previous = region->previous;
  free(region);
}

static void *allocate_zeroed(size_t count, size_t size) {
  return arena.open ? memset(allocate(count * size), 0, count * size) : calloc(count, size);
}

static void *resize(void *memory, size_t size) {
  if (!arena.open) return realloc(memory, size);
  if (!memory) return allocate(size);
  size_t old = ((Block *)memory - 1)->size;
  if (size <= old) return memory;
  void *moved = memcpy(allocate(size), memory, old);
  release(memory);
  return moved;
}

void install_arena(void) { ts_set_allocator(allocate, allocate_zeroed, resize, release); }

const size_t *open_arena(int64_t allowance) {
  arena = (Arena){.open = true, .allowance = allowance};
  return &arena.overdrawn;
}

void close_arena(void) {
  for (Region *region = arena.regions, *next; region; region = next) {
    next = region->next;
    free(region);
  }
  arena.open = false;
}
