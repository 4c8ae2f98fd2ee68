// This machine's runtime is built with corec. For any other, corec is installed with the sources,
// so that a cross compiler is all that is needed. What it makes of them is kept in the user's
// cache, under a digest of the sources and the command.
#include "driver/runtime.h"
#include "driver/cc.h"
#include "driver/cleanup.h"
#include "driver/files.h"
#include "driver/paths.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
  Arena *arena;
  const Options *options;
  Diagnostics *diagnostics;
  const char *folder;
  StringVector sources;
} CrossBuild;

static const char *archive_name(const Options *options) {
  return options->debug_runtime ? "libcorec_runtime_debug.a" : "libcorec_runtime.a";
}

// GMP is loaded when the program runs, and its header is the same on every 64-bit Linux.
static Process compiler(const CrossBuild *build) {
  Process cc = c_compiler(build->arena, build->options);
  process_add_words(&cc, COREC_RUNTIME_FLAGS " -std=c17 -D_GNU_SOURCE -fPIC -fvisibility=hidden");
  process_add_words(&cc, build->options->debug_runtime ? COREC_DEBUG_RUNTIME_FLAGS : "-DNDEBUG");
  process_add(&cc, "-idirafter" COREC_GMP_HEADERS);
  return cc;
}

static bool digest_of(const CrossBuild *build, uint64_t *digest) {
  Text all = {.arena = build->arena};
  StringVector words = compiler(build).arguments, files = {0};
  for (size_t i = 0; i < words.count; i++)
    text_format(&all, " %s", words.items[i]);
  list_files(build->arena, build->folder, ".c", &files);
  list_files(build->arena, build->folder, ".h", &files);
  for (size_t i = 0; i < files.count; i++) {
    Bytes contents;
    if (!read_whole_file(build->arena, files.items[i], &contents, build->diagnostics))
      return false;
    text_append_bytes(&all, contents.bytes, contents.length);
  }
  *digest = hash_bytes(all.bytes, all.length);
  return true;
}

// Makes the folder if it is not there; if that fails, so does writing into it.
static const char *cache_folder(const CrossBuild *build, uint64_t digest) {
  const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
  if (!cache || *cache != '/')
    cache = arena_format(build->arena, "%s/.cache", home ? home : "");
  char *folder = arena_format(build->arena, "%s/corec/%s-%016" PRIx64 "/", cache,
                              target_architecture(build->options), digest);
  for (char *slash = folder; (slash = strchr(slash + 1, '/'));) {
    *slash = '\0';
    mkdir(folder, S_IRWXU);
    *slash = '/';
  }
  return folder;
}

static bool compile_source(const CrossBuild *build, size_t index, Process *archiver) {
  Arena *arena = build->arena;
  const char *object = scratch_path(arena, arena_format(arena, "%zu.o", index), build->diagnostics);
  Process cc = compiler(build);
  process_add(&cc, arena_format(arena, "-I%s/..", build->folder));
  process_add(&cc, arena_format(arena, "-ffile-prefix-map=%s=runtime", build->folder));
  process_add_words(&cc, "-c -o");
  process_add(&cc, object);
  process_add(&cc, build->sources.items[index]);
  process_add(archiver, object);
  return process_succeeds(&cc, "the runtime does not compile for the target", build->diagnostics);
}

static bool build_archive(CrossBuild *build, const char *path) {
  Process archiver = {
      .arena = build->arena, .advice = "install binutils", .verbose = build->options->verbose};
  const char *made = scratch_path(build->arena, "runtime.a", build->diagnostics);
  if (!made)
    return false;
  process_add_words(&archiver, "ar rcsD");
  process_add(&archiver, made);
  list_files(build->arena, build->folder, ".c", &build->sources);
  for (size_t i = 0; i < build->sources.count; i++)
    if (!compile_source(build, i, &archiver))
      return false;
  Bytes archive;
  return process_succeeds(&archiver, "the runtime cannot be archived", build->diagnostics) &&
         read_whole_file(build->arena, made, &archive, build->diagnostics) &&
         write_output(build->arena, path, archive, FILE_PLAIN, build->diagnostics);
}

const char *runtime_path(Arena *arena, const Options *options, Diagnostics *diagnostics) {
  if (!is_cross_compiling(options))
    return installed_path(arena, archive_name(options), diagnostics);
  CrossBuild build = {arena, options, diagnostics,
                      .folder = installed_path(arena, "runtime", diagnostics)};
  uint64_t digest;
  if (!build.folder || !digest_of(&build, &digest))
    return NULL;
  const char *path =
      arena_format(arena, "%s%s", cache_folder(&build, digest), archive_name(options));
  return access(path, R_OK) == 0 || build_archive(&build, path) ? path : NULL;
}
