// C function pointers for closures, which a "wrapper" import makes.
//
// C passes no environment, so each closure needs code at an address of its own. That code is a copy
// of one trampoline, which finds its Callback at a fixed distance from itself, notes it as the
// current one, and jumps to the exported function that the import's type called for.
#include "runtime/memory.h"
#include <string.h>

enum { DISTANCE = 65536 }; // A whole number of pages on every system. The code below repeats it.

typedef struct Callback {
  const void *target;
  struct Callback **current;
  void *closure; // A stable pointer.
  struct Callback *next_free;
} Callback;

extern const char corec_trampoline[sizeof(Callback)];
__asm__(".pushsection .rodata\n"
        ".p2align 5\n"
        "corec_trampoline:\n"
#if defined(__x86_64__)
        "  leaq corec_trampoline+65536(%rip), %r11\n"
        "  movq 8(%r11), %r10\n"
        "  movq %r11, (%r10)\n"
        "  jmpq *(%r11)\n"
#elif defined(__aarch64__)
        "  adr x16, corec_trampoline+65536\n"
        "  ldr x17, [x16, #8]\n"
        "  str x16, [x17]\n"
        "  ldr x17, [x16]\n"
        "  br x17\n"
#else
#error "corec's runtime supports x86-64 and AArch64"
#endif
        ".p2align 5\n"
        ".popsection\n");

static Callback *current, *first_free;

static void add_trampolines(void) {
  char *code = corec_map(&(size_t){2 * DISTANCE}, 2 * DISTANCE);
  for (char *at = code; at < code + DISTANCE; at += sizeof(Callback)) {
    memcpy(at, corec_trampoline, sizeof(Callback));
    Callback *callback = (Callback *)(at + DISTANCE);
    *callback = (Callback){.current = &current, .next_free = first_free};
    first_free = callback;
  }
  __builtin___clear_cache(code, code + DISTANCE);
  if (mprotect(code, DISTANCE, PROT_READ | PROT_EXEC) != 0)
    corec_fail("a \"wrapper\" import needs executable memory, which the system refuses");
}

void *corec_new_callback(const void *target, void *closure) {
  if (!first_free)
    add_trampolines();
  Callback *callback = first_free;
  first_free = callback->next_free;
  callback->target = target;
  callback->closure = closure;
  return (char *)callback - DISTANCE;
}

// Returns the closure of the trampoline that was entered last.
void *corec_current_callback(void) {
  return current->closure;
}

// Returns the closure that it had.
void *corec_free_callback(char *code) {
  Callback *callback = (Callback *)(code + DISTANCE);
  callback->next_free = first_free;
  first_free = callback;
  return callback->closure;
}
