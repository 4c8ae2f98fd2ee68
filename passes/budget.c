#include "passes/budget.h"

#include "core/properties.h"

enum { BASE_FUNDS = 500, FUNDS_PER_NODE = 8, FUNDED_COPIES = 3 };

typedef struct Budget {
  size_t left;
  size_t for_copies;
  struct Budget *merged_into;
} Budget;

void open_budgets(Program *program) {
  for (size_t i = 0; i < program->bindings.count; i++) {
    size_t funds = FUNDS_PER_NODE * expr_size(program->bindings.items[i].value, SIZE_MAX);
    Budget budget = {BASE_FUNDS + funds, FUNDED_COPIES * funds, NULL};
    program->bindings.items[i].var->budget = COPY_ARRAY(program->arena, Budget, &budget, 1);
  }
}

static Budget *account(Budget *budget) {
  return budget && budget->merged_into ? budget->merged_into = account(budget->merged_into)
                                       : budget;
}

bool spend_budget(const Var *host, size_t nodes) {
  Budget *budget = account(host->budget);
  if (!budget || budget->left < nodes)
    return nodes == 0;
  budget->left -= nodes;
  return true;
}

bool spend_on_copy(const Var *host, const Var *original, size_t nodes) {
  Budget *source = var_source(original)->budget, *budget = account(host->budget);
  if (source && budget && host->generation == 0) {
    size_t funds = FUNDS_PER_NODE * nodes;
    funds = funds < source->for_copies ? funds : source->for_copies;
    source->for_copies -= funds;
    budget->left += funds;
  }
  return spend_budget(host, nodes);
}

void merge_budgets(const Var *host, const Var *guest) {
  Budget *kept = account(host->budget), *closed = account(guest->budget);
  if (kept && closed && kept != closed) {
    kept->left += closed->left;
    closed->merged_into = kept;
  }
}
