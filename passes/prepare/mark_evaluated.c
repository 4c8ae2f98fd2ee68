// Tells code generation which variables it need not test before it looks inside them.
#include "passes/analysis/values.h"
#include "passes/unbox/unbox.h"

void mark_evaluated(PassContext *context) {
  const Survey *survey = survey_program(context);
  Values *values = analyse_values(survey, VALUES_TAGGED);
  for (size_t i = 0; i < survey->vars.count; i++) {
    Var *var = survey->vars.items[i];
    const Function *function = function_named(var);
    var->tagged = var->evaluated = type_is_lifted(var->type) && !(function && function->is_join) &&
                                   shape_of_atom(values, atom_var(var))->evaluated;
  }
}
