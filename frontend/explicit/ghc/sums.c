// An unboxed sum becomes a data type, one for each way of holding the alternatives:
//
//   (# Int# | (# a, Double# #) #)   ==>   data Sum = Alt1 Int# | Alt2 a Double#
//
// GHC binds a sum only by `case`, so it is always evaluated, and the optimiser can unbox it again.
#include "frontend/explicit/ghc/adapter.h"

#include "frontend/source/syntax/characters.h"
#include "support/text.h"
#include <string.h>

static const char SUM_MODULE[] = "GHC.Sum";

typedef VECTOR(Field) Fields;

static bool is_sum(const Type *type) {
  return type->kind == TYPE_DATA && type->data->module == intern(SUM_MODULE);
}

// An empty tuple is passed as a token, and so has a field too.
static Fields fields_for(Reader *reader, const Type *payload) {
  Fields fields = {0};
  bool is_tuple = payload->kind == TYPE_TUPLE;
  for (size_t i = 0; i == 0 || (is_tuple && i < payload->arg_count); i++) {
    const Type *type = !is_tuple            ? payload
                       : payload->arg_count ? payload->args[i]
                                            : type_primitive(PRIMITIVE_STATE);
    VECTOR_PUSH(reader->scratch, &fields,
                (Field){.type = type_is_lifted(type) && !is_sum(type) ? type_any() : type});
  }
  return fields;
}

DataType *data_for_sum(Reader *reader, WrittenTypes alternatives) {
  const Type **payloads = NEW_ARRAY(reader->scratch, const Type *, alternatives.count);
  Text key = {.arena = reader->scratch};
  for (size_t i = 0; i < alternatives.count; i++) {
    payloads[i] = translate_type(reader, alternatives.items[i], NULL);
    Fields fields = fields_for(reader, payloads[i]);
    text_format(&key, "|%s%zu", payloads[i]->kind == TYPE_TUPLE ? "#" : "",
                payloads[i]->kind == TYPE_TUPLE ? payloads[i]->arg_count : 0);
    for (size_t j = 0; j < fields.count; j++)
      text_format(&key, " %s", describe_type(reader, fields.items[j].type));
  }
  Map *known = &reader->linkage->sum_types;
  DataType *data = map_get(known, intern(text_string(&key)));
  if (data)
    return data;
  size_t number = known->entries.count + 1;
  data =
      data_type_new(reader->arena, intern(SUM_MODULE), intern_format("Sum%zu", number), (Span){0});
  map_put(reader->scratch, known, intern(text_string(&key)), data);
  VECTOR_PUSH(reader->arena, &reader->program->data_types, data);
  for (size_t i = 0; i < alternatives.count; i++) {
    Fields fields = fields_for(reader, payloads[i]);
    Constructor *constructor =
        data_type_add(reader->arena, data, intern_format("Sum%zuAlt%zu", number, i + 1),
                      fields.items, fields.count);
    map_put(reader->scratch, &reader->linkage->sum_payloads, constructor, payloads[i]);
  }
  return data;
}

typedef struct {
  size_t index, count;
} Alternative;

// Reads a name such as (#|_|#). The count is 0 for any other name.
static Alternative alternative_named(const char *name) {
  Alternative alternative = {0, 1};
  if (!has_prefix(name, "(#") || !strchr(name, '_'))
    return (Alternative){0};
  for (; *name; name++) {
    alternative.index = *name == '_' ? alternative.count - 1 : alternative.index;
    alternative.count += *name == '|';
  }
  return alternative;
}

// A constructor is applied to the alternatives' representations, and then to their types.
static DataType *data_from_arguments(Reader *reader, Alternative alternative, WrittenTypes types) {
  size_t count = alternative.count;
  if (count == 0 || types.count != 2 * count)
    return NULL;
  return data_for_sum(reader, (WrittenTypes){types.items + count, count, count});
}

// Note [Synonyms of sums]
//
// A dump does not say what a synonym stands for, but a function that returns one shows it:
//
//   safeDiv :: Int# -> Int# -> Main.Maybe#
//   safeDiv = \a b -> case b of { 0# -> (#_|#) @... @(# #) @Int# (##); ... }
//
// `type` is what is written of the form, or null.
static void survey_sums(Reader *reader, const Form *form, const WrittenType *type) {
  if (form->kind == FORM_LAMBDA) {
    for (size_t i = 0; i < form->lambda.params.count; i++)
      type = type && type->kind == WRITTEN_FUNCTION ? type->args.items[1] : NULL;
    survey_sums(reader, form->lambda.body, type);
  } else if (form->kind == FORM_CAST) {
    survey_sums(reader, form->typed.form,
                form->typed.type ? form->typed.type->args.items[0] : NULL);
  } else if (form->kind == FORM_LET) {
    survey_equations_for_sums(reader, form->let.group);
    survey_sums(reader, form->let.body, type);
  } else if (form->kind == FORM_CASE) {
    survey_sums(reader, form->match.scrutinee, NULL);
    for (size_t i = 0; i < form->match.branches.count; i++)
      survey_sums(reader, form->match.branches.items[i].body, type);
  } else if (form->kind == FORM_APPLY && form->apply.function->kind == FORM_NAME) {
    Alternative alternative = alternative_named(form->apply.function->name.text);
    DataType *data = data_from_arguments(reader, alternative, form->apply.types);
    if (data && type && type->kind == WRITTEN_NAMED && qualifier_of(type->name.text))
      map_put(reader->scratch, &reader->linkage->sum_synonyms, type->name.text, data);
  }
}

void survey_equations_for_sums(Reader *reader, const Equations *group) {
  for (size_t i = 0; i < group->equations.count; i++)
    survey_sums(reader, group->equations.items[i]->value, group->equations.items[i]->type);
}

bool adapt_sum(const LibraryCall *call) {
  Reader *reader = call->reader;
  Alternative alternative = alternative_named(call->name);
  if (alternative.count == 0)
    return false;
  const DataType *data = data_from_arguments(reader, alternative, call->types);
  if (!data) {
    report_error(reader->diagnostics, call->span,
                 "an unboxed sum needs its type arguments\n"
                 "dump the program again without -dsuppress-type-applications");
    return replace_call(call, call->args.count, build_error(reader, call->span));
  }
  Meaning meaning = {MEANS_CONSTRUCTOR, .constructor = data->constructors.items[alternative.index]};
  return replace_call(call, 0, build_resolved(reader, meaning, call->span));
}

// (#|_#) t -> e   ==>   Alt2 a b -> case (# a, b #) of t { _ -> e }
static void gather_payload(Reader *reader, Branch *branch, const Type *payload) {
  Spelling whole = branch->binders.items[0].name;
  branch->binders = build_binders(reader, branch->resolved->field_count, branch->span);
  Form *tuple = form_new(reader->scratch, FORM_UNBOXED_TUPLE, branch->span);
  for (size_t i = 0; i < payload->arg_count; i++)
    VECTOR_PUSH(reader->scratch, &tuple->apply.args,
                form_name(reader->scratch, branch->binders.items[i].name));
  branch->body = build_eval(reader, tuple, whole, branch->body);
}

// Where the type is not known, it is the program's only sum of so many alternatives, if any.
static const DataType *sum_examined(const Reader *reader, const Type *subject, size_t count) {
  if (is_sum(subject))
    return subject->data->constructors.count == count ? subject->data : NULL;
  const Map *known = &reader->linkage->sum_types;
  const DataType *found = NULL;
  for (size_t i = 0; i < known->entries.count; i++) {
    const DataType *data = known->entries.items[i].value;
    if (data->constructors.count == count && found)
      return NULL;
    found = data->constructors.count == count ? data : found;
  }
  return found;
}

bool adapt_sum_pattern(Reader *reader, Branch *branch, const Type *subject) {
  Alternative alternative = alternative_named(unqualified(branch->constructor.text));
  if (alternative.count == 0)
    return false;
  const DataType *data = sum_examined(reader, subject, alternative.count);
  Constructor *constructor = data ? data->constructors.items[alternative.index] : NULL;
  const Type *payload = map_get(&reader->linkage->sum_payloads, constructor);
  if (!payload || branch->binders.count != 1) {
    report_error(reader->diagnostics, branch->span,
                 "cannot tell how the alternatives of this unboxed sum are held\n"
                 "its type is hidden in a type synonym, of which a dump says nothing");
    *branch = (Branch){ALT_LITERAL, branch->span, .literal = atom_int(0),
                       .body = build_error(reader, branch->span)};
    return true;
  }
  branch->resolved = constructor;
  if (payload->kind == TYPE_TUPLE)
    gather_payload(reader, branch, payload);
  return true;
}
