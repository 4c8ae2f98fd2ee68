// Note [The library's lines yield to the user's]
//
//   fact n = n * fact (n - 1)        -- line 3
//
// Every instruction here was inlined from the library's `*` and `-`. A debugger finds breakpoints
// in the line table, which holds only the innermost frame, so it would know of no code on line 3.
// Hence a location starts at the innermost frame that the user wrote, if there is one.
#include "codegen/debug.h"
#include "codegen/frame.h"
#include "core/inlined.h"
#include "support/text.h"
#include <limits.h>
#include <llvm-c/DebugInfo.h>
#include <string.h>
#include <unistd.h>

enum { DWARF_VERSION = 4 };
enum { ENCODING_ADDRESS = 1, ENCODING_FLOAT = 4, ENCODING_SIGNED = 5, ENCODING_UNSIGNED = 7 };

struct DebugInfo {
  LLVMDIBuilderRef builder;
  const char *directory;
  const char *library_folder; // Null until code from the library has been seen.
  LLVMMetadataRef function_type;
  Map inlined_functions; // From a Var to its subprogram.
};

static LLVMMetadataRef file_named(const DebugInfo *debug, const char *path) {
  const char *directory = path[0] == '/' || path[0] == '<' ? "" : debug->directory;
  return LLVMDIBuilderCreateFile(debug->builder, path, strlen(path), directory, strlen(directory));
}

// Messages name the library's files without their folder, but a debugger has to open them.
static LLVMMetadataRef file_of(const IrModule *module, Span span) {
  DebugInfo *debug = module->debug;
  if (!span.file)
    return file_named(debug, "<generated>");
  if (!span.file->in_library)
    return file_named(debug, span_position(span).path);
  const char *path = span.file->path, *shown = span_position(span).path;
  if (!has_prefix(shown, "library/"))
    return file_named(debug, shown);
  int root = (int)(strlen(path) - strlen(span.file->shown_path + strlen("library/")));
  debug->library_folder = intern_format("%.*s", root, path);
  return file_named(debug, intern_format("%.*s%s", root, path, shown + strlen("library/")));
}

static void add_flag(const IrModule *module, const char *name, unsigned value) {
  LLVMAddModuleFlag(module->llvm, LLVMModuleFlagBehaviorWarning, name, strlen(name),
                    LLVMValueAsMetadata(LLVMConstInt(module->int32_type, value, false)));
}

void begin_debug_info(IrModule *module) {
  static const char PRODUCER[] = "corec";
  const CodegenOptions *options = module->options;
  if (!options->debug_info && !options->line_tables)
    return;
  DebugInfo *debug = module->debug = NEW(module->arena, DebugInfo);
  debug->builder = LLVMCreateDIBuilder(module->llvm);
  debug->directory = getcwd(NEW_ARRAY(module->arena, char, PATH_MAX), PATH_MAX);
  if (!debug->directory)
    debug->directory = "";
  LLVMMetadataRef file = file_named(debug, options->source_name ? options->source_name : "<stdin>");
  debug->function_type =
      LLVMDIBuilderCreateSubroutineType(debug->builder, file, NULL, 0, LLVMDIFlagZero);
  LLVMDIBuilderCreateCompileUnit(debug->builder, LLVMDWARFSourceLanguageHaskell, file, PRODUCER,
                                 sizeof PRODUCER - 1, options->level > 0, "", 0, 0, "", 0,
                                 options->debug_info ? LLVMDWARFEmissionFull
                                                     : LLVMDWARFEmissionLineTablesOnly,
                                 0, false, false, "", 0, "", 0);
  add_flag(module, "Dwarf Version", DWARF_VERSION);
  add_flag(module, "Debug Info Version", LLVMDebugMetadataVersion());
}

void finish_debug_info(IrModule *module) {
  if (!module->debug)
    return;
  LLVMDIBuilderFinalize(module->debug->builder);
  LLVMDisposeDIBuilder(module->debug->builder);
}

static LLVMMetadataRef new_subprogram(const IrModule *module, const char *name, Span span) {
  LLVMMetadataRef file = file_of(module, span);
  unsigned line = span.file ? span_position(span).line : 1;
  return LLVMDIBuilderCreateFunction(module->debug->builder, file, name, strlen(name), name,
                                     strlen(name), file, line, module->debug->function_type, true,
                                     true, line, LLVMDIFlagZero, module->options->level > 0);
}

static LLVMMetadataRef location_in(const IrModule *module, LLVMMetadataRef scope, Span span,
                                   LLVMMetadataRef inlined_at) {
  Position position = span.file ? span_position(span) : (Position){0};
  LLVMMetadataRef file = span.file ? file_of(module, span) : NULL;
  if (file && file != LLVMDIScopeGetFile(scope))
    scope = LLVMDIBuilderCreateLexicalBlockFile(module->debug->builder, scope, file, 0);
  return LLVMDIBuilderCreateDebugLocation(module->context, position.line, position.column, scope,
                                          inlined_at);
}

static LLVMMetadataRef frame_location(Emitter *emitter, const InlineFrame *frame) {
  IrModule *module = emitter->module;
  LLVMMetadataRef host = LLVMGetSubprogram(emitter->llvm);
  if (!frame->function)
    return location_in(module, host, frame->place, NULL);
  const Var *callee = var_source(frame->function);
  Map *known = &module->debug->inlined_functions;
  if (!map_has(known, callee))
    map_put(module->arena, known, callee, new_subprogram(module, callee->name, callee->span));
  return location_in(module, map_get(known, callee), frame->place,
                     frame_location(emitter, frame->caller));
}

void describe_function(Emitter *emitter) {
  const Code *code = emitter->code;
  if (!emitter->module->debug)
    return;
  size_t length = 0;
  const char *name = code ? code->symbol : LLVMGetValueName2(emitter->llvm, &length);
  Span span = !code ? (Span){0} : code->var->span.file ? code->var->span : code->owner->span;
  LLVMMetadataRef subprogram = new_subprogram(emitter->module, name, span);
  LLVMSetSubprogram(emitter->llvm, subprogram);
  LLVMMetadataRef start = LLVMDIBuilderCreateDebugLocation(
      emitter->module->context, LLVMDISubprogramGetLine(subprogram), 0, subprogram, NULL);
  LLVMSetCurrentDebugLocation2(emitter->builder, start);
}

static LLVMMetadataRef describe_type(const DebugInfo *debug, const Type *type) {
  bool is_primitive = type->kind == TYPE_PRIMITIVE;
  const char *name = is_primitive ? PRIMITIVES[type->primitive].name : "reference";
  Rep rep = type_rep(type);
  unsigned encoding = rep == REP_DOUBLE || rep == REP_FLOAT                  ? ENCODING_FLOAT
                      : rep != REP_WORD || type->primitive == PRIMITIVE_ADDR ? ENCODING_ADDRESS
                      : type->primitive == PRIMITIVE_INT                     ? ENCODING_SIGNED
                                                                             : ENCODING_UNSIGNED;
  return encoding == ENCODING_ADDRESS
             ? LLVMDIBuilderCreatePointerType(debug->builder, NULL, 64, 0, 0, name, strlen(name))
             : LLVMDIBuilderCreateBasicType(debug->builder, name, strlen(name),
                                            rep == REP_FLOAT ? 32 : 64, encoding, LLVMDIFlagZero);
}

void describe_parameters(Emitter *emitter) {
  const DebugInfo *debug = emitter->module->debug;
  const Lambda *lambda = emitter->code->lambda;
  if (!emitter->module->options->debug_info || !lambda)
    return;
  LLVMMetadataRef scope = LLVMGetSubprogram(emitter->llvm);
  for (unsigned i = 0; i < lambda->param_count; i++) {
    const Var *param = lambda->params[i];
    if (type_rep(param->type) == REP_VOID || !is_used(emitter->plan, param))
      continue;
    LLVMMetadataRef variable = LLVMDIBuilderCreateParameterVariable(
        debug->builder, scope, param->name, strlen(param->name), i + 1, LLVMDIScopeGetFile(scope),
        LLVMDISubprogramGetLine(scope), describe_type(debug, param->type), true, LLVMDIFlagZero);
    LLVMDIBuilderInsertDbgValueRecordAtEnd(debug->builder, read_var(emitter, param), variable,
                                           LLVMDIBuilderCreateExpression(debug->builder, NULL, 0),
                                           LLVMGetCurrentDebugLocation2(emitter->builder),
                                           LLVMGetInsertBlock(emitter->builder));
  }
}

// What a rule put in place of a call has that call's span, and so seems to be the user's.
static bool is_users_frame(const InlineFrame *frame) {
  const InlineFrame *caller = frame->caller;
  return span_is_users(frame->place) && !(caller && caller->place.file == frame->place.file &&
                                          caller->place.start == frame->place.start);
}

void locate(Emitter *emitter, const Expr *expr) {
  if (!emitter->module->debug)
    return;
  const InlineFrame own = {.place = expr->span}, *frame = expr->inlined;
  while (frame && !is_users_frame(frame))
    frame = frame->caller;
  if (!frame)
    frame = expr->inlined && !span_is_users(expr->span) ? expr->inlined : &own;
  // Glue from the library that a pass has put among the user's code stays on the user's line.
  bool is_glue = !span_is_users(frame->place) && span_is_users(emitter->code->owner->span);
  if (frame->place.file && !is_glue)
    LLVMSetCurrentDebugLocation2(emitter->builder, frame_location(emitter, frame));
}

void emit_backtrace_setup(Emitter *emitter) {
  IrModule *module = emitter->module;
  if (!module->options->debug_info)
    return;
  const char *folder = module->debug->library_folder ? module->debug->library_folder : "?";
  LLVMValueRef library = constant_string(module, folder, strlen(folder));
  call_runtime(emitter, "corec_enable_backtrace", module->void_type, &library, 1);
}
