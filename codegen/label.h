// Places where paths meet: join points, and the alternatives after a scrutinee that branches.
#ifndef CODEGEN_LABEL_H
#define CODEGEN_LABEL_H

#include "codegen/spill.h"

// A path that has arrived. Its block stays open until all the others are known.
typedef struct {
  LLVMBasicBlockRef block;
  RootFrame frame;
  IrValues values;
} Edge;

struct Label {
  const char *name;
  LiveSet live;
  IrValues params; // Placeholders; for a loop, its phis.
  VECTOR(Edge) edges;

  LLVMBasicBlockRef loop; // Set if paths may arrive after its code has been emitted.
  RootFrame frame;        // For a loop: what it starts with. The values are phis.
};

// Makes a label whose code is emitted after every jump to it.
Label *label_new(Emitter *emitter, const char *name, LiveSet live, IrValues params);

// Makes a label that can be jumped to at any time.
Label *loop_new(Emitter *emitter, const char *name, LiveSet live, IrValues params);

// Ends the current path by going to the label.
void jump_to(Emitter *emitter, Label *label, IrValues values);

// Goes on at the label, and gives its parameters. Returns false if no path leads there.
bool enter_label(Emitter *emitter, Label *label, IrValues *params);

#endif
