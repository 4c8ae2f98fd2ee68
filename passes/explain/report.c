// Prints the record, as lines in the manner of diagnostics or as JSON. docs/unboxing.md describes
// both.
#include "core/print.h"
#include "passes/explain/explain.h"
#include "passes/explain/record.h"
#include "support/json.h"

typedef enum {
  OUTCOME_UNBOXED,
  OUTCOME_DROPPED,
  OUTCOME_SPECIALISED,
  OUTCOME_NO_BOX,
  OUTCOME_PARTLY_UNBOXED,
  OUTCOME_BOXED,
} Outcome;

typedef struct {
  const char *code, *words;
} Phrase;

static const Phrase OUTCOMES[] = {
    [OUTCOME_UNBOXED] = {"unboxed", "is unboxed"},
    [OUTCOME_DROPPED] = {"dropped", "is dropped, since nothing uses it"},
    [OUTCOME_SPECIALISED] = {"specialised", "is specialised away"},
    [OUTCOME_NO_BOX] = {"no-box", "needs no box"},
    [OUTCOME_PARTLY_UNBOXED] = {"partly-unboxed", "is unboxed, but a part of it stays boxed"},
    [OUTCOME_BOXED] = {"boxed", "stays boxed"},
};

static const Phrase UNUSED = {"unused", "is never used"};
static const Phrase INLINED = {"inlined", "is inlined wherever it is used"};
static const Phrase LOOP = {"loop", "becomes a jump within its caller, passing"};
static const Phrase WORKER = {"worker", "has the worker"};
static const Phrase SPECIALISATION = {"specialisation", "is specialised as"};
static const Phrase UNCHANGED = {"unchanged", "is compiled as"};

static bool is_result(const ValueRecord *value) {
  return value == &value->owner->result;
}

static Outcome outcome_of(const ValueRecord *value) {
  bool is_boxed = value->remains && (is_result(value) || type_is_lifted(value->type)) &&
                  value->reason.kind != REASON_NO_FIELDS;
  if (is_boxed)
    return is_result(value) && value->unboxed ? OUTCOME_PARTLY_UNBOXED : OUTCOME_BOXED;
  if (value->unboxed)
    return OUTCOME_UNBOXED;
  if (value->remains || is_result(value))
    return OUTCOME_NO_BOX;
  return value->specialised ? OUTCOME_SPECIALISED : OUTCOME_DROPPED;
}

static bool has_reason(const ValueRecord *value) {
  return outcome_of(value) >= OUTCOME_PARTLY_UNBOXED;
}

static Phrase kind_of(const Instance *instance) {
  if (instance->is_join)
    return LOOP;
  if (instance->var->role == ROLE_WORKER)
    return WORKER;
  return instance->var->role == ROLE_SPECIALISATION ? SPECIALISATION : UNCHANGED;
}

static Phrase fate_without_code(const FunctionRecord *function) {
  return function->used || function->inlined ? INLINED : UNUSED;
}

// A loop has no result of its own, so just the types of its parameters are listed.
static const char *type_text(Arena *arena, const Instance *instance) {
  Text text = {.arena = arena};
  if (!instance->is_join) {
    print_type(&text, lambda_type(arena, instance->lambda));
    return text_string(&text);
  }
  text_append(&text, "(");
  for (size_t i = 0; i < instance->lambda->param_count; i++) {
    text_append(&text, i ? ", " : "");
    print_type(&text, instance->lambda->params[i]->type);
  }
  text_append(&text, ")");
  return text_string(&text);
}

static void write_value(Text *out, const ValueRecord *value) {
  text_format(out, "%s: %s %s", span_describe(out->arena, value->span), value->name,
              OUTCOMES[outcome_of(value)].words);
  if (has_reason(value)) {
    Wording wording = word_reason(out->arena, value);
    text_format(out, ": %s", wording.cause);
    if (wording.advice)
      text_format(out, "; %s", wording.advice);
  }
  text_append(out, "\n");
}

// Of the fields, only those that keep a box are worth a line.
static void write_boxed_fields(Text *out, const ValueRecord *value) {
  for (size_t i = 0; i < value->fields.count; i++) {
    if (has_reason(value->fields.items[i]))
      write_value(out, value->fields.items[i]);
    write_boxed_fields(out, value->fields.items[i]);
  }
}

static void write_function(Text *out, const FunctionRecord *function) {
  const char *place = span_describe(out->arena, function->span);
  if (function->instances.count == 0) {
    text_format(out, "%s: %s %s\n", place, function->name, fate_without_code(function).words);
    return;
  }
  Map written = {0};
  for (size_t i = 0; i < function->instances.count; i++) {
    const Instance *instance = &function->instances.items[i];
    const char *type = type_text(out->arena, instance);
    Name code =
        instance->is_join ? intern(type) : intern_format("%s :: %s", instance->var->name, type);
    if (map_add(out->arena, &written, code))
      text_format(out, "%s: %s %s %s\n", place, function->name, kind_of(instance).words, code);
  }
  for (size_t i = 0; i < function->params.count; i++) {
    write_value(out, function->params.items[i]);
    write_boxed_fields(out, function->params.items[i]);
  }
  if (function->result.type)
    write_value(out, &function->result);
}

static void json_member(Text *out, const char *before, const char *key, const char *string) {
  text_format(out, "%s\"%s\": ", before, key);
  if (string)
    text_append_json(out, string);
  else
    text_append(out, "null");
}

static void json_place(Text *out, const char *key, Span span) {
  text_format(out, ", \"%s\": ", key);
  if (!span_is_users(span)) {
    text_append(out, "null");
    return;
  }
  Position position = span_position(span);
  json_member(out, "{", "file", span.file->path);
  text_format(out, ", \"line\": %u, \"column\": %u}", position.line, position.column);
}

static void json_value(Text *out, const ValueRecord *value) {
  json_member(out, "{", "name", value->name);
  json_place(out, "position", value->span);
  json_member(out, ", ", "outcome", OUTCOMES[outcome_of(value)].code);
  if (has_reason(value)) {
    Wording wording = word_reason(out->arena, value);
    json_member(out, ", ", "reason", wording.code);
    json_member(out, ", ", "message", wording.cause);
    json_place(out, "cause", value->reason.where);
    json_member(out, ", ", "advice", wording.advice);
  }
  text_append(out, ", \"fields\": [");
  for (size_t i = 0; i < value->fields.count; i++) {
    text_append(out, i ? ", " : "");
    json_value(out, value->fields.items[i]);
  }
  text_append(out, "]}");
}

static void json_function(Text *out, const FunctionRecord *function) {
  bool has_code = function->instances.count > 0;
  json_member(out, "{", "name", function->name);
  json_place(out, "position", function->span);
  json_member(out, ", ", "outcome", has_code ? "compiled" : fate_without_code(function).code);
  text_append(out, ", \"code\": [");
  for (size_t i = 0; i < function->instances.count; i++) {
    const Instance *instance = &function->instances.items[i];
    json_member(out, i ? ", {" : "{", "name", instance->var->name);
    json_member(out, ", ", "kind", kind_of(instance).code);
    json_member(out, ", ", "type", type_text(out->arena, instance));
    text_append(out, "}");
  }
  text_append(out, "], \"arguments\": [");
  for (size_t i = 0; has_code && i < function->params.count; i++) {
    text_append(out, i ? ", " : "");
    json_value(out, function->params.items[i]);
  }
  text_append(out, "], \"result\": ");
  if (function->result.type)
    json_value(out, &function->result);
  else
    text_append(out, "null");
  text_append(out, "}");
}

void print_explanation(PassContext *context) {
  Remarks *remarks = context->remarks;
  if (!remarks)
    return;
  finish_record(remarks, context->program);
  bool as_json = context->options->explain == EXPLAIN_AS_JSON;
  Text out = {.arena = context->scratch};
  text_append(&out, as_json ? "{\"version\": 1, \"functions\": [" : "");
  for (size_t i = 0; i < remarks->functions.count; i++) {
    FunctionRecord **function = &remarks->functions.items[i];
    if (as_json)
      text_append(&out, i ? ",\n" : "\n");
    else if (i && (function[-1]->instances.count || function[0]->instances.count))
      text_append(&out, "\n");
    (as_json ? json_function : write_function)(&out, *function);
  }
  text_append(&out, as_json ? "\n]}\n" : "");
  fputs(text_string(&out), stdout);
}
