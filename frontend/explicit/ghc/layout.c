// All in a dump that is not the program: banners, notes, annotations, and the marks on names.
#include "frontend/explicit/ghc/syntax.h"

#include "core/spelling.h"
#include "frontend/source/syntax/characters.h"
#include "support/text.h"
#include <ctype.h>
#include <string.h>

static const char BANNER[] = "====================";

void recognise_dump(CoreFile *file) {
  const char *text = file->source->text;
  file->has_prep = strstr(text, "= CorePrep =") != NULL;
  file->from_ghc =
      !file->has_version && (file->has_prep || strstr(text, "[GblId") || strstr(text, "[LclId") ||
                             strstr(text, "-- RHS size: {") || strstr(text, "= Tidy Core ="));
}

// When several stages were dumped together, only CorePrep's section is the program.
static void skip_banner(CoreParser *parser) {
  CoreFile *file = parser->file;
  const char *at = file->source->text + parser->cursor.next.span.start;
  if (!file->banner.file)
    file->banner = parser->cursor.next.span;
  if (!file->has_prep || has_prefix(at + strlen(BANNER), " CorePrep")) {
    skip_lines(parser);
    return;
  }
  do
    at += strcspn(at, "\n");
  while (*at && !has_prefix(++at, BANNER));
  resume_at(parser, at);
}

// GHC also prints sizes, the time, its progress and its rules.
static bool at_remark(const CoreParser *parser) {
  return parser->cursor.next.kind == LEXEME_BOXED || at_mark(parser, "[") ||
         at_text(parser, "Result size of ") || at_text(parser, "Linking ") ||
         at_text(parser, "Loaded package environment ");
}

bool skip_ghc_heading(CoreParser *parser) {
  if (at_text(parser, BANNER))
    skip_banner(parser);
  else if (parser->file->from_ghc && at_remark(parser))
    skip_lines(parser);
  else
    return false;
  return true;
}

// With -g, GHC notes source positions: src<A.hs:1:2-5>.
static const char *end_of_source_note(const char *at) {
  if (at[0] != 's' || !has_prefix(at, "src<"))
    return NULL;
  const char *end = at + 4 + strcspn(at + 4, "<>\n");
  return *end == '>' && (isdigit((unsigned char)end[-1]) || end[-1] == ')') ? end + 1 : NULL;
}

// GHC breaks this comment over several lines when its numbers are long.
static const char *end_of_size_note(const char *at) {
  static const char START[] = "-- RHS size: {";
  if (at[0] != '-' || !has_prefix(at, START))
    return NULL;
  const char *end = at + strlen(START);
  end += strspn(end, "abcdefghijklmnopqrstuvwxyz0123456789:,/ \n");
  return *end == '}' ? end + 1 : NULL;
}

// The constructor of an unboxed sum has `_` in the place of its alternative: (#|_#), or (# |_ #).
static size_t sum_constructor_length(const char *at) {
  size_t inside = has_prefix(at, "(#") ? strspn(at + 2, " |_") : 0;
  bool is_sum = inside && memchr(at + 2, '|', inside) && memchr(at + 2, '_', inside);
  return is_sum && has_prefix(at + 2 + inside, "#)") ? inside + strlen("(##)") : 0;
}

// Such a constructor has a module in expressions and none in patterns, and is read without.
const char *end_of_ghc_note(const char *at) {
  static const char PRIM[] = "GHC.Prim.";
  if (*at == 'G' && has_prefix(at, PRIM) && sum_constructor_length(at + strlen(PRIM)))
    return at + strlen(PRIM);
  return *at == '-' ? end_of_size_note(at) : end_of_source_note(at);
}

// An instance of a data family is R: and the heads of its arguments, and a constraint tuple is
// (%,%).
size_t ghc_name_length(const char *at) {
  if (has_prefix(at, "R:") && isupper((unsigned char)at[2]))
    return name_length(intern_format("$%.*s", (int)strcspn(at, " \n"), at)) - 1;
  size_t prefix = has_prefix(at, "C:") ? 2 : 0;
  size_t commas = has_prefix(at + prefix, "(%") ? strspn(at + prefix + 2, ",") : 0;
  if (has_prefix(at + prefix, "(%") && has_prefix(at + prefix + 2 + commas, "%)"))
    return prefix + commas + strlen("(%%)");
  return sum_constructor_length(at);
}

size_t length_without_unique(const char *name) {
  const char *suffix = strrchr(name, '_');
  bool unique = suffix && suffix > name && isalpha((unsigned char)suffix[1]) && suffix[2];
  for (const char *at = suffix; unique && *++at;)
    unique = isalnum((unsigned char)*at);
  return unique ? (size_t)(suffix - name) : strlen(name);
}

void note_ghc_binder(CoreParser *parser, Spelling name) {
  if (name.text && name.text[length_without_unique(name.text)])
    parser->file->unique_binders++;
  else if (name.text)
    parser->file->plain_binders++;
  while (at_mark(parser, "[") && continues(parser))
    skip_balanced(parser);
}

static bool lacks_unique(const char *name) {
  return !qualifier_length(name) && !name[length_without_unique(name)] && name[0] != ':';
}

bool is_clash_of_ghc_names(CoreFile *file, Spelling name, const Equation *earlier) {
  bool clashes = earlier && earlier->value && file->banner.file && lacks_unique(name.text);
  file->has_clashing_names |= clashes || strcmp(name.text, "sat") == 0;
  return clashes;
}

static bool annotation_has(Span annotation, const char *text) {
  enum { LONGEST_HEAD = 64 }; // What comes later may be an unfolding, with annotations of its own.
  size_t length = annotation.end - annotation.start;
  return memmem(annotation.file->text + annotation.start,
                length < LONGEST_HEAD ? length : LONGEST_HEAD, text, strlen(text)) != NULL;
}

// Of GHC's annotations, only the user's pragmas, the sort of binder and divergence matter.
void parse_ghc_annotation(CoreParser *parser, Equation *equation) {
  Span annotation = parser->cursor.next.span;
  skip_balanced(parser);
  annotation = span_up_to_here(parser, annotation);
  bool generated = equation->name.text[qualifier_length(equation->name.text)] == '$';
  if (annotation_has(annotation, "InlPrag=NOINLINE") &&
      !annotation_has(annotation, "InlPrag=NOINLINE["))
    equation->inlining = INLINE_NEVER;
  else if (annotation_has(annotation, "InlPrag=INLINE") && !generated)
    equation->inlining = INLINE_ALWAYS;
  equation->diverges |=
      annotation_has(annotation, " Str=b") || annotation_has(annotation, " Str=x");
  equation->is_method |= annotation_has(annotation, "GblId[ClassOp");
  equation->is_instance |= annotation_has(annotation, "GblId[DFunId");
}

bool at_ghc_unfolding(const CoreParser *parser) {
  if (!parser->file->from_ghc || !at_spelt(parser, "Unf"))
    return false;
  Lexeme after = peek_lexeme(parser, 1);
  return is_mark(&after, "=");
}

void skip_ghc_unfolding(CoreParser *parser) {
  if (at_ghc_unfolding(parser))
    while (!at_mark(parser, ")") && continues(parser))
      skip_balanced(parser);
}

bool skip_ghc_type_binder(CoreParser *parser) {
  Lexeme after = at_mark(parser, "(") ? peek_lexeme(parser, 1) : parser->cursor.next;
  if (!is_mark(&after, "@"))
    return false;
  accept_mark(parser, "@");
  skip_balanced(parser);
  return true;
}
