// Compiles matches to `case` expressions, as a backtracking automaton.
//
// The rows form a table with a column for each value. They are cut into runs that treat the first
// column alike. A run of constructors becomes one `case`, each alternative with a smaller table; a
// run that finds nothing jumps to the join point of the next. No row is ever copied, so the code is
// no larger than the patterns:
//
//   f [] _  = a         join next = case ys of [] -> b; _ -> fail
//   f _  [] = b   ==>   in case xs of [] -> a; _ -> jump next
//
// A join point with only one jump is put in that jump's place at once.
#include "frontend/source/desugar/desugar.h"

#include <ctype.h>

struct Fallback {
  const char *failure; // If set, ends the program instead of jumping.
  Span span;
  Var *label;
  Expr *last_jump;
  size_t jump_count;
};

typedef struct RowCell {
  const TypedPat *pattern;
  const struct RowCell *next;
} RowCell;

typedef struct Column {
  Operand value;
  const struct Column *next;
} Column;

// A row of the table. While a column is being matched, its pattern is in `head`.
typedef struct {
  const TypedPat *head;
  bool banged;
  const RowCell *cells;
  const Node *body;
} TableRow;
typedef VECTOR(TableRow) TableRows;

typedef struct {
  Desugarer *desugarer;
  Arena *arena;
  const Node *node;
  Fallback *enclosing;
} Matcher;

static const TypedPat ANYTHING = {.kind = TYPED_PAT_ANY};

static Expr *match_table(const Matcher *matcher, const Column *columns, TableRows lines,
                         Fallback *fallback);

static Expr *fall_back(const Matcher *matcher, Fallback *fallback) {
  if (!fallback)
    return expr_unreachable(matcher->arena);
  if (fallback->failure)
    return desugar_failure(matcher->desugarer, FAILS_TO_MATCH, fallback->span, fallback->failure);
  if (!fallback->label)
    fallback->label = var_new(matcher->arena, intern("next"), type_never(), fallback->span);
  fallback->jump_count++;
  return fallback->last_jump = expr_jump(matcher->arena, fallback->label, NULL, 0);
}

static const RowCell *cell_new(Arena *arena, const TypedPat *pattern, const RowCell *next) {
  return COPY_ARRAY(arena, RowCell, (&(RowCell){pattern, next}), 1);
}

static const Column *column_new(Arena *arena, Operand value, const Column *next) {
  return COPY_ARRAY(arena, Column, (&(Column){value, next}), 1);
}

// A whole number at a known type is a constructor around a primitive, and needs no comparison.
static const TypedPat *resolve_number(const Matcher *matcher, const TypedPat *pattern) {
  Boxed boxed;
  if (pattern->kind != TYPED_PAT_TEST || !pattern->number ||
      !as_boxed_number(matcher->desugarer, pattern->number, &boxed) ||
      type_rep(atom_type(boxed.field)) != REP_WORD)
    return pattern;
  TypedPat *field = typed_pat_new(matcher->arena, TYPED_PAT_ATOM, pattern->span,
                                  boxed.constructor->fields.items[0]);
  field->atom = boxed.field;
  return typed_pat_constructor(matcher->arena, boxed.constructor, &field, pattern->span,
                               pattern->type);
}

// Moves the line's first pattern to its head, binding the variables and noting the bang around it.
static void open_line(const Matcher *matcher, TableRow *line, Operand value) {
  const TypedPat *pattern = line->cells->pattern;
  line->banged = false;
  for (; pattern->kind == TYPED_PAT_NAMED || pattern->kind == TYPED_PAT_BANG;
       pattern = pattern->inner)
    if (pattern->kind == TYPED_PAT_NAMED)
      bind_operand(pattern->symbol, value);
    else
      line->banged = !ty_is_unlifted(matcher->arena, pattern->type);
  line->head = resolve_number(matcher, pattern);
  line->banged &= line->head->kind != TYPED_PAT_CONSTRUCTOR;
  line->cells = line->cells->next;
}

static Expr *case_on(const Matcher *matcher, Atom value, const TypedPat *pattern, const Alt *alts,
                     size_t count) {
  Arena *arena = matcher->arena;
  Name name = value.kind == ATOM_VAR ? value.var->name : intern("t");
  Var *binder = var_new(arena, name, core_type(matcher->desugarer, pattern->type), pattern->span);
  Expr *scrutinee = expr_at(pattern->span, expr_atom(arena, value));
  return expr_at(pattern->span, expr_case(arena, scrutinee, binder, alts, count));
}

// Matches the parts of a constructor or a tuple, which `atoms` hold, and then the other columns.
static Expr *match_parts(const Matcher *matcher, const Atom *atoms, const Column *columns,
                         TableRows lines, Fallback *fallback) {
  Arena *arena = matcher->arena;
  const TypedPat *model = lines.items[0].head;
  size_t count = model->parts.count;
  Operand *parts = NEW_ARRAY(arena, Operand, count);
  for (size_t i = 0; i < count; i++) {
    parts[i] = (Operand){atoms, atom_types(matcher->desugarer, model->parts.items[i]->type).count};
    atoms += parts[i].count;
  }
  for (size_t i = count; i-- > 0;) {
    size_t index = model->order ? model->order[i] : i;
    columns = column_new(arena, parts[index], columns);
    FOR_EACH (TableRow, line, lines)
      line->cells = cell_new(
          arena, line->head->kind == TYPED_PAT_ANY ? &ANYTHING : line->head->parts.items[index],
          line->cells);
  }
  return match_table(matcher, columns, lines, fallback);
}

// The content of a box `n` is called `n#`, until a pattern names it.
static Name field_name(Atom whole, const TypedPat *pattern) {
  bool is_box = pattern->parts.count == 1 && pattern->parts.items[0]->kind == TYPED_PAT_ATOM;
  if (is_box && whole.kind == ATOM_VAR && isalpha((unsigned char)whole.var->name[0]))
    return intern_format("%s#", whole.var->name);
  return intern("field");
}

static Alt match_alternative(const Matcher *matcher, const Column *columns, TableRows lines,
                             Fallback *fallback) {
  Arena *arena = matcher->arena;
  const TypedPat *model = lines.items[0].head;
  if (model->kind == TYPED_PAT_ATOM)
    return alt_literal(model->atom, match_table(matcher, columns->next, lines, fallback));
  VarVector fields = {0};
  Name name = field_name(columns->value.atoms[0], model);
  for (size_t i = 0; i < model->parts.count; i++)
    fresh_variables(matcher->desugarer, model->parts.items[i]->type, name,
                    model->parts.items[i]->span, &fields);
  Expr *body = match_parts(matcher, atoms_of_vars(arena, fields.items, fields.count), columns->next,
                           lines, fallback);
  return alt_constructor(arena, core_constructor_at(matcher->desugarer, model->symbol, model->type),
                         fields.items, body);
}

// Returns what the lines that go to the same alternative have in common.
static const void *key_of(const TypedPat *pattern) {
  if (pattern->kind == TYPED_PAT_ATOM)
    return (const void *)(uintptr_t)pattern->atom.integer; // NOLINT(performance-no-int-to-ptr)
  return pattern->symbol;
}

static Expr *match_alternatives(const Matcher *matcher, const Column *columns, TableRows lines,
                                Fallback *fallback) {
  Arena *arena = matcher->arena;
  const TypedPat *first = lines.items[0].head;
  Map groups = {0};
  for (size_t i = 0; i < lines.count; i++) {
    const void *key =
        key_of(lines.items[i].head->kind == TYPED_PAT_ANY ? first : lines.items[i].head);
    if (!map_has(&groups, key))
      map_put(arena, &groups, key, NEW(arena, TableRows));
    TableRows *group = map_get(&groups, key);
    VECTOR_PUSH(arena, group, lines.items[i]);
  }
  AltVector alts = {0};
  for (size_t i = 0; i < groups.entries.count; i++) {
    const TableRows *group = groups.entries.items[i].value;
    VECTOR_PUSH(arena, &alts, match_alternative(matcher, columns, *group, fallback));
  }
  if (first->kind == TYPED_PAT_ATOM || alts.count < first->symbol->owner->constructors.count)
    VECTOR_PUSH(arena, &alts, alt_default(fall_back(matcher, fallback)));
  return case_on(matcher, columns->value.atoms[0], first, alts.items, alts.count);
}

static Expr *match_test(const Matcher *matcher, const Column *columns, TableRows line,
                        Fallback *fallback) {
  Arena *arena = matcher->arena;
  Desugarer *desugarer = matcher->desugarer;
  const TypedPat *test = line.items[0].head;
  bind_operand(test->symbol, columns->value);
  Block block = {0};
  Expr *condition = desugar_into(desugarer, &block, test->condition, NULL);
  Var *binder =
      var_new(arena, intern("equal"), core_type(desugarer, test->condition->type), test->span);
  Expr *rest = match_table(matcher, columns->next, line, fallback);
  Constructor *holds = core_constructor(desugarer, known_symbol(desugarer->checker, KNOWN_TRUE));
  Alt alts[] = {type_is_lifted(binder->type) ? alt_constructor(arena, holds, NULL, rest)
                                             : alt_literal(atom_int(1), rest),
                alt_default(fall_back(matcher, fallback))};
  return block_finish(&block, expr_at(test->span, expr_case(arena, condition, binder, alts, 2)));
}

// The result of the view, which the lines share, takes the place of the column.
static Expr *match_view(const Matcher *matcher, const Column *columns, TableRows lines,
                        Fallback *fallback) {
  const TypedPat *view = lines.items[0].head;
  bind_operand(view->symbol, columns->value);
  Block block = {0};
  AtomVector atoms = {0};
  desugar_operand(matcher->desugarer, &block, view->view, &atoms);
  FOR_EACH (TableRow, line, lines)
    line->cells = cell_new(matcher->arena, line->head->result, line->cells);
  columns = column_new(matcher->arena, (Operand){atoms.items, atoms.count}, columns->next);
  return block_finish(&block, match_table(matcher, columns, lines, fallback));
}

// Tells whether two nodes apply the same names to the same names, apart from the last `ignored`.
static bool same_names(const Node *left, const Node *right, size_t ignored) {
  if (left->kind == NODE_APPLY && right->kind == NODE_APPLY) {
    bool same = left->apply.args.count == right->apply.args.count &&
                same_names(left->apply.function, right->apply.function, 0);
    for (size_t i = 0; same && i + ignored < left->apply.args.count; i++)
      same = same_names(left->apply.args.items[i], right->apply.args.items[i], 0);
    return same;
  }
  bool same = left->kind == NODE_SYMBOL && right->kind == NODE_SYMBOL &&
              left->symbol == right->symbol &&
              left->dictionaries.count == right->dictionaries.count;
  for (size_t i = 0; same && i < left->dictionaries.count; i++)
    same = same_evidence(left->dictionaries.items[i], right->dictionaries.items[i]);
  return same;
}

// Tells whether a line can share the test of the first line of a run.
static bool joins_run(Arena *arena, const TableRow *first, const TableRow *line) {
  const TypedPat *ours = first->head, *theirs = line->head;
  switch (ours->kind) {
  case TYPED_PAT_ANY:
    return theirs->kind == TYPED_PAT_ANY && !line->banged;
  case TYPED_PAT_ATOM:
    return theirs->kind == TYPED_PAT_ATOM;
  case TYPED_PAT_UNBOXED_TUPLE:
    return true;
  case TYPED_PAT_CONSTRUCTOR:
    if (theirs->kind == TYPED_PAT_ANY)
      return ours->symbol->owner->constructors.count == 1;
    return theirs->kind == TYPED_PAT_CONSTRUCTOR && !ours->order && !theirs->order;
  case TYPED_PAT_VIEW:
    return theirs->kind == TYPED_PAT_VIEW && !line->banged &&
           same_names(ours->view, theirs->view, 1) &&
           ty_equal(arena, ours->view->type, theirs->view->type);
  case TYPED_PAT_TEST:
  case TYPED_PAT_NAMED:
  case TYPED_PAT_BANG:
    break;
  }
  return false;
}

static Expr *match_run(const Matcher *matcher, const Column *columns, TableRows run,
                       Fallback *fallback) {
  if (!columns)
    return desugar(matcher->desugarer, run.items[0].body,
                   matcher->node->match.only_binds ? matcher->enclosing : fallback);
  TypedPatKind kind = run.items[0].head->kind;
  if (kind == TYPED_PAT_ANY)
    return match_table(matcher, columns->next, run, fallback);
  if (kind == TYPED_PAT_UNBOXED_TUPLE)
    return match_parts(matcher, columns->value.atoms, columns->next, run, fallback);
  if (kind == TYPED_PAT_VIEW)
    return match_view(matcher, columns, run, fallback);
  if (kind == TYPED_PAT_TEST)
    return match_test(matcher, columns, run, fallback);
  return match_alternatives(matcher, columns, run, fallback);
}

// Makes `rest` the code that the jumps in `first` go to.
static Expr *chain(const Matcher *matcher, Expr *first, const Fallback *next, Expr *rest,
                   Fallback *after) {
  if (next->jump_count > 1)
    return expr_join(matcher->arena, next->label, NULL, 0, rest, first);
  *next->last_jump = *rest;
  if (after && after->last_jump == rest)
    after->last_jump = next->last_jump;
  return first;
}

static Expr *match_runs(const Matcher *matcher, const Column *columns, TableRows lines,
                        Fallback *fallback) {
  if (columns && lines.items[0].banged) {
    for (size_t i = 0; i < lines.count; i++)
      lines.items[i].banged = false;
    const TypedPat *pattern = lines.items[0].head;
    Alt alt = alt_default(match_runs(matcher, columns, lines, fallback));
    return case_on(matcher, columns->value.atoms[0], pattern, &alt, 1);
  }
  size_t length = 1;
  while (columns && length < lines.count &&
         joins_run(matcher->arena, &lines.items[0], &lines.items[length]))
    length++;
  if (length == lines.count)
    return match_run(matcher, columns, lines, fallback);
  Fallback next = {.span = matcher->node->span};
  Expr *first = match_run(matcher, columns, (TableRows){lines.items, length, length}, &next);
  if (next.jump_count == 0)
    return first;
  TableRows rest = {lines.items + length, lines.count - length, lines.count - length};
  return chain(matcher, first, &next, match_runs(matcher, columns, rest, fallback), fallback);
}

static Expr *match_table(const Matcher *matcher, const Column *columns, TableRows lines,
                         Fallback *fallback) {
  for (size_t i = 0; columns && i < lines.count; i++)
    open_line(matcher, &lines.items[i], columns->value);
  return match_runs(matcher, columns, lines, fallback);
}

static Expr *match_rows(const Matcher *matcher, const Column *columns) {
  const TypedMatch *match = &matcher->node->match;
  TableRows lines = {0};
  for (size_t i = 0; i < match->rows.count; i++) {
    TableRow line = {.body = match->rows.items[i].body};
    TypedPatVector patterns = match->rows.items[i].patterns;
    for (size_t j = patterns.count; j-- > 0;)
      line.cells = cell_new(matcher->arena, patterns.items[j], line.cells);
    VECTOR_PUSH(matcher->arena, &lines, line);
  }
  Fallback failure = {.failure = match->failure, .span = matcher->node->span};
  return match_table(matcher, columns, lines, match->failure ? &failure : matcher->enclosing);
}

// Tells whether the match is on one value, not a tuple, that it evaluates before anything else.
static bool evaluates_at_once(const Matcher *matcher) {
  const TypedMatch *match = &matcher->node->match;
  if (match->scrutinees.count != 1)
    return false;
  const Type *type = core_type(matcher->desugarer, match->scrutinees.items[0]->type);
  const TypedPat *pattern = match->rows.items[0].patterns.items[0];
  while (pattern->kind == TYPED_PAT_NAMED)
    pattern = pattern->inner;
  TypedPatKind kind = resolve_number(matcher, pattern)->kind;
  return type->kind != TYPE_TUPLE &&
         (kind == TYPED_PAT_BANG || kind == TYPED_PAT_CONSTRUCTOR || kind == TYPED_PAT_ATOM);
}

// Matches on the result of an expression directly, with no thunk in between.
static Expr *match_result(const Matcher *matcher, Block *block, const Node *node) {
  Arena *arena = matcher->arena;
  Expr *scrutinee = desugar_into(matcher->desugarer, block, node, NULL);
  if (scrutinee->kind == EXPR_ATOM)
    return match_rows(matcher, column_new(arena, (Operand){&scrutinee->atom, 1}, NULL));
  Var *binder = var_new(arena, intern("t"), core_type(matcher->desugarer, node->type), node->span);
  Expr *code = match_rows(matcher, column_new(arena, operand_of(arena, &binder, 1), NULL));
  const Expr *inner = code->kind == EXPR_CASE ? code->match.scrutinee : NULL;
  if (!inner || inner->kind != EXPR_ATOM || atom_as_var(inner->atom) != binder)
    return expr_eval(arena, scrutinee, binder, code);
  return expr_case(arena, scrutinee, binder, code->match.alts, code->match.alt_count);
}

Expr *desugar_match(Desugarer *desugarer, Block *block, const Node *node, Fallback *fallback) {
  Matcher matcher = {desugarer, desugarer->arena, node, fallback};
  NodeVector scrutinees = node->match.scrutinees;
  if (evaluates_at_once(&matcher))
    return match_result(&matcher, block, scrutinees.items[0]);
  const Column *columns = NULL;
  for (size_t i = scrutinees.count; i-- > 0;) {
    AtomVector atoms = {0};
    desugar_operand(desugarer, block, scrutinees.items[i], &atoms);
    columns = column_new(matcher.arena, (Operand){atoms.items, atoms.count}, columns);
  }
  return match_rows(&matcher, columns);
}
