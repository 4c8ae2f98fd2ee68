// The debug runtime's check of the heap, after each collection.
#include "runtime/heap.h"

static void require(bool holds, const char *fault, const Word *slot) {
  if (!holds)
    corec_stop("internal error: the heap check found %s, at %p", fault, (const void *)slot);
}

static void check_reference(const Word *slot) {
  if (tag_of(*slot) == TAG_IMMEDIATE) {
    require(*slot >> (IMMEDIATE_BITS + TAG_BITS) == 0, "a raw word for a reference", slot);
    return;
  }
  const Word *object = object_of(*slot);
  require(object != NULL, "a null reference", slot);
  if (is_young(*slot))
    require(in_space(corec_heap.survivors, object), "a reference to freed young space", slot);
  if (object >= corec_heap.old.start && object < corec_heap.old.end)
    require(in_space(corec_heap.old, object), "a reference to unused old space", slot);
  if (tag_of(object[0])) {
    require(tag_of(*slot) == TAG_THUNK, "a value that has moved", slot);
    return;
  }
  uint32_t kind = info_of(object)->kind;
  bool thunk = kind >= OBJECT_THUNK && kind <= OBJECT_ALIAS;
  require(kind <= OBJECT_BYTES, "an object of no known kind", slot);
  require(thunk == (tag_of(*slot) == TAG_THUNK), "a tag that contradicts its object", slot);
}

static void check_objects(Word *object, const Word *end) {
  for (Slots slots; object < end; object = slots.end) {
    slots = slots_of(object, info_of(object));
    require(slots.end > object && slots.end <= end, "an object of impossible size", object);
    for (const Word *slot = slots.first; slot < slots.end; slot++)
      check_reference(slot);
  }
}

void corec_check_heap(const Word *sp, Word *first_old) {
  for (const Word *root = corec_roots; root < sp; root++)
    check_reference(root);
  check_objects(corec_heap.survivors.start, corec_heap.survivors.next);
  check_objects(first_old, corec_heap.old.next);
}
