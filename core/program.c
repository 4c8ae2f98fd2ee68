#include "core/program.h"

Program *program_new(Arena *arena) {
  Program *program = NEW(arena, Program);
  program->arena = arena;
  return program;
}

void program_define(Program *program, Var *var, Expr *value) {
  var->top_level = true;
  VECTOR_PUSH(program->arena, &program->bindings, (Binding){var, value});
}
