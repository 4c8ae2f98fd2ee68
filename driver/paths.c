#include "driver/paths.h"
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *path_last_part(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

const char *path_extension(const char *path) {
  const char *name = path_last_part(path);
  const char *dot = strrchr(name, '.');
  return dot && dot != name ? dot : name + strlen(name);
}

const char *path_stem(Arena *arena, const char *path) {
  const char *name = path_last_part(path);
  return arena_format(arena, "%.*s", (int)(path_extension(name) - name), name);
}

const char *path_with_extension(Arena *arena, const char *path, const char *extension) {
  return arena_format(arena, "%.*s%s", (int)(path_extension(path) - path), path, extension);
}

const char *path_folder(Arena *arena, const char *path) {
  int length = (int)(path_last_part(path) - path);
  return length ? arena_format(arena, "%.*s", length, path) : "./";
}

const char *path_as_operand(Arena *arena, const char *path) {
  return path[0] == '-' || path[0] == '@' ? arena_format(arena, "./%s", path) : path;
}

static bool has_extension(const char *path, const char *const *extensions) {
  for (; *extensions; extensions++)
    if (strcmp(path_extension(path), *extensions) == 0)
      return true;
  return false;
}

bool is_program_path(const char *path) {
  return has_extension(path, (const char *[]){".core", ".hs", ".lhs", NULL});
}

bool is_link_path(const char *path) {
  return has_extension(path, (const char *[]){".c", ".o", ".a", ".so", NULL});
}

// Returns the absolute path of an existing file, or null.
static const char *resolve(Arena *arena, const char *path) {
  char resolved[PATH_MAX];
  return realpath(path, resolved) ? arena_format(arena, "%s", resolved) : NULL;
}

const char *own_executable(Arena *arena) {
  return resolve(arena, "/proc/self/exe");
}

// COREC_HOME is beside corec in a build tree, and beside its bin/ once installed.
const char *installed_path(Arena *arena, const char *name, Diagnostics *diagnostics) {
  const char *executable = own_executable(arena);
  if (!executable) {
    report_error(diagnostics, (Span){0}, "cannot tell where corec is installed: is /proc mounted?");
    return NULL;
  }
  const char *folder = path_folder(arena, executable);
  const char *built = arena_format(arena, "%s%s/%s", folder, COREC_HOME, name);
  const char *installed = arena_format(arena, "%s../%s/%s", folder, COREC_HOME, name);
  const char *found = resolve(arena, access(built, F_OK) == 0 ? built : installed);
  if (!found)
    report_error(diagnostics, (Span){0},
                 "'%s' is missing\ncorec needs the files that were installed with it; link to "
                 "the executable rather than copy it",
                 installed);
  return found;
}
