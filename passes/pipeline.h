// The passes, and the order in which each -O level runs them.
#ifndef PASSES_PIPELINE_H
#define PASSES_PIPELINE_H

#include "passes/pass.h"

// What the pipeline sees to before a pass. Each pass's file says what else it needs and leaves.
enum {
  NEEDS_NO_RULES = 1 << 0, // It is skipped in STAGE_RULES.
  NEEDS_REFINED = 1 << 1,  // refine_variables runs first.
};

typedef struct {
  const char *name;
  const char *summary;
  void (*run)(PassContext *context); // Null for a part of other passes that has its own -fno- flag.
  unsigned needs;
  bool required; // Code generation needs it, so it has no -fno- flag.
} Pass;

extern const Pass PASSES[];
extern const size_t PASS_COUNT;

// Returns the pass with this name, or null.
const Pass *find_pass(const char *name);

// Runs the pipeline that the options ask for. Tells whether the program is still free of errors.
bool run_pipeline(Program *program, const PassOptions *options, Diagnostics *diagnostics);

// Takes the pipeline's result on to STAGE_LOWERED, which is what code generation reads. Dumps and
// reports come before this, since it only makes Core harder to read.
void lower_program(Program *program, const PassOptions *options, Diagnostics *diagnostics);

#endif
