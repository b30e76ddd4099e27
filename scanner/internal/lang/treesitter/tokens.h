// Cuts valid UTF-8 into tokens with a grammar's own lexers.
#pragma once

#include "tables.h"

typedef struct {
  uint32_t start, end;
  uint16_t symbol;
  bool keyword;
} Token;

// ScannerState is what a grammar's scanner remembers, such as Python's indents.
typedef struct {
  unsigned size;
  char bytes[SCANNER_STATE_SIZE];
} ScannerState;

typedef struct {
  Input input;
  const Tables *tables;
  void *scanner;
  const uint8_t *text;
  uint32_t length, at, width, token_start, token_end;
  // characters counts every one that was read, and read again.
  int64_t characters;
} Tokeniser;

Tokeniser open_tokeniser(const Tables *, const char *text, uint32_t length);
void close_tokeniser(Tokeniser *);
// next_token finds a token that a parse state could take, at or after an offset.
bool next_token(Tokeniser *, uint16_t state, uint32_t offset, ScannerState *, Token *);
