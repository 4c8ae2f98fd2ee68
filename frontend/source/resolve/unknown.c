// What to say about a name that is not in scope: the first piece of advice that applies.
#include "frontend/source/resolve/resolver.h"

#include "frontend/source/load.h"
#include "frontend/source/suggest.h"
#include "frontend/source/syntax/characters.h"
#include "frontend/source/syntax/extensions.h"
#include "support/text.h"
#include <ctype.h>
#include <string.h>

enum {
  MOST_ERRORS_WITH_ADVICE = 50, // Each search reads every name in scope.
  MOST_MODULES_NAMED = 3,
};

typedef struct {
  Resolver *resolver;
  Namespace space;
  const Reference *reference;
} Unknown;

typedef struct {
  const char *names; // Each has a space on both sides.
  const char *advice;
} AbsentNames;

static const AbsentNames ABSENT[] = {
    {" Generic Generic1 Data ", "generic programming is not supported\n" VIA_GHC_HINT},
    {" forkIO threadDelay atomically ", "threads are not supported"},
    {" mdo rec ", "recursive do blocks are not supported (GHC's RecursiveDo)\n" VIA_GHC_HINT},
    {" != ", "inequality is written '/='"},
};

bool is_excused(Resolver *resolver, Name name) {
  bool is_doubtful = map_has(&resolver->module->doubtful, name);
  resolver->diagnostics->error_count += is_doubtful;
  return is_doubtful;
}

bool worth_advising(const Resolver *resolver) {
  return resolver->diagnostics->error_count < MOST_ERRORS_WITH_ADVICE &&
         resolver->diagnostics->stream;
}

// Returns how an import list would name the entity.
static const char *list_entry(Arena *arena, const Entity *entity) {
  if (entity->kind != ENTITY_CONSTRUCTOR)
    return prefix_form(arena, entity->name);
  if (entity->constructor->matcher)
    return arena_format(arena, "pattern %s", prefix_form(arena, entity->name));
  return arena_format(arena, "%s(..)", entity->parent->name);
}

static const char *advice_for_import(const Unknown *unknown, const Import *import) {
  Arena *arena = unknown->resolver->scratch;
  Name name = unknown->reference->name, qualifier = unknown->reference->qualifier;
  const Entity *entity = map_get(exports_of(import->module, unknown->space), name);
  if (!entity && !import->module->in_library &&
      map_has(definitions_of(import->module, unknown->space), name))
    return arena_format(arena, "\n%s defines it, but does not export it", import->name);
  if (!entity)
    return NULL;
  if (imported_by(import, unknown->space, name))
    return arena_format(arena, "\nit is imported from %s as '%s.%s'", import->name, import->alias,
                        name);
  if (qualifier ? import->alias != qualifier : import->qualified)
    return NULL;
  if (import->hiding)
    return arena_format(arena, "\nthe import of %s hides it", import->name);
  return arena_format(arena, "\nadd '%s' to the list in the import of %s",
                      list_entry(arena, entity), import->name);
}

static const char *advise_from_imports(const Unknown *unknown) {
  const ParsedModule *parsed = unknown->resolver->module->parsed;
  const char *advice = NULL;
  for (size_t i = 0; !advice && i < parsed->imports.count; i++)
    advice = advice_for_import(unknown, &parsed->imports.items[i]);
  return advice;
}

static bool is_imported_as(const Resolver *resolver, Name qualifier) {
  const ParsedModule *parsed = resolver->module->parsed;
  for (size_t i = 0; i < parsed->imports.count; i++)
    if (parsed->imports.items[i].alias == qualifier)
      return true;
  return qualifier == resolver->module->name;
}

static const char *import_line(const Unknown *unknown, Name module, const Entity *entity) {
  Arena *arena = unknown->resolver->scratch;
  Name qualifier = unknown->reference->qualifier;
  if (!qualifier)
    return arena_format(arena, "'import %s (%s)'", module, list_entry(arena, entity));
  if (qualifier == module)
    return arena_format(arena, "'import qualified %s'", module);
  return arena_format(arena, "'import qualified %s as %s'", module, qualifier);
}

static bool is_deprecated(Name module) {
  static const char *const NAMES[] = {"Control.Monad.Error", "Control.Monad.Trans.Error",
                                      "Control.Monad.List", "Control.Monad.Trans.List",
                                      "Data.OldList"};
  for (size_t i = 0; i < LENGTH(NAMES); i++)
    if (strcmp(module, NAMES[i]) == 0)
      return true;
  return strstr(module, ".Safe");
}

// GHC's own modules and deprecated ones are offered only for what no other has, and of them
// GHC.Exts first.
static size_t obscurity(Name module) {
  if (has_prefix(module, "GHC."))
    return strcmp(module, "GHC.Exts") == 0 ? 1 : 2;
  return strstr(module, ".Internal") || is_deprecated(module) ? 2 : 0;
}

// Data.Map is: it has a `filter` of its own.
static bool is_meant_to_be_qualified(const Map *library, Module *module) {
  const Map *prelude = exports_of(map_get(library, intern("Prelude")), VALUES);
  FOR_EACH (const MapEntry, entry, prelude->entries) {
    const Entity *own = map_get(exports_of(module, VALUES), entry->key);
    if (own && own != entry->value)
      return true;
  }
  return false;
}

// `M` and `Map` suit Data.Map, and `B` and `BS` suit Data.ByteString.
static bool suits_qualifier(Name module, Name qualifier) {
  const char *part = strrchr(module, '.'), *letter = qualifier;
  part = part ? part + 1 : module;
  if (qualifier == module || has_prefix(part, qualifier))
    return true;
  for (; *part; part++)
    if (isupper((unsigned char)*part) && *part != *letter++)
      return false;
  return !*letter;
}

// The lower, the likelier it is that the user means this module. Each test outweighs those after
// it.
static size_t import_rank(const Map *library, Module *module, Name qualifier) {
  return (4 * obscurity(module->name)) +
         (qualifier && !suits_qualifier(module->name, qualifier) ? 2 : 0) +
         (is_meant_to_be_qualified(library, module) == !qualifier);
}

// Offers the modules of the best rank, but not Data.Map.Lazy after Data.Map.
static const char *advise_importing(const Unknown *unknown) {
  const Map *library = whole_library(unknown->resolver->set);
  Text lines = {.arena = unknown->resolver->scratch};
  size_t count = 0, best = SIZE_MAX;
  const char *family = NULL;
  FOR_EACH (const MapEntry, entry, library->entries) {
    Module *module = entry->value;
    const Entity *entity = map_get(exports_of(module, unknown->space), unknown->reference->name);
    if (!entity)
      continue;
    size_t rank = import_rank(library, module, unknown->reference->qualifier);
    if (rank < best) {
      best = rank;
      count = 0;
      lines = (Text){.arena = lines.arena};
    }
    if (rank > best || count == MOST_MODULES_NAMED || (count && has_prefix(module->name, family)))
      continue;
    family = arena_format(lines.arena, "%s.", module->name);
    text_format(&lines, count++ ? " or %s" : "\nadd %s",
                import_line(unknown, module->name, entity));
  }
  return count ? text_string(&lines) : NULL;
}

static const char *advise_on_absent_feature(const Unknown *unknown) {
  Arena *arena = unknown->resolver->scratch;
  Name name = unknown->reference->name;
  const char *lookalike = describe_lookalike(character_at(name).code_point);
  if (lookalike)
    return arena_format(arena, "\nthis character is %s", lookalike);
  for (size_t i = 0; i < LENGTH(ABSENT); i++)
    if (strstr(ABSENT[i].names, arena_format(arena, " %s ", name)))
      return arena_format(arena, "\n%s", ABSENT[i].advice);
  return NULL;
}

static const char *advise_on_hash(const Unknown *unknown) {
  Span span = unknown->reference->span;
  bool has_hash = strchr(unknown->reference->name, '#') || span.file->text[span.end] == '#';
  if (!has_hash || unknown->resolver->module->extensions & EXTENSION_MAGIC_HASH)
    return NULL;
  return "\nnames and literals that end in '#' need {-# LANGUAGE MagicHash #-} at the top of the "
         "file";
}

static const char *advise_on_pattern(const Unknown *unknown) {
  Span span = unknown->reference->span;
  const size_t length = strlen("\npattern ");
  bool follows_word =
      span.start >= length && has_prefix(span.file->text + span.start - length, "\npattern ");
  return follows_word ? "\n" NEEDS_PATTERN_SYNONYMS : NULL;
}

static const char *advise_on_namespace(const Unknown *unknown) {
  const Reference *reference = unknown->reference;
  const Entity *other = find_global(unknown->resolver, unknown->space == VALUES ? TYPES : VALUES,
                                    reference->qualifier, reference->name);
  if (other && other->kind == ENTITY_CONSTRUCTOR &&
      unknown->resolver->module->extensions & EXTENSION_DATA_KINDS)
    return "\nconstructors as types are not supported (GHC's DataKinds)\n" VIA_GHC_HINT;
  if (other && other->kind == ENTITY_CONSTRUCTOR)
    return arena_format(unknown->resolver->scratch,
                        "\nthere is a constructor of that name, whose type is '%s'",
                        other->parent->name);
  return other && unknown->space == VALUES ? "\nthere is a type of that name, but it is no value"
                                           : NULL;
}

static void consider(NearMiss *near, Name candidate) {
  if (name_is_symbolic(candidate) == name_is_symbolic(near->written))
    near_miss_consider(near, candidate);
}

static void consider_all(NearMiss *near, const Map *names) {
  for (size_t i = 0; i < names->entries.count; i++)
    if (names->entries.items[i].value)
      consider(near, names->entries.items[i].key);
}

static const char *did_you_mean(Resolver *resolver, Name qualifier, const NearMiss *near) {
  if (!near->best)
    return NULL;
  return arena_format(resolver->scratch, "; did you mean '%s%s%s'?", qualifier ? qualifier : "",
                      qualifier ? "." : "", near->best);
}

static const char *advise_on_spelling(const Unknown *unknown) {
  Resolver *resolver = unknown->resolver;
  Name qualifier = unknown->reference->qualifier;
  NearMiss near = near_miss_start(unknown->reference->name);
  if (!qualifier)
    consider_all(&near, &resolver->locals[unknown->space]);
  if (!qualifier || qualifier == resolver->module->name)
    consider_all(&near, definitions_of(resolver->module, unknown->space));
  for (size_t i = 0; i < resolver->module->parsed->imports.count; i++) {
    const Import *import = &resolver->module->parsed->imports.items[i];
    const Map *offered = exports_of(import->module, unknown->space);
    bool applies = qualifier ? import->alias == qualifier : !import->qualified;
    for (size_t j = 0; applies && j < offered->entries.count; j++)
      if (imported_by(import, unknown->space, offered->entries.items[j].key))
        consider(&near, offered->entries.items[j].key);
  }
  return did_you_mean(resolver, qualifier, &near);
}

// In `Just.f` the dot was meant as composition.
static const char *advise_on_constructor_dot(const Unknown *unknown) {
  Name qualifier = unknown->reference->qualifier;
  if (!qualifier || is_imported_as(unknown->resolver, qualifier) ||
      !find_global(unknown->resolver, VALUES, NULL, qualifier))
    return NULL;
  return arena_format(unknown->resolver->scratch,
                      "\n'%s.' is read as a module's name; put a space before the dot", qualifier);
}

static const char *advise_on_qualifier(const Unknown *unknown) {
  Name qualifier = unknown->reference->qualifier;
  if (!qualifier || is_imported_as(unknown->resolver, qualifier))
    return NULL;
  return arena_format(unknown->resolver->scratch, "\nno module is imported as '%s'", qualifier);
}

static const char *kind_of_name(Namespace space, Name name) {
  if (space == TYPES)
    return name_is_type_variable(name) ? "type variable" : "type or class";
  return name_is_constructor(name) ? "constructor"
         : name_is_symbolic(name)  ? "operator"
                                   : "variable";
}

void report_unknown_name(Resolver *resolver, Namespace space, const Reference *reference) {
  static const char *(*const ADVISERS[])(const Unknown *) = {
      advise_on_hash,      advise_on_pattern,        advise_on_constructor_dot,
      advise_from_imports, advise_on_absent_feature, advise_importing,
      advise_on_qualifier, advise_on_namespace,      advise_on_spelling,
  };
  if (is_excused(resolver, reference->name))
    return;
  Unknown unknown = {resolver, space, reference};
  const char *advice = NULL;
  for (size_t i = 0; !advice && i < LENGTH(ADVISERS) && worth_advising(resolver); i++)
    advice = ADVISERS[i](&unknown);
  report_error(resolver->diagnostics, reference->span, "the %s '%s%s%s' is not in scope%s",
               kind_of_name(space, reference->name),
               reference->qualifier ? reference->qualifier : "", reference->qualifier ? "." : "",
               reference->name, advice ? advice : "");
}

void report_not_exported(Resolver *resolver, Namespace space, const Import *import,
                         const Reference *reference) {
  const char *advice = NULL;
  const Entity *constructor = map_get(&import->module->exported_values, reference->name);
  if (space == TYPES && constructor) {
    advice = arena_format(resolver->scratch, "\nit is a constructor, so import it as '%s'",
                          list_entry(resolver->scratch, constructor));
  } else if (worth_advising(resolver)) {
    Unknown unknown = {resolver, space, reference};
    NearMiss near = near_miss_start(reference->name);
    consider_all(&near, exports_of(import->module, space));
    if (!(advice = advise_on_absent_feature(&unknown)) && !(advice = advise_importing(&unknown)))
      advice = did_you_mean(resolver, NULL, &near);
  }
  report_error(resolver->diagnostics, reference->span, "the module '%s' does not export '%s'%s",
               import->name, reference->name, advice ? advice : "");
}

const char *suggest_among(Resolver *resolver, Name written, EntityVector candidates) {
  NearMiss near = near_miss_start(written);
  for (size_t i = 0; i < candidates.count && worth_advising(resolver); i++)
    consider(&near, candidates.items[i]->name);
  return near.best ? did_you_mean(resolver, NULL, &near) : "";
}
