// Prints types, and the declarations of data types.
#include "core/print/printer.h"

#include "core/spelling.h"
#include <ctype.h>
#include <string.h>

// Types share their parts, so one that is small in memory can be huge as text.
enum { TYPE_NODE_BUDGET = 200 };

typedef enum { ANYWHERE, BEFORE_ARROW, AS_ARGUMENT } Place;

static const Type *trim(Arena *arena, const Type *type, size_t *budget);

static const Type *trim_inner(Arena *arena, const Type *type, size_t *budget) {
  if (*budget == 0 && type_rep(type) == REP_LIFTED)
    return type_any();
  *budget -= *budget > 0;
  return trim(arena, type, budget);
}

static const Type *trim(Arena *arena, const Type *type, size_t *budget) {
  if (type->kind == TYPE_FUNCTION) {
    const Type *param = trim_inner(arena, type->function.param, budget);
    const Type *result = trim(arena, type->function.result, budget);
    bool same = param == type->function.param && result == type->function.result;
    return same ? type : type_function(arena, param, result);
  }
  const Type **args = NULL;
  for (size_t i = 0; i < type->arg_count; i++) {
    const Type *arg = trim_inner(arena, type->args[i], budget);
    if (arg != type->args[i] && !args)
      args = COPY_ARRAY(arena, const Type *, type->args, type->arg_count);
    if (args)
      args[i] = arg;
  }
  if (!args)
    return type;
  Type *copy = COPY_ARRAY(arena, Type, type, 1);
  copy->args = args;
  return copy;
}

const Type *trimmed_type(Printer *printer, const Type *type) {
  size_t budget = TYPE_NODE_BUDGET;
  return trim(printer->arena, type, &budget);
}

bool type_adds_to(const Type *actual, const Type *implied) {
  if (actual->kind == TYPE_VARIABLE)
    return type_rep(implied) != REP_LIFTED;
  if (actual->kind != implied->kind)
    return true;
  if (actual->kind == TYPE_FUNCTION)
    return type_adds_to(actual->function.param, implied->function.param) ||
           type_adds_to(actual->function.result, implied->function.result);
  if (actual->kind == TYPE_PRIMITIVE)
    return actual->primitive != implied->primitive;
  if (actual->kind == TYPE_DATA && actual->data != implied->data)
    return true;
  if (actual->kind == TYPE_TUPLE && actual->arg_count != implied->arg_count)
    return true;
  for (size_t i = 0; i < actual->arg_count; i++)
    if (type_adds_to(actual->args[i], i < implied->arg_count ? implied->args[i] : type_any()))
      return true;
  return false;
}

static bool is_plain_variable(const char *name) {
  static const char *const KEYWORDS[] = {"case", "forall", "in", "let", "letrec", "of"};
  for (size_t i = 0; i < LENGTH(KEYWORDS); i++)
    if (strcmp(name, KEYWORDS[i]) == 0)
      return false;
  return islower((unsigned char)name[0]) && !name[name_length(name)];
}

static void put_data_parameter(Printer *printer, const DataType *data, size_t index) {
  if (is_plain_variable(data->params[index]))
    text_append(printer->out, data->params[index]);
  else
    text_format(printer->out, "p'%zu", index + 1);
}

// Within a declaration, a variable that is no parameter must not be mistaken for one.
static void put_variable(Printer *printer, const Type *type, const DataType *within) {
  for (size_t i = 0; within && type != type_any() && i < within->param_count; i++)
    if (within->params[i] == type->variable) {
      put_data_parameter(printer, within, i);
      return;
    }
  text_append(printer->out, !within && is_plain_variable(type->variable) ? type->variable : "_");
}

static void put_type_at(Printer *printer, const Type *type, Place place, const DataType *within);

static void put_components(Printer *printer, const Type *type, const char *open, const char *close,
                           const DataType *within) {
  text_append(printer->out, open);
  for (size_t i = 0; i < type->arg_count; i++) {
    text_append(printer->out, i ? ", " : "");
    put_type_at(printer, type->args[i], ANYWHERE, within);
  }
  text_append(printer->out, close);
}

static void put_applied(Printer *printer, const Type *type, Place place, const DataType *within) {
  Name name = data_type_spelling(printer, type->data);
  if (strcmp(name, "[]") == 0 && type->arg_count == 1) {
    put_components(printer, type, "[", "]", within);
  } else if (tuple_name_arity(name) == (int)type->arg_count) {
    put_components(printer, type, "(", ")", within);
  } else {
    bool enclose = place == AS_ARGUMENT && type->arg_count;
    text_format(printer->out, "%s%s", enclose ? "(" : "", name);
    for (size_t i = 0; i < type->arg_count; i++) {
      text_append(printer->out, " ");
      put_type_at(printer, type->args[i], AS_ARGUMENT, within);
    }
    text_append(printer->out, enclose ? ")" : "");
  }
}

static void put_type_at(Printer *printer, const Type *type, Place place, const DataType *within) {
  switch (type->kind) {
  case TYPE_VARIABLE:
    put_variable(printer, type, within);
    break;
  case TYPE_DATA:
    put_applied(printer, type, place, within);
    break;
  case TYPE_FUNCTION:
    text_append(printer->out, place == ANYWHERE ? "" : "(");
    put_type_at(printer, type->function.param, BEFORE_ARROW, within);
    text_append(printer->out, " -> ");
    put_type_at(printer, type->function.result, ANYWHERE, within);
    text_append(printer->out, place == ANYWHERE ? "" : ")");
    break;
  case TYPE_PRIMITIVE:
    text_append(printer->out, PRIMITIVES[type->primitive].name);
    break;
  case TYPE_TUPLE:
    put_components(printer, type, "(# ", type->arg_count ? " #)" : "#)", within);
    break;
  case TYPE_NEVER:
    text_append(printer->out, "Never#");
    break;
  }
}

void put_type(Printer *printer, const Type *type) {
  put_type_at(printer, type, ANYWHERE, NULL);
}

static void put_constructor(Printer *printer, const Constructor *constructor) {
  put_name(printer, constructor_spelling(printer, constructor));
  bool record = constructor->field_count > 0;
  for (size_t i = 0; i < constructor->field_count; i++)
    record = record && constructor->fields[i].label;
  for (size_t i = 0; i < constructor->field_count; i++) {
    const Field *field = &constructor->fields[i];
    text_append(printer->out, !record ? " " : i ? ", " : " { ");
    if (record) {
      put_name(printer, variable_spelling(field->label));
      text_append(printer->out, " :: ");
    }
    text_append(printer->out, field->strict ? "!" : "");
    put_type_at(printer, trimmed_type(printer, field->type),
                record && !field->strict ? ANYWHERE : AS_ARGUMENT, constructor->data);
  }
  text_append(printer->out, record ? " }" : "");
}

void put_data_type(Printer *printer, const DataType *data) {
  enum { MOST_ON_ONE_LINE = 4 };
  text_format(printer->out, "%s %s", data->is_class ? "class" : "data",
              data_type_spelling(printer, data));
  for (size_t i = 0; i < data->param_count; i++) {
    text_append(printer->out, " ");
    put_data_parameter(printer, data, i);
  }
  for (size_t i = 0; i < data->constructors.count; i++) {
    text_append(printer->out, data->constructors.count > MOST_ON_ONE_LINE ? "\n  " : " ");
    text_append(printer->out, i ? "| " : "= ");
    put_constructor(printer, data->constructors.items[i]);
  }
  text_append(printer->out, "\n");
}

void put_foreign_signature(Text *text, const Foreign *foreign) {
  for (size_t i = 0; i < foreign->param_count; i++)
    text_format(text, "%s -> ", C_TYPES[foreign->params[i]].name);
  text_format(text, "%s%s", foreign->has_effects ? "IO " : "", C_TYPES[foreign->result].name);
}
