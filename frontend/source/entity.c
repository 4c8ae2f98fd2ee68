#include "frontend/source/entity.h"

Entity *entity_new(Arena *arena, EntityKind kind, Name name, Span span) {
  Entity *entity = NEW(arena, Entity);
  entity->kind = kind;
  entity->name = name;
  entity->span = span;
  entity->fixity = (Fixity){ASSOCIATES_LEFT, MAX_PRECEDENCE};
  return entity;
}

bool entity_is_type(const Entity *entity) {
  return entity->kind >= ENTITY_DATA;
}

bool entity_is_field(const Entity *entity) {
  return entity->kind == ENTITY_VARIABLE && entity->parent;
}
