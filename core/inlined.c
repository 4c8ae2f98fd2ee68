#include "core/inlined.h"

#include "core/traverse.h"
#include "support/map.h"

typedef struct {
  Arena *arena, scratch;
  const Var *function;
  const InlineFrame *call;
  Map extended; // A chain within the function, to the same chain followed by `call`.
} FrameExtension;

static const InlineFrame *new_frame(Arena *arena, InlineFrame frame) {
  return COPY_ARRAY(arena, InlineFrame, &frame, 1);
}

static const InlineFrame *extend(FrameExtension *extension, const InlineFrame *frame) {
  if (!frame)
    return extension->call;
  const InlineFrame *copy = map_get(&extension->extended, frame);
  if (!copy) {
    const Var *function = frame->function ? frame->function : extension->function;
    copy = new_frame(extension->arena,
                     (InlineFrame){function, frame->place, extend(extension, frame->caller)});
    map_put(&extension->scratch, &extension->extended, frame, copy);
  }
  return copy;
}

static void extend_node(void *context, Expr *expr) {
  FrameExtension *extension = context;
  expr->inlined = expr->inlined
                      ? extend(extension, expr->inlined)
                      : new_frame(extension->arena,
                                  (InlineFrame){extension->function, expr->span, extension->call});
}

void note_inlining(Arena *arena, Expr *copy, const Var *function, const Expr *site) {
  FrameExtension extension = {.arena = arena, .function = function, .call = site->inlined};
  if (!extension.call)
    extension.call = new_frame(arena, (InlineFrame){.place = site->span});
  for_each_expr(copy, extend_node, &extension);
  arena_release(&extension.scratch);
}

Span written_place(const Expr *expr) {
  return expr->inlined ? expr->inlined->place : expr->span;
}
