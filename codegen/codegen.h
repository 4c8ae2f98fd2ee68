// Prepared Core to LLVM IR, assembly or an object file.
#ifndef CODEGEN_CODEGEN_H
#define CODEGEN_CODEGEN_H

#include "core/select.h"
#include "support/diagnostics.h"

typedef enum { CODEGEN_LLVM, CODEGEN_ASSEMBLY, CODEGEN_OBJECT } CodegenFormat;

typedef struct {
  CodegenFormat format;
  int level;                  // 0, 1 or 2.
  unsigned threads;           // -j; 0 for one on each processor.
  bool skip_llvm_passes;      // -fno-llvm-opt
  bool profile_alloc;         // --profile-alloc
  bool profile_heap;          // --profile-heap
  const char *heap_chart;     // Where the program then writes its chart; or null.
  bool debug_info;            // -g
  bool line_tables;           // Just the source lines of -g, which change no instruction.
  const char *triple;         // --target; null for the host.
  const char *cpu;            // -march; null for the target's baseline.
  const Selection *selection; // --only; for the two text formats.
  const char *source_name;    // Names the module.
} CodegenOptions;

// Translates a program at STAGE_LOWERED, which it does not change, into bytes in the program's
// arena. Returns false after reporting an error.
bool generate_code(const Program *program, const CodegenOptions *options, Diagnostics *diagnostics,
                   Bytes *output);

typedef VECTOR(Bytes) ObjectFiles;

// The same for a program that is to be linked at once. A large one comes as several object files,
// which are compiled side by side.
bool generate_objects(const Program *program, const CodegenOptions *options,
                      Diagnostics *diagnostics, ObjectFiles *objects);

// Returns the version of LLVM in use, such as "19.1.7".
const char *codegen_llvm_version(void);

#endif
