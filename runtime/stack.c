// Starting the runtime, and running generated code on stacks of its own.
//
// One mapping holds both stacks. They grow away from its middle, toward a guard at either end:
//
//   | guard |  <- native stack | roots ->  | guard |
#include "runtime/heap.h"
#include <stdatomic.h>
#include <stdlib.h>

#define GUARD_SIZE HUGE_PAGE
#define DEFAULT_STACK (4096 * MEGABYTE)
#define SMALLEST_STACK (64 * KILOBYTE) // Also a whole number of pages on every system.
#define WORTH_TRIMMING (8 * MEGABYTE)

// What a thread is to the runtime.
typedef enum { STRANGER, IDLE, RUNNING } State;

Word *corec_roots;
void (*corec_reenter)(Entry *entry, Word *arguments);

static Limit stack_limit;
static struct sigaction earlier_action;

// `alloca` only subtracts from the stack pointer, modulo 2^64, so the right amount takes it to the
// other stack. The compiler then sees to the way back, and to what debuggers need for it.
__attribute__((noinline)) static Word *call_on_stack(Entry *entry, Word *hp, Word *arguments) {
  void *volatile gap = __builtin_alloca((Word)__builtin_frame_address(0) - (Word)corec_roots);
  hp = entry(hp, corec_roots, arguments);
  (void)gap; // It must last until here.
  return hp;
}

// A fault that is not an overflow goes to the host's handler, which may recover from it.
COLD static void on_segmentation_fault(int number, siginfo_t *fault, void *context) {
  Word address = (Word)fault->si_addr, middle = (Word)corec_roots;
  Word distance = address < middle ? middle - address : address - middle;
  if (distance >= stack_limit.bytes && distance <= stack_limit.bytes + GUARD_SIZE)
    corec_exceed_limit("stack overflow", stack_limit, "");
  if (earlier_action.sa_handler == SIG_DFL || earlier_action.sa_handler == SIG_IGN ||
      earlier_action.sa_flags & SA_RESETHAND) {
    sigaction(number, &earlier_action, NULL); // A fault comes again on return.
    if (fault->si_code <= 0)                  // A signal that was sent does not.
      (void)raise(number);
  } else if (earlier_action.sa_flags & SA_SIGINFO) {
    earlier_action.sa_sigaction(number, fault, context);
  } else {
    earlier_action.sa_handler(number);
  }
}

// The host's handler still runs with the signals blocked that it asked for, and on its own
// alternate stack if that is large enough for ours.
static void catch_overflow(void) {
  static char handler_stack[128 * KILOBYTE];
  stack_t alternate;
  sigaltstack(NULL, &alternate);
  if (alternate.ss_flags & SS_DISABLE || alternate.ss_size < sizeof handler_stack)
    sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, NULL);
  sigaction(SIGSEGV, NULL, &earlier_action);
  struct sigaction action = earlier_action;
  action.sa_sigaction = on_segmentation_fault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | (earlier_action.sa_flags & SA_NODEFER);
  sigaction(SIGSEGV, &action, NULL);
}

// Maps the stacks, smaller than the limit if the system will not give that much.
static void map_stacks(size_t memory) {
  size_t fallback = smaller(DEFAULT_STACK, memory / 4);
  stack_limit = corec_read_limit("COREC_MAX_STACK", smaller(fallback, corec_address_space() / 8));
  size_t size = 2 * (round_up(stack_limit.bytes, HUGE_PAGE) + GUARD_SIZE);
  char *middle = corec_map(&size, 2 * (HUGE_PAGE + GUARD_SIZE));
  middle += size / 2;
  stack_limit.bytes = smaller(round_up(stack_limit.bytes, SMALLEST_STACK), size / 2 - GUARD_SIZE);
  mprotect(middle - stack_limit.bytes - GUARD_SIZE, GUARD_SIZE, PROT_NONE);
  mprotect(middle + stack_limit.bytes, GUARD_SIZE, PROT_NONE);
  madvise(middle - SMALL_START / 2, SMALL_START, MADV_NOHUGEPAGE);
  corec_roots = (Word *)middle;
}

COLD void corec_trim_stacks(Word *sp) {
  static size_t deepest;
  char *frame = __builtin_frame_address(0), *middle = (char *)corec_roots;
  deepest = larger(deepest, bytes_between(frame, sp));
  if (deepest - bytes_between(frame, sp) < WORTH_TRIMMING)
    return;
  corec_advise(middle - stack_limit.bytes, frame - MEGABYTE, MADV_DONTNEED);
  corec_advise(sp, middle + stack_limit.bytes, MADV_DONTNEED);
  deepest = 0;
}

// Starts the runtime, which then belongs to the calling thread.
COLD static void start_runtime(void) {
  static atomic_flag started = ATOMIC_FLAG_INIT;
  if (atomic_flag_test_and_set(&started))
    corec_stop("an exported function was called from a second thread; only one may call them");
  size_t memory = corec_machine_memory();
  map_stacks(memory);
  catch_overflow();
  corec_start_heap(memory);
  corec_start_statistics();
  atexit(corec_flush_output);
}

void corec_enter(Entry *entry, Word *arguments, size_t slack) {
  // The model spares every program a dependency on the dynamic loader's library.
  static _Thread_local State state __attribute__((tls_model("initial-exec")));
  if (state == STRANGER)
    start_runtime();
  if (state == RUNNING) {
    if (!corec_reenter)
      corec_stop("an exported function was called from within an unsafe foreign import, so it "
                 "cannot re-enter");
    corec_reenter(entry, arguments);
    return;
  }
  Space *nursery = &corec_heap.nursery;
  if (slack > bytes_between(nursery->start, nursery->end) / 2)
    corec_out_of_memory();
  state = RUNNING;
  Word *hp = nursery->next;
  nursery->next = NULL;
  nursery->next = call_on_stack(entry, hp, arguments);
  state = IDLE;
}
