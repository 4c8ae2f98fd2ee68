// Warnings for patterns that miss a value, and for rows that no value reaches.
//
// Both ask one question (Maranget, Warnings for pattern matching, 2007): is there a value that a
// candidate row matches and no row above it does? With a row of the match as the candidate, "no"
// means that it is redundant. With a row of wildcards, "yes" comes with an example of what is
// missed. A row whose guards or views may fail covers nothing.
#include "frontend/source/infer/terms.h"
#include "frontend/source/syntax/characters.h"
#include "support/text.h"

// The question is hard in general. After this many steps on one match, nothing is said about it.
enum { MOST_STEPS = 1000000 };

typedef struct NotedMatch {
  const Node *node;
  const char *subject;
  SavedScope scope;
} NotedMatch;

// A row of patterns. One that is null matches anything.
typedef struct Patterns {
  const TypedPat *first;
  const struct Patterns *rest;
} Patterns;
typedef VECTOR(const Patterns *) Matrix;

typedef struct {
  Checker *checker;
  Arena *arena;
  size_t steps;
  bool has_view; // So what is missing cannot be told.
} Coverage;

void note_match(Checker *checker, const Node *match, const char *subject) {
  if (checker->modules->options->warnings != WARNINGS_ALL || checker->module->in_library ||
      checker->in_generated_code)
    return;
  NotedMatch noted = {match, subject, current_scope(checker)};
  VECTOR_PUSH(checker->arena, &checker->matches, COPY_ARRAY(checker->arena, NotedMatch, &noted, 1));
}

static const Patterns *prepend(Arena *arena, const TypedPat *pattern, const Patterns *rest) {
  while (pattern && (pattern->kind == TYPED_PAT_NAMED || pattern->kind == TYPED_PAT_BANG))
    pattern = pattern->inner;
  bool tests = pattern && pattern->kind != TYPED_PAT_ANY && pattern->kind != TYPED_PAT_VIEW;
  return COPY_ARRAY(arena, Patterns, (&(Patterns){tests ? pattern : NULL, rest}), 1);
}

static size_t part_count(const TypedPat *pattern) {
  return pattern->kind == TYPED_PAT_CONSTRUCTOR || pattern->kind == TYPED_PAT_UNBOXED_TUPLE
             ? pattern->parts.count
             : 0;
}

static bool same_constant(const Node *left, const Node *right) {
  if (left->kind != right->kind)
    return false;
  if (left->kind == NODE_APPLY) // A string or a negation.
    return same_constant(left->apply.args.items[0], right->apply.args.items[0]);
  if (left->kind == NODE_ATOM)
    return atom_equal(left->atom, right->atom);
  return left->literal->exponent == right->literal->exponent &&
         strcmp(left->literal->digits, right->literal->digits) == 0;
}

static bool same_head(const TypedPat *left, const TypedPat *right) {
  if (left->kind != right->kind)
    return false;
  if (left->kind == TYPED_PAT_TEST)
    return same_constant(left->condition->apply.args.items[1],
                         right->condition->apply.args.items[1]);
  return left->kind == TYPED_PAT_ATOM ? atom_equal(left->atom, right->atom)
                                      : left->symbol == right->symbol;
}

// Puts the parts of a row's first pattern in its place, for a value with the given head.
static const Patterns *open_row(Arena *arena, const Patterns *row, const TypedPat *head) {
  const Patterns *opened = row->rest;
  for (size_t i = part_count(head); i-- > 0;)
    opened = prepend(arena, row->first ? row->first->parts.items[i] : NULL, opened);
  return opened;
}

static bool find_value(Coverage *coverage, Matrix rows, const Patterns *candidate,
                       const Patterns **example);

// Looks for a value whose first part has the given head; with a null one, any that no row names.
static bool find_with_head(Coverage *coverage, Matrix rows, const Patterns *candidate,
                           const TypedPat *head, const Patterns **example) {
  Arena *arena = coverage->arena;
  Matrix opened = {0};
  for (size_t i = 0; i < rows.count; i++)
    if (!rows.items[i]->first || (head && same_head(rows.items[i]->first, head)))
      VECTOR_PUSH(arena, &opened,
                  head ? open_row(arena, rows.items[i], head) : rows.items[i]->rest);
  SavedScope enclosing = current_scope(coverage->checker);
  const Symbol *constructor = head && head->kind == TYPED_PAT_CONSTRUCTOR ? head->symbol : NULL;
  bool found = (!constructor || !constructor->indices ||
                enter_constructor(coverage->checker, constructor, head->type,
                                  NEW_ARRAY(arena, Ty *, constructor->existentials.count))) &&
               find_value(coverage, opened,
                          head ? open_row(arena, candidate, head) : candidate->rest, example);
  leave_scope(coverage->checker, enclosing);
  if (!found)
    return false;
  TypedPat *built = head ? COPY_ARRAY(arena, TypedPat, head, 1) : NULL;
  if (built && part_count(built))
    built->parts.items = NEW_ARRAY(arena, TypedPat *, built->parts.count);
  for (size_t i = 0; built && i < part_count(built); i++, *example = (*example)->rest)
    built->parts.items[i] = (TypedPat *)(*example)->first;
  *example = prepend(arena, built, *example);
  return true;
}

static bool find_value(Coverage *coverage, Matrix rows, const Patterns *candidate,
                       const Patterns **example) {
  *example = NULL;
  coverage->steps += rows.count + 1;
  if (!candidate || coverage->steps > MOST_STEPS)
    return rows.count == 0;
  const TypedPat *model = NULL;
  for (size_t i = 0; i < rows.count && (!model || model->kind == TYPED_PAT_TEST); i++)
    model = rows.items[i]->first ? rows.items[i]->first : model;
  if (candidate->first || !model || model->kind == TYPED_PAT_ATOM || model->kind == TYPED_PAT_TEST)
    return find_with_head(coverage, rows, candidate, candidate->first, example);
  if (model->kind == TYPED_PAT_UNBOXED_TUPLE)
    return find_with_head(coverage, rows, candidate, model, example);
  SymbolVector constructors = model->symbol->owner->constructors;
  for (size_t i = 0; i < constructors.count; i++) {
    TypedPat head = {TYPED_PAT_CONSTRUCTOR, .type = model->type, .symbol = constructors.items[i],
                     .parts = {.count = constructors.items[i]->fields.count}};
    if (find_with_head(coverage, rows, candidate, &head, example))
      return true;
  }
  return false;
}

static bool has_failing_view(const TypedPat *pattern) {
  if (pattern->kind == TYPED_PAT_VIEW)
    return typed_pat_can_fail(pattern->result);
  if (pattern->kind == TYPED_PAT_NAMED || pattern->kind == TYPED_PAT_BANG)
    return has_failing_view(pattern->inner);
  for (size_t i = 0; i < part_count(pattern); i++)
    if (has_failing_view(pattern->parts.items[i]))
      return true;
  return false;
}

static bool misses_value(Coverage *coverage, const TypedMatch *match, bool warn,
                         const Patterns **example);

// Tells whether a row's body may give the row up.
static bool guards_can_fail(Coverage *coverage, const Node *body) {
  while (body->kind == NODE_LET || (body->kind == NODE_MATCH && body->match.only_binds))
    body = body->kind == NODE_LET ? body->let.body : body->match.rows.items[0].body;
  const Patterns *example;
  return body->kind == NODE_MATCH && !body->match.failure &&
         misses_value(coverage, &body->match, false, &example);
}

static bool misses_value(Coverage *coverage, const TypedMatch *match, bool warn,
                         const Patterns **example) {
  Matrix above = {0};
  FOR_EACH (const MatchRow, row, match->rows) {
    const Patterns *patterns = NULL;
    bool has_view = false;
    for (size_t i = row->patterns.count; i-- > 0;) {
      patterns = prepend(coverage->arena, row->patterns.items[i], patterns);
      has_view |= has_failing_view(row->patterns.items[i]);
    }
    if (warn && above.count && !find_value(coverage, above, patterns, example) &&
        coverage->steps <= MOST_STEPS)
      report_warning(coverage->checker->modules->diagnostics, row->span,
                     "this pattern is redundant: those above it match all that it does");
    coverage->has_view |= has_view;
    if (!has_view && !guards_can_fail(coverage, row->body))
      VECTOR_PUSH(coverage->arena, &above, patterns);
  }
  const Patterns *anything = NULL;
  for (size_t i = 0; i < match->scrutinees.count; i++)
    anything = prepend(coverage->arena, NULL, anything);
  return find_value(coverage, above, anything, example);
}

// Tells whether the pattern is one like `I# _`, which the user wrote as a literal.
static bool is_library_box(Arena *arena, const TypedPat *pattern) {
  const Symbol *constructor = pattern->symbol;
  return constructor && constructor->fields.count == 1 && !span_is_users(constructor->span) &&
         ty_is_unlifted(arena, constructor->fields.items[0]);
}

static void print_example(Text *out, const TypedPat *pattern, bool is_argument) {
  if (!pattern || is_library_box(out->arena, pattern)) {
    text_append(out, "_");
    return;
  }
  size_t count = part_count(pattern),
         first = pattern->symbol ? pattern->symbol->dictionary_count : 0;
  Name name = pattern->symbol ? pattern->symbol->name : "(#,#)";
  bool is_tuple = strchr(name, ','), is_infix = count - first == 2 && name_is_symbolic(name);
  bool enclosed = is_tuple || (is_argument && count > first);
  text_format(out, "%s%s", enclosed ? "(" : "", is_tuple || is_infix ? "" : name);
  for (size_t i = first; i < count; i++) {
    if (!is_tuple && !is_infix)
      text_append(out, " ");
    else if (i > first)
      text_format(out, "%s%s ", is_tuple ? "," : " ", is_tuple ? "" : name);
    print_example(out, pattern->parts.items[i], !is_tuple);
  }
  text_append(out, enclosed ? ")" : "");
}

static void check_match(Checker *checker, const NotedMatch *noted) {
  Arena scratch = {0};
  Coverage coverage = {.checker = checker, .arena = &scratch};
  const TypedMatch *match = &noted->node->match;
  const Patterns *example;
  if (misses_value(&coverage, match, true, &example) && !coverage.has_view &&
      coverage.steps <= MOST_STEPS) {
    Text missing = {.arena = &scratch};
    for (; example; example = example->rest) {
      text_append(&missing, missing.length ? " " : "");
      print_example(&missing, example->first, match->scrutinees.count > 1);
    }
    const char *text = text_string(&missing);
    report_warning(checker->modules->diagnostics, noted->node->span,
                   "the patterns of %s are incomplete: %s", noted->subject,
                   text[strspn(text, "_ ")]
                       ? arena_format(&scratch, "'%s' can get past them all", text)
                       : "some values can get past them all");
  }
  arena_release(&scratch);
}

void check_coverage(Checker *checker) {
  SavedScope enclosing = current_scope(checker);
  bool has_refined_outer = checker->has_refined_outer;
  for (size_t i = 0; i < checker->matches.count && !checker->errors.count &&
                     !checker->modules->diagnostics->error_count;
       i++) {
    leave_scope(checker, checker->matches.items[i]->scope);
    check_match(checker, checker->matches.items[i]);
  }
  leave_scope(checker, enclosing);
  checker->has_refined_outer = has_refined_outer;
  checker->matches.count = 0;
}
