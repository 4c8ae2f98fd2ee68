// Side tables: what one analysis or pass knows of each variable, kept outside the program. Any
// number of them can exist at once, and each goes when its arena does.
//
//   VarTable levels = VAR_TABLE(scratch, size_t);
//   *(size_t *)table_entry(&levels, var) = 3;
#ifndef CORE_TABLE_H
#define CORE_TABLE_H

#include "core/expr.h"

// An array that Var.id indexes, in pages that are made on first use.
typedef struct {
  Arena *arena;
  size_t entry_size;
  VECTOR(char *) pages;
} VarTable;

#define VAR_TABLE(its_arena, Type) ((VarTable){.arena = (its_arena), .entry_size = sizeof(Type)})

// Most variables that were ever made are dead, and small pages skip them.
enum { TABLE_PAGE_ENTRIES = 16 };

// Only table_entry calls this.
void table_add_page(VarTable *table, size_t page);

// Returns the variable's entry, which starts out zeroed and never moves.
static inline void *table_entry(VarTable *table, const Var *var) {
  size_t page = var->id / TABLE_PAGE_ENTRIES;
  if (page >= table->pages.count || !table->pages.items[page])
    table_add_page(table, page);
  return table->pages.items[page] + var->id % TABLE_PAGE_ENTRIES * table->entry_size;
}

#endif
