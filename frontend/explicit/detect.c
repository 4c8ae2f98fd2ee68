// Tells the two notations apart, by what only explicit Core can hold outside comments and strings.
#include "frontend/explicit/explicit.h"

#include "core/spelling.h"
#include "frontend/explicit/syntax/scanner.h"
#include "frontend/source/syntax/characters.h"
#include "support/text.h"
#include <ctype.h>
#include <string.h>

static bool is_word(const Lexeme *lexeme, const char *word) {
  return lexeme->kind == LEXEME_NAME && strcmp(lexeme->text, word) == 0;
}

static bool starts_line_of_dump(const Lexeme *lexeme) {
  static const char *const STARTS[] = {"==================== CorePrep",
                                       "==================== Tidy Core",
                                       "end Rec }",
                                       "[GblId]",
                                       "[GblId,",
                                       "[GblId[",
                                       "[LclId]",
                                       "[LclId,",
                                       "[LclId["};
  const char *text = lexeme->span.file->text + lexeme->span.start;
  for (size_t i = 0; lexeme->line_indent == 1 && i < LENGTH(STARTS); i++)
    if (has_prefix(text, STARTS[i]))
      return true;
  return false;
}

// `recent` holds the last three tokens, the newest first.
static bool gives_it_away(const Lexeme *recent) {
  bool has_case_binder = is_mark(&recent[2], "of") && is_mark(&recent[0], "{") &&
                         (is_mark(&recent[1], "_") || (recent[1].kind == LEXEME_NAME &&
                                                       islower((unsigned char)recent[1].text[0])));
  bool defines_qualified = recent[1].line_indent == 1 && recent[1].kind == LEXEME_NAME &&
                           qualifier_length(recent[1].text) && is_mark(&recent[0], "::");
  return (recent[0].kind == LEXEME_PRAGMA && strcmp(recent[0].text, "CORE") == 0 &&
          recent[1].kind == LEXEME_END) ||
         starts_line_of_dump(&recent[0]) || has_case_binder || defines_qualified ||
         (is_word(&recent[1], "__DEFAULT") && is_mark(&recent[0], "->"));
}

bool looks_like_explicit_core(const SourceFile *file) {
  const char *extension = strrchr(file->path, '.');
  if (extension && (strcmp(extension, ".lhs") == 0 || strcmp(extension, ".hs") == 0))
    return false;
  Arena arena = {0};
  Lexer lexer = scanner_start(&arena, file);
  Lexeme recent[3] = {0};
  bool found = false;
  do {
    recent[2] = recent[1];
    recent[1] = recent[0];
    recent[0] = scan_lexeme(&lexer);
    found = gives_it_away(recent);
  } while (!found && recent[0].kind != LEXEME_END);
  arena_release(&arena);
  return found;
}
