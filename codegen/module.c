#include "codegen/module.h"
#include "core/print.h"
#include <string.h>

IrModule module_new(CodePlan *plan, const CodegenOptions *options) {
  LLVMContextRef context = LLVMContextCreate();
  LLVMContextSetDiscardValueNames(context, options->format == CODEGEN_OBJECT);
  IrModule module = {
      .arena = plan->arena,
      .plan = plan,
      .options = options,
      .dump_names = top_level_names(plan->arena, plan->program),
      .context = context,
      .llvm = LLVMModuleCreateWithNameInContext("corec", context),
      .word_type = LLVMInt64TypeInContext(context),
      .pointer_type = LLVMPointerTypeInContext(context, 0),
      .double_type = LLVMDoubleTypeInContext(context),
      .float_type = LLVMFloatTypeInContext(context),
      .int32_type = LLVMInt32TypeInContext(context),
      .byte_type = LLVMInt8TypeInContext(context),
      .void_type = LLVMVoidTypeInContext(context),
  };
  LLVMTypeRef number = module.int32_type;
  LLVMTypeRef info[] = {module.pointer_type, module.word_type, number, number, number, number};
  module.info_type = LLVMStructCreateNamed(context, "Info");
  LLVMStructSetBody(module.info_type, info, LENGTH(info), false);
  if (options->source_name)
    LLVMSetSourceFileName(module.llvm, options->source_name, strlen(options->source_name));
  module.overflow = add_global(&module, module.word_type, "");
  return module;
}

static void size_overflow(IrModule *module) {
  if (module->overflow_count) {
    LLVMTypeRef type = LLVMArrayType2(module->word_type, module->overflow_count);
    LLVMValueRef sized = add_global(module, type, "corec.overflow");
    LLVMSetInitializer(sized, LLVMConstNull(type));
    LLVMReplaceAllUsesWith(module->overflow, sized);
  }
  LLVMDeleteGlobal(module->overflow);
}

static void retain_globals(IrModule *module) {
  size_t count = module->retained.entries.count;
  if (!count)
    return;
  LLVMValueRef *globals = NEW_ARRAY(module->arena, LLVMValueRef, count);
  for (size_t i = 0; i < count; i++)
    globals[i] = (LLVMValueRef)module->retained.entries.items[i].key;
  LLVMValueRef list = LLVMConstArray2(module->pointer_type, globals, count);
  LLVMValueRef used = LLVMAddGlobal(module->llvm, LLVMTypeOf(list), "llvm.used");
  LLVMSetInitializer(used, list);
  LLVMSetLinkage(used, LLVMAppendingLinkage);
  LLVMSetSection(used, "llvm.metadata");
}

void module_finish(IrModule *module) {
  size_overflow(module);
  retain_globals(module);
}

void work_for(IrModule *module, const Var *owner) {
  module->for_user = owner && span_is_users(owner->span);
}

static void make_own(IrModule *module, LLVMValueRef global) {
  LLVMSetLinkage(global, LLVMInternalLinkage);
  if (module->for_user)
    map_add(module->arena, &module->users_globals, global);
}

LLVMValueRef constant_word(const IrModule *module, int64_t value) {
  return LLVMConstInt(module->word_type, (uint64_t)value, false);
}

LLVMValueRef constant_immediate(const IrModule *module, uint64_t number) {
  return LLVMConstInt(module->word_type, number << TAG_BITS | TAG_IMMEDIATE, false);
}

LLVMValueRef constant_string(IrModule *module, const char *bytes, size_t length) {
  Name key = memchr(bytes, 0, length) ? NULL : intern_format("\"%.*s", (int)length, bytes);
  LLVMValueRef global = key ? map_get(&module->shared, key) : NULL;
  if (global)
    return global;
  LLVMValueRef text = LLVMConstStringInContext2(module->context, bytes, length, false);
  global = add_global(module, LLVMTypeOf(text), ".string");
  LLVMSetInitializer(global, text);
  LLVMSetLinkage(global, LLVMPrivateLinkage);
  LLVMSetGlobalConstant(global, true);
  LLVMSetUnnamedAddress(global, LLVMGlobalUnnamedAddr);
  LLVMSetAlignment(global, 1);
  if (key)
    map_put(module->arena, &module->shared, key, global);
  return global;
}

LLVMValueRef add_global(IrModule *module, LLVMTypeRef type, const char *name) {
  LLVMValueRef global = LLVMAddGlobal(module->llvm, type, name);
  make_own(module, global);
  LLVMSetAlignment(global, sizeof(Word));
  return global;
}

void add_attribute(const IrModule *module, LLVMValueRef function, unsigned index,
                   const char *name) {
  unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
  LLVMAttributeRef attribute = LLVMCreateEnumAttribute(module->context, kind, 0);
  if (LLVMIsACallInst(function))
    LLVMAddCallSiteAttribute(function, index, attribute);
  else
    LLVMAddAttributeAtIndex(function, index, attribute);
}

// `perf record -g` follows frame pointers; debuggers read the tables, which cost no time.
void add_unwind_table(const IrModule *module, LLVMValueRef function) {
  static const char TABLE[] = "uwtable", POINTER[] = "frame-pointer", ALL[] = "all";
  enum { AT_EVERY_INSTRUCTION = 2 };
  unsigned kind = LLVMGetEnumAttributeKindForName(TABLE, sizeof TABLE - 1);
  LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                          LLVMCreateEnumAttribute(module->context, kind, AT_EVERY_INSTRUCTION));
  if (module->options->debug_info)
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                            LLVMCreateStringAttribute(module->context, POINTER, sizeof POINTER - 1,
                                                      ALL, sizeof ALL - 1));
}

LLVMValueRef add_function(IrModule *module, LLVMTypeRef type, const char *name) {
  LLVMValueRef function = LLVMAddFunction(module->llvm, name, type);
  make_own(module, function);
  add_attribute(module, function, LLVMAttributeFunctionIndex, "nounwind");
  add_unwind_table(module, function);
  return function;
}

LLVMValueRef c_function(IrModule *module, const char *symbol, LLVMTypeRef type) {
  LLVMValueRef function = LLVMGetNamedFunction(module->llvm, symbol);
  if (function && map_has(&module->c_functions, function))
    return function;
  if (function) { // See Note [A function may have the name of one of C's].
    const char *qualified = arena_format(module->arena, "Main.%s", symbol);
    LLVMSetValueName2(function, qualified, strlen(qualified));
  }
  function = LLVMAddFunction(module->llvm, symbol, type);
  add_attribute(module, function, LLVMAttributeFunctionIndex, "nounwind");
  map_add(module->arena, &module->c_functions, function);
  return function;
}

LLVMValueRef runtime_variable(IrModule *module, const char *symbol, LLVMTypeRef type) {
  LLVMValueRef global = LLVMGetNamedGlobal(module->llvm, symbol);
  if (!global) {
    global = LLVMAddGlobal(module->llvm, type, symbol);
    LLVMSetVisibility(global, LLVMHiddenVisibility); // So that it is addressed directly.
  }
  return global;
}

void append_placeholders(IrModule *module, IrValues *values, const Type *type) {
  Rep rep = type_rep(type);
  for (size_t i = 0; rep == REP_TUPLE && i < type->arg_count; i++)
    append_placeholders(module, values, type->args[i]);
  if (rep == REP_TUPLE || rep == REP_VOID)
    return;
  LLVMTypeRef held = rep == REP_DOUBLE  ? module->double_type
                     : rep == REP_FLOAT ? module->float_type
                                        : module->word_type;
  bool traced = type_is_lifted(type) || rep == REP_POINTER;
  VECTOR_PUSH(module->arena, values, (IrValue){LLVMGetPoison(held), traced});
}

IrValues placeholders(IrModule *module, const Type *type) {
  IrValues values = {0};
  append_placeholders(module, &values, type);
  return values;
}

IrValues placeholders_for(IrModule *module, Var *const *vars, size_t count) {
  IrValues values = {0};
  for (size_t i = 0; i < count; i++) {
    append_placeholders(module, &values, vars[i]->type);
    if (type_is_lifted(vars[i]->type))
      values.items[values.count - 1].traced = is_root(vars[i]);
  }
  return values;
}

IrValues single_value(Arena *arena, LLVMValueRef llvm, bool traced) {
  IrValue *value = NEW(arena, IrValue);
  *value = (IrValue){llvm, traced};
  return (IrValues){value, 1, 1};
}
