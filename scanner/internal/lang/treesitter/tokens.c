#include "tokens.h"

static const uint32_t UNMARKED = UINT32_MAX;

static inline void move_to(Tokeniser *t, uint32_t offset) {
  t->at = offset;
  t->width = offset < t->length;
  int32_t character = t->width ? t->text[offset] : 0;
  if (character >= 0x80) {
    uint32_t width = character >= 0xf0 ? 4 : character >= 0xe0 ? 3 : 2;
    character &= 0x7f >> width;
    for (; t->width < width && offset + t->width < t->length; t->width++) character = character << 6 | (t->text[offset + t->width] & 0x3f);
  }
  t->input.character = character;
}

static void advance(Input *input, bool skip) {
  Tokeniser *t = (Tokeniser *)input;
  t->characters++;
  move_to(t, t->at + t->width);
  if (skip) t->token_start = t->at;
}

static void mark_end(Input *input) { ((Tokeniser *)input)->token_end = ((Tokeniser *)input)->at; }

static bool at_end(const Input *input) { return ((const Tokeniser *)input)->width == 0; }

static bool at_start(const Input *input) { return ((const Tokeniser *)input)->at == 0 && !at_end(input); }

static uint32_t column(Input *input) {
  Tokeniser *t = (Tokeniser *)input;
  uint32_t count = 0;
  for (uint32_t i = t->at; i > 0 && t->text[i - 1] != '\n'; i--) count += (t->text[i - 1] & 0xc0) != 0x80;
  t->characters += count;
  return count;
}

Tokeniser open_tokeniser(const Tables *tables, const char *text, uint32_t length) {
  return (Tokeniser){
      .input = {.advance = advance, .mark_end = mark_end, .column = column, .at_start = at_start, .at_end = at_end},
      .tables = tables,
      .scanner = tables->scanner.create(),
      .text = (const uint8_t *)text,
      .length = length,
  };
}

void close_tokeniser(Tokeniser *t) { t->tables->scanner.destroy(t->scanner); }

static Input *begin(Tokeniser *t, uint32_t offset) {
  move_to(t, offset);
  t->token_start = offset;
  t->token_end = UNMARKED;
  t->input.symbol = 0;
  return &t->input;
}

static Token found(const Tokeniser *t) {
  uint32_t end = t->token_end == UNMARKED ? t->at : t->token_end;
  return (Token){t->token_start < end ? t->token_start : end, end, t->input.symbol, false};
}

bool next_token(Tokeniser *t, uint16_t state, uint32_t offset, ScannerState *memory, Token *token) {
  const Tables *tables = t->tables;
  LexMode mode = tables->lex_modes[state];
  // This marks the end of a comment with parts, which neither grammar has.
  if (mode.internal == UINT16_MAX) return false;
  if (mode.external) {
    tables->scanner.restore(t->scanner, memory->bytes, memory->size);
    if (tables->scanner.scan(t->scanner, begin(t, offset), tables->scanner.expected + mode.external * tables->external_count)) {
      *token = found(t);
      token->symbol = tables->scanner.symbols[token->symbol];
      memory->size = tables->scanner.save(t->scanner, memory->bytes);
      return true;
    }
  }
  if (!tables->lex(begin(t, offset), mode.internal)) return false;
  *token = found(t);
  if (token->symbol && token->symbol == tables->word && tables->lex_keyword(begin(t, token->start), 0)) {
    Token keyword = found(t);
    if (keyword.end == token->end && tables->dense[state * tables->symbol_count + keyword.symbol]) {
      token->symbol = keyword.symbol;
      token->keyword = true;
    }
  }
  return true;
}
