#include "core/table.h"

// Most variables that were ever made are dead, and small pages skip them.
enum { PAGE_ENTRIES = 16 };

void *table_entry(VarTable *table, const Var *var) {
  size_t page = var->id / PAGE_ENTRIES;
  while (table->pages.count <= page)
    VECTOR_PUSH(table->arena, &table->pages, NULL);
  if (!table->pages.items[page])
    table->pages.items[page] = arena_allocate(table->arena, PAGE_ENTRIES * table->entry_size);
  return table->pages.items[page] + var->id % PAGE_ENTRIES * table->entry_size;
}
