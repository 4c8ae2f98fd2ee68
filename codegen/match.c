// A constructor with fields is told by its tag, and one without by the whole reference. Only those
// that share the last tag need a look at the object. The last alternative takes whatever is left.
#include "codegen/match.h"
#include "codegen/note.h"
#include "codegen/object.h"

typedef struct {
  LLVMValueRef key;
  const char *name;
  LLVMBasicBlockRef block;
} Arm;
typedef VECTOR(Arm) Arms;

// Returns the comparison whose truth a word is, or null.
static LLVMValueRef underlying_truth(LLVMValueRef word) {
  LLVMValueRef source = LLVMIsAZExtInst(word) ? LLVMGetOperand(word, 0) : NULL;
  return source && LLVMGetIntTypeWidth(LLVMTypeOf(source)) == 1 ? source : NULL;
}

LLVMValueRef equals_literal(Emitter *emitter, LLVMValueRef value, int64_t literal) {
  LLVMValueRef truth = underlying_truth(value);
  if (truth && (literal == 0 || literal == 1))
    return literal ? truth : LLVMBuildNot(emitter->builder, truth, "");
  return compare_with(emitter, LLVMIntEQ, value, literal);
}

// `what` says, for a comment, what the keys are.
static void emit_switch(Emitter *emitter, const char *what, LLVMValueRef value, Arms arms,
                        LLVMBasicBlockRef otherwise) {
  LLVMBuilderRef builder = emitter->builder;
  FOR_EACH (Arm, arm, arms)
    if (arm->name)
      note(emitter, "%s is %s %lld", arm->name, what, LLVMConstIntGetSExtValue(arm->key));
  if (arms.count != 1) {
    LLVMValueRef choice = LLVMBuildSwitch(builder, value, otherwise, arms.count);
    for (size_t i = 0; i < arms.count; i++)
      LLVMAddCase(choice, arms.items[i].key, arms.items[i].block);
    return;
  }
  int64_t key = LLVMConstIntGetSExtValue(arms.items->key);
  if (key == 0 && underlying_truth(value))
    LLVMBuildCondBr(builder, underlying_truth(value), otherwise, arms.items->block);
  else
    LLVMBuildCondBr(builder,
                    name_as(emitter, equals_literal(emitter, value, key), "is.%s",
                            arms.items->name ? arms.items->name : "equal"),
                    arms.items->block, otherwise);
}

// The arms of a `case`, by what each compares with its key.
typedef struct {
  Arms by_value, by_tag, by_index;
} Tests;

static void add_test(Emitter *emitter, Tests *tests, const Alt *alt, LLVMBasicBlockRef block) {
  IrModule *module = emitter->module;
  Arms *arms = &tests->by_value;
  LLVMValueRef key = NULL;
  if (alt->kind == ALT_LITERAL) {
    key = constant_word(module, alt->literal.integer);
  } else if (!alt->constructor->field_count) {
    key = constant_immediate(module, alt->constructor->tag);
  } else {
    const ConstructorLayout *layout = constructor_layout(module, alt->constructor);
    arms = layout->shares_tag ? &tests->by_index : &tests->by_tag;
    key = constant_word(module, layout->shares_tag ? alt->constructor->tag : layout->tag);
  }
  VECTOR_PUSH(emitter->arena, arms,
              (Arm){key, alt->kind == ALT_LITERAL ? NULL : alt->constructor->name, block});
}

static void emit_tests(Emitter *emitter, Tests tests, LLVMValueRef value,
                       LLVMBasicBlockRef otherwise) {
  LLVMBasicBlockRef many = tests.by_index.count ? add_block(emitter, "many") : NULL;
  if (many)
    VECTOR_PUSH(emitter->arena, &tests.by_tag,
                (Arm){constant_word(emitter->module, TAG_MANY), "a later constructor", many});
  if (tests.by_tag.count) {
    LLVMBasicBlockRef rest = tests.by_value.count ? add_block(emitter, "no_fields") : otherwise;
    emit_switch(emitter, "tag", read_tag(emitter, value), tests.by_tag, rest);
    continue_in(emitter, rest);
  }
  if (tests.by_value.count)
    emit_switch(emitter, "the reference", value, tests.by_value, otherwise);
  if (many) {
    continue_in(emitter, many);
    emit_switch(emitter, "index", load_info_index(emitter, value), tests.by_index, otherwise);
  }
}

static const char *alternative_name(Arena *arena, const Alt *alt) {
  if (alt->kind == ALT_LITERAL)
    return arena_format(arena, "is.%lld", (long long)alt->literal.integer);
  return alt->kind == ALT_CONSTRUCTOR ? alt->constructor->name : "otherwise";
}

// Returns the constructor without fields that is the only other one of its type, or null.
static Constructor *sole_alternative_to(const Alt *alt) {
  if (alt->kind != ALT_CONSTRUCTOR || alt->constructor->data->constructors.count != 2)
    return NULL;
  Constructor *other = alt->constructor->data->constructors.items[!alt->constructor->tag];
  return other->field_count ? NULL : other;
}

LLVMBasicBlockRef *branch_to_alternatives(Emitter *emitter, const Case *match, LLVMValueRef value) {
  size_t count = match->alt_count;
  LLVMBasicBlockRef *blocks = NEW_ARRAY(emitter->arena, LLVMBasicBlockRef, count);
  for (size_t i = 0; i < count; i++)
    blocks[i] = add_block(emitter, alternative_name(emitter->arena, &match->alts[i]));
  Tests tests = {0};
  Constructor *empty = sole_alternative_to(match->alts);
  if (empty) { // As with a list: comparing the whole reference saves taking its tag.
    add_test(emitter, &tests, &(Alt){.kind = ALT_CONSTRUCTOR, .constructor = empty}, blocks[1]);
    emit_tests(emitter, tests, value, blocks[0]);
    return blocks;
  }
  for (size_t i = 0; i + 1 < count; i++)
    add_test(emitter, &tests, &match->alts[i], blocks[i]);
  emit_tests(emitter, tests, value, blocks[count - 1]);
  return blocks;
}

void bind_fields(Emitter *emitter, LLVMValueRef reference, Blueprint blueprint, Var *const *vars,
                 size_t count) {
  LLVMValueRef object = NULL;
  const size_t *indices = blueprint.layout.indices;
  for (size_t i = 0; i < count; i++) {
    if (type_rep(vars[i]->type) == REP_VOID)
      continue;
    size_t index = *indices++;
    if (!is_used(emitter->plan, vars[i]))
      continue;
    if (!object)
      object = reference_address(emitter, reference);
    LLVMTypeRef type = LLVMTypeOf(placeholders(emitter->module, vars[i]->type).items->llvm);
    LLVMValueRef address = name_as(emitter, field_address(emitter, object, blueprint.tag, index),
                                   "field%zu.of.%s", i + 1, blueprint.kind);
    bind_value(emitter, vars[i], LLVMBuildLoad2(emitter->builder, type, address, ""));
  }
}

static LLVMValueRef character_in(Emitter *emitter, LLVMValueRef box) {
  const IrModule *module = emitter->module;
  LLVMValueRef number = LLVMBuildLShr(emitter->builder, box, constant_word(module, TAG_BITS), "");
  return LLVMBuildAnd(emitter->builder, number, constant_word(module, CHARACTER_BASE - 1), "");
}

void bind_alternative(Emitter *emitter, const Alt *alt, IrValues values) {
  if (alt->kind == ALT_TUPLE) {
    bind_all(emitter, alt->vars, alt->var_count, values);
  } else if (alt->var_count && is_character_box(alt->constructor)) {
    bind_value(emitter, alt->vars[0], character_in(emitter, values.items->llvm));
  } else if (alt->var_count) {
    const ConstructorLayout *layout = constructor_layout(emitter->module, alt->constructor);
    Blueprint blueprint = {NULL, layout->layout, layout->tag, alt->constructor->name};
    bind_fields(emitter, values.items->llvm, blueprint, alt->vars, alt->var_count);
  }
}
