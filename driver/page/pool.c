#include "driver/page/pool.h"

#include "support/json.h"
#include "support/name.h"
#include <string.h>

enum { INDENTATIONS = 100 };

size_t pool_line(Pool *pool, const char *line) {
  size_t indentation = strspn(line, " ") % INDENTATIONS;
  Name rest = intern(line + indentation);
  if (!map_has(&pool->indices, rest))
    map_put(pool->arena, &pool->indices, rest, (void *)pool->indices.entries.count);
  return ((size_t)map_get(&pool->indices, rest) * INDENTATIONS) + indentation;
}

void append_pool(Text *json, const Pool *pool) {
  text_append(json, "[");
  for (size_t i = 0; i < pool->indices.entries.count; i++) {
    text_append(json, i ? ",\n" : "");
    text_append_json(json, pool->indices.entries.items[i].key);
  }
  text_append(json, "]");
}
