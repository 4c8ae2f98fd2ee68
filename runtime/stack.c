// Starting the runtime, and running generated code on stacks of its own.
//
// One mapping holds both stacks. They grow away from its middle, toward a guard at either end:
//
//   | guard |  <- native stack | roots ->  | guard |
#include "runtime/heap.h"
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>

#define GUARD_SIZE HUGE_PAGE
#define DEFAULT_STACK (4 * GIGABYTE)
#define SMALLEST_STACK (64 * KILOBYTE) // Also a whole number of pages on every system.
#define WORTH_TRIMMING (8 * MEGABYTE)

// What a thread is to the runtime.
typedef enum { STRANGER, IDLE, RUNNING } State;

Word *corec_roots;
void (*corec_reenter)(Entry *entry, Word *arguments);

static Limit stack_limit;
static char *deepest_frame;
static Word *highest_root;
static struct sigaction earlier_action;

// Calls entry(hp, sp, arguments) with the native stack pointer at `top`.
Word *corec_call_on_stack(Word *hp, Word *sp, Word *arguments, Entry *entry, void *top);
__asm__(".pushsection .text\n"
        ".p2align 4\n"
        ".globl corec_call_on_stack\n"
        ".hidden corec_call_on_stack\n"
        ".type corec_call_on_stack, %function\n"
        "corec_call_on_stack:\n"
        "  .cfi_startproc\n"
#if defined(__x86_64__)
        "  pushq %rbp\n"
        "  movq %rsp, %rbp\n"
        "  .cfi_def_cfa %rbp, 16\n"
        "  .cfi_offset %rbp, -16\n"
        "  movq %r8, %rsp\n"
        "  callq *%rcx\n"
        "  leave\n"
        "  .cfi_def_cfa %rsp, 8\n"
#elif defined(__aarch64__)
        "  stp x29, x30, [sp, #-16]!\n"
        "  mov x29, sp\n"
        "  .cfi_def_cfa x29, 16\n"
        "  .cfi_offset x29, -16\n"
        "  .cfi_offset x30, -8\n"
        "  mov sp, x4\n"
        "  blr x3\n"
        "  mov sp, x29\n"
        "  ldp x29, x30, [sp], #16\n"
        "  .cfi_def_cfa sp, 0\n"
        "  .cfi_same_value x30\n"
#else
#error "corec's runtime supports x86-64 and AArch64"
#endif
        "  ret\n"
        "  .cfi_endproc\n"
        ".size corec_call_on_stack, . - corec_call_on_stack\n"
        ".popsection\n");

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
  for (size_t size = stack_limit.bytes;; size /= 2) {
    stack_limit.bytes = round_up(size, SMALLEST_STACK);
    size_t half = round_up(stack_limit.bytes, HUGE_PAGE) + GUARD_SIZE;
    char *start = corec_map(2 * half);
    if (start) {
      char *middle = start + half;
      mprotect(middle - stack_limit.bytes - GUARD_SIZE, GUARD_SIZE, PROT_NONE);
      mprotect(middle + stack_limit.bytes, GUARD_SIZE, PROT_NONE);
      madvise(middle - HUGE_PAGE, 2 * HUGE_PAGE, MADV_NOHUGEPAGE);
      corec_roots = highest_root = (Word *)middle;
      deepest_frame = middle;
      return;
    }
    if (size <= SMALLEST_STACK)
      corec_out_of_memory();
  }
}

COLD void corec_trim_stacks(Word *sp) {
  char *frame = __builtin_frame_address(0);
  if (frame < deepest_frame)
    deepest_frame = frame;
  if (sp > highest_root)
    highest_root = sp;
  if (bytes_between(deepest_frame, frame) + bytes_between(sp, highest_root) < WORTH_TRIMMING)
    return;
  corec_release(deepest_frame - HUGE_PAGE, frame - MEGABYTE);
  corec_release(sp, (char *)highest_root + HUGE_PAGE);
  deepest_frame = frame;
  highest_root = sp;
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
  state = RUNNING;
  Word *hp = corec_resume_heap(slack);
  corec_pause_heap(corec_call_on_stack(hp, corec_roots, arguments, entry, corec_roots));
  state = IDLE;
}
