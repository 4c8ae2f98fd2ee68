// A mutable variable that only ever holds a number, and whose every use is in sight, becomes a byte
// array that holds the bare number.
//
//   readMutVar# r s      ==>   case readIntArray# r 0# s of (# t, i #) -> (# t, I# i #)
//   writeMutVar# r x s   ==>   case x of I# i -> writeIntArray# r 0# i s
//
// Leaves: boxes for canonicalize to cancel.
#include "core/traverse.h"
#include "passes/analysis/flow.h"
#include "passes/unbox/unbox.h"

typedef struct {
  Primitive primitive;
  Primop read, write;
} Access;

static const Access ACCESSES[] = {
    {PRIMITIVE_INT, PRIM_BYTES_READ_INT, PRIM_BYTES_WRITE_INT},
    {PRIMITIVE_WORD, PRIM_BYTES_READ_WORD, PRIM_BYTES_WRITE_WORD},
    {PRIMITIVE_DOUBLE, PRIM_BYTES_READ_DOUBLE, PRIM_BYTES_WRITE_DOUBLE},
    {PRIMITIVE_FLOAT, PRIM_BYTES_READ_FLOAT, PRIM_BYTES_WRITE_FLOAT},
};

// An operation on a mutable variable that changes.
typedef struct {
  Expr *operation;
  size_t class;
  Constructor *box;
  const Access *access;
} Change;

typedef struct {
  Arena *arena, *scratch;
  Flow *flow;
  VECTOR(Change) changes;
  bool *built; // By variable number: a `let` builds it.
  bool *pays;  // By class: some box is built to be written to it.
} Finder;

static void note_operation(Finder *finder, Expr *operation, Atom reference) {
  size_t class = alias_class(finder->flow->aliases, reference);
  Constructor *box = shape_small_box(contents_of_references(finder->flow, class));
  for (size_t i = 0; box && class != ESCAPED_CLASS && i < LENGTH(ACCESSES); i++)
    if (ACCESSES[i].primitive == box->fields[0].type->primitive)
      VECTOR_PUSH(finder->scratch, &finder->changes, (Change){operation, class, box, &ACCESSES[i]});
}

static void find_operations(void *context, Expr *expr) {
  Finder *finder = context;
  if (expr->kind == EXPR_LET && expr->let.bindings->value->kind == EXPR_CONSTRUCT)
    finder->built[var_number(finder->flow->solver.index, expr->let.bindings->var)] = true;
  if (new_reference(expr))
    note_operation(finder, expr->match.scrutinee, atom_var(new_reference(expr)));
  if (expr->kind != EXPR_PRIMOP ||
      (expr->call.primop != PRIM_MUT_VAR_READ && expr->call.primop != PRIM_MUT_VAR_WRITE))
    return;
  note_operation(finder, expr, expr->call.args[0]);
  const Var *stored = atom_as_var(expr->call.args[1]);
  if (expr->call.primop == PRIM_MUT_VAR_WRITE && stored &&
      finder->built[var_number(finder->flow->solver.index, stored)])
    finder->pays[alias_class(finder->flow->aliases, expr->call.args[0])] = true;
}

static Var *temporary(Arena *arena, const char *name, const Type *type) {
  return var_new(arena, intern(name), type, (Span){0});
}

static Expr *write_bare(Arena *arena, const Change *change, Atom array, Atom boxed, Atom state) {
  Var *bare = temporary(arena, "bare", change->box->fields[0].type);
  Atom args[] = {array, atom_int(0), atom_var(bare), state};
  Alt alt =
      alt_constructor(arena, change->box, &bare, expr_primop(arena, change->access->write, args));
  Var *binder = temporary(arena, "box", &change->box->data->type);
  return expr_case(arena, expr_atom(arena, boxed), binder, &alt, 1);
}

// case operation of (# vars[0], vars[1] #) -> rest
static Expr *perform(Arena *arena, Expr *operation, Var **vars, Expr *rest) {
  Alt alt = alt_tuple(arena, vars, 2, rest);
  return expr_case(arena, operation, temporary(arena, "result", expr_type(arena, operation)), &alt,
                   1);
}

static Expr *read_bare(Arena *arena, const Change *change, const Atom *args) {
  Var *vars[] = {temporary(arena, "s", type_primitive(PRIMITIVE_STATE)),
                 temporary(arena, "bare", change->box->fields[0].type)};
  Var *box = temporary(arena, "box", &change->box->data->type);
  Expr *rest = expr_let(arena, box, expr_construct(arena, change->box, (Atom[]){atom_var(vars[1])}),
                        expr_tuple(arena, (Atom[]){atom_var(vars[0]), atom_var(box)}, 2));
  Atom operands[] = {args[0], atom_int(0), args[1]};
  return perform(arena, expr_primop(arena, change->access->read, operands), vars, rest);
}

static Expr *new_bare(Arena *arena, const Change *change, const Atom *args) {
  Var *vars[] = {temporary(arena, "s", type_primitive(PRIMITIVE_STATE)),
                 temporary(arena, "cell", type_primitive(PRIMITIVE_MUTABLE_BYTE_ARRAY))};
  Var *filled = temporary(arena, "s", type_primitive(PRIMITIVE_STATE));
  Expr *rest =
      expr_eval(arena, write_bare(arena, change, atom_var(vars[1]), args[0], atom_var(vars[0])),
                filled, expr_tuple(arena, (Atom[]){atom_var(filled), atom_var(vars[1])}, 2));
  Atom operands[] = {atom_int(sizeof(int64_t)), args[1]};
  return perform(arena, expr_primop(arena, PRIM_BYTES_NEW, operands), vars, rest);
}

static void apply(Arena *arena, const Change *change) {
  const Call *call = &change->operation->call;
  Expr *bare = call->primop == PRIM_MUT_VAR_NEW ? new_bare(arena, change, call->args)
               : call->primop == PRIM_MUT_VAR_READ
                   ? read_bare(arena, change, call->args)
                   : write_bare(arena, change, call->args[0], call->args[1], call->args[2]);
  *change->operation = *expr_at(change->operation->span, bare);
}

static void retype(const Finder *finder, const UseIndex *index, const bool *changed) {
  for (size_t i = 0; i < index->vars.count; i++) {
    Var *var = index->vars.items[i];
    if (!changed[alias_class(finder->flow->aliases, atom_var(var))])
      continue;
    var->type = type_primitive(PRIMITIVE_MUTABLE_BYTE_ARRAY);
    const Function *owner = parameter_owner(index, var);
    if (owner && !owner->is_join)
      owner->var->type = lambda_type(finder->arena, owner->lambda);
  }
}

static void find_write(void *found, Expr *expr) {
  *(bool *)found |= expr->kind == EXPR_PRIMOP && expr->call.primop == PRIM_MUT_VAR_WRITE;
}

void unbox_references(PassContext *context) {
  Program *program = context->program;
  bool writes = false;
  for_each_program_expr(program, find_write, &writes);
  if (!writes)
    return;
  const UseIndex *index = index_uses(context->scratch, context->program);
  size_t classes = index->vars.count + 1;
  Finder finder = {.arena = program->arena,
                   .scratch = context->scratch,
                   .flow = analyse_flow(index, FLOW_AS_WRITTEN),
                   .built = NEW_ARRAY(context->scratch, bool, index->vars.count),
                   .pays = NEW_ARRAY(context->scratch, bool, classes)};
  for_each_program_expr(program, find_operations, &finder);

  bool *changed = NEW_ARRAY(context->scratch, bool, classes);
  for (size_t i = 0; i < finder.changes.count; i++) {
    const Change *change = &finder.changes.items[i];
    if (finder.pays[change->class]) {
      apply(program->arena, change);
      changed[change->class] = context->changed = true;
    }
  }
  retype(&finder, index, changed);
}
