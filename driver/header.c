#include "driver/header.h"
#include "driver/files.h"
#include "driver/paths.h"
#include <string.h>
#include <unistd.h>

// How a later run knows that it may replace the file.
static const char MARK[] = "/* Written by corec;";

static void append_prototype(Text *text, const Foreign *signature) {
  const char *result = C_TYPES[signature->result].spelling;
  text_format(text, "%s%s%s(", result, strchr(result, '*') ? "" : " ", signature->symbol);
  for (size_t i = 0; i < signature->param_count; i++)
    text_format(text, "%s%s", i ? ", " : "", C_TYPES[signature->params[i]].spelling);
  text_append(text, signature->param_count ? ");\n" : "void);\n");
}

// Those that `foreign import "wrapper"` makes are reached only through a pointer.
static bool is_public(const Export *export) {
  return !after_prefix(export->signature.symbol, WRAPPER_PREFIX);
}

static Name first_public_symbol(const Program *program) {
  for (size_t i = 0; i < program->exports.count; i++)
    if (is_public(&program->exports.items[i]))
      return program->exports.items[i].signature.symbol;
  return NULL;
}

bool has_public_export(const Program *program) {
  return first_public_symbol(program) != NULL;
}

// The guard is named after an export, since no two objects in one program can share that.
static Bytes header_text(const Program *program) {
  Name first = first_public_symbol(program);
  Text text = {.arena = program->arena};
  text_format(&text,
              "%s changes will be lost. Link an object file with:\n"
              "     cc YOURS.c THIS.o \"$(corec --print-runtime)\" -lm */\n"
              "#ifndef COREC_EXPORTS_%s\n#define COREC_EXPORTS_%s\n\n"
              "#include <stdint.h>\n\n"
              "#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n",
              MARK, first, first);
  for (size_t i = 0; i < program->exports.count; i++)
    if (is_public(&program->exports.items[i]))
      append_prototype(&text, &program->exports.items[i].signature);
  text_append(&text, "\n#ifdef __cplusplus\n}\n#endif\n\n#endif\n");
  return text_bytes(&text);
}

static bool may_replace(const char *path, Diagnostics *diagnostics) {
  if (access(path, F_OK) != 0 || file_starts_with(path, MARK))
    return true;
  report_error(diagnostics, (Span){0},
               "the header for the exports would overwrite '%s', which corec did not write; "
               "choose another name with -o",
               path);
  return false;
}

bool write_header(const Program *program, const char *object_path, Diagnostics *diagnostics) {
  Arena *arena = program->arena;
  if (!has_public_export(program))
    return true;
  const char *path = path_with_extension(arena, object_path, ".h");
  return may_replace(path, diagnostics) &&
         write_output(arena, path, header_text(program), FILE_PLAIN, diagnostics);
}
