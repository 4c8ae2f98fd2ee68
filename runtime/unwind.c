// Exceptions, and calls from C back into the program: the two ways in which control leaves
// generated code and comes back to it at another place.
//
// A handler is a `jmp_buf` on the native stack, and the height that the root stack had then. Each
// thunk whose evaluation has begun since then lies above that height, under an UPDATE_MARK:
//
//   | ... | rethrow | result | ... thunk MARK ... thunk MARK ... |
//         ^ Handler.sp                                           ^ corec_saved_sp
//
// Note [An interrupted thunk throws again]
//
//   let x = 1 `div` 0 in try (evaluate x) >> try (evaluate x)
//
// Entering `x` made it a blackhole and let go of its variables, so it cannot start over, and left
// alone it would report a loop. The unwinder makes it a thunk that throws the same exception.
#include "runtime/heap.h"
#include <setjmp.h>
#include <string.h>

typedef struct Handler {
  jmp_buf resume;
  Word *sp;
  const Info *interrupted; // What a thunk becomes. Its THUNK_TARGET is the exception in flight.
  struct Handler *outer;
} Handler;

enum { SLOT_RETHROW, SLOT_RESULT };

// Neither C nor a leaf knows these two registers, so generated code stores them before it calls
// one.
Word *corec_saved_hp, *corec_saved_sp;

static Handler *innermost;

// Making the exception in flight may collect, so the payload waits on the root stack.
static _Noreturn void unwind(int64_t kind, Word payload) {
  *corec_saved_sp = payload;
  Word number = (Word)kind << TAG_BITS | TAG_IMMEDIATE;
  Allocation thrown = corec_new_array(corec_saved_hp, corec_saved_sp + 1, THROWN_LENGTH, number);
  corec_saved_hp = thrown.hp;
  Word *elements = object_of(thrown.object) + ARRAY_ELEMENTS;
  elements[THROWN_PAYLOAD] = *corec_saved_sp;
  elements[THROWN_RETHROW] = innermost->sp[SLOT_RETHROW];
  for (const Word *slot = innermost->sp; slot < corec_saved_sp; slot++)
    if (*slot == UPDATE_MARK) {
      Word *thunk = object_of(slot[-1]);
      thunk[0] = (Word)innermost->interrupted;
      thunk[THUNK_TARGET] = thrown.object;
      if (!is_young(slot[-1]))
        corec_remember(&thunk[THUNK_TARGET]);
    }
  innermost->sp[SLOT_RESULT] = elements[THROWN_PAYLOAD];
  innermost->sp[SLOT_RETHROW] = (Word)kind;
  corec_reenter = NULL;
  _longjmp(innermost->resume, 1);
}

// `throw#`. Returns if there is no handler.
ALIGNS_ITSELF void corec_throw(Word exception) {
  if (innermost)
    unwind(OUTCOME_THROWN, exception);
}

static void throw_failure(int64_t kind, const char *message) {
  if (!innermost)
    return;
  size_t length = strlen(message);
  Allocation made = corec_new_bytes(corec_saved_hp, corec_saved_sp, (int64_t)length);
  corec_saved_hp = made.hp;
  memcpy(object_of(made.object) + ARRAY_ELEMENTS, message, length);
  unwind(kind, made.object);
}

// What a thunk does that a failure has interrupted. The message is a byte array.
_Noreturn void corec_fail_again(int64_t kind, Word message) {
  if (innermost)
    unwind(kind, message);
  const Word *bytes = object_of(message);
  char *text = corec_zeroed(bytes[ARRAY_LENGTH] + 1);
  corec_fail_as(kind, memcpy(text, bytes + ARRAY_ELEMENTS, bytes[ARRAY_LENGTH]));
}

// `try#`. The two slots at `sp` hold `rethrow` and the action. `run` runs the action in the slot
// that it is given. The second slot ends up with the result, the exception or the message.
// In place of an object, it returns a FailureKind.
Allocation corec_try(Word *hp, Word *sp, Entry *run, const Info *interrupted) {
  Handler handler;
  handler.sp = sp;
  handler.interrupted = interrupted;
  handler.outer = innermost;
  corec_failure_hook = throw_failure;
  if (_setjmp(handler.resume)) {
    innermost = handler.outer;
    return (Allocation){corec_saved_hp, handler.sp[SLOT_RETHROW]};
  }
  innermost = &handler;
  Word *after = run(hp, sp + SLOT_RESULT, NULL);
  innermost = handler.outer;
  return (Allocation){after, OUTCOME_RETURNED};
}

// What `corec_reenter` is during a foreign call that may call back. C's frames cannot be unwound,
// so a callback starts with no handler.
void corec_call_back(Entry *entry, Word *arguments) {
  Handler *handler = innermost;
  Word *sp = corec_saved_sp;
  innermost = NULL;
  corec_reenter = NULL;
  corec_saved_hp = entry(corec_saved_hp, sp, arguments);
  corec_saved_sp = sp;
  corec_reenter = corec_call_back;
  innermost = handler;
}
