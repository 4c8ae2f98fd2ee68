// What the names of values mean: locals, the file's own, the built-in ones, then the library's.
#include "frontend/explicit/reader.h"

#include "core/spelling.h"
#include "frontend/source/suggest.h"
#include <string.h>

Meaning *meaning_new(Reader *reader, Meaning meaning) {
  return COPY_ARRAY(reader->scratch, Meaning, &meaning, 1);
}

Name unqualified(Name spelling) {
  size_t length = qualifier_length(spelling);
  return length ? intern(spelling + length) : spelling;
}

Name qualifier_of(Name spelling) {
  size_t length = qualifier_length(spelling);
  return length ? intern_bytes(spelling, length - 1) : NULL;
}

static bool is_temporary_of_ghc(Name name) {
  static const char *const STEMS[] = {"sat", "ds", "wild", "lvl", "eta", "ww", "ipv", "dt", "fail"};
  size_t length = strcspn(name, "0123456789");
  for (size_t i = 0; i < LENGTH(STEMS); i++)
    if (strlen(STEMS[i]) == length && strncmp(name, STEMS[i], length) == 0)
      return true;
  return false;
}

Var *make_variable(Reader *reader, Spelling spelling, const Type *type) {
  if (!spelling.text)
    return var_new(reader->arena, intern("x"), type, spelling.span);
  Name module = qualifier_of(spelling.text), name = unqualified(spelling.text);
  bool has_unique = reader->file->from_ghc && !module;
  if (has_unique)
    name = intern_bytes(name, length_without_unique(name));
  Var *var = var_new(reader->arena, name, type, spelling.span);
  var->module = module;
  bool generated =
      (name[0] == '$' && !is_operator_name(name)) || (has_unique && is_temporary_of_ghc(name));
  var->role = generated ? ROLE_GENERATED : ROLE_WRITTEN;
  return var;
}

void open_name(Reader *reader, Spelling name, Meaning *meaning) {
  if (!name.text)
    return;
  Shadow shadow = {name.text, map_get(&reader->values, name.text)};
  VECTOR_PUSH(reader->scratch, &reader->shadows, shadow);
  map_put(reader->scratch, &reader->values, name.text, meaning);
}

void open_variable(Reader *reader, Spelling name, Var *var) {
  open_name(reader, name,
            meaning_new(reader, (Meaning){.kind = MEANS_ATOM, .atom = atom_var(var)}));
}

void close_names(Reader *reader, size_t mark) {
  while (reader->shadows.count > mark) {
    Shadow shadow = reader->shadows.items[--reader->shadows.count];
    map_put(reader->scratch, &reader->values, shadow.name, shadow.hidden);
  }
}

void define_in_file(Reader *reader, Spelling name, Meaning meaning) {
  if (map_get(&reader->values, name.text))
    report_error(reader->diagnostics, name.span, "'%s' has more than one definition", name.text);
  map_put(reader->scratch, &reader->values, name.text, meaning_new(reader, meaning));
}

static Entity *find_built_in_constructor(Reader *reader, Name name) {
  ModuleSet *modules = library_modules(reader->library);
  int arity = tuple_name_arity(name);
  if (arity >= 0 && arity <= MAX_TUPLE_SIZE)
    return tuple_constructor(modules, (size_t)arity);
  return strcmp(name, "[]") == 0 ? modules->nil : strcmp(name, ":") == 0 ? modules->cons : NULL;
}

static bool find_built_in_of_ghc(Name module, Name name, Meaning *meaning) {
  if (strcmp(name, "void#") == 0 || strcmp(name, "(##)") == 0)
    *meaning = (Meaning){.kind = MEANS_ATOM, .atom = atom_void()};
  else if (strcmp(name, "tagToEnum#") == 0)
    meaning->kind = MEANS_TAG_TO_ENUM;
  else if (module && strstr(module, ".Stack.Types"))
    meaning->kind = MEANS_CALL_STACK;
  else if (find_sized_primop(name, &meaning->sized))
    meaning->kind = MEANS_SIZED_PRIMOP;
  return meaning->kind != MEANS_NOTHING;
}

static bool find_built_in(Reader *reader, Name spelling, Meaning *meaning) {
  Name module = qualifier_of(spelling), name = unqualified(spelling);
  if (module && strncmp(module, "GHC.", strlen("GHC.")) != 0)
    return false;
  Entity *constructor = find_built_in_constructor(reader, name);
  if (constructor)
    *meaning = (Meaning){.kind = MEANS_CONSTRUCTOR,
                         .constructor = library_constructor(reader->library, constructor)};
  else if (primop_find(name, &meaning->primop))
    meaning->kind = MEANS_PRIMOP;
  else if (strcmp(name, "realWorld#") == 0)
    *meaning = (Meaning){.kind = MEANS_ATOM, .atom = atom_void()};
  else if (strcmp(name, "absent#") == 0)
    meaning->kind = MEANS_ABSENT;
  else if (reader->file->from_ghc)
    return find_built_in_of_ghc(module, name, meaning);
  return meaning->kind != MEANS_NOTHING;
}

static void consider_keys(NearMiss *near, const Map *names) {
  for (size_t i = 0; i < names->entries.count; i++)
    if (names->entries.items[i].value)
      near_miss_consider(near, names->entries.items[i].key);
}

static const char *advice_for_unknown(Reader *reader, Name name) {
  enum { MAX_SEARCHES = 20 }; // Each goes through every name.
  if (reader->diagnostics->error_count >= MAX_SEARCHES)
    return "";
  NearMiss near = near_miss_start(name);
  consider_keys(&near, &reader->values);
  for (int primop = 0; primop < PRIMOP_COUNT; primop++)
    near_miss_consider(&near, primop_info((Primop)primop)->name);
  for (size_t i = 0; i < reader->imports.count; i++)
    consider_keys(&near, &reader->imports.items[i]->exported_values);
  bool is_box = name[0] && strcmp(name + 1, "#") == 0 && is_constructor_name(name);
  if (is_box)
    return "\ndeclare it with 'data', or add 'import GHC.Types'";
  if (near.best)
    return arena_format(reader->scratch, "\ndid you mean '%s'?", near.best);
  return reader->imports.count || reader->file->from_ghc || qualifier_length(name)
             ? ""
             : "\nexplicit Core imports nothing unless it says so, as in 'import Prelude'";
}

static Meaning find_outside(Reader *reader, Spelling name) {
  Meaning meaning = {.kind = MEANS_NOTHING};
  unsigned earlier_errors = reader->diagnostics->error_count;
  if (find_built_in(reader, name.text, &meaning) || find_library_value(reader, name, &meaning) ||
      reader->diagnostics->error_count > earlier_errors)
    return meaning;
  if (reader->file->from_ghc && qualifier_length(name.text))
    VECTOR_PUSH(reader->scratch, &reader->missing, name);
  else
    report_error(reader->diagnostics, name.span, "'%s' is not in scope%s", name.text,
                 advice_for_unknown(reader, name.text));
  return meaning;
}

const Meaning *resolve_value(Reader *reader, Spelling name) {
  Meaning *meaning = map_get(&reader->values, name.text);
  if (!meaning) {
    meaning = meaning_new(reader, find_outside(reader, name));
    map_put(reader->scratch, &reader->values, name.text, meaning);
  }
  if (meaning->unread) {
    if (meaning->unread->type)
      meaning->atom.var->type = translate_type(reader, meaning->unread->type, NULL);
    VECTOR_PUSH(reader->scratch, &reader->wanted, meaning->unread);
    meaning->unread = NULL;
  }
  return meaning;
}
