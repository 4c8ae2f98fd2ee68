// Calling a function whose arity is not known.
//
// There is a stub for each shape of argument list that the program uses. A shape has a letter for
// each argument: `p` for a reference, `w` for any other value and `v` for State#. The function's
// tag tells the stub what to do:
//
//   as many parameters as arguments   jump to its code
//   a thunk                           evaluate it, and start again
//   fewer parameters                  call it, and apply the result to the rest
//   more parameters                   build a partial application
//
// A partial application is a closure like any other, whose code puts the arguments that it holds
// before those that it gets.
#include "codegen/frame.h"
#include "codegen/object.h"
#include "codegen/stubs.h"
#include <string.h>

// Returns placeholders for a function followed by the first `count` arguments of a shape.
static Values shape_values(Module *module, const char *shape, size_t count) {
  Values values = placeholders(module, type_any());
  for (size_t i = 0; i < count; i++)
    if (shape[i] != 'v')
      append_placeholders(module, &values,
                          shape[i] == 'p' ? type_any() : type_primitive(PRIMITIVE_WORD));
  return values;
}

static Values slice(Values values, size_t start, size_t end) {
  return (Values){end > start ? values.items + start : NULL, end - start, end - start};
}

static Values prepend(Arena *arena, Value first, Values rest) {
  Values all = single_value(arena, first.llvm, first.traced);
  for (size_t i = 0; i < rest.count; i++)
    VECTOR_PUSH(arena, &all, rest.items[i]);
  return all;
}

static LLVMValueRef untagged_address(Function *function, LLVMValueRef reference) {
  LLVMValueRef mask = constant_word(function->module, ~TAG_MASK);
  return reference_address(function, LLVMBuildAnd(function->builder, reference, mask, ""));
}

static Callee code_at(Function *function, LLVMValueRef object) {
  LLVMTypeRef pointer = function->module->pointer_type;
  return code_of_info(function, LLVMBuildLoad2(function->builder, pointer, object, "info"));
}

static Callee code_of(Function *function, LLVMValueRef closure, Word tag) {
  return code_at(function, field_address(function, reference_address(function, closure), tag, 0));
}

// `fields` are placeholders for the arity, the function and the arguments that it holds.
static void generate_partial(Function *function, Layout layout, Values fields) {
  Module *module = function->module;
  Values shapes = placeholders(module, type_any());
  while (shapes.count + fields.count - 2 < module->widest_entry)
    append_placeholders(module, &shapes, type_primitive(PRIMITIVE_WORD));
  Values params = receive_params(function, shapes), args = {0};
  LLVMValueRef self = untagged_address(function, params.items[0].llvm);
  for (size_t i = 1; i < fields.count; i++) {
    LLVMValueRef held = load_word(function, word_address(function, self, layout.indices[i]));
    VECTOR_PUSH(function->arena, &args, (Value){held, false});
  }
  for (size_t i = 1; i < params.count; i++)
    VECTOR_PUSH(function->arena, &args, params.items[i]);
  emit_tail_call(function, code_at(function, untagged_address(function, args.items[0].llvm)), args);
}

static Blueprint partial_blueprint(Module *module, const char *shape, Values fields) {
  Layout layout = lay_out(module->arena, fields, 1);
  const char *name = arena_format(module->arena, "corec.partial.%s", shape);
  LLVMValueRef code = add_function_with(module, module->generic, name);
  Function function = function_begin(module, code, module->generic);
  generate_partial(&function, layout, fields);
  function_end(&function);
  Info numbers = {.size = layout.size, .pointer_count = layout.pointer_count};
  return (Blueprint){add_info(module, name, code, NULL, numbers), layout, 0, "partial"};
}

static LLVMValueRef load_arity(Function *function, LLVMValueRef closure) {
  LLVMBuilderRef builder = function->builder;
  LLVMValueRef declared = load_info_index(function, closure);
  LLVMValueRef is_partial = compare_with(function, LLVMIntEQ, declared, 0);
  // Any other closure may end before that word, so it reads its header instead.
  LLVMValueRef object = untagged_address(function, closure);
  LLVMValueRef address = word_address(function, object, PARTIAL_ARITY);
  LLVMValueRef held =
      load_word(function, LLVMBuildSelect(builder, is_partial, address, object, ""));
  return LLVMBuildSelect(builder, is_partial, held, declared, "arity");
}

static void return_partial(Function *function, const char *shape, Values params) {
  Module *module = function->module;
  LLVMBuilderRef builder = function->builder;
  LLVMValueRef missing = LLVMBuildSub(builder, load_arity(function, params.items[0].llvm),
                                      constant_word(module, strlen(shape)), "missing");
  Values fields = prepend(function->arena, (Value){missing, false}, params);
  LLVMValueRef object = build_object(function, partial_blueprint(module, shape, fields), fields);
  LLVMValueRef few = compare_with(function, LLVMIntULT, missing, TAG_MANY);
  LLVMValueRef tag = LLVMBuildSelect(builder, few, missing, constant_word(module, TAG_MANY), "");
  Values result = single_value(function->arena, LLVMBuildOr(builder, object, tag, ""), true);
  check_and_return(function, result);
}

// Calls a function with the first `arity` arguments, or evaluates it if that is 0, and goes on.
static void apply_in_steps(Function *function, const char *shape, Values params, size_t arity) {
  Module *module = function->module;
  size_t split = shape_values(module, shape, arity).count;
  Values rest = slice(params, split, params.count);
  LLVMValueRef sp = word_address(function, function->sp, push_references(function, 0, rest));
  Value next = params.items[0];
  if (arity)
    next = emit_call(function, code_of(function, next.llvm, arity), sp, slice(params, 0, split),
                     slice(params, 0, 1))
               .items[0];
  else
    next.llvm = call_force(function, sp, next.llvm);
  Values args = prepend(function->arena, next, pop_references(function, 0, rest));
  emit_tail_call(function, apply_stub_for(module, shape + arity), args);
}

static void generate_inexact(Function *function, const char *shape) {
  size_t count = strlen(shape);
  Values params = receive_params(function, shape_values(function->module, shape, count));
  LLVMValueRef closure = named(params.items[0].llvm, "function");
  LLVMValueRef tag = named(read_tag(function, closure), "tag"), hp = function->frame.hp;
  for (size_t arity = 0; arity < count; arity++) {
    LLVMBasicBlockRef other = branch_if(function, compare_with(function, LLVMIntEQ, tag, arity), 0,
                                        arity ? "too_many" : "thunk", "other");
    apply_in_steps(function, shape, params, arity);
    function->frame.hp = hp;
    continue_in(function, other);
  }
  return_partial(function, shape, params);
}

// The other cases are a function apart, so that the exact one needs no native frame.
static void generate_apply(Function *function, const char *shape) {
  Module *module = function->module;
  const char *name = arena_format(module->arena, "corec.adapt.%s", shape);
  Callee inexact = {add_function_with(module, module->generic, name), module->generic};
  size_t count = strlen(shape);
  Values params = receive_params(function, shape_values(module, shape, count));
  LLVMValueRef closure = named(params.items[0].llvm, "function");
  LLVMValueRef differs = compare_with(function, LLVMIntNE, read_tag(function, closure), count);
  LLVMBasicBlockRef exact = branch_if(function, differs, SELDOM, "inexact", "exact");
  emit_tail_call(function, inexact, params);
  continue_in(function, exact);
  emit_tail_call(function, code_of(function, closure, count), params);

  Function other = function_begin(module, inexact.llvm, module->generic);
  generate_inexact(&other, shape);
  function_end(&other);
}

Callee apply_stub_for(Module *module, const char *shape) {
  Name name = intern_format("corec.apply.%s", shape);
  Callee callee = {map_get(&module->shared, name), module->generic};
  if (callee.llvm)
    return callee;
  callee.llvm = add_function_with(module, module->generic, name);
  map_put(module->arena, &module->shared, name, callee.llvm);
  Function function = function_begin(module, callee.llvm, module->generic);
  generate_apply(&function, shape);
  function_end(&function);
  return callee;
}

Callee apply_stub(Module *module, const Atom *args, size_t count) {
  char shape[MOST_UNKNOWN_ARGUMENTS + 1] = "";
  for (size_t i = 0; i < count; i++) {
    Values parts = placeholders(module, atom_type(args[i]));
    shape[i] = !parts.count ? 'v' : parts.items->traced ? 'p' : 'w';
  }
  return apply_stub_for(module, shape);
}

LLVMValueRef add_leaf_adaptor(Module *module, const Code *code) {
  LLVMValueRef adaptor = add_function_with(module, module->generic,
                                           arena_format(module->arena, "%s.entry", code->symbol));
  Function function = function_begin(module, adaptor, module->generic);
  Values shapes = code_params(module, code);
  size_t unwanted = !takes_closure(code);
  if (unwanted)
    shapes = prepend(module->arena, placeholders(module, type_any()).items[0], shapes);
  Values args = slice(receive_params(&function, shapes), unwanted, shapes.count);
  Callee leaf = {code->function, code->convention};
  emit_return(&function, emit_call(&function, leaf, NULL, args, code_results(module, code)));
  function_end(&function);
  return adaptor;
}
