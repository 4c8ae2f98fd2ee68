#include "frontend/frontend.h"

#include "frontend/explicit/explicit.h"
#include "frontend/file.h"
#include "frontend/source/source.h"
#include "frontend/traits.h"

Program *read_program(Arena *arena, const FrontendOptions *options, Diagnostics *diagnostics) {
  const SourceFile *file = read_source_file(arena, options->path, (Span){0}, diagnostics);
  if (!file)
    return NULL;
  bool is_core = options->notation == NOTATION_CORE ||
                 (options->notation == NOTATION_DETECT && looks_like_explicit_core(file));
  Program *program = is_core ? read_explicit_core(arena, file, options, diagnostics)
                             : read_source_program(arena, file, options, diagnostics);
  if (program)
    mark_traits(program);
  return program;
}
