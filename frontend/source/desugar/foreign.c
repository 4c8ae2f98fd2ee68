// Wrappers that carry values between Core's boxes and C.
//
//   foreign import ccall sin :: Double -> Double
//     ==>   sin = \x -> case x of D# d -> case ccall sin d of r -> D# r
//
// They go by Core's types, in which newtypes and IO are already expanded.
#include "frontend/source/desugar/desugar.h"

#include "frontend/source/infer/ty_print.h"
#include <string.h>

static const struct {
  const char *name;
  CType type;
} BOXED_TYPES[] = {
    {"Int", C_INT64},     {"Int8", C_INT8},     {"Int16", C_INT16}, {"Int32", C_INT32},
    {"Int64", C_INT64},   {"Word", C_UINT64},   {"Word8", C_UINT8}, {"Word16", C_UINT16},
    {"Word32", C_UINT32}, {"Word64", C_UINT64}, {"Char", C_CHAR},   {"Double", C_DOUBLE},
    {"Float", C_FLOAT},   {"Bool", C_UINT8},    {"()", C_VOID},
};

static const CType PRIMITIVE_TYPES[PRIMITIVE_COUNT] = {
    [PRIMITIVE_INT] = C_INT64,        [PRIMITIVE_WORD] = C_UINT64,
    [PRIMITIVE_CHAR] = C_CHAR,        [PRIMITIVE_ADDR] = C_POINTER,
    [PRIMITIVE_DOUBLE] = C_DOUBLE,    [PRIMITIVE_FLOAT] = C_FLOAT,
    [PRIMITIVE_BYTE_ARRAY] = C_BYTES, [PRIMITIVE_MUTABLE_BYTE_ARRAY] = C_BYTES,
};

// A function's type on both sides.
typedef struct {
  TypeVector params;  // Without the State#.
  const Type *whole;  // What the Core function returns.
  const Type *result; // The value in that; a State# if there is none.
  Foreign foreign;
} Signature;

static bool find_c_type(Desugarer *desugarer, const Type *type, CType *c_type) {
  if (type->kind == TYPE_PRIMITIVE) {
    *c_type = PRIMITIVE_TYPES[type->primitive];
    return *c_type != C_VOID || type->primitive == PRIMITIVE_STATE;
  }
  const TyCon *tycon = type->kind == TYPE_DATA ? map_get(&desugarer->tycons, type->data) : NULL;
  for (size_t i = 0; tycon && tycon->entity->module->in_library && i < LENGTH(BOXED_TYPES); i++)
    if (strcmp(tycon->name, BOXED_TYPES[i].name) == 0) {
      *c_type = BOXED_TYPES[i].type;
      return true;
    }
  return false;
}

static Signature split_type(Arena *arena, const Type *type, Name symbol) {
  Signature signature = {.foreign.symbol = symbol};
  for (; type->kind == TYPE_FUNCTION && !signature.foreign.has_effects;
       type = type->function.result)
    if (type_rep(type->function.param) == REP_VOID)
      signature.foreign.has_effects = true;
    else
      VECTOR_PUSH(arena, &signature.params, type->function.param);
  bool is_pair = signature.foreign.has_effects && type->kind == TYPE_TUPLE &&
                 type->arg_count == 2 && type_rep(type->args[0]) == REP_VOID;
  signature.whole = type;
  signature.result = is_pair ? type->args[1] : type;
  return signature;
}

static bool refuse(Desugarer *desugarer, const ForeignDecl *decl, Ty *type, const char *part) {
  fault(desugarer->checker, decl->type->span,
        "%s of '%s' cannot cross to or from C\n"
        "C knows Int, Word, Int8 to Word64, Double, Float, Char and Bool; a result may also be ()\n"
        "or an IO action",
        part, show_one_ty(desugarer->arena, type));
  return false;
}

// Finds the C types, or notes an error and returns false.
static bool read_c_signature(Desugarer *desugarer, const ForeignDecl *decl, Ty *type,
                             Signature *signature) {
  Arena *arena = desugarer->arena;
  *signature = split_type(arena, core_type(desugarer, type), decl->symbol);
  CType *params = NEW_ARRAY(arena, CType, signature->params.count);
  Foreign *foreign = &signature->foreign;
  foreign->params = params;
  foreign->param_count = signature->params.count;
  for (size_t i = 0; i < signature->params.count; i++)
    if (!find_c_type(desugarer, signature->params.items[i], &params[i]) || params[i] == C_VOID)
      return refuse(desugarer, decl, type, arena_format(arena, "argument %zu", i + 1));
  bool is_value = signature->params.count == 0 && !foreign->has_effects;
  bool loses_state = foreign->has_effects && signature->result == signature->whole &&
                     type_rep(signature->whole) != REP_VOID;
  if (!find_c_type(desugarer, signature->result, &foreign->result) || foreign->result == C_BYTES ||
      loses_state || (is_value && !type_is_lifted(signature->result)))
    return refuse(desugarer, decl, type, "the result");
  return true;
}

static Var *variable_of(Arena *arena, const char *name, CType type, Span span) {
  return var_new(arena, intern(name), type_primitive(C_TYPES[type].primitive), span);
}

static bool is_bool(const Type *type) {
  return type->data->constructors.count == 2;
}

// Returns the bare value that C knows as `c_type`, evaluating `value` to get it.
static Atom unbox(Desugarer *desugarer, Block *block, Atom value, const Type *type, CType c_type) {
  Arena *arena = desugarer->arena;
  if (type->kind == TYPE_PRIMITIVE)
    return value;
  Span span = value.var->span;
  Var *binder = var_new(arena, value.var->name, type, span);
  Var *bare = variable_of(arena, "bare", c_type, span);
  Constructor *const *constructors = type->data->constructors.items;
  if (is_bool(type)) {
    Alt alts[] = {alt_constructor(arena, constructors[0], NULL, expr_atom(arena, atom_word(0))),
                  alt_constructor(arena, constructors[1], NULL, expr_atom(arena, atom_word(1)))};
    Expr *choice = expr_case(arena, expr_atom(arena, value), binder, alts, 2);
    block_add(block, expr_eval(arena, choice, bare, NULL));
  } else {
    Alt alt = alt_constructor(arena, constructors[0], &bare, NULL);
    block_add(block, expr_case(arena, expr_atom(arena, value), binder, &alt, 1));
  }
  return c_type == C_VOID ? atom_void() : atom_var(bare);
}

static Atom box(Desugarer *desugarer, Block *block, Var *bare, const Type *type) {
  Arena *arena = desugarer->arena;
  Atom field = atom_var(bare);
  if (type->kind == TYPE_PRIMITIVE)
    return field;
  Constructor *const *constructors = type->data->constructors.items;
  if (!is_bool(type))
    return block_let(desugarer, block, intern("boxed"), type,
                     expr_at(bare->span, expr_construct(arena, constructors[0], &field)));
  Alt alts[] = {alt_literal(atom_word(0), expr_construct(arena, constructors[0], NULL)),
                alt_default(expr_construct(arena, constructors[1], NULL))};
  Expr *choice = expr_case(arena, expr_atom(arena, field), var_copy(arena, bare), alts, 2);
  return block_evaluate(desugarer, block, intern("boxed"), type, choice);
}

// Binds the State# and the value that a call of this type gives; either may be all that it gives.
static void bind_results(Arena *arena, Block *block, Expr *call, const Type *type, Var *state,
                         Var *value) {
  if (type->kind != TYPE_TUPLE) {
    block_add(block,
              expr_eval(arena, call, state && type_rep(type) == REP_VOID ? state : value, NULL));
    return;
  }
  Alt alt = alt_tuple(arena, (Var *[]){state, value}, 2, NULL);
  block_add(block,
            expr_case(arena, call, var_new(arena, intern("tuple"), type, value->span), &alt, 1));
}

// Returns a State#, a value, or both, as the type has it.
static Expr *give_results(Arena *arena, const Type *type, Var *state, Atom value) {
  if (type->kind == TYPE_TUPLE)
    return expr_tuple(arena, (Atom[]){atom_var(state), value}, 2);
  return state ? expr_var(arena, state) : expr_atom(arena, value);
}

Expr *desugar_foreign_import(Desugarer *desugarer, const Symbol *symbol) {
  Arena *arena = desugarer->arena;
  Span span = symbol->span;
  Signature *signature = NEW(arena, Signature);
  if (!read_c_signature(desugarer, symbol->entity->foreign, symbol->type, signature))
    return expr_unreachable(arena);
  const Foreign *foreign = &signature->foreign;
  Block block = {0};
  VarVector params = {0};
  AtomVector args = {0};
  for (size_t i = 0; i < signature->params.count; i++) {
    Var *param = var_new(arena, intern("arg"), signature->params.items[i], span);
    VECTOR_PUSH(arena, &params, param);
    VECTOR_PUSH(arena, &args,
                unbox(desugarer, &block, atom_var(param), param->type, foreign->params[i]));
  }
  Var *after = NULL, *bare = variable_of(arena, "result", foreign->result, span);
  if (foreign->has_effects) {
    VECTOR_PUSH(arena, &params, variable_of(arena, "s", C_VOID, span));
    VECTOR_PUSH(arena, &args, atom_var(params.items[params.count - 1]));
    after = variable_of(arena, "s", C_VOID, span);
  }
  Expr *call = expr_at(span, expr_foreign(arena, foreign, args.items, args.count));
  bind_results(arena, &block, call, foreign_result_type(arena, foreign), after, bare);
  Atom result = box(desugarer, &block, bare, signature->result);
  Expr *body = block_finish(&block, give_results(arena, signature->whole, after, result));
  return params.count ? expr_lambda(arena, params.items, params.count, body, signature->whole)
                      : body;
}

static Expr *export_wrapper(Desugarer *desugarer, Var *function, const Signature *signature,
                            const Type *result_type) {
  Arena *arena = desugarer->arena;
  Span span = function->span;
  const Foreign *foreign = &signature->foreign;
  Block block = {0};
  VarVector params = {0};
  AtomVector args = {0};
  for (size_t i = 0; i < signature->params.count; i++) {
    Var *param = variable_of(arena, "arg", foreign->params[i], span);
    VECTOR_PUSH(arena, &params, param);
    VECTOR_PUSH(arena, &args, box(desugarer, &block, param, signature->params.items[i]));
  }
  Var *state = variable_of(arena, "s", C_VOID, span);
  VECTOR_PUSH(arena, &params, state);
  if (foreign->has_effects) {
    VECTOR_PUSH(arena, &args, atom_var(state));
    state = variable_of(arena, "s", C_VOID, span);
  }
  Var *value = var_new(arena, intern("result"), signature->result, span);
  Expr *call = args.count ? expr_apply(arena, function, args.items, args.count, signature->whole)
                          : expr_var(arena, function);
  bind_results(arena, &block, call, signature->whole, foreign->has_effects ? state : NULL, value);
  Atom bare = unbox(desugarer, &block, atom_var(value), value->type, foreign->result);
  Expr *body = block_finish(&block, give_results(arena, result_type, state, bare));
  return expr_lambda(arena, params.items, params.count, body, result_type);
}

void desugar_foreign_export(Desugarer *desugarer, ForeignExport exported) {
  Arena *arena = desugarer->arena;
  Signature signature;
  if (!read_c_signature(desugarer, exported.decl, exported.symbol->type, &signature))
    return;
  for (size_t i = 0; i < signature.params.count; i++)
    if (signature.foreign.params[i] == C_BYTES) {
      refuse(desugarer, exported.decl, exported.symbol->type, "an array argument");
      return;
    }
  Foreign from_c = signature.foreign;
  from_c.has_effects = true;
  Expr *wrapper = export_wrapper(desugarer, global_variable(desugarer, exported.symbol), &signature,
                                 foreign_result_type(arena, &from_c));
  Var *var = var_new(arena, intern_format("$c_%s", from_c.symbol),
                     lambda_type(arena, &wrapper->lambda), exported.decl->span);
  var->exported = true;
  desugarer->module = exported.symbol->module;
  define_generated(desugarer, var, wrapper);
  VECTOR_PUSH(arena, &desugarer->program->exports, (Export){var, from_c});
}
