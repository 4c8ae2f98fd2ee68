// Prints the record, as lines in the manner of diagnostics or as JSON. docs/explain.md describes
// both.
#include "core/print.h"
#include "passes/explain/allocations.h"
#include "passes/explain/explain.h"
#include "passes/explain/journal.h"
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

static const char SHARED[] = "this is the same in every call, so its result is shared; if that "
                             "grows large, the collector drops it and it is computed again";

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

static void note_value(Arena *arena, Notes *notes, const ValueRecord *value) {
  Text text = {.arena = arena};
  text_format(&text, "%s %s", value->name, OUTCOMES[outcome_of(value)].words);
  Wording wording = has_reason(value) ? word_reason(arena, value) : (Wording){0};
  if (wording.cause)
    text_format(&text, ": %s", wording.cause);
  if (wording.advice)
    text_format(&text, "; %s", wording.advice);
  VECTOR_PUSH(arena, notes,
              (Note){wording.cause ? NOTE_BOXED : NOTE_UNBOXED, value->span, text_string(&text),
                     wording.minor});
}

// Of the fields, only those that keep a box are worth a line.
static void note_boxed_fields(Arena *arena, Notes *notes, const ValueRecord *value) {
  for (size_t i = 0; i < value->fields.count; i++) {
    if (has_reason(value->fields.items[i]))
      note_value(arena, notes, value->fields.items[i]);
    note_boxed_fields(arena, notes, value->fields.items[i]);
  }
}

static void note_function(Arena *arena, Notes *notes, const FunctionRecord *function) {
  Note note = {.kind = NOTE_FUNCTION, .place = function->span};
  if (function->instances.count == 0) {
    note.text = arena_format(arena, "%s %s", function->name, fate_without_code(function).words);
    VECTOR_PUSH(arena, notes, note);
    return;
  }
  Map written = {0};
  for (size_t i = 0; i < function->instances.count; i++) {
    const Instance *instance = &function->instances.items[i];
    const char *type = type_text(arena, instance);
    Name code =
        instance->is_join ? intern(type) : intern_format("%s :: %s", instance->var->name, type);
    note.text = arena_format(arena, "%s %s %s", function->name, kind_of(instance).words, code);
    if (map_add(arena, &written, code))
      VECTOR_PUSH(arena, notes, note);
  }
  for (size_t i = 0; i < function->params.count; i++) {
    note_value(arena, notes, function->params.items[i]);
    note_boxed_fields(arena, notes, function->params.items[i]);
  }
  if (function->result.type)
    note_value(arena, notes, &function->result);
}

static Note allocation_note(Arena *arena, const LineAllocation *line) {
  enum { MOST_KINDS = 4 };
  Text text = {.arena = arena};
  text_append(&text, "this line allocates");
  size_t count = line->kinds.entries.count, shown = count > MOST_KINDS ? MOST_KINDS - 1 : count;
  for (size_t i = 0; i < shown; i++)
    text_format(&text, "%s %s",
                i == 0           ? ""
                : i + 1 == count ? " and"
                                 : ",",
                (Name)line->kinds.entries.items[i].key);
  if (shown < count)
    text_format(&text, " and %zu other kinds of object", count - shown);
  if (line->callees.entries.count)
    text_format(&text, ", %sin %s", line->directly ? "partly " : "",
                line->callees.entries.count > 1 ? "the functions that it calls"
                                                : (Name)line->callees.entries.items[0].key);
  text_append(&text, line->repeats ? "" : ", once");
  return (Note){NOTE_ALLOCATION, line->place, text_string(&text), !line->repeats};
}

// Each function that has code makes a paragraph, and so do the allocations.
static void write_notes(Text *out, Notes notes, size_t first, bool set_apart, bool with_minor) {
  for (size_t i = first; i < notes.count; i++) {
    if (notes.items[i].minor && !with_minor)
      continue;
    text_format(out, "%s%s: %s\n", set_apart && out->length ? "\n" : "",
                span_describe(out->arena, notes.items[i].place), notes.items[i].text);
    set_apart = false;
  }
}

static Notes write_report(Text *out, const Remarks *remarks, const Allocations *allocations,
                          bool with_minor) {
  Notes notes = {0};
  for (size_t i = 0; i < remarks->functions.count; i++) {
    FunctionRecord **function = &remarks->functions.items[i];
    size_t first = notes.count;
    note_function(remarks->arena, &notes, *function);
    write_notes(out, notes, first,
                i && (function[-1]->instances.count || function[0]->instances.count), with_minor);
  }
  size_t first = notes.count;
  for (size_t i = 0; i < allocations->shared.count; i++)
    VECTOR_PUSH(remarks->arena, &notes,
                (Note){NOTE_SHARED, allocations->shared.items[i], SHARED, false});
  for (size_t i = 0; i < allocations->lines.count; i++)
    VECTOR_PUSH(remarks->arena, &notes,
                allocation_note(remarks->arena, allocations->lines.items[i]));
  write_notes(out, notes, first, true, with_minor);
  return notes;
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
  json_member(out, "{", "file", position.path);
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

static void json_names(Text *out, const char *key, const Map *names) {
  text_format(out, ", \"%s\": [", key);
  for (size_t i = 0; i < names->entries.count; i++) {
    text_append(out, i ? ", " : "");
    text_append_json(out, names->entries.items[i].key);
  }
  text_append(out, "]");
}

static void json_allocation(Text *out, const LineAllocation *line) {
  text_format(out, "{\"repeats\": %s", line->repeats ? "true" : "false");
  json_place(out, "position", line->place);
  json_names(out, "objects", &line->kinds);
  json_names(out, "callees", &line->callees);
  text_append(out, "}");
}

static void write_json(Text *out, const Remarks *remarks, const Allocations *allocations) {
  text_append(out, "{\"version\": 1, \"functions\": [");
  for (size_t i = 0; i < remarks->functions.count; i++) {
    text_append(out, i ? ",\n" : "\n");
    json_function(out, remarks->functions.items[i]);
  }
  text_append(out, "\n], \"allocations\": [");
  for (size_t i = 0; i < allocations->lines.count; i++) {
    text_append(out, i ? ",\n" : "\n");
    json_allocation(out, allocations->lines.items[i]);
  }
  text_append(out, "\n], \"shared\": [");
  for (size_t i = 0; i < allocations->shared.count; i++) {
    text_append(out, i ? ",\n{\"soft\": true" : "\n{\"soft\": true");
    json_place(out, "position", allocations->shared.items[i]);
    text_append(out, "}");
  }
  text_append(out, "\n]}\n");
}

static void explain(PassContext *context) {
  Remarks *remarks = context->remarks;
  ExplainFormat format = context->options->explain;
  finish_record(remarks, context->program);
  Allocations allocations = find_allocations(remarks->arena, &remarks->blame, context->program);
  Text report = {.arena = context->scratch}, json = report;
  Notes notes = write_report(&report, remarks, &allocations, format == EXPLAIN_ALL_AS_TEXT);
  if (format == EXPLAIN_AS_JSON)
    write_json(&json, remarks, &allocations);
  if (format != EXPLAIN_NOTHING)
    fputs(text_string(format == EXPLAIN_AS_JSON ? &json : &report), stdout);
  Journal *journal = context->options->journal;
  if (journal) {
    journal->notes = notes;
    journal->allocations = allocations.kinds;
    journal->places = allocations.places;
  }
}

void print_explanation(PassContext *context) {
  const PassOptions *options = context->options;
  if (options->explain != EXPLAIN_NOTHING || options->journal)
    explain(context);
  if (options->blame_callers)
    blame_callers(&context->remarks->blame, context->program);
}
