#include "frontend/source/locate.h"

#include "frontend/source/suggest.h"
#include "frontend/source/syntax/characters.h"
#include "frontend/source/syntax/extensions.h"
#include "support/text.h"
#include <dirent.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { DEEPEST_LISTED_FOLDER = 3 };

static const char *const SUFFIXES[] = {".core", ".hs", ".lhs"};

typedef struct {
  const char *module; // Also stands for the modules below it.
  const char *reason;
} AbsentModule;

static const char THREADS[] = "threads are not supported";
static const char GENERICS[] = "generic programming is not supported\n" VIA_GHC_HINT;
#define PACKAGE(name) "it is in '" name "', and Hackage packages are not supported"

static const AbsentModule ABSENT[] = {
    {"GHC.Generics", GENERICS},
    {"Data.Data", GENERICS},
    {"GHC.TypeLits", "literals in types are not supported (GHC's DataKinds)\n" VIA_GHC_HINT},
    {"Control.Concurrent", THREADS},
    {"Control.Parallel", THREADS},
    {"Control.Monad.STM", THREADS},
    {"GHC.Conc", THREADS},
    {"Language.Haskell.TH", "Template Haskell is not supported\n" VIA_GHC_HINT},
    {"Control.Lens", PACKAGE("lens")},
    {"Data.HashMap", PACKAGE("unordered-containers")},
    {"Data.List.Split", PACKAGE("split")},
    {"Data.Text", PACKAGE("text")},
    {"Data.Time", PACKAGE("time")},
    {"Data.Vector", PACKAGE("vector")},
    {"System.Directory", PACKAGE("directory")},
    {"System.Process", PACKAGE("process")},
    {"System.Random", PACKAGE("random")},
    {"Test.QuickCheck", PACKAGE("QuickCheck")},
    {"Text.Parsec", PACKAGE("parsec")},
};

static const char *path_in(Arena *arena, const char *folder, const char *name, const char *suffix) {
  bool needs_slash = *folder && folder[strlen(folder) - 1] != '/';
  return arena_format(arena, "%s%s%s%s", folder, needs_slash ? "/" : "", name, suffix);
}

const char *find_module_file(Arena *arena, const char *folder, Name module) {
  char *stem = arena_copy(arena, module, strlen(module) + 1);
  for (char *dot = stem; (dot = strchr(dot, '.'));)
    *dot = '/';
  for (size_t i = 0; i < LENGTH(SUFFIXES); i++) {
    const char *path = path_in(arena, folder, stem, SUFFIXES[i]);
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISDIR(status.st_mode))
      return path;
  }
  return NULL;
}

const char *folder_of(Arena *arena, const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? arena_format(arena, "%.*s", (int)(slash - path + 1), path) : "";
}

static const char *parent_of(Arena *arena, const char *folder) {
  size_t length = strlen(folder);
  if (length < 2 || folder[length - 2] == '.')
    return arena_format(arena, "%s../", folder);
  return folder_of(arena, arena_format(arena, "%.*s", (int)length - 1, folder));
}

const char *hierarchy_root(Arena *arena, const char *path, Name module) {
  const char *folder = folder_of(arena, path), *root = folder;
  for (const char *dot = module; (dot = strchr(dot, '.')) && strlen(root) < PATH_MAX; dot++)
    root = parent_of(arena, root);
  const char *own_file = root == folder ? NULL : find_module_file(arena, root, module);
  return own_file && same_folder(folder_of(arena, own_file), folder) ? root : folder;
}

bool same_folder(const char *left, const char *right) {
  struct stat first, second;
  return stat(*left ? left : ".", &first) == 0 && stat(*right ? right : ".", &second) == 0 &&
         first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static bool is_module_suffix(const char *suffix) {
  for (size_t i = 0; i < LENGTH(SUFFIXES); i++)
    if (strcmp(suffix, SUFFIXES[i]) == 0)
      return true;
  return false;
}

static void list_modules(Arena *arena, const char *folder, const char *prefix, int depth,
                         NameVector *modules) {
  DIR *listing = depth <= DEEPEST_LISTED_FOLDER ? opendir(*folder ? folder : ".") : NULL;
  if (!listing)
    return;
  for (const struct dirent *entry; (entry = readdir(listing));) {
    const char *name = entry->d_name, *suffix = strchr(name, '.');
    if (character_at(name).class != CHARACTER_UPPER)
      continue;
    if (!suffix)
      list_modules(arena, path_in(arena, folder, name, ""),
                   arena_format(arena, "%s%s.", prefix, name), depth + 1, modules);
    else if (is_module_suffix(suffix))
      VECTOR_PUSH(arena, modules, intern_format("%s%.*s", prefix, (int)(suffix - name), name));
  }
  closedir(listing);
}

static int compare_names(const void *left, const void *right) {
  return strcmp(*(const Name *)left, *(const Name *)right);
}

NameVector modules_in_folder(Arena *arena, const char *folder) {
  NameVector modules = {0};
  list_modules(arena, folder, "", 0, &modules);
  VECTOR_SORT(modules, compare_names);
  return modules;
}

static const char *reason_for_absence(Name module) {
  for (size_t i = 0; i < LENGTH(ABSENT); i++) {
    size_t length = strlen(ABSENT[i].module);
    if (strncmp(module, ABSENT[i].module, length) == 0 &&
        (!module[length] || module[length] == '.'))
      return ABSENT[i].reason;
  }
  return NULL;
}

// Haskell 98 called Data.List just List, and kept System.Environment's names in System.
static Name modern_name(NameVector library, Name module) {
  if (strcmp(module, "System") == 0)
    return intern("System.Environment");
  for (size_t i = library.count; i-- > 0;) {
    const char *dot = strchr(library.items[i], '.');
    if (dot && strcmp(dot + 1, module) == 0 && !has_prefix(library.items[i], "GHC."))
      return library.items[i];
  }
  return NULL;
}

static Name likely_module(Arena *arena, const FrontendOptions *options, const char *folder,
                          Name module) {
  NameVector library = modules_in_folder(arena, options->library_folder);
  NameVector beside = modules_in_folder(arena, folder);
  Name modern = modern_name(library, module);
  NearMiss near = near_miss_start(module);
  near_miss_tighten(&near, 1);
  for (size_t i = 0; i < beside.count; i++)
    near_miss_consider(&near, beside.items[i]);
  for (size_t i = 0; i < library.count; i++)
    near_miss_consider(&near, library.items[i]);
  return modern ? modern : near.best;
}

void report_missing_module(const FrontendOptions *options, const char *folder, Name module,
                           Span span, Diagnostics *diagnostics) {
  Arena arena = {0};
  const char *reason = reason_for_absence(module);
  Name likely = reason ? NULL : likely_module(&arena, options, folder, module);
  if (reason)
    report_error(diagnostics, span, "there is no module '%s': %s", module, reason);
  else if (likely)
    report_error(diagnostics, span, "cannot find the module '%s'; did you mean '%s'?", module,
                 likely);
  else
    report_error(diagnostics, span,
                 "cannot find the module '%s'\n"
                 "it is not beside this file, in a folder given with -I, or in corec's library,\n"
                 "which has parts of GHC's own packages; Hackage packages are not supported",
                 module);
  arena_release(&arena);
}
