// Choosing conventions.
//
// LLVM guarantees a tail call only between functions of the same prototype. That guarantee is
// needed only on a cycle of tail calls, so the functions of each cycle share one padded prototype,
// and every other function gets just the parameters that it has. All unknown functions and thunks
// count as one node of the graph; its cycle has the generic convention.
#include "codegen/convention.h"
#include "support/graph.h"

enum {
  PRESERVE_NONE = 21, // LLVM's number for it; the C interface has no name.
  MOST_WORDS =
      REGISTER_ARGUMENTS, // With one more, an indirect call on x86-64 runs out of registers.
  MOST_DOUBLES = 8,
  RESULT_WORDS = 2, // With more results than these, LLVM cannot make a tail call.
  MOST_RESULT_DOUBLES = 2,
};

static const CallConv NOT_A_LEAF = {0};

static size_t at_most(size_t count, size_t limit) {
  return count < limit ? count : limit;
}

static size_t at_least(size_t count, size_t limit) {
  return count > limit ? count : limit;
}

bool takes_closure(const Code *code) {
  bool leaf = code->convention->leaf; // One that escapes is reached through an adaptor.
  return code->captured.count || (code->escapes && !leaf);
}

IrValues code_params(IrModule *module, const Code *code) {
  IrValues values = {0};
  if (takes_closure(code))
    append_placeholders(module, &values, type_any());
  for (size_t i = 0; code->lambda && i < code->lambda->param_count; i++)
    append_placeholders(module, &values, code->lambda->params[i]->type);
  return values;
}

IrValues code_results(IrModule *module, const Code *code) {
  const Type *type = code->lambda ? code->lambda->result : type_any();
  return type->kind == TYPE_NEVER ? (IrValues){0} : placeholders(module, type);
}

static LLVMTypeRef *types_of(IrModule *module, IrValues values) {
  LLVMTypeRef *types = NEW_ARRAY(module->arena, LLVMTypeRef, values.count);
  for (size_t i = 0; i < values.count; i++)
    types[i] = LLVMTypeOf(values.items[i].llvm);
  return types;
}

static void make_leaf(IrModule *module, Code *code) {
  CallConv *convention = NEW(module->arena, CallConv);
  *convention = (CallConv){.leaf = true, .llvm = LLVMFastCallConv};
  code->convention = convention;
  IrValues params = code_params(module, code), results = code_results(module, code);
  LLVMTypeRef *parts = types_of(module, results);
  LLVMTypeRef result = results.count == 0 ? module->void_type
                       : results.count == 1
                           ? parts[0]
                           : LLVMStructTypeInContext(module->context, parts, results.count, false);
  convention->type = LLVMFunctionType(result, types_of(module, params), params.count, false);
}

// Fills in so many pointers followed by the registers' types, and returns how many that is.
static unsigned register_types(const IrModule *module, size_t pointers, Registers registers,
                               LLVMTypeRef *types) {
  size_t count = pointers + registers.words + registers.doubles;
  for (size_t i = 0; i < count; i++)
    types[i] = i < pointers                     ? module->pointer_type
               : i < pointers + registers.words ? module->word_type
                                                : module->double_type;
  return count;
}

static const CallConv *collecting_convention(IrModule *module, Registers params,
                                             size_t result_doubles) {
  CallConv *convention = NEW(module->arena, CallConv);
  convention->llvm = PRESERVE_NONE;
  convention->params =
      (Registers){at_most(params.words, MOST_WORDS), at_most(params.doubles, MOST_DOUBLES)};
  convention->results = (Registers){RESULT_WORDS, at_most(result_doubles, MOST_RESULT_DOUBLES)};
  LLVMTypeRef types[2 + MOST_WORDS + MOST_DOUBLES];
  unsigned count = register_types(module, 1, convention->results, types);
  LLVMTypeRef result = LLVMStructTypeInContext(module->context, types, count, false);
  count = register_types(module, 2, convention->params, types);
  convention->type = LLVMFunctionType(result, types, count, false);
  return convention;
}

LLVMValueRef add_function_with(IrModule *module, const CallConv *convention, const char *name) {
  LLVMValueRef function = add_function(module, convention->type, name);
  LLVMSetFunctionCallConv(function, convention->llvm);
  return function;
}

// Returns the components of the graph of calls, or of tail calls. The last node is "unknown".
static Components call_components(const IrModule *module, bool tail_only) {
  const CodeVector *codes = &module->plan->codes;
  IndexVector *edges = NEW_ARRAY(module->arena, IndexVector, codes->count + 1);
  for (size_t i = 0; i < codes->count; i++) {
    const Code *code = codes->items[i];
    const CodeVector *callees = tail_only ? &code->tail_callees : &code->callees;
    for (size_t j = 0; j < callees->count; j++)
      VECTOR_PUSH(module->arena, &edges[i], callees->items[j]->index);
    if (tail_only && code->ends_unknown)
      VECTOR_PUSH(module->arena, &edges[i], codes->count);
    if (tail_only && code->escapes)
      VECTOR_PUSH(module->arena, &edges[codes->count], i);
  }
  return strongly_connected(module->arena, edges, codes->count + 1);
}

static CodeVector members(const IrModule *module, Component component) {
  CodeVector codes = {0};
  for (size_t i = 0; i < component.nodes.count; i++)
    if (component.nodes.items[i] < module->plan->codes.count)
      VECTOR_PUSH(module->arena, &codes, module->plan->codes.items[component.nodes.items[i]]);
  return codes;
}

static bool may_be_leaves(CodeVector group) {
  for (size_t i = 0; i < group.count; i++) {
    const Code *code = group.items[i];
    if (code->collects || code->convention == &NOT_A_LEAF)
      return false;
    for (size_t j = 0; j < code->callees.count; j++)
      if (code->callees.items[j]->convention == &NOT_A_LEAF)
        return false;
  }
  return true;
}

static void rule_out_leaves(CodeVector group) {
  for (size_t i = 0; i < group.count; i++)
    group.items[i]->convention = &NOT_A_LEAF;
}

static void find_leaves(IrModule *module, Components tail_cycles) {
  for (size_t i = 0; i < tail_cycles.count; i++)
    if (tail_cycles.items[i].cyclic)
      rule_out_leaves(members(module, tail_cycles.items[i]));
  Components groups = call_components(module, false);
  for (size_t i = 0; i < groups.count; i++) {
    CodeVector group = members(module, groups.items[i]);
    if (!may_be_leaves(group))
      rule_out_leaves(group);
    for (size_t j = 0; j < group.count; j++)
      if (!group.items[j]->convention)
        make_leaf(module, group.items[j]);
  }
}

static size_t count_doubles(const IrModule *module, IrValues values) {
  size_t count = 0;
  for (size_t i = 0; i < values.count; i++)
    count += LLVMTypeOf(values.items[i].llvm) == module->double_type;
  return count;
}

static const CallConv *convention_for(IrModule *module, CodeVector cycle) {
  Registers params = {0};
  size_t result_doubles = 0;
  for (size_t i = 0; i < cycle.count; i++) {
    IrValues values = code_params(module, cycle.items[i]);
    size_t doubles = at_most(count_doubles(module, values), MOST_DOUBLES);
    params.doubles = at_least(params.doubles, doubles);
    params.words = at_least(params.words, values.count - doubles);
    IrValues results = code_results(module, cycle.items[i]);
    result_doubles = at_least(result_doubles, count_doubles(module, results));
  }
  return collecting_convention(module, params, result_doubles);
}

static bool any_escapes(CodeVector codes) {
  for (size_t i = 0; i < codes.count; i++)
    if (codes.items[i]->escapes)
      return true;
  return false;
}

// The generic convention has no floating-point registers, so a partial application can pass on its
// arguments without knowing what they are.
static void choose_generic(IrModule *module, CodeVector generic) {
  const CodeVector *codes = &module->plan->codes;
  for (size_t i = 0; i < codes->count; i++) {
    const Code *code = codes->items[i];
    if (code->escapes)
      module->widest_entry =
          at_least(module->widest_entry, code_params(module, code).count + !takes_closure(code));
  }
  size_t words = at_least(module->widest_entry, 1 + at_least(module->plan->widest_unknown_call, 1));
  for (size_t i = 0; i < generic.count; i++)
    words = at_least(words, code_params(module, generic.items[i]).count);
  module->generic = collecting_convention(module, (Registers){words, 0}, 0);
  module->unary = collecting_convention(module, (Registers){1, 0}, 0);
  for (size_t i = 0; i < generic.count; i++)
    generic.items[i]->convention = module->generic;
}

void choose_conventions(IrModule *module) {
  Components cycles = call_components(module, true);
  find_leaves(module, cycles);
  CodeVector generic = {0};
  for (size_t i = 0; i < cycles.count; i++) {
    CodeVector cycle = members(module, cycles.items[i]);
    if (!cycle.count || cycle.items[0]->convention->leaf)
      continue;
    const CallConv *own = any_escapes(cycle) ? NULL : convention_for(module, cycle);
    for (size_t j = 0; j < cycle.count; j++) {
      if (own)
        cycle.items[j]->convention = own;
      else
        VECTOR_PUSH(module->arena, &generic, cycle.items[j]);
    }
  }
  choose_generic(module, generic);
}
