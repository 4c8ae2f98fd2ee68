#include "frontend/source/infer/ty_print.h"

#include "frontend/source/module.h"
#include "frontend/source/syntax/characters.h"
#include "support/text.h"
#include <string.h>

// Where a type stands, which decides whether it needs parentheses.
typedef enum { ANYWHERE, BEFORE_ARROW, AS_ARGUMENT } TypePosition;

// A type is cut short after this many bytes.
enum { LONGEST_TYPE = 400 };

static void print(TyPrinter *printer, Text *out, Ty *type, TypePosition place);

static void print_list(TyPrinter *printer, Text *out, const char *open, Ty *const *types,
                       size_t count, const char *separator, const char *close) {
  text_append(out, open);
  for (size_t i = 0; i < count; i++) {
    text_append(out, i ? separator : "");
    print(printer, out, types[i], ANYWHERE);
  }
  text_append(out, close);
}

static void print_unknown(TyPrinter *printer, Text *out, const Ty *unknown) {
  if (!map_has(&printer->unknowns, unknown))
    map_put(printer->arena, &printer->unknowns, unknown,
            arena_format(printer->arena, "t%zu", printer->unknowns.entries.count));
  text_append(out, map_get(&printer->unknowns, unknown));
}

// Two matches on one constructor give two variables of one name; the second is shown as a2.
static void print_variable(TyPrinter *printer, Text *out, const Ty *variable) {
  text_append(out, variable->name);
  size_t place = 0, namesakes = 0;
  for (; place < printer->variables.count && printer->variables.items[place] != variable; place++) {
    const Ty *other = printer->variables.items[place];
    namesakes += other->name == variable->name && (other->hidden_by || variable->hidden_by);
  }
  if (namesakes)
    text_format(out, "%zu", namesakes + 1);
  if (place == printer->variables.count)
    VECTOR_PUSH(printer->arena, &printer->variables, variable);
}

// `Equal` and `Both` are what `a ~ b` and `(c, d)` stand for.
static bool is_constraint_form(const Ty *type, const char *name) {
  const Entity *entity = type->head->entity;
  return type->head->sort == TYCON_CLASS && entity->module->in_library && type->arg_count == 2 &&
         strcmp(entity->name, name) == 0;
}

// Prints a list, a tuple or a sum, and tells whether the type was one.
static bool print_bracketed(TyPrinter *printer, Text *out, const Ty *type) {
  const char *name = type->head->name;
  TyConSort sort = type->head->sort;
  if (sort == TYCON_UNBOXED_TUPLE || sort == TYCON_UNBOXED_SUM)
    print_list(printer, out, type->arg_count ? "(# " : "(#", type->args, type->arg_count,
               sort == TYCON_UNBOXED_SUM ? " | " : ", ", " #)");
  else if (strcmp(name, "[]") == 0 && type->arg_count == 1)
    print_list(printer, out, "[", type->args, 1, "", "]");
  else if ((strncmp(name, "(,", 2) == 0 && type->arg_count == strlen(name) - 1) ||
           is_constraint_form(type, "Both"))
    print_list(printer, out, "(", type->args, type->arg_count, ", ", ")");
  else
    return false;
  return true;
}

static void print_constructor(TyPrinter *printer, Text *out, const Ty *type, TypePosition place) {
  bool is_arrow = type->head->sort == TYCON_ARROW;
  Name name = is_constraint_form(type, "Equal") ? "~" : type->head->name;
  bool is_operator = name_is_symbolic(name) && strcmp(name, "*") != 0 && strcmp(name, "#") != 0;
  bool is_infix = is_operator && type->arg_count == 2;
  bool enclosed = is_infix ? place != ANYWHERE : place == AS_ARGUMENT && type->arg_count > 0;
  text_append(out, enclosed ? "(" : "");
  if (is_infix) {
    print(printer, out, type->args[0], BEFORE_ARROW);
    text_format(out, " %s ", name);
    print(printer, out, type->args[1], is_arrow ? ANYWHERE : BEFORE_ARROW);
  } else {
    text_format(out, is_operator ? "(%s)" : "%s", name);
    for (size_t i = 0; i < type->arg_count; i++) {
      text_append(out, " ");
      print(printer, out, type->args[i], AS_ARGUMENT);
    }
  }
  text_append(out, enclosed ? ")" : "");
}

static void print_forall(TyPrinter *printer, Text *out, const Ty *type) {
  for (size_t i = 0; i < type->variables.count; i++)
    text_format(out, "%s%s%s", i ? "" : "forall ", type->variables.items[i]->name,
                i + 1 < type->variables.count ? " " : ". ");
  size_t count = type->context.count;
  if (count > 0)
    print_list(printer, out, count > 1 ? "(" : "", type->context.items, count, ", ",
               count > 1 ? ") => " : " => ");
  print(printer, out, type->body, ANYWHERE);
}

static void print(TyPrinter *printer, Text *out, Ty *type, TypePosition place) {
  if (out->length > LONGEST_TYPE) {
    text_append(out, "...");
    return;
  }
  type = ty_follow(printer->arena, type);
  switch (type->kind) {
  case TY_UNKNOWN:
    print_unknown(printer, out, type);
    break;
  case TY_VARIABLE:
    print_variable(printer, out, type);
    break;
  case TY_CONSTRUCTOR:
    if (!print_bracketed(printer, out, type))
      print_constructor(printer, out, type, place);
    break;
  case TY_APPLY:
    text_append(out, place == AS_ARGUMENT ? "(" : "");
    print(printer, out, type->function, BEFORE_ARROW);
    text_append(out, " ");
    print(printer, out, type->argument, AS_ARGUMENT);
    text_append(out, place == AS_ARGUMENT ? ")" : "");
    break;
  case TY_FORALL:
    text_append(out, place == ANYWHERE ? "" : "(");
    print_forall(printer, out, type);
    text_append(out, place == ANYWHERE ? "" : ")");
    break;
  }
}

const char *show_ty(TyPrinter *printer, Ty *type) {
  Text out = {.arena = printer->arena};
  print(printer, &out, type, ANYWHERE);
  return text_string(&out);
}

static Ty *without_variables(Arena *arena, Ty *type) {
  if (type->kind != TY_FORALL)
    return type;
  return ty_forall(arena, (TyVector){0}, type->context, without_variables(arena, type->body));
}

const char *show_one_ty(Arena *arena, Ty *type) {
  return show_ty(&(TyPrinter){.arena = arena}, without_variables(arena, type));
}
