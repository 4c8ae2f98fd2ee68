// Constants, and the objects that exist before the program starts.
#include "codegen/note.h"
#include "codegen/object.h"
#include "codegen/symbol.h"

IrValue constant_atom(IrModule *module, Atom atom) {
  switch (atom.kind) {
  case ATOM_INT:
  case ATOM_WORD:
  case ATOM_CHAR:
    return (IrValue){constant_word(module, atom.integer), false};
  case ATOM_DOUBLE:
    return (IrValue){LLVMConstReal(module->double_type, atom.real), false};
  case ATOM_FLOAT:
    return (IrValue){LLVMConstReal(module->float_type, atom.real), false};
  case ATOM_STRING: {
    LLVMValueRef string = constant_string(module, atom.string->bytes, atom.string->length);
    return (IrValue){LLVMConstPtrToInt(string, module->word_type), false};
  }
  case ATOM_CONSTRUCTOR:
    return (IrValue){constant_immediate(module, atom.constructor->tag), true};
  case ATOM_ABSENT: {
    IrValue filler = placeholders(module, atom.absent).items[0];
    filler.llvm =
        filler.traced ? constant_immediate(module, 0) : LLVMConstNull(LLVMTypeOf(filler.llvm));
    return filler;
  }
  case ATOM_VAR:
  case ATOM_VOID:
    break;
  }
  internal_error("an atom that is not a constant was taken for one");
}

static LLVMValueRef declare_object(IrModule *module, const char *name, size_t size) {
  LLVMValueRef global = add_global(module, LLVMArrayType2(module->word_type, size), name);
  LLVMSetLinkage(global, LLVMPrivateLinkage);
  return global;
}

LLVMValueRef static_reference(IrModule *module, LLVMValueRef global, Word tag) {
  LLVMValueRef offset = constant_word(module, (int64_t)tag);
  return LLVMConstPtrToInt(LLVMConstGEP2(module->byte_type, global, &offset, 1), module->word_type);
}

static LLVMValueRef constant_bits(const IrModule *module, LLVMValueRef value) {
  if (LLVMTypeOf(value) != module->float_type)
    return LLVMConstBitCast(value, module->word_type);
  // Code reads a float from the first four bytes of its word, which on our targets are the low
  // ones.
  uint64_t bits = LLVMConstIntGetZExtValue(LLVMConstBitCast(value, module->int32_type));
  return constant_word(module, (int64_t)bits);
}

// The collector looks at a static object only if it is in one of the runtime's sections.
static void define_object(IrModule *module, LLVMValueRef global, Blueprint blueprint,
                          IrValues values, const char *section) {
  LLVMValueRef *words = NEW_ARRAY(module->arena, LLVMValueRef, blueprint.layout.size);
  words[0] = LLVMConstPtrToInt(blueprint.info, module->word_type);
  for (size_t i = 1; i < blueprint.layout.size; i++)
    words[i] = constant_word(module, 0);
  for (size_t i = 0; i < values.count; i++)
    words[blueprint.layout.indices[i]] = constant_bits(module, values.items[i].llvm);
  LLVMSetInitializer(global, LLVMConstArray2(module->word_type, words, blueprint.layout.size));
  if (section)
    LLVMSetSection(global, section);
  else
    LLVMSetGlobalConstant(global, blueprint.tag != TAG_THUNK);
}

static LLVMValueRef add_object(IrModule *module, const char *name, Blueprint blueprint,
                               IrValues values, const char *section) {
  LLVMValueRef global = declare_object(module, name, blueprint.layout.size);
  define_object(module, global, blueprint, values, section);
  return global;
}

LLVMValueRef add_empty_object(IrModule *module, const char *name, Blueprint blueprint) {
  LLVMValueRef global = add_object(module, name, blueprint, (IrValues){0}, NULL);
  return static_reference(module, global, blueprint.tag);
}

// A union of tables is an array of their references.
LLVMValueRef srt_reference(IrModule *module, Srt *srt) {
  if (srt->thunk)
    return plan_of(module->plan, srt->thunk)->llvm;
  if (srt->reference)
    return srt->reference;
  IrValues words = single_value(module->arena, constant_word(module, srt->part_count), false);
  for (size_t i = 0; i < srt->part_count; i++)
    VECTOR_PUSH(module->arena, &words, (IrValue){srt_reference(module, srt->parts[i]), true});
  Blueprint array = {.info = runtime_variable(module, "corec_array_info", module->byte_type),
                     .layout = lay_out(module->arena, words, 1)};
  LLVMValueRef global = add_object(module, "corec.srt", array, words, TRACED_SECTION);
  return srt->reference = static_reference(module, global, TAG_FIRST);
}

void pin(IrModule *module, Srt *srt) {
  if (!srt)
    return;
  IrValues target = single_value(module->arena, srt_reference(module, srt), true);
  Info numbers = {.size = THUNK_MIN_SIZE, .pointer_count = 1, .kind = OBJECT_ALIAS};
  Blueprint alias = {.info = add_info(module, "corec.pin", NULL, NULL, numbers),
                     .layout = lay_out(module->arena, target, THUNK_MIN_SIZE)};
  LLVMValueRef global = add_object(module, "corec.pin", alias, target, PINNED_SECTION);
  map_add(module->arena, &module->retained, global);
}

static const char *object_name(IrModule *module, const char *symbol) {
  return arena_format(module->arena, "%s.object", symbol);
}

LLVMValueRef static_closure(IrModule *module, Code *code) {
  if (!code->object) {
    Blueprint blueprint = closure_blueprint(module, code);
    LLVMValueRef global = add_object(module, object_name(module, code->symbol), blueprint,
                                     (IrValues){0}, code->captured.srt ? TRACED_SECTION : NULL);
    code->object = static_reference(module, global, blueprint.tag);
  }
  return code->object;
}

static IrValue static_atom(IrModule *module, Atom atom) {
  return atom.kind == ATOM_VAR ? (IrValue){plan_of(module->plan, atom.var)->llvm, true}
                               : constant_atom(module, atom);
}

// Gives a top-level variable its reference. Returns its object, still empty, if it needs one.
static LLVMValueRef declare_static(IrModule *module, Binding binding) {
  work_for(module, binding.var);
  VarPlan *planned = plan_of(module->plan, binding.var);
  const Expr *value = binding.value;
  size_t size = THUNK_MIN_SIZE;
  Word tag = TAG_THUNK;
  if (value->kind == EXPR_CONSTRUCT && is_character_box(value->call.constructor)) {
    uint64_t character = value->call.args[0].kind == ATOM_CHAR ? value->call.args[0].integer : 0;
    planned->llvm = constant_immediate(module, CHARACTER_BASE | character % CHARACTER_BASE);
    return NULL;
  }
  if (value->kind == EXPR_CONSTRUCT) {
    size = constructor_layout(module, value->call.constructor)->layout.size;
    tag = constructor_layout(module, value->call.constructor)->tag;
  } else if (!planned->code) {
    planned->llvm = constant_atom(module, value->atom).llvm;
    return NULL;
  } else if (!planned->code->escapes) {
    return NULL;
  } else if (planned->code->lambda) {
    size = 1;
    tag = saturating_tag(planned->code->lambda->param_count);
  }
  LLVMValueRef global =
      declare_object(module, object_name(module, top_level_symbol(module, binding.var)), size);
  planned->llvm = static_reference(module, global, tag);
  return global;
}

static void define_static(IrModule *module, Binding binding, LLVMValueRef global) {
  const VarPlan *planned = plan_of(module->plan, binding.var);
  work_for(module, binding.var);
  note_global(module, global, "%s is a %s", top_level_symbol(module, binding.var),
              !planned->code          ? binding.value->call.constructor->name
              : planned->code->lambda ? "function; this is its closure"
                                      : "thunk");
  const char *section = planned->srt ? TRACED_SECTION : NULL;
  if (planned->code) {
    if (!section && !planned->code->lambda)
      section = PINNED_SECTION;
    define_object(module, global, closure_blueprint(module, planned->code), (IrValues){0}, section);
    return;
  }
  const Call *call = &binding.value->call;
  IrValues fields = {0};
  for (size_t i = 0; i < call->arg_count; i++)
    if (type_rep(atom_type(call->args[i])) != REP_VOID)
      VECTOR_PUSH(module->arena, &fields, static_atom(module, call->args[i]));
  define_object(module, global, constructor_blueprint(module, call->constructor), fields, section);
}

void emit_statics(IrModule *module) {
  const BindingVector *bindings = &module->plan->program->bindings;
  LLVMValueRef *globals = NEW_ARRAY(module->arena, LLVMValueRef, bindings->count);
  for (size_t i = 0; i < bindings->count; i++)
    globals[i] = declare_static(module, bindings->items[i]);
  for (size_t i = 0; i < bindings->count; i++)
    if (globals[i])
      define_static(module, bindings->items[i], globals[i]);
}
