// What the names of values mean: locals, the file's own, the built-in ones, then the library's.
#include "frontend/explicit/reader.h"

#include "core/spelling.h"
#include "frontend/explicit/ghc/ghc.h"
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

Var *make_variable(Reader *reader, Spelling spelling, const Type *type) {
  if (!spelling.text)
    return var_new(reader->arena, intern("x"), type, spelling.span);
  Name name = unqualified(spelling.text);
  Var *var = var_new(reader->arena, name, type, spelling.span);
  var->module = qualifier_of(spelling.text);
  var->role = name[0] == '$' && !is_operator_name(name) ? ROLE_GENERATED : ROLE_WRITTEN;
  if (reader->file->from_ghc)
    rename_ghc_variable(var);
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
  if (map_get(&reader->defined, name.text))
    report_error(reader->diagnostics, name.span, "'%s' has more than one definition", name.text);
  Meaning *kept = meaning_new(reader, meaning);
  map_put(reader->scratch, &reader->defined, name.text, kept);
  map_put(reader->scratch, &reader->values, name.text, kept);
}

// The variable gets its type when it is first asked for.
void declare_equation(Reader *reader, Equation *equation) {
  if (equation->value->kind == FORM_LITERAL) {
    define_in_file(reader, equation->name,
                   (Meaning){.kind = MEANS_ATOM, .atom = equation->value->literal});
    return;
  }
  Var *var = make_variable(reader, equation->name, type_any());
  var->top_level = true;
  apply_pragmas(var, equation);
  var->module = var->module ? var->module : reader->module;
  define_in_file(
      reader, equation->name,
      (Meaning){MEANS_ATOM, .atom = atom_var(var), .equation = equation, .home = reader});
}

static Entity *find_built_in_constructor(Reader *reader, Name name) {
  ModuleSet *modules = library_modules(reader->library);
  int arity = tuple_name_arity(name);
  if (arity >= 0 && arity <= MAX_TUPLE_SIZE)
    return tuple_constructor(modules, (size_t)arity);
  return strcmp(name, "[]") == 0 ? modules->nil : strcmp(name, ":") == 0 ? modules->cons : NULL;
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
  for (size_t i = 0; i < reader->explicit_imports.count; i++)
    consider_keys(&near, &reader->explicit_imports.items[i]->defined);
  bool is_box = name[0] && strcmp(name + 1, "#") == 0 && is_constructor_name(name);
  if (is_box)
    return "\ndeclare it with 'data', or add 'import GHC.Types'";
  if (near.best)
    return arena_format(reader->scratch, "\ndid you mean '%s'?", near.best);
  return reader->file->imports.count || reader->file->from_ghc || qualifier_length(name)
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
    VECTOR_PUSH(reader->scratch, &reader->linkage->missing, name);
  else
    report_error(reader->diagnostics, name.span, "'%s' is not in scope%s", name.text,
                 advice_for_unknown(reader, name.text));
  return meaning;
}

Meaning *find_defined(Reader *reader, Spelling name) {
  Meaning *own = map_get(&reader->defined, name.text);
  return own ? own : find_imported_value(reader, name);
}

const Meaning *resolve_value(Reader *reader, Spelling name) {
  Meaning *meaning = map_get(&reader->values, name.text);
  if (!meaning) {
    meaning = find_imported_value(reader, name);
    meaning = meaning ? meaning : meaning_new(reader, find_outside(reader, name));
    map_put(reader->scratch, &reader->values, name.text, meaning);
  }
  if (meaning->equation && !meaning->wanted) {
    meaning->wanted = true;
    if (meaning->equation->type)
      meaning->atom.var->type = translate_type(meaning->home, meaning->equation->type, NULL);
    VECTOR_PUSH(reader->scratch, &reader->linkage->wanted, meaning);
  }
  return meaning;
}

static const Type *type_taking(Reader *reader, const Type *const *params, size_t count,
                               const Type *result) {
  while (count-- > 0)
    result = type_function(reader->arena, params[count], result);
  return result;
}

static const Type *primop_type(Reader *reader, Primop primop) {
  const PrimopInfo *info = primop_info(primop);
  return type_taking(reader, info->params, info->arity, info->result);
}

static const Type *foreign_type(Reader *reader, const Foreign *foreign) {
  const Type *type = foreign_result_type(reader->arena, foreign);
  if (foreign->has_effects)
    type = type_function(reader->arena, type_primitive(PRIMITIVE_STATE), type);
  for (size_t i = foreign->param_count; i-- > 0;)
    type =
        type_function(reader->arena, type_primitive(C_TYPES[foreign->params[i]].primitive), type);
  return type;
}

static const Type *constructor_type(Reader *reader, const Constructor *constructor) {
  const Type *type = &constructor->data->type;
  for (size_t i = constructor->field_count; i-- > 0;)
    type = type_function(reader->arena, constructor->fields[i].type, type);
  return type;
}

const Type *type_of_meaning(Reader *reader, const Meaning *meaning) {
  if (meaning->kind == MEANS_ATOM)
    return atom_type(meaning->atom);
  if (meaning->kind == MEANS_JOIN_POINT)
    return meaning->join.type;
  if (meaning->kind == MEANS_CONSTRUCTOR)
    return constructor_type(reader, meaning->constructor);
  if (meaning->kind == MEANS_PRIMOP)
    return primop_type(reader, meaning->primop);
  return meaning->kind == MEANS_FOREIGN ? foreign_type(reader, meaning->foreign) : type_any();
}
