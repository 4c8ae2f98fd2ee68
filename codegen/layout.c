// The layouts and Infos of constructors and closures.
#include "codegen/object.h"
#include "codegen/stubs.h"
#include "codegen/symbol.h"
#include "core/inspect.h"

ObjectLayout lay_out(Arena *arena, IrValues values, size_t min_size) {
  ObjectLayout layout = {.size = 1 + values.count,
                         .indices = NEW_ARRAY(arena, size_t, values.count)};
  if (layout.size < min_size)
    layout.size = min_size;
  for (size_t i = 0; i < values.count; i++)
    layout.pointer_count += values.items[i].traced;
  size_t next_raw = 1, next_pointer = layout.size - layout.pointer_count;
  for (size_t i = 0; i < values.count; i++)
    layout.indices[i] = values.items[i].traced ? next_pointer++ : next_raw++;
  return layout;
}

Word saturating_tag(size_t number) {
  return number < TAG_MANY ? number : TAG_MANY;
}

static void lay_out_constructors(IrModule *module, const DataType *data) {
  size_t boxed = 0, number = TAG_FIRST;
  for (size_t i = 0; i < data->constructors.count; i++)
    boxed += data->constructors.items[i]->field_count > 0;
  for (size_t i = 0; i < data->constructors.count; i++) {
    const Constructor *constructor = data->constructors.items[i];
    if (!constructor->field_count)
      continue;
    IrValues fields = {0};
    for (size_t j = 0; j < constructor->field_count; j++)
      append_placeholders(module, &fields, constructor->fields[j].type);
    ConstructorLayout *layout = NEW(module->arena, ConstructorLayout);
    layout->layout = lay_out(module->arena, fields, 1);
    layout->tag = saturating_tag(number++);
    layout->shares_tag = layout->tag == TAG_MANY && boxed > TAG_MANY;
    map_put(module->arena, &module->layouts, constructor, layout);
  }
}

const ConstructorLayout *constructor_layout(IrModule *module, const Constructor *constructor) {
  if (!map_has(&module->layouts, constructor))
    lay_out_constructors(module, constructor->data);
  return map_get(&module->layouts, constructor);
}

LLVMValueRef constant_info(IrModule *module, LLVMValueRef code, LLVMValueRef srt, Info numbers) {
  LLVMValueRef parts[] = {
      code ? code : LLVMConstNull(module->pointer_type),
      srt ? srt : constant_word(module, 0),
      LLVMConstInt(module->int32_type, numbers.size, false),
      LLVMConstInt(module->int32_type, numbers.pointer_count, false),
      LLVMConstInt(module->int32_type, numbers.kind, false),
      LLVMConstInt(module->int32_type, numbers.index, false),
  };
  return LLVMConstNamedStruct(module->info_type, parts, LENGTH(parts));
}

LLVMValueRef add_info(IrModule *module, const char *name, LLVMValueRef code, LLVMValueRef srt,
                      Info numbers) {
  LLVMValueRef contents = constant_info(module, code, srt, numbers);
  LLVMValueRef info =
      add_global(module, LLVMTypeOf(contents), arena_format(module->arena, "%s.info", name));
  LLVMSetInitializer(info, contents);
  LLVMSetLinkage(info, LLVMPrivateLinkage);
  LLVMSetGlobalConstant(info, true);
  return info;
}

Blueprint constructor_blueprint(IrModule *module, const Constructor *constructor) {
  const ConstructorLayout *found = constructor_layout(module, constructor);
  ObjectLayout layout = found->layout;
  if (!found->info) {
    Info numbers = {.size = layout.size,
                    .pointer_count = layout.pointer_count,
                    .kind = OBJECT_VALUE,
                    .index = constructor->tag};
    ConstructorLayout *entry = map_get(&module->layouts, constructor);
    entry->info =
        add_info(module, escaped_symbol(module->arena, constructor->name), NULL, NULL, numbers);
  }
  return (Blueprint){found->info, layout, found->tag, constructor->name};
}

// Returns the word that a thunk takes from the one variable that it captures, to give it as it is
// or in a box; or 0.
static size_t selected_word(IrModule *module, const Code *code) {
  const Case *match = &code->body->match;
  const Var *field = selected_variable(code->body);
  if (!field || code->captured.count != 1 || match->alts->kind != ALT_CONSTRUCTOR ||
      expr_as_var(match->scrutinee) != code->captured.vars[0])
    return 0;
  const Alt *alt = match->alts;
  for (size_t i = 0, index = 0; i < alt->var_count; i++) {
    if (alt->vars[i] == field)
      return constructor_layout(module, alt->constructor)->layout.indices[index];
    index += type_rep(alt->vars[i]->type) != REP_VOID;
  }
  return 0;
}

// Returns what the collector needs to build a box: its Info plus its tag, or null for a character.
static LLVMValueRef box_header(IrModule *module, const Constructor *box) {
  if (is_character_box(box))
    return NULL;
  Blueprint blueprint = constructor_blueprint(module, box);
  return static_reference(module, blueprint.info, blueprint.tag);
}

static LLVMValueRef add_closure_info(IrModule *module, Code *code, ObjectLayout layout) {
  Info numbers = {.size = layout.size, .pointer_count = layout.pointer_count};
  numbers.index = code->lambda ? code->lambda->param_count : selected_word(module, code);
  numbers.kind = code->lambda ? OBJECT_VALUE : numbers.index ? OBJECT_SELECTOR : OBJECT_THUNK;
  LLVMValueRef srt = code->captured.srt ? srt_reference(module, code->captured.srt) : NULL;
  if (numbers.kind == OBJECT_SELECTOR && code->body->match.alts->body->kind == EXPR_CONSTRUCT) {
    numbers.kind = OBJECT_BOXING;
    srt = box_header(module, code->body->match.alts->body->call.constructor);
  }
  LLVMValueRef entry = !code->escapes           ? NULL
                       : code->convention->leaf ? add_leaf_adaptor(module, code)
                                                : code->function;
  return add_info(module, code->symbol, entry, srt, numbers);
}

Blueprint closure_blueprint(IrModule *module, Code *code) {
  IrValues captured = placeholders_for(module, code->captured.vars, code->captured.count);
  ObjectLayout layout = lay_out(module->arena, captured, code->lambda ? 1 : THUNK_MIN_SIZE);
  if (!code->info)
    code->info = add_closure_info(module, code, layout);
  if (code->lambda)
    return (Blueprint){code->info, layout, saturating_tag(code->lambda->param_count), "closure"};
  return (Blueprint){code->info, layout, TAG_THUNK, "thunk"};
}
