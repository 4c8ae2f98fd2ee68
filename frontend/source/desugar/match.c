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

typedef struct Cell {
  const Shape *shape;
  const struct Cell *next;
} Cell;

typedef struct Column {
  Operand value;
  const struct Column *next;
} Column;

// A row of the table. While a column is being matched, its shape is in `head`.
typedef struct {
  const Shape *head;
  bool banged;
  const Cell *cells;
  const Node *body;
} Line;
typedef VECTOR(Line) Lines;

typedef struct {
  Desugarer *desugarer;
  Arena *arena;
  const Node *node;
  Fallback *enclosing;
} Matcher;

static const Shape ANYTHING = {.kind = SHAPE_ANY};

static Expr *match_table(const Matcher *matcher, const Column *columns, Lines lines,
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

static const Cell *cell_new(Arena *arena, const Shape *shape, const Cell *next) {
  return COPY_ARRAY(arena, Cell, (&(Cell){shape, next}), 1);
}

static const Column *column_new(Arena *arena, Operand value, const Column *next) {
  return COPY_ARRAY(arena, Column, (&(Column){value, next}), 1);
}

// A whole number at a known type is a constructor around a primitive, and needs no comparison.
static const Shape *resolve_number(const Matcher *matcher, const Shape *shape) {
  Boxed boxed;
  if (shape->kind != SHAPE_TEST || !shape->number ||
      !as_boxed_number(matcher->desugarer, shape->number, &boxed) ||
      type_rep(atom_type(boxed.field)) != REP_WORD)
    return shape;
  Shape *field =
      shape_new(matcher->arena, SHAPE_ATOM, shape->span, boxed.constructor->fields.items[0]);
  field->atom = boxed.field;
  return shape_constructor(matcher->arena, boxed.constructor, &field, shape->span, shape->type);
}

// Moves the line's first shape to its head, binding the variables and noting the bang around it.
static void open_line(const Matcher *matcher, Line *line, Operand value) {
  const Shape *shape = line->cells->shape;
  line->banged = false;
  for (; shape->kind == SHAPE_NAMED || shape->kind == SHAPE_BANG; shape = shape->inner)
    if (shape->kind == SHAPE_NAMED)
      bind_operand(shape->symbol, value);
    else
      line->banged = !ty_is_unlifted(matcher->arena, shape->type);
  line->head = resolve_number(matcher, shape);
  line->banged &= line->head->kind != SHAPE_CONSTRUCTOR;
  line->cells = line->cells->next;
}

static Expr *case_on(const Matcher *matcher, Atom value, const Shape *shape, const Alt *alts,
                     size_t count) {
  Arena *arena = matcher->arena;
  Name name = value.kind == ATOM_VAR ? value.var->name : intern("t");
  Var *binder = var_new(arena, name, core_type(matcher->desugarer, shape->type), shape->span);
  Expr *scrutinee = expr_at(shape->span, expr_atom(arena, value));
  return expr_at(shape->span, expr_case(arena, scrutinee, binder, alts, count));
}

// Matches the parts of a constructor or a tuple, which `atoms` hold, and then the other columns.
static Expr *match_parts(const Matcher *matcher, const Atom *atoms, const Column *columns,
                         Lines lines, Fallback *fallback) {
  Arena *arena = matcher->arena;
  const Shape *model = lines.items[0].head;
  size_t count = model->parts.count;
  Operand *parts = NEW_ARRAY(arena, Operand, count);
  for (size_t i = 0; i < count; i++) {
    parts[i] = (Operand){atoms, atom_types(matcher->desugarer, model->parts.items[i]->type).count};
    atoms += parts[i].count;
  }
  for (size_t i = count; i-- > 0;) {
    size_t index = model->order ? model->order[i] : i;
    columns = column_new(arena, parts[index], columns);
    for (Line *line = lines.items; line < lines.items + lines.count; line++)
      line->cells = cell_new(
          arena, line->head->kind == SHAPE_ANY ? &ANYTHING : line->head->parts.items[index],
          line->cells);
  }
  return match_table(matcher, columns, lines, fallback);
}

// The content of a box `n` is called `n#`, until a pattern names it.
static Name field_name(Atom whole, const Shape *shape) {
  bool is_box = shape->parts.count == 1 && shape->parts.items[0]->kind == SHAPE_ATOM;
  if (is_box && whole.kind == ATOM_VAR && isalpha((unsigned char)whole.var->name[0]))
    return intern_format("%s#", whole.var->name);
  return intern("field");
}

static Alt match_alternative(const Matcher *matcher, const Column *columns, Lines lines,
                             Fallback *fallback) {
  Arena *arena = matcher->arena;
  const Shape *model = lines.items[0].head;
  if (model->kind == SHAPE_ATOM)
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
static const void *key_of(const Shape *shape) {
  if (shape->kind == SHAPE_ATOM)
    return (const void *)(uintptr_t)shape->atom.integer; // NOLINT(performance-no-int-to-ptr)
  return shape->symbol;
}

static Expr *match_alternatives(const Matcher *matcher, const Column *columns, Lines lines,
                                Fallback *fallback) {
  Arena *arena = matcher->arena;
  const Shape *first = lines.items[0].head;
  Map groups = {0};
  for (size_t i = 0; i < lines.count; i++) {
    const void *key = key_of(lines.items[i].head->kind == SHAPE_ANY ? first : lines.items[i].head);
    if (!map_has(&groups, key))
      map_put(arena, &groups, key, NEW(arena, Lines));
    Lines *group = map_get(&groups, key);
    VECTOR_PUSH(arena, group, lines.items[i]);
  }
  AltVector alts = {0};
  for (size_t i = 0; i < groups.entries.count; i++) {
    const Lines *group = groups.entries.items[i].value;
    VECTOR_PUSH(arena, &alts, match_alternative(matcher, columns, *group, fallback));
  }
  if (first->kind == SHAPE_ATOM || alts.count < first->symbol->owner->constructors.count)
    VECTOR_PUSH(arena, &alts, alt_default(fall_back(matcher, fallback)));
  return case_on(matcher, columns->value.atoms[0], first, alts.items, alts.count);
}

static Expr *match_test(const Matcher *matcher, const Column *columns, Lines line,
                        Fallback *fallback) {
  Arena *arena = matcher->arena;
  Desugarer *desugarer = matcher->desugarer;
  const Shape *test = line.items[0].head;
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

// The result of the view takes the place of the column.
static Expr *match_view(const Matcher *matcher, const Column *columns, Lines line,
                        Fallback *fallback) {
  const Shape *view = line.items[0].head;
  bind_operand(view->symbol, columns->value);
  Block block = {0};
  AtomVector atoms = {0};
  desugar_operand(matcher->desugarer, &block, view->view, &atoms);
  line.items[0].cells = cell_new(matcher->arena, view->result, line.items[0].cells);
  columns = column_new(matcher->arena, (Operand){atoms.items, atoms.count}, columns->next);
  return block_finish(&block, match_table(matcher, columns, line, fallback));
}

// Tells whether a line can share the test of the first line of a run.
static bool joins_run(const Line *first, const Line *line) {
  const Shape *ours = first->head, *theirs = line->head;
  switch (ours->kind) {
  case SHAPE_ANY:
    return theirs->kind == SHAPE_ANY && !line->banged;
  case SHAPE_ATOM:
    return theirs->kind == SHAPE_ATOM;
  case SHAPE_UNBOXED_TUPLE:
    return true;
  case SHAPE_CONSTRUCTOR:
    if (theirs->kind == SHAPE_ANY)
      return ours->symbol->owner->constructors.count == 1;
    return theirs->kind == SHAPE_CONSTRUCTOR && !ours->order && !theirs->order;
  case SHAPE_TEST:
  case SHAPE_VIEW:
  case SHAPE_NAMED:
  case SHAPE_BANG:
    break;
  }
  return false;
}

static Expr *match_run(const Matcher *matcher, const Column *columns, Lines run,
                       Fallback *fallback) {
  if (!columns)
    return desugar(matcher->desugarer, run.items[0].body,
                   matcher->node->match.only_binds ? matcher->enclosing : fallback);
  ShapeKind kind = run.items[0].head->kind;
  if (kind == SHAPE_ANY)
    return match_table(matcher, columns->next, run, fallback);
  if (kind == SHAPE_UNBOXED_TUPLE)
    return match_parts(matcher, columns->value.atoms, columns->next, run, fallback);
  if (kind == SHAPE_VIEW)
    return match_view(matcher, columns, run, fallback);
  if (kind == SHAPE_TEST)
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

static Expr *match_runs(const Matcher *matcher, const Column *columns, Lines lines,
                        Fallback *fallback) {
  if (columns && lines.items[0].banged) {
    for (size_t i = 0; i < lines.count; i++)
      lines.items[i].banged = false;
    const Shape *shape = lines.items[0].head;
    Alt alt = alt_default(match_runs(matcher, columns, lines, fallback));
    return case_on(matcher, columns->value.atoms[0], shape, &alt, 1);
  }
  size_t length = 1;
  while (columns && length < lines.count && joins_run(&lines.items[0], &lines.items[length]))
    length++;
  if (length == lines.count)
    return match_run(matcher, columns, lines, fallback);
  Fallback next = {.span = matcher->node->span};
  Expr *first = match_run(matcher, columns, (Lines){lines.items, length, length}, &next);
  if (next.jump_count == 0)
    return first;
  Lines rest = {lines.items + length, lines.count - length, lines.count - length};
  return chain(matcher, first, &next, match_runs(matcher, columns, rest, fallback), fallback);
}

static Expr *match_table(const Matcher *matcher, const Column *columns, Lines lines,
                         Fallback *fallback) {
  for (size_t i = 0; columns && i < lines.count; i++)
    open_line(matcher, &lines.items[i], columns->value);
  return match_runs(matcher, columns, lines, fallback);
}

static Expr *match_rows(const Matcher *matcher, const Column *columns) {
  const Match *match = &matcher->node->match;
  Lines lines = {0};
  for (size_t i = 0; i < match->rows.count; i++) {
    Line line = {.body = match->rows.items[i].body};
    ShapeVector shapes = match->rows.items[i].shapes;
    for (size_t j = shapes.count; j-- > 0;)
      line.cells = cell_new(matcher->arena, shapes.items[j], line.cells);
    VECTOR_PUSH(matcher->arena, &lines, line);
  }
  Fallback failure = {.failure = match->failure, .span = matcher->node->span};
  return match_table(matcher, columns, lines, match->failure ? &failure : matcher->enclosing);
}

// Tells whether the match is on one value, not a tuple, that it evaluates before anything else.
static bool evaluates_at_once(const Matcher *matcher) {
  const Match *match = &matcher->node->match;
  if (match->scrutinees.count != 1)
    return false;
  const Type *type = core_type(matcher->desugarer, match->scrutinees.items[0]->type);
  const Shape *shape = match->rows.items[0].shapes.items[0];
  while (shape->kind == SHAPE_NAMED)
    shape = shape->inner;
  ShapeKind kind = resolve_number(matcher, shape)->kind;
  return type->kind != TYPE_TUPLE &&
         (kind == SHAPE_BANG || kind == SHAPE_CONSTRUCTOR || kind == SHAPE_ATOM);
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
