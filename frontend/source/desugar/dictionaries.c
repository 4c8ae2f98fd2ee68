// Turns evidence into dictionaries.
//
// One that depends on no parameter, such as that of Show [Int], is built once for the whole
// program.
#include "frontend/source/desugar/desugar.h"

// A tree that is keyed by an instance's variable, and then by each of its arguments' in turn.
typedef struct {
  Var *dictionary;
  Map longer;
} Constant;

static Constant *step_to(Arena *arena, Map *constants, const Var *key) {
  if (!map_has(constants, key))
    map_put(arena, constants, key, NEW(arena, Constant));
  return map_get(constants, key);
}

static Var *constant_dictionary(Desugarer *desugarer, Expr *call) {
  Arena *arena = desugarer->arena;
  const Var *instance = call->call.function;
  Constant *constant = step_to(arena, &desugarer->constant_dictionaries, instance);
  for (size_t i = 0; i < call->call.arg_count; i++)
    constant = step_to(arena, &constant->longer, call->call.args[i].var);
  if (!constant->dictionary) {
    constant->dictionary = var_new(arena, instance->name, call->call.result, instance->span);
    constant->dictionary->stands_for = COPY_ARRAY(arena, Expr, call, 1);
    call->call.args = COPY_ARRAY(arena, Atom, call->call.args, call->call.arg_count);
    define_generated(desugarer, constant->dictionary, call);
    constant->dictionary->module = instance->module;
  }
  return constant->dictionary;
}

static Atom bind_dictionary(Desugarer *desugarer, Block *block, const Evidence *evidence,
                            Expr *call) {
  Name name = dictionary_name(desugarer->arena, evidence->constraint);
  return block_let(desugarer, block, name, call->call.result, call);
}

// Tells whether the evidence is made of instances alone, and of cycles that stay inside `root`.
static bool is_closed(const Evidence *root, Evidence *evidence) {
  evidence = evidence_follow(evidence);
  if (evidence->kind == EVIDENCE_CYCLE) {
    const Evidence *target = evidence->source;
    while (target && target != root)
      target = target->parent;
    return target || evidence->source->knot->top_level;
  }
  for (size_t i = 0; evidence->kind == EVIDENCE_INSTANCE && i < evidence->context.count; i++)
    if (!is_closed(root, evidence->context.items[i]))
      return false;
  return evidence->kind == EVIDENCE_INSTANCE;
}

static Expr *apply_instance(Desugarer *desugarer, Block *block, const Evidence *evidence) {
  Var *instance = global_variable(desugarer, evidence->instance->dictionary);
  size_t count = evidence->context.count;
  Atom *args = NEW_ARRAY(desugarer->arena, Atom, count);
  for (size_t i = 0; i < count; i++)
    args[i] = dictionary_atom(desugarer, block, evidence->context.items[i]);
  return expr_apply(desugarer->arena, instance, args, count,
                    core_type(desugarer, evidence->constraint));
}

// letrec d = $fShowFix ($fShowMaybe d)
static Atom cyclic_atom(Desugarer *desugarer, Block *block, Evidence *evidence) {
  Arena *arena = desugarer->arena;
  Var *knot = evidence->knot =
      var_new(arena, dictionary_name(arena, evidence->constraint),
              core_type(desugarer, evidence->constraint), evidence->instance->dictionary->span);
  knot->top_level = is_closed(evidence, evidence);
  Block inside = {0};
  Expr *call = apply_instance(desugarer, &inside, evidence);
  Binding binding = {.var = knot, .value = block_finish(&inside, call)};
  if (knot->top_level)
    define_generated(desugarer, knot, binding.value);
  else
    block_add(block, expr_letrec(arena, COPY_ARRAY(arena, Binding, &binding, 1), 1, NULL));
  return atom_var(knot);
}

static Atom instance_atom(Desugarer *desugarer, Block *block, Evidence *evidence) {
  if (evidence->context.count == 0)
    return atom_var(global_variable(desugarer, evidence->instance->dictionary));
  if (evidence->is_cyclic)
    return cyclic_atom(desugarer, block, evidence);
  Expr *call = apply_instance(desugarer, block, evidence);
  bool constant = !desugarer->mentions; // A rule's left side spells its dictionaries out.
  for (size_t i = 0; i < call->call.arg_count; i++)
    constant &= call->call.args[i].var->top_level;
  return constant ? atom_var(constant_dictionary(desugarer, call))
                  : bind_dictionary(desugarer, block, evidence, call);
}

static Atom superclass_atom(Desugarer *desugarer, Block *block, const Evidence *evidence) {
  Atom subclass = dictionary_atom(desugarer, block, evidence->source);
  Expr *call = expr_apply(desugarer->arena, global_variable(desugarer, evidence->selector),
                          &subclass, 1, core_type(desugarer, evidence->constraint));
  return bind_dictionary(desugarer, block, evidence, call);
}

Atom dictionary_atom(Desugarer *desugarer, Block *block, Evidence *evidence) {
  evidence = evidence_follow(evidence);
  switch (evidence->kind) {
  case EVIDENCE_PARAMETER:
    return evidence->parameter.symbol->operand.atoms[0];
  case EVIDENCE_INSTANCE:
    return instance_atom(desugarer, block, evidence);
  case EVIDENCE_SUPERCLASS:
    return superclass_atom(desugarer, block, evidence);
  case EVIDENCE_CYCLE:
    return atom_var(evidence->source->knot);
  case EVIDENCE_WANTED:
  case EVIDENCE_SAME:
    break;
  }
  internal_error("a constraint at %s was never solved",
                 span_describe(desugarer->arena, evidence->wanted.span));
}
