// The words for each reason why a box stays.
#include "passes/explain/record.h"

#include "support/text.h"
#include <string.h>

// In the texts, @ stands for " at line N" if the cause has a place, and $n for the value's name.
static const struct {
  const char *code, *cause, *advice;
} WORDINGS[] = {
    [REASON_UNUSED_ON_PATH] = {"unused-on-a-path", "the branch@ does not use it",
                               "write !$n to evaluate it"},
    [REASON_PASSED_LAZILY] = {"passed-lazily", "the code@ stores it or passes it on unevaluated",
                              "write !$n to evaluate it"},
    [REASON_AFTER_EFFECT] = {"used-after-an-effect",
                             "it is not needed until after the action@, which must run first",
                             "write !$n to evaluate it before that"},
    [REASON_LAZY_FIELD] = {"lazy-field", "some path@ does not evaluate it",
                           "match it with a bang pattern, or declare the field strict"},
    [REASON_LAZY_RESULT] = {"lazy-result", "it may be returned unevaluated",
                            "evaluate it first, with $! or seq"},
    [REASON_MAY_BE_THUNK] = {"may-be-a-thunk",
                             "it may be a thunk, since the path@ does not evaluate it",
                             "write !$n to pass its constructor instead"},
    [REASON_UNKNOWN_TYPE] = {"unknown-type", "its type is not always the same, or is not known",
                             "use the function at one type, and give it that signature"},
    [REASON_FUNCTION] = {"function", "it is a function that is not known here", NULL},
    [REASON_DICTIONARY] = {"dictionary", "the instance is not known until the program runs", NULL},
    [REASON_SEVERAL_CONSTRUCTORS] = {"several-constructors", "its type has several constructors",
                                     NULL},
    [REASON_TOO_WIDE] = {"too-wide", "it has too many parts to pass one by one", NULL},
    [REASON_BOX_NEEDED] = {"box-needed",
                           "the code@ needs the box, which would have to be built again", NULL},
    [REASON_ALREADY_BOXED] = {"already-boxed", "the code@ supplies a box that exists anyway", NULL},
    [REASON_CALLERS_NEED_BOX] = {"callers-need-box", "the caller@ needs the box", NULL},
    [REASON_UNKNOWN_TAIL_CALL] = {"unknown-tail-call",
                                  "the tail call@ is of an unknown function, which returns a box",
                                  NULL},
    [REASON_NEVER_RETURNS] = {"never-returns", "the function never returns", NULL},
    [REASON_NOT_CALLED] = {"only-passed",
                           "the function is only passed as a value, never called by name", NULL},
    [REASON_SWITCHED_OFF] = {"switched-off", "unboxing is switched off",
                             "compile with -O2 and no -fno- flag"},
};

static const char *fill_in(Arena *arena, const char *pattern, const ValueRecord *value) {
  Span where = value->reason.where;
  Text text = {.arena = arena};
  for (const char *next = pattern; *next; next++) {
    if (*next == '@' && span_is_users(where)) {
      Position position = span_position(where);
      text_format(&text, " at line %u", position.line);
      if (strcmp(position.path, span_position(value->span).path) != 0)
        text_format(&text, " of %s", position.path);
    } else if (strncmp(next, "!$n", 3) == 0) {
      text_format(&text, value->is_named ? "!%s" : "! before the pattern for %s", value->name);
      next += 2;
    } else if (*next != '@') {
      text_append_bytes(&text, next, 1);
    }
  }
  return text_string(&text);
}

// A field that has become a worker's parameter is still a field to the user.
static ReasonKind kind_for_user(const ValueRecord *value) {
  ReasonKind kind = value->reason.kind;
  if (kind == REASON_NONE)
    return REASON_SWITCHED_OFF;
  return value->is_field && kind < REASON_LAZY_FIELD ? REASON_LAZY_FIELD : kind;
}

Wording word_reason(Arena *arena, const ValueRecord *value) {
  ReasonKind kind = kind_for_user(value);
  const char *advice = WORDINGS[kind].advice;
  return (Wording){WORDINGS[kind].code, fill_in(arena, WORDINGS[kind].cause, value),
                   advice ? fill_in(arena, advice, value) : NULL,
                   kind == REASON_SEVERAL_CONSTRUCTORS || kind == REASON_FUNCTION ||
                       kind == REASON_ALREADY_BOXED || kind == REASON_NEVER_RETURNS};
}
