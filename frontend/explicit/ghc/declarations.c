// A dump has no declarations, but it ends with an equation for each constructor, in order:
//
//   Main.Node :: forall k. Int %1 -> Main.Tree k %1 -> Main.Tree k
//   Main.$WNode = \n t -> case n of n' { __DEFAULT -> Main.Node n' t }
//
// The first gives the fields, but for the coercions of a GADT, which we do not keep. The second,
// its wrapper, shows which of them are strict.
#include "frontend/explicit/ghc/adapter.h"

#include "core/spelling.h"
#include "frontend/source/syntax/characters.h"
#include "support/text.h"
#include <string.h>

static bool lacks_signatures(const CoreFile *file) {
  for (size_t i = 0; i < file->top_level.equations.count; i++)
    if (file->top_level.equations.items[i]->type)
      return false;
  return true;
}

bool check_dump_flags(const CoreFile *file, Diagnostics *diagnostics) {
  if (!file->banner.file || file->top_level.equations.count == 0)
    return true;
  // A few binders prove nothing: `my_total` looks as if it had a unique, and an edit may add `x`.
  bool lacks_uniques = (file->has_clashing_names && file->has_qualified_names) ||
                       file->plain_binders > file->unique_binders;
  const char *flags[] = {
      lacks_uniques ? "uniques" : NULL,
      !file->has_qualified_names ? "module-prefixes" : NULL,
      lacks_signatures(file) ? "type-signatures" : NULL,
  };
  Arena arena = {0};
  Text list = {.arena = &arena};
  for (size_t i = 0; i < LENGTH(flags); i++)
    if (flags[i])
      text_format(&list, "%s-dsuppress-%s", list.length ? " " : "", flags[i]);
  if (list.length)
    report_error(diagnostics, file->banner,
                 "this dump leaves out what corec needs to read it\n"
                 "dump the program again without %s (or -dsuppress-all)",
                 text_string(&list));
  arena_release(&arena);
  return list.length == 0;
}

bool declares_constructor(const Reader *reader, const Equation *equation) {
  Name spelling = equation->name.text;
  return reader->file->from_ghc && qualifier_length(spelling) &&
         name_is_constructor(unqualified(spelling));
}

static WrittenType *result_of(WrittenType *type) {
  while (type && type->kind == WRITTEN_FUNCTION)
    type = type->args.items[1];
  return type && type->kind == WRITTEN_NAMED ? type : NULL;
}

// Returns the class of a method or a superclass selector.
static WrittenType *class_of(const Equation *equation) {
  WrittenType *type = equation->type;
  bool is_selector = equation->is_method && type && type->kind == WRITTEN_FUNCTION;
  return is_selector && type->args.items[0]->kind == WRITTEN_NAMED ? type->args.items[0] : NULL;
}

static void declare_head(Reader *reader, WrittenType *head, bool is_class) {
  if (map_has(&reader->data_types, head->name.text))
    return;
  DataType *data = declare_data_type(reader, head->name, is_class);
  data->param_count = head->args.count;
  data->params = NEW_ARRAY(reader->arena, Name, data->param_count);
  Map taken = {0};
  for (size_t i = 0; i < data->param_count; i++) {
    WrittenType *arg = head->args.items[i];
    bool usable = arg->kind == WRITTEN_NAMED && map_add(reader->scratch, &taken, arg->name.text);
    data->params[i] = usable ? arg->name.text : intern_format("t'%zu", i + 1);
  }
}

// Each signature has its own names for the type's parameters.
static Map parameters_in(Reader *reader, const DataType *data, WrittenType *head) {
  Map params = {0};
  for (size_t i = 0; i < head->args.count && i < data->param_count; i++)
    if (head->args.items[i]->kind == WRITTEN_NAMED)
      map_put(reader->scratch, &params, head->args.items[i]->name.text,
              type_variable(reader->arena, data->params[i]));
  return params;
}

static const Form *without_casts(const Form *form) {
  while (form->kind == FORM_CAST)
    form = form->typed.form;
  return form;
}

static void find_strict_fields(Reader *reader, Name constructor, Field *fields, size_t count) {
  Name wrapper_name = intern_format("%s.$W%s", qualifier_of(constructor), unqualified(constructor));
  const Equation *wrapper = map_get(&reader->file->top_level.by_name, wrapper_name);
  if (!wrapper)
    return;
  const Form *form = wrapper->value;
  while (form->kind == FORM_LAMBDA)
    form = form->lambda.body;
  Map evaluated = {0};
  for (form = without_casts(form); form->kind == FORM_CASE && form->match.branches.count == 1;
       form = without_casts(form->match.branches.items[0].body))
    map_add(reader->scratch, &evaluated, form->match.binder.name.text);
  if (form->kind != FORM_APPLY || form->apply.args.count < count)
    return;
  Form *const *operands = form->apply.args.items + form->apply.args.count - count;
  for (size_t i = 0; i < count; i++) {
    const Form *operand = without_casts(operands[i]);
    fields[i].strict = operand->kind == FORM_NAME && map_has(&evaluated, operand->name.text) &&
                       type_is_lifted(fields[i].type);
  }
}

static void declare_dumped_constructor(Reader *reader, const Equation *equation) {
  WrittenType *head = result_of(equation->type);
  if (!head) {
    report_error(reader->diagnostics, equation->name.span,
                 "the constructor '%s' needs a signature that ends in its data type",
                 equation->name.text);
    return;
  }
  DataType *data = map_get(&reader->data_types, head->name.text);
  Map params = parameters_in(reader, data, head);
  VECTOR(Field) fields = {0};
  for (WrittenType *type = equation->type; type != head; type = type->args.items[1]) {
    Field field = {.type = translate_type(reader, type->args.items[0], &params)};
    if (field.type != coercion_type())
      VECTOR_PUSH(reader->scratch, &fields, field);
  }
  find_strict_fields(reader, equation->name.text, fields.items, fields.count);
  declare_constructor(reader, data, equation->name, fields.items, fields.count);
}

// See Note [Casts and one-method classes]. Such a class has a selector and no constructor.
static void declare_sole_method(Reader *reader, const Equation *selector) {
  WrittenType *head = class_of(selector);
  DataType *data = map_get(&reader->data_types, head->name.text);
  if (!data || data->constructors.count)
    return;
  Map params = parameters_in(reader, data, head);
  Field method = {.type = translate_type(reader, selector->type->args.items[1], &params)};
  declare_constructor(
      reader, data,
      (Spelling){intern_format("%s.C:%s", data->module ? data->module : "Main", data->name),
                 data->span},
      &method, 1);
}

// GHC names what it splits off from `fact` fact1, fact2, fact_go and so on.
static bool is_split_from_another(const Reader *reader, Name spelling) {
  size_t length = strlen(spelling);
  while (length && spelling[length - 1] >= '0' && spelling[length - 1] <= '9')
    length--;
  const char *underscore = strrchr(spelling, '_');
  if (!spelling[length] && underscore)
    length = (size_t)(underscore - spelling);
  return spelling[length] &&
         map_has(&reader->file->top_level.by_name, intern_bytes(spelling, length));
}

// `:Main.main = runMainIO f` names the action, and our runtime is the handler.
static Equation *main_of(const CoreFile *file) {
  const Equation *root = map_get(&file->top_level.by_name, intern(":Main.main"));
  const Form *value = root ? root->value : NULL;
  bool names_it = value && value->kind == FORM_APPLY && value->apply.args.count == 1 &&
                  value->apply.args.items[0]->kind == FORM_NAME;
  Equation *main =
      names_it ? map_get(&file->top_level.by_name, value->apply.args.items[0]->name.text) : NULL;
  return main ? main : map_get(&file->top_level.by_name, intern("Main.main"));
}

bool dump_has_main(const CoreFile *file) {
  return main_of(file) != NULL;
}

// Says in our own terms what GHC says by the way that it names things.
static void mark_equations(const Reader *reader) {
  Equation *main = main_of(reader->file);
  for (size_t i = 0; i < reader->file->top_level.equations.count; i++) {
    Equation *equation = reader->file->top_level.equations.items[i];
    Name spelling = equation->name.text;
    main = equation->is_main ? NULL : main;
    equation->is_generated = equation->is_method || !qualifier_length(spelling) ||
                             is_split_from_another(reader, spelling);
    if (has_prefix(unqualified(spelling), "$W"))
      equation->inlining = INLINE_ALWAYS;
  }
  if (main)
    main->is_main = true;
}

void declare_dumped_types(Reader *reader) {
  mark_equations(reader);
  Equation *const *equations = reader->file->top_level.equations.items;
  size_t count = reader->file->top_level.equations.count;
  for (size_t i = 0; i < count; i++) {
    WrittenType *head = result_of(equations[i]->type);
    if (head && declares_constructor(reader, equations[i]))
      declare_head(reader, head, strncmp(unqualified(equations[i]->name.text), "C:", 2) == 0);
    // Without the types of casts, a one-method class has to stay the newtype that it is in GHC.
    else if (class_of(equations[i]) && !reader->file->has_bare_casts)
      declare_head(reader, class_of(equations[i]), true);
  }
}

void declare_dumped_constructors(Reader *reader) {
  survey_equations_for_sums(reader, &reader->file->top_level);
  Equation *const *equations = reader->file->top_level.equations.items;
  size_t count = reader->file->top_level.equations.count;
  for (size_t i = 0; i < count; i++)
    if (declares_constructor(reader, equations[i]))
      declare_dumped_constructor(reader, equations[i]);
  for (size_t i = 0; i < count; i++)
    if (class_of(equations[i]))
      declare_sole_method(reader, equations[i]);
}
