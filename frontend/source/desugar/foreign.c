// Wrappers that carry values between Core's boxes and C.
//
//   foreign import ccall sin :: Double -> Double
//     ==>   sin = \x -> case x of D# d -> case ccall sin d of r -> D# r
//
// A "wrapper" import is an export that calls whichever closure C came through, and the address of
// that export; see library/Corec/Callback.core.
//
// They go by Core's types, in which newtypes and IO are already expanded.
#include "frontend/source/desugar/desugar.h"

#include "frontend/source/infer/errors.h"
#include "frontend/source/infer/ty_print.h"
#include <string.h>

static const char CALLBACK_MODULE[] = "Corec.Callback";

static const struct {
  const char *name;
  CType type;
} BOXED_TYPES[] = {
    {"Int", C_INT64},         {"Int8", C_INT8},     {"Int16", C_INT16}, {"Int32", C_INT32},
    {"Int64", C_INT64},       {"Word", C_UINT64},   {"Word8", C_UINT8}, {"Word16", C_UINT16},
    {"Word32", C_UINT32},     {"Word64", C_UINT64}, {"Char", C_CHAR},   {"Double", C_DOUBLE},
    {"Float", C_FLOAT},       {"Bool", C_INT32},    {"Ptr", C_POINTER}, {"FunPtr", C_POINTER},
    {"StablePtr", C_POINTER}, {"()", C_VOID},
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
  type_error(
      desugarer->checker, decl->type->span,
      "%s of '%s' cannot cross to or from C\n"
      "C knows Int, Word, Int8 to Word64, Double, Float, Char, Bool, Ptr, FunPtr and StablePtr,\n"
      "and newtypes of them; a result may also be () or an IO action",
      part, show_one_ty(desugarer->arena, type));
  return false;
}

// Finds the C types, or notes an error and returns false.
static bool read_c_signature(Desugarer *desugarer, const ForeignDecl *decl, Ty *type,
                             const Type *function, Signature *signature) {
  Arena *arena = desugarer->arena;
  *signature = split_type(arena, function, decl->symbol);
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
  return type->kind == TYPE_DATA && type->data->constructors.count == 2;
}

static Atom truth_value(const Var *bare, bool truth) {
  return bare->type->primitive == PRIMITIVE_WORD ? atom_word(truth) : atom_int(truth);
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
    Alt alts[] = {
        alt_constructor(arena, constructors[0], NULL, expr_atom(arena, truth_value(bare, false))),
        alt_constructor(arena, constructors[1], NULL, expr_atom(arena, truth_value(bare, true)))};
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
  Alt alts[] = {alt_literal(truth_value(bare, false), expr_construct(arena, constructors[0], NULL)),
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

static Expr *call_c(Desugarer *desugarer, const Signature *signature, Span span) {
  Arena *arena = desugarer->arena;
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

// Returns the variable of a function of Corec.Callback, which must be loaded.
static Var *callback_function(Desugarer *desugarer, const char *name) {
  Entity *entity = library_value(desugarer->checker->modules, CALLBACK_MODULE, name);
  return global_variable(desugarer, symbol_of(desugarer->checker, entity));
}

// Binds the closure that C has called, and advances the State#.
static Var *bind_current_callback(Desugarer *desugarer, Block *block, Var **state, Span span) {
  Arena *arena = desugarer->arena;
  const Type *type = type_tuple(arena, (const Type *[]){(*state)->type, type_any()}, 2);
  Expr *call = expr_apply(arena, callback_function(desugarer, "currentCallback"),
                          (Atom[]){atom_var(*state)}, 1, type);
  Var *closure = var_new(arena, intern("callback"), type_any(), span);
  *state = variable_of(arena, "s", C_VOID, span);
  bind_results(arena, block, call, type, *state, closure);
  return closure;
}

// Without a function, it calls the current callback.
static Expr *export_wrapper(Desugarer *desugarer, Var *function, const Signature *signature,
                            const Type *result_type, Span span) {
  Arena *arena = desugarer->arena;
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
  if (!function)
    function = bind_current_callback(desugarer, &block, &state, span);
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

// Adds the function that C calls, or notes an error. `function` is as for export_wrapper.
static void add_export(Desugarer *desugarer, const ForeignDecl *decl, Ty *type,
                       const Signature *signature, Var *function) {
  Arena *arena = desugarer->arena;
  for (size_t i = 0; i < signature->params.count; i++)
    if (signature->foreign.params[i] == C_BYTES) {
      refuse(desugarer, decl, type, "an array argument");
      return;
    }
  Foreign from_c = signature->foreign;
  from_c.has_effects = true;
  Expr *wrapper =
      export_wrapper(desugarer, function, signature, foreign_result_type(arena, &from_c),
                     function ? function->span : decl->span);
  Var *var = var_new(arena, intern_format("$c_%s", from_c.symbol),
                     lambda_type(arena, &wrapper->lambda), decl->span);
  var->exported = true;
  define_generated(desugarer, var, wrapper);
  VECTOR_PUSH(arena, &desugarer->program->exports, (Export){var, from_c});
}

// An import's Bool is an `int`, which `isalpha` returns. An export's is a byte, as C's `bool` is,
// and C that was written against the header relies on that.
static void pass_bools_as_bytes(Arena *arena, Signature *signature) {
  Foreign *foreign = &signature->foreign;
  CType *params = NEW_ARRAY(arena, CType, foreign->param_count);
  for (size_t i = 0; i < foreign->param_count; i++)
    params[i] = is_bool(signature->params.items[i]) ? C_UINT8 : foreign->params[i];
  foreign->params = params;
  foreign->result = is_bool(signature->result) ? C_UINT8 : foreign->result;
}

void desugar_foreign_export(Desugarer *desugarer, ForeignExport exported) {
  Ty *type = exported.symbol->type;
  Signature signature;
  desugarer->module = exported.symbol->module;
  if (!read_c_signature(desugarer, exported.decl, type, core_type(desugarer, type), &signature))
    return;
  pass_bools_as_bytes(desugarer->arena, &signature);
  add_export(desugarer, exported.decl, type, &signature,
             global_variable(desugarer, exported.symbol));
}

static Expr *refuse_pattern(Desugarer *desugarer, const Symbol *symbol, const char *entity,
                            const char *pattern) {
  type_error(desugarer->checker, symbol->entity->foreign->type->span,
             "the type of a \"%s\" import must have the form '%s', but it is '%s'", entity, pattern,
             show_one_ty(desugarer->arena, symbol->type));
  return expr_unreachable(desugarer->arena);
}

static Expr *desugar_wrapper_import(Desugarer *desugarer, const Symbol *symbol) {
  Arena *arena = desugarer->arena;
  const ForeignDecl *decl = symbol->entity->foreign;
  Signature outer = split_type(arena, core_type(desugarer, symbol->type), NULL), inner;
  CType result = C_VOID;
  if (outer.params.count != 1 || !outer.foreign.has_effects || !type_is_lifted(outer.result) ||
      !find_c_type(desugarer, outer.result, &result) || result != C_POINTER)
    return refuse_pattern(desugarer, symbol, "wrapper", "f -> IO (FunPtr f)");
  if (read_c_signature(desugarer, decl, symbol->type, outer.params.items[0], &inner)) {
    Foreign *address = NEW(arena, Foreign);
    *address = (Foreign){.kind = FOREIGN_ADDRESS, .result = C_POINTER};
    address->symbol = inner.foreign.symbol =
        intern_format(WRAPPER_PREFIX "%zu", desugarer->program->exports.count);
    add_export(desugarer, decl, symbol->type, &inner, NULL);
    Var *target = variable_of(arena, "target", C_POINTER, decl->span);
    Expr *call = expr_apply(arena, callback_function(desugarer, "newCallback"),
                            (Atom[]){atom_var(target)}, 1, type_any());
    return expr_eval(arena, expr_foreign(arena, address, NULL, 0), target, call);
  }
  return expr_unreachable(arena);
}

Expr *desugar_foreign_import(Desugarer *desugarer, const Symbol *symbol) {
  const ForeignDecl *decl = symbol->entity->foreign;
  if (decl->kind == IMPORT_WRAPPER)
    return desugar_wrapper_import(desugarer, symbol);
  Signature *signature = NEW(desugarer->arena, Signature);
  const Type *type = core_type(desugarer, symbol->type);
  if (!read_c_signature(desugarer, decl, symbol->type, type, signature))
    return expr_unreachable(desugarer->arena);
  Foreign *foreign = &signature->foreign;
  foreign->unsafe = decl->is_unsafe;
  if (decl->kind == IMPORT_ADDRESS) {
    foreign->kind = FOREIGN_ADDRESS;
    if (foreign->param_count || foreign->has_effects || foreign->result != C_POINTER)
      return refuse_pattern(desugarer, symbol, "&", "Ptr a' or 'FunPtr f");
  } else if (decl->kind == IMPORT_DYNAMIC) {
    foreign->kind = FOREIGN_DYNAMIC;
    if (!foreign->param_count || foreign->params[0] != C_POINTER)
      return refuse_pattern(desugarer, symbol, "dynamic", "FunPtr f -> f");
  }
  return call_c(desugarer, signature, symbol->span);
}
