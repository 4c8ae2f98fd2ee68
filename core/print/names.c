// Chooses names: the source's own, with a module or a number added only on a clash.
#include "core/print/printer.h"

#include "core/spelling.h"
#include "core/traverse.h"
#include <ctype.h>
#include <string.h>

static const char *const RESERVED[] = {
    "_",          "__DEFAULT", "Infinity", "NaN",  "Never#", "Rec",     "absent#",
    "case",       "class",     "data",     "end",  "forall", "foreign", "import",
    "in",         "join",      "joinrec",  "jump", "let",    "letrec",  "of",
    "realWorld#", "::",        "=",        "->",   "=>",     "@",       "|"};

static bool is_reserved(Name name) {
  for (size_t i = 0; i < LENGTH(RESERVED); i++)
    if (name[0] == RESERVED[i][0] && strcmp(name, RESERVED[i]) == 0)
      return true;
  Primop primop;
  return primop_find(name, &primop);
}

static bool is_one_token(const char *name) {
  static const char *const OTHER_TOKENS[] = {"#", "\\", "@*", "@~", "~R#", "NaN#", "Infinity#"};
  for (size_t i = 0; i < LENGTH(OTHER_TOKENS); i++)
    if (strncmp(name, OTHER_TOKENS[i], strlen(OTHER_TOKENS[i])) == 0)
      return false;
  bool is_comment = name[0] == '-' && name[1] == '-' && !name[strspn(name, "-")];
  return name[0] && !is_comment && !name[name_length(name)];
}

// Spells out a name that is no token, as a word that starts with `prefix` if it must.
static Name as_word(const char *prefix, const char *name, bool needs_prefix) {
  Arena arena = {0};
  Text word = {.arena = &arena};
  if (needs_prefix || !isalpha((unsigned char)name[0]))
    text_append(&word, prefix);
  for (; *name; name++)
    text_append_bytes(&word, is_word_byte(*name) ? name : "_", 1);
  Name spelling = intern(text_string(&word));
  arena_release(&arena);
  return spelling;
}

Name variable_spelling(const char *name) {
  if (!name || strcmp(name, "_") == 0)
    return intern("x");
  if ((is_one_token(name) || strcmp(name, "\\\\") == 0) && !is_constructor_name(name))
    return intern(name);
  return as_word("v", name, is_constructor_name(name));
}

static Name capitalised_spelling(const char *name, bool may_be_operator) {
  bool capital = isupper((unsigned char)name[0]) || (unsigned char)name[0] >= 0x80;
  if (is_one_token(name) && (capital || (may_be_operator && name[0] == ':')))
    return intern(name);
  return as_word("T", name, !capital);
}

static bool is_free(const Namespace *space, Name spelling) {
  return !map_get(&space->taken, spelling) && !is_reserved(spelling);
}

// The module is added only where it tells the name from the one that came first.
static Name claim(Arena *arena, Namespace *space, Name module, Name plain) {
  Name spelling = plain;
  if (!is_free(space, spelling) && module && map_get(&space->taken, plain) != module) {
    Name qualified = intern_format("%s.%s", module, plain);
    if (qualifier_length(qualified) == strlen(module) + 1 && is_free(space, qualified))
      spelling = qualified;
  }
  while (!is_free(space, spelling)) {
    size_t suffix = (size_t)map_get(&space->last_suffix, plain) + 1;
    map_put(arena, &space->last_suffix, plain, (void *)suffix);
    spelling = intern_format("%s_%zu", plain, suffix);
  }
  map_put(arena, &space->taken, spelling, module ? module : spelling);
  return spelling;
}

static void record(Printer *printer, const Var *var, Name spelling, const Type *type) {
  Printed *printed = NEW(printer->arena, Printed);
  *printed = (Printed){spelling, type};
  map_put(printer->arena, &printer->variables, var, printed);
}

void name_top_level(Printer *printer, const Var *var, const Type *type) {
  Name plain = variable_spelling(var->name);
  record(printer, var, claim(printer->arena, &printer->values, var->module, plain), type);
}

Printed printed_variable(const Printer *printer, const Var *var) {
  const Printed *printed = map_get(&printer->variables, var);
  return printed ? *printed : (Printed){variable_spelling(var->name), var->type};
}

static void keep_visible(Printer *printer, Name spelling) {
  map_put(&printer->local_arena, &printer->locals.taken, spelling, spelling);
}

static void note_use(void *context, Var *var) {
  Printer *printer = context;
  if (map_add(&printer->local_arena, &printer->used, var) && var->top_level)
    keep_visible(printer, printed_variable(printer, var).spelling);
}

static void note_uses(void *context, Expr *expr) {
  for_each_operand(expr, note_use, context);
  if (expr->kind == EXPR_FOREIGN)
    keep_visible(context, foreign_spelling(context, expr->call.foreign));
}

void begin_definition(Printer *printer, const Expr *first, const Expr *second) {
  arena_release(&printer->local_arena);
  printer->used = (Map){0};
  printer->locals = (Namespace){0};
  printer->scope.count = 0;
  for_each_expr((Expr *)first, note_uses, printer);
  if (second)
    for_each_expr((Expr *)second, note_uses, printer);
}

void name_local(Printer *printer, const Var *var, const Type *type) {
  Name plain = variable_spelling(var->name);
  void *earlier_suffix = map_get(&printer->locals.last_suffix, plain);
  Name spelling = claim(&printer->local_arena, &printer->locals, NULL, plain);
  VECTOR_PUSH(printer->arena, &printer->scope, (LocalName){spelling, plain, earlier_suffix});
  record(printer, var, spelling, type);
}

void release_locals(Printer *printer, size_t mark) {
  while (printer->scope.count > mark) {
    LocalName name = printer->scope.items[--printer->scope.count];
    map_put(&printer->local_arena, &printer->locals.taken, name.spelling, NULL);
    map_put(&printer->local_arena, &printer->locals.last_suffix, name.plain, name.earlier_suffix);
  }
}

static bool is_built_in(const DataType *data) {
  return strcmp(data->name, "[]") == 0 || tuple_name_arity(data->name) >= 0;
}

static bool is_primitive_name(Name name) {
  for (int primitive = 0; primitive < PRIMITIVE_COUNT; primitive++)
    if (strcmp(name, PRIMITIVES[primitive].name) == 0)
      return true;
  return false;
}

Name data_type_spelling(Printer *printer, const DataType *data) {
  if (printer->in_message || is_built_in(data))
    return data->name;
  Name spelling = map_get(&printer->spellings, data);
  if (spelling)
    return spelling;
  Name plain = capitalised_spelling(data->name, false);
  spelling = claim(printer->arena, &printer->types, data->module,
                   is_primitive_name(plain) ? as_word("T", plain, true) : plain);
  map_put(printer->arena, &printer->spellings, data, spelling);
  VECTOR_PUSH(printer->arena, &printer->data_types, data);
  for (size_t i = 0; i < data->constructors.count; i++) {
    const Constructor *constructor = data->constructors.items[i];
    plain = capitalised_spelling(constructor->name, true);
    map_put(printer->arena, &printer->spellings, constructor,
            claim(printer->arena, &printer->values, data->module, plain));
  }
  return spelling;
}

Name constructor_spelling(Printer *printer, const Constructor *constructor) {
  data_type_spelling(printer, constructor->data);
  Name spelling = map_get(&printer->spellings, constructor);
  return spelling ? spelling : constructor->name;
}

Name foreign_spelling(Printer *printer, const Foreign *foreign) {
  Name spelling = map_get(&printer->spellings, foreign);
  if (spelling)
    return spelling;
  Text description = {.arena = printer->arena};
  text_format(&description, "%s ", foreign_entity(printer->arena, foreign));
  put_foreign_signature(&description, foreign);
  Name key = intern(text_string(&description));
  spelling = map_get(&printer->foreigns_by_signature, key);
  if (!spelling) {
    spelling = claim(printer->arena, &printer->values, NULL, variable_spelling(foreign->symbol));
    map_put(printer->arena, &printer->foreigns_by_signature, key, spelling);
    VECTOR_PUSH(printer->arena, &printer->foreigns, foreign);
  }
  map_put(printer->arena, &printer->spellings, foreign, spelling);
  return spelling;
}

void put_name(Printer *printer, Name spelling) {
  bool is_operator = is_operator_name(spelling + qualifier_length(spelling));
  text_append(printer->out, is_operator ? "(" : "");
  text_append(printer->out, spelling);
  text_append(printer->out, is_operator ? ")" : "");
}
