#include "core/table.h"

void table_add_page(VarTable *table, size_t page) {
  while (table->pages.count <= page)
    VECTOR_PUSH(table->arena, &table->pages, NULL);
  table->pages.items[page] = arena_allocate(table->arena, TABLE_PAGE_ENTRIES * table->entry_size);
}
