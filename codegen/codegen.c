// The order of code generation: plan, declare, lower, then hand over to LLVM.
#include "codegen/codegen.h"
#include "codegen/debug.h"
#include "codegen/foreign.h"
#include "codegen/listing.h"
#include "codegen/note.h"
#include "codegen/object.h"
#include "codegen/optimise.h"
#include "codegen/parallel.h"
#include "codegen/symbol.h"
#include "codegen/target.h"

static void declare_code(IrModule *module, Code *code) {
  code->symbol = new_code_symbol(module, code);
  work_for(module, code->owner);
  code->function = add_function_with(module, code->convention, code->symbol);
  note_code(module, code, code->function);
  // The user's workers are global symbols, so that they show whatever LLVM does with their calls.
  // In a library for C they are not, since two libraries may have the same ones.
  const Var *var = code->var;
  if (var->top_level && var->role == ROLE_WORKER && code->symbol[0] == '$' &&
      span_is_users(var->span) && module->plan->program->main) {
    LLVMSetLinkage(code->function, LLVMExternalLinkage);
    LLVMSetVisibility(code->function, LLVMHiddenVisibility);
  }
}

static void emit_program(IrModule *module) {
  const CodeVector *codes = &module->plan->codes;
  begin_debug_info(module);
  choose_conventions(module);
  for (size_t i = 0; i < codes->count; i++)
    declare_code(module, codes->items[i]);
  work_for(module, NULL);
  declare_exports(module);
  emit_statics(module);
  lower_all_codes(module);
  work_for(module, NULL);
  emit_exports(module);
  finish_debug_info(module);
  module_finish(module);
}

// Returns the set of LLVM functions that --only asks for.
static Map selected_functions(const IrModule *module, const Selection *selection) {
  Map wanted = {0};
  for (size_t i = 0; i < module->plan->codes.count; i++) {
    const Code *code = module->plan->codes.items[i];
    if (selection_has(selection, code->owner) ||
        (code->lambda && selection_has(selection, code->var)))
      map_add(module->arena, &wanted, code->function);
  }
  return wanted;
}

static bool emit_only(IrModule *module, LLVMTargetMachineRef machine, Diagnostics *diagnostics,
                      Bytes *output) {
  const Selection *selection = module->options->selection;
  Map wanted = selected_functions(module, selection);
  if (!wanted.entries.count) {
    report_error(diagnostics, (Span){0},
                 "there is no function `%s` for --only; it may have been inlined or dropped",
                 selection->names->name);
    return false;
  }
  *output = module->options->format == CODEGEN_LLVM ? list_module(module, &wanted)
                                                    : emit_functions(module, machine, &wanted);
  return true;
}

static IrModule build_module(const Program *program, const CodegenOptions *options,
                             LLVMTargetMachineRef machine) {
  Arena *arena = program->arena;
  CodePlan *plan = NEW(arena, CodePlan);
  *plan = (CodePlan){.arena = arena,
                     .program = program,
                     .uses = index_uses(arena, program),
                     .vars = VAR_TABLE(arena, VarPlan)};
  find_srts(plan);
  find_codes(plan);
  IrModule module = module_new(plan, options);
  set_target(&module, machine);
  emit_program(&module);
  optimise_module(&module, machine);
  return module;
}

static void dispose(IrModule *module, LLVMTargetMachineRef machine) {
  LLVMContextDispose(module->context);
  LLVMDisposeTargetMachine(machine);
}

bool generate_code(const Program *program, const CodegenOptions *options, Diagnostics *diagnostics,
                   Bytes *output) {
  LLVMTargetMachineRef machine = open_target(options, diagnostics);
  if (!machine)
    return false;
  IrModule module = build_module(program, options, machine);
  bool emitted = true;
  if (options->selection)
    emitted = emit_only(&module, machine, diagnostics, output);
  else if (options->format == CODEGEN_LLVM)
    *output = list_module(&module, NULL);
  else
    *output = emit_module(&module, machine);
  dispose(&module, machine);
  return emitted;
}

bool generate_objects(const Program *program, const CodegenOptions *options,
                      Diagnostics *diagnostics, ObjectFiles *objects) {
  LLVMTargetMachineRef machine = open_target(options, diagnostics);
  if (!machine)
    return false;
  IrModule module = build_module(program, options, machine);
  *objects = emit_parts(&module, machine);
  dispose(&module, machine);
  return true;
}
