// Ctrl-C, closed pipes, and standard descriptors that were left non-blocking.
#include "runtime/runtime.h"
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

volatile sig_atomic_t corec_is_writing;
static volatile sig_atomic_t is_interrupted;

// A write that cannot succeed returns an error, so SIGPIPE and SIGXFSZ need nothing done. They have
// a handler because a child would inherit their being ignored. SIGINT's handler lasts for one
// signal: the next, ours or the user's, ends the process.
static void on_signal(int number) {
  is_interrupted |= number == SIGINT;
  if (!is_interrupted || corec_is_writing)
    return;
  is_interrupted = 0;
  corec_flush_output();
  (void)raise(SIGINT);
}

void corec_finish_writing(void) {
  corec_is_writing = 0;
  if (is_interrupted)
    on_signal(SIGINT);
}

// A signal that the parent had us ignore stays ignored.
static void take_signal(int number, unsigned flags) {
  struct sigaction action = {.sa_handler = on_signal,
                             .sa_flags = (int)(flags | SA_RESTART | SA_ONSTACK)};
  struct sigaction inherited;
  if (sigaction(number, NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
    sigaction(number, &action, NULL);
}

// C's streams drop their buffer when a descriptor answers EAGAIN, so the wait has to be beneath
// them. A cookie is the `pollfd` to wait on.
static bool waited(struct pollfd *cookie) {
  return errno == EAGAIN && (poll(cookie, 1, -1) > 0 || errno == EINTR);
}

static ssize_t read_waiting(void *cookie, char *bytes, size_t size) {
  ssize_t count;
  do
    count = read(((struct pollfd *)cookie)->fd, bytes, size);
  while (count < 0 && waited(cookie));
  return count;
}

static ssize_t write_waiting(void *cookie, const char *bytes, size_t size) {
  size_t done = 0;
  while (done < size) {
    ssize_t count = write(((struct pollfd *)cookie)->fd, bytes + done, size - done);
    if (count < 0 && !waited(cookie))
      break;
    done += count < 0 ? 0 : (size_t)count;
  }
  return (ssize_t)done;
}

static int seek(void *cookie, off_t *offset, int origin) {
  *offset = lseek(((struct pollfd *)cookie)->fd, *offset, origin);
  return *offset < 0 ? -1 : 0;
}

FILE *corec_waiting_stream(int descriptor) {
  static struct pollfd cookies[] = {{0, POLLIN, 0}, {1, POLLOUT, 0}, {2, POLLOUT, 0}};
  return fopencookie(&cookies[descriptor], descriptor == STDIN_FILENO ? "r" : "w",
                     (cookie_io_functions_t){read_waiting, write_waiting, seek, NULL});
}

// The stream is replaced for C as well, which keeps C's output in order with the program's.
static void prepare_stream(FILE **stream, int descriptor) {
  int flags = fcntl(descriptor, F_GETFL);
  if (flags >= 0 && flags & O_NONBLOCK)
    *stream = corec_waiting_stream(descriptor);
}

void corec_prepare_process(void) {
  static char output_buffer[1 << 16];
  take_signal(SIGPIPE, 0);
  take_signal(SIGXFSZ, 0);
  take_signal(SIGINT, SA_RESETHAND | SA_NODEFER);
  prepare_stream(&stdin, STDIN_FILENO);
  prepare_stream(&stdout, STDOUT_FILENO);
  prepare_stream(&stderr, STDERR_FILENO);
  (void)setvbuf(stdout, output_buffer, isatty(STDOUT_FILENO) ? _IOLBF : _IOFBF,
                sizeof output_buffer);
  (void)setvbuf(stderr, NULL, _IONBF, 0);
}
