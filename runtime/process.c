// Ctrl-C, closed pipes, and standard descriptors that were left non-blocking.
#include "runtime/runtime.h"
#include <errno.h>
#include <poll.h>
#include <unistd.h>

volatile sig_atomic_t corec_is_writing, corec_is_interrupted;

// A write that cannot succeed returns an error, so SIGPIPE and SIGXFSZ need nothing done. They have
// a handler because a child would inherit their being ignored. SIGINT's handler lasts for one
// signal: the next, ours or the user's, ends the process.
void corec_on_signal(int number) {
  corec_is_interrupted |= number == SIGINT;
  if (!corec_is_interrupted || corec_is_writing)
    return;
  corec_is_interrupted = 0;
  corec_flush_output();
  (void)raise(SIGINT);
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
