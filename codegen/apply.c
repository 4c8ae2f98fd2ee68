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
#include "codegen/note.h"
#include "codegen/object.h"
#include "codegen/spill.h"
#include "codegen/stubs.h"
#include <string.h>

// Returns placeholders for a function followed by the first `count` arguments of a shape.
static IrValues shape_values(IrModule *module, const char *shape, size_t count) {
  IrValues values = placeholders(module, type_any());
  for (size_t i = 0; i < count; i++)
    if (shape[i] != 'v')
      append_placeholders(module, &values,
                          shape[i] == 'p' ? type_any() : type_primitive(PRIMITIVE_WORD));
  return values;
}

static IrValues slice(IrValues values, size_t start, size_t end) {
  return (IrValues){end > start ? values.items + start : NULL, end - start, end - start};
}

static IrValues prepend(Arena *arena, IrValue first, IrValues rest) {
  IrValues all = single_value(arena, first.llvm, first.traced);
  for (size_t i = 0; i < rest.count; i++)
    VECTOR_PUSH(arena, &all, rest.items[i]);
  return all;
}

static Callee code_at(Emitter *emitter, LLVMValueRef object) {
  LLVMTypeRef pointer = emitter->module->pointer_type;
  return code_of_info(emitter, LLVMBuildLoad2(emitter->builder, pointer, object, "info"));
}

static Callee code_of(Emitter *emitter, LLVMValueRef closure, Word tag) {
  return code_at(emitter, field_address(emitter, reference_address(emitter, closure), tag, 0));
}

// `fields` are placeholders for the arity, the function and the arguments that it holds.
static void generate_partial(Emitter *emitter, ObjectLayout layout, IrValues fields) {
  IrModule *module = emitter->module;
  IrValues shapes = placeholders(module, type_any());
  while (shapes.count + fields.count - 2 < module->widest_entry)
    append_placeholders(module, &shapes, type_primitive(PRIMITIVE_WORD));
  IrValues params = receive_params(emitter, shapes), args = {0};
  LLVMValueRef self = untagged_address(emitter, params.items[0].llvm);
  for (size_t i = 1; i < fields.count; i++) {
    LLVMValueRef held = load_word(emitter, word_address(emitter, self, layout.indices[i]));
    VECTOR_PUSH(emitter->arena, &args, (IrValue){held, false});
  }
  for (size_t i = 1; i < params.count; i++)
    VECTOR_PUSH(emitter->arena, &args, params.items[i]);
  emit_tail_call(emitter, code_at(emitter, untagged_address(emitter, args.items[0].llvm)), args);
}

static Blueprint partial_blueprint(IrModule *module, const char *shape, IrValues fields) {
  ObjectLayout layout = lay_out(module->arena, fields, 1);
  const char *name = arena_format(module->arena, "corec.partial.%s", shape);
  LLVMValueRef code = add_function_with(module, module->generic, name);
  Emitter emitter = emitter_begin(module, code, module->generic);
  generate_partial(&emitter, layout, fields);
  emitter_end(&emitter);
  Info numbers = {.size = layout.size, .pointer_count = layout.pointer_count};
  return (Blueprint){add_info(module, name, code, NULL, numbers), layout, 0, "partial"};
}

static LLVMValueRef load_arity(Emitter *emitter, LLVMValueRef closure) {
  LLVMBuilderRef builder = emitter->builder;
  LLVMValueRef declared = load_info_index(emitter, closure);
  LLVMValueRef is_partial = compare_with(emitter, LLVMIntEQ, declared, 0);
  // Any other closure may end before that word, so it reads its header instead.
  LLVMValueRef object = untagged_address(emitter, closure);
  LLVMValueRef address = word_address(emitter, object, PARTIAL_ARITY);
  LLVMValueRef held = load_word(emitter, LLVMBuildSelect(builder, is_partial, address, object, ""));
  return LLVMBuildSelect(builder, is_partial, held, declared, "arity");
}

static void return_partial(Emitter *emitter, const char *shape, IrValues params) {
  IrModule *module = emitter->module;
  LLVMBuilderRef builder = emitter->builder;
  LLVMValueRef missing = LLVMBuildSub(builder, load_arity(emitter, params.items[0].llvm),
                                      constant_word(module, strlen(shape)), "missing");
  IrValues fields = prepend(emitter->arena, (IrValue){missing, false}, params);
  LLVMValueRef object = build_object(emitter, partial_blueprint(module, shape, fields), fields);
  LLVMValueRef few = compare_with(emitter, LLVMIntULT, missing, TAG_MANY);
  LLVMValueRef tag = LLVMBuildSelect(builder, few, missing, constant_word(module, TAG_MANY), "");
  IrValues result = single_value(emitter->arena, LLVMBuildOr(builder, object, tag, ""), true);
  check_and_return(emitter, result);
}

// Calls a function with the first `arity` arguments, or evaluates it if that is 0, and goes on.
static void apply_in_steps(Emitter *emitter, const char *shape, IrValues params, size_t arity) {
  IrModule *module = emitter->module;
  size_t split = shape_values(module, shape, arity).count;
  IrValues rest = slice(params, split, params.count);
  int64_t top = push_references(emitter, 0, rest);
  IrValue next = params.items[0];
  if (arity)
    next = emit_call(emitter, code_of(emitter, next.llvm, arity), top, slice(params, 0, split),
                     slice(params, 0, 1))
               .items[0];
  else
    next.llvm = call_force(emitter, top, next.llvm);
  IrValues args = prepend(emitter->arena, next, pop_references(emitter, 0, rest));
  emit_tail_call(emitter, apply_stub_for(module, shape + arity), args);
}

static void generate_inexact(Emitter *emitter, const char *shape) {
  size_t count = strlen(shape);
  IrValues params = receive_params(emitter, shape_values(emitter->module, shape, count));
  LLVMValueRef closure = named(params.items[0].llvm, "function");
  LLVMValueRef tag = named(read_tag(emitter, closure), "tag");
  RootFrame frame = emitter->frame;
  for (size_t arity = 0; arity < count; arity++) {
    LLVMBasicBlockRef other = branch_if(emitter, compare_with(emitter, LLVMIntEQ, tag, arity), 0,
                                        arity ? "too_many" : "thunk", "other");
    apply_in_steps(emitter, shape, params, arity);
    emitter->frame = frame;
    continue_in(emitter, other);
  }
  return_partial(emitter, shape, params);
}

// The other cases are a function apart, so that the exact one needs no native frame.
static void generate_apply(Emitter *emitter, const char *shape) {
  IrModule *module = emitter->module;
  const char *name = arena_format(module->arena, "corec.adapt.%s", shape);
  Callee inexact = {add_function_with(module, module->generic, name), module->generic};
  size_t count = strlen(shape);
  IrValues params = receive_params(emitter, shape_values(module, shape, count));
  LLVMValueRef closure = named(params.items[0].llvm, "function");
  LLVMValueRef differs = compare_with(emitter, LLVMIntNE, read_tag(emitter, closure), count);
  LLVMBasicBlockRef exact = branch_if(emitter, differs, SELDOM, "inexact", "exact");
  emit_tail_call(emitter, inexact, params);
  continue_in(emitter, exact);
  emit_tail_call(emitter, code_of(emitter, closure, count), params);

  Emitter other = emitter_begin(module, inexact.llvm, module->generic);
  generate_inexact(&other, shape);
  emitter_end(&other);
}

Callee apply_stub_for(IrModule *module, const char *shape) {
  Name name = intern_format("corec.apply.%s", shape);
  Callee callee = {map_get(&module->shared, name), module->generic};
  if (callee.llvm)
    return callee;
  callee.llvm = add_function_with(module, module->generic, name);
  note_global(module, callee.llvm,
              "Calls an unknown function: p is a reference, w a word, v a State#.");
  map_put(module->arena, &module->shared, name, callee.llvm);
  Emitter emitter = emitter_begin(module, callee.llvm, module->generic);
  generate_apply(&emitter, shape);
  emitter_end(&emitter);
  return callee;
}

// The exact case is tested for in line, since each call is then predicted by itself.
Callee unknown_callee(Emitter *emitter, LLVMValueRef closure, const Atom *args, size_t count) {
  IrModule *module = emitter->module;
  char shape[MOST_ARGUMENTS_PER_TAG + 1] = "";
  for (size_t i = 0; i < count; i++) {
    IrValues parts = placeholders(module, atom_type(args[i]));
    shape[i] = !parts.count ? 'v' : parts.items->traced ? 'p' : 'w';
  }
  Callee callee = apply_stub_for(module, shape);
  if (module->options->level < 2 || emitter->is_huge || LLVMIsConstant(closure))
    return callee;
  LLVMValueRef is_exact = compare_with(emitter, LLVMIntEQ, read_tag(emitter, closure), count);
  Fork fork = begin_fork(emitter, is_exact, 0, "exact");
  callee.llvm = end_fork(emitter, fork, callee.llvm, code_of(emitter, closure, count).llvm);
  return callee;
}

LLVMValueRef add_leaf_adaptor(IrModule *module, const Code *code) {
  LLVMValueRef adaptor = add_function_with(module, module->generic,
                                           arena_format(module->arena, "%s.entry", code->symbol));
  Emitter emitter = emitter_begin(module, adaptor, module->generic);
  IrValues shapes = code_params(module, code);
  size_t unwanted = !takes_closure(code);
  if (unwanted)
    shapes = prepend(module->arena, placeholders(module, type_any()).items[0], shapes);
  IrValues args = slice(receive_params(&emitter, shapes), unwanted, shapes.count);
  Callee leaf = {code->function, code->convention};
  emit_return(&emitter, emit_call(&emitter, leaf, 0, args, code_results(module, code)));
  emitter_end(&emitter);
  return adaptor;
}
