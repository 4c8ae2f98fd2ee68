// The order is GHC's: take the code out of a literate file, read the pragmas that open it, and
// preprocess. The lexer then reads the pragmas again, since `#if` may have chosen among them.
#include "frontend/prepare.h"

#include "frontend/file.h"
#include "frontend/source/locate.h"
#include "frontend/source/syntax/characters.h"
#include "frontend/source/syntax/literate.h"
#include "support/text.h"
#include <string.h>
#include <strings.h>

#define WHITE_SPACE " \t\n\r\f\v"

// What the opening pragmas say about preprocessing.
typedef struct {
  bool cpp;
  VECTOR(const char *) flags;
} Header;

static void read_option(Arena *arena, Header *header, const char *word) {
  if (strcmp(word, "-cpp") == 0 || strcmp(word, "-XCPP") == 0)
    header->cpp = true;
  else if (strcmp(word, "-XNoCPP") == 0)
    header->cpp = false;
  else if (word[0] == '-' && word[1] && strchr("DUI", word[1]) && word[2])
    VECTOR_PUSH(arena, &header->flags, word);
}

// `words` is all that stands between "{-#" and "#-}".
static void read_pragma(Arena *arena, Header *header, char *words) {
  char *rest;
  const char *kind = strtok_r(words, WHITE_SPACE, &rest);
  bool is_language = kind && strcasecmp(kind, "LANGUAGE") == 0;
  if (!is_language &&
      (!kind || (strcasecmp(kind, "OPTIONS_GHC") != 0 && strcasecmp(kind, "OPTIONS") != 0)))
    return;
  const char *separators = is_language ? WHITE_SPACE "," : WHITE_SPACE;
  for (const char *word; (word = strtok_r(NULL, separators, &rest));)
    read_option(arena, header, is_language ? arena_format(arena, "-X%s", word) : word);
}

// Reads on past directives, so that one may come before the pragma that asks for them.
static Header read_header(Arena *arena, const char *at, bool cpp) {
  Header header = {.cpp = cpp};
  for (const char *end; *(at += strspn(at, WHITE_SPACE)); at = end) {
    if (has_prefix(at, "--") || *at == '#')
      end = at + strcspn(at, "\n");
    else if (!has_prefix(at, "{-") || !(end = end_of_block_comment(at)))
      break;
    else if (at[2] == '#' && end - at >= (long)strlen("{-##-}"))
      read_pragma(arena, &header, arena_format(arena, "%.*s", (int)(end - at) - 6, at + 3));
  }
  return header;
}

// A name in angle brackets, such as <stdin>, is no file.
static void note_input(const FrontendOptions *options, const char *path, bool in_library) {
  if (options->host.note_input && path[0] != '<')
    options->host.note_input(options->host.state, path, in_library);
}

// A marker has the flag 1 where the preprocessor enters a file: # 1 "sizes.h" 1
static void note_includes(const FrontendOptions *options, const SourceFile *file) {
  for (size_t i = 0; i < file->mark_count; i++) {
    const char *marker = file->text + file->line_starts[file->marks[i].first - 1];
    const char *flags = memrchr(marker, '"', strcspn(marker, "\n"));
    if (flags && has_prefix(flags, "\" 1"))
      note_input(options, file->marks[i].path, file->in_library || has_prefix(flags, "\" 1 3"));
  }
}

// Positions in the library end up in failure messages, which must not depend on where it is.
static const char *shown_path(Arena *arena, const char *path, const FrontendOptions *options) {
  if (!has_prefix(path, options->library_folder))
    return path;
  return arena_format(arena, "library%s", path + strlen(options->library_folder));
}

// Two modules of the library may share a body, which each names in one line: #include "FILE".
// It is spliced in here, since running the C preprocessor takes longer than reading the module.
static SourceFile *with_shared_body(Arena *arena, const SourceFile *file,
                                    const FrontendOptions *options, Diagnostics *diagnostics) {
  static const char DIRECTIVE[] = "\n#include \"";
  const char *directive = strstr(file->text, DIRECTIVE);
  const char *name = directive ? directive + strlen(DIRECTIVE) : "", *end = strchr(name, '"');
  if (!end)
    return COPY_ARRAY(arena, SourceFile, file, 1);
  Span place = {file, (uint32_t)(directive + 1 - file->text), (uint32_t)(end + 1 - file->text)};
  const char *path =
      arena_format(arena, "%s%.*s", folder_of(arena, file->path), (int)(end - name), name);
  const SourceFile *body = read_source_file(arena, path, place, diagnostics);
  if (!body)
    return NULL;
  note_input(options, path, true);
  const char *text =
      arena_format(arena, "%.*s{-# LINE 1 \"%s\" #-}\n%s{-# LINE %u \"%s\" #-}%s", (int)place.start,
                   file->text, shown_path(arena, path, options), body->text,
                   span_line_index(place) + 2, shown_path(arena, file->path, options), end + 1);
  return source_from_text(arena, file->path, text, strlen(text));
}

static const SourceFile *prepare_library_file(Arena *arena, const SourceFile *file,
                                              const FrontendOptions *options,
                                              Diagnostics *diagnostics) {
  SourceFile *whole = with_shared_body(arena, file, options, diagnostics);
  if (whole) {
    whole->in_library = true;
    whole->shown_path = shown_path(arena, file->path, options);
  }
  return whole;
}

const SourceFile *prepare_source(Arena *arena, const SourceFile *file,
                                 const FrontendOptions *options, Diagnostics *diagnostics) {
  note_input(options, file->path, file->in_library);
  if (file->in_library)
    return prepare_library_file(arena, file, options, diagnostics);
  const char *code = code_and_directives(arena, file, diagnostics);
  if (!code)
    return NULL;
  Header header = read_header(arena, code, options->cpp);
  if (!header.cpp || !options->host.preprocess)
    return file;

  VECTOR_PUSH(arena, &header.flags, NULL);
  Bytes output;
  if (!options->host.preprocess(options->host.state, file->path, code, header.flags.items, &output))
    return NULL;
  SourceFile *result =
      decode_source_file(arena, file->path, output.bytes, output.length, diagnostics);
  if (result) {
    result->preprocessed = true;
    note_includes(options, result);
  }
  return result;
}
