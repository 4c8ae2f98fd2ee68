// Handles: the library's input and output, on top of C's streams.
//
// A string that is being written waits on the text stack until it is committed: at its end, when a
// block is full, or sooner if the handle's buffering says so. So, as with GHC, a short string
// that fails half-way writes nothing.
#include "runtime/heap.h"
#include "runtime/text.h"
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

// The library knows these by number.
typedef enum { READ_MODE, WRITE_MODE, APPEND_MODE, READ_WRITE_MODE } Mode;
typedef enum { NO_BUFFERING, LINE_BUFFERING, BLOCK_BUFFERING } Buffering;
enum { READABLE = 1, WRITABLE = 2, SEMI_CLOSED = 4, BINARY = 8, SEEKABLE = 16, TERMINAL = 32 };
enum { CRLF_INPUT = 64, CRLF_OUTPUT = 128, LATIN1 = 256 };
enum { BLOCK_SIZE = 2047, END_OF_FILE = -1 };

typedef struct Handle {
  struct Handle *next, *previous; // Among the open ones, as `insque` wants them.
  FILE *stream;                   // Null once closed.
  const char *name;
  int descriptor;
  int flags;         // None until it has been opened.
  bool has_failed;   // An exception may refer to it, so it is never freed.
  int direction;     // READABLE or WRITABLE, whichever was done last; 0 if it has to be checked.
  int64_t buffering; // A Buffering, or minus the block size that the program asked for.
  dev_t device;      // With the inode, which regular file this is.
  ino_t inode;
} Handle;

static Handle standard_handles[] = {
    {.name = "<stdin>"}, {.name = "<stdout>"}, {.name = "<stderr>"}};
static Handle open_handles; // Only the start of their list.

// A terminal's settings as the program found them, if it changed them.
static struct termios saved_terminal;
static int saved_terminal_descriptor = -1;

// The last handle whose output was lost where no failure could be raised, and the `errno`.
static Handle *unwritten;
static int unwritten_cause;

// Failures.

// A handler gets the parts of the error, a line for each. The name comes last, as it may hold any
// byte. When the reader of standard output has had enough, the program has nothing more to do.
static _Noreturn void fail(Handle *handle, const char *operation, const char *kind,
                           const char *detail, int number) {
  handle->has_failed = true;
  if (corec_failure_hook)
    corec_failure_hook(FAILURE_IO, corec_format("%" PRIdPTR "\n%d\n%s\n%s\n%s\n%s",
                                                handle->flags ? (intptr_t)handle : 0, number,
                                                operation, kind, detail, handle->name));
  if (number == EPIPE && handle == &standard_handles[STDOUT_FILENO])
    corec_exit(0);
  corec_fail(corec_format(*detail ? "%s: %s: %s (%s)" : "%s: %s: %s%s", handle->name, operation,
                          kind, detail));
}

// Only the kinds that files meet. A handler goes by the number, for which the library has a table.
static _Noreturn void fail_with_errno(Handle *handle, const char *operation) {
  int n = errno;
  const char *kind = n == ENOENT || n == ENXIO                               ? "does not exist"
                     : n == EACCES || n == EPERM || n == EROFS || n == EFBIG ? "permission denied"
                     : n == ENOSPC || n == EMFILE || n == ENFILE             ? "resource exhausted"
                     : n == EINVAL || n == EBADF || n == ELOOP || n == ENAMETOOLONG
                         ? "invalid argument"
                     : n == EISDIR || n == ENOTDIR ? "inappropriate type"
                     : n == EPIPE                  ? "resource vanished"
                                                   : "failed";
  fail(handle, operation, kind, strerror(n), n);
}

void corec_handle_fail_at_end(Handle *handle, const char *operation) {
  fail(handle, operation, "end of file", "", 0);
}

// Returns the stream of a handle that is open and has the flags.
static FILE *require(Handle *handle, int flags, const char *operation) {
  int missing = flags & ~handle->flags;
  const char *problem = !handle->stream               ? "handle is closed"
                        : handle->flags & SEMI_CLOSED ? "handle is semi-closed"
                        : missing & READABLE          ? "handle is not open for reading"
                        : missing & WRITABLE          ? "handle is not open for writing"
                        : missing & SEEKABLE          ? "handle is not seekable"
                                                      : NULL;
  if (problem)
    fail(handle, operation, "illegal operation", problem, 0);
  return handle->stream;
}

// C wants a seek between reading and writing.
static inline void turn(Handle *handle, int direction, const char *operation) {
  if (handle->direction == direction)
    return;
  FILE *stream = require(handle, direction, operation);
  if (handle->direction && fseeko(stream, 0, SEEK_CUR) != 0 && errno != ESPIPE)
    fail_with_errno(handle, operation);
  handle->direction = direction;
}

// Tells whether it succeeded. The handler of an interrupt flushes, so it must not find a stream
// in the middle of a change.
static bool write_bytes(Handle *handle, const char *bytes, size_t size, bool flushes) {
  corec_is_writing = true;
  bool is_written = fwrite_unlocked(bytes, 1, size, handle->stream) == size &&
                    (!flushes || fflush(handle->stream) == 0);
  corec_is_writing = false;
  if (corec_is_interrupted)
    corec_on_signal(SIGINT);
  return is_written;
}

// Opening and closing.

static bool flush(Handle *handle) {
  return !(handle->flags & WRITABLE) || write_bytes(handle, "", 0, true);
}

static void flush_or_note(Handle *handle) {
  if (!flush(handle) && errno != EPIPE) {
    handle->has_failed = true;
    unwritten = handle;
    unwritten_cause = errno;
  }
}

static void flush_all(void) {
  if (saved_terminal_descriptor >= 0)
    tcsetattr(saved_terminal_descriptor, TCSANOW, &saved_terminal);
  for (Handle *handle = open_handles.next; handle; handle = handle->next)
    flush_or_note(handle);
  errno = unwritten_cause;
  if (unwritten)
    fail_with_errno(unwritten, "hFlush");
}

static Handle *attach(Handle *handle, int descriptor, FILE *stream, int flags) {
  if (!stream)
    fail_with_errno(handle, "openFile");
  handle->stream = stream;
  handle->descriptor = descriptor;
  handle->flags = flags | (isatty(descriptor) ? TERMINAL : 0) |
                  (lseek(descriptor, 0, SEEK_CUR) >= 0 ? SEEKABLE : 0);
  handle->buffering = handle->flags & TERMINAL ? LINE_BUFFERING : BLOCK_BUFFERING;
  insque(handle, &open_handles);
  corec_flush_hook = flush_all;
  return handle;
}

Handle *corec_handle_standard(int64_t descriptor) {
  Handle *handle = &standard_handles[descriptor];
  if (handle->flags)
    return handle;
  // C's own stderr stays unbuffered, for the runtime's messages.
  bool is_error = descriptor == STDERR_FILENO, is_input = descriptor == STDIN_FILENO;
  FILE *stream = is_error ? corec_waiting_stream(STDERR_FILENO) : is_input ? stdin : stdout;
  attach(handle, (int)descriptor, stream, is_input ? READABLE : WRITABLE);
  handle->buffering = is_error ? NO_BUFFERING : handle->buffering;
  return handle;
}

// A file has one writer or any number of readers. This keeps writeFile from emptying a file that
// is still being read lazily.
static bool is_locked(const struct stat *file, int flags) {
  for (const Handle *other = open_handles.next; other; other = other->next)
    if (other->inode == file->st_ino && other->device == file->st_dev &&
        (other->flags | flags) & WRITABLE)
      return true;
  return false;
}

// With a suffix of some size, the path has XXXXXX before it, and a new file is made. A caller that
// may yet free descriptors gets null when none is left.
Handle *corec_file_open(int64_t mode, int64_t suffix_size, const char *operation, int64_t may_retry,
                        int64_t path_size) {
  static const int OPEN_FLAGS[] = {O_RDONLY, O_WRONLY | O_CREAT, O_WRONLY | O_CREAT | O_APPEND,
                                   O_RDWR | O_CREAT};
  static const char STREAM_MODES[][3] = {"r", "w", "a", "r+"};
  int flags = mode == READ_MODE ? READABLE : WRITABLE | (mode == READ_WRITE_MODE ? READABLE : 0);
  char *path = corec_text_pop(path_size);
  int descriptor = suffix_size < 0 ? open(path, OPEN_FLAGS[mode] | O_NOCTTY, 0666)
                                   : mkstemps(path, (int)suffix_size);
  if (descriptor < 0 && may_retry && (errno == EMFILE || errno == ENFILE))
    return NULL;
  Handle unopened = {.name = path};
  struct stat file;
  if (descriptor < 0 || fstat(descriptor, &file) != 0)
    fail_with_errno(&unopened, operation);
  if (S_ISDIR(file.st_mode) || is_locked(&file, flags)) {
    close(descriptor);
    if (S_ISDIR(file.st_mode))
      fail(&unopened, operation, "inappropriate type", "is a directory", 0);
    fail(&unopened, operation, "resource busy", "file is locked", 0);
  }
  if (S_ISREG(file.st_mode) && mode == WRITE_MODE && ftruncate(descriptor, 0) != 0)
    fail_with_errno(&unopened, operation);
  Handle *handle = corec_zeroed(sizeof *handle + (size_t)path_size + 1);
  handle->name = memcpy(handle + 1, path, (size_t)path_size);
  handle->device = file.st_dev;
  handle->inode = S_ISREG(file.st_mode) ? file.st_ino : 0;
  return attach(handle, descriptor, fdopen(descriptor, STREAM_MODES[mode]), flags);
}

// Only Core that an earlier version printed calls this and the next.
Handle *corec_handle_open(int64_t mode, int64_t path_size) {
  return corec_file_open(mode, -1, "openFile", false, path_size);
}

Handle *corec_handle_open_temporary(int64_t suffix_size, int64_t path_size) {
  return corec_file_open(READ_WRITE_MODE, suffix_size, "openFile", false, path_size);
}

// Tells whether it succeeded. C may still use a standard stream, so only its descriptor goes.
static bool detach(Handle *handle) {
  FILE *stream = handle->stream;
  remque(handle);
  handle->stream = NULL;
  handle->direction = 0;
  bool is_standard = stream == stdin || stream == stdout || handle == &standard_handles[2];
  return (is_standard ? close(handle->descriptor) : fclose(stream)) == 0;
}

// The handle ends up closed even if its output cannot be written.
void corec_handle_close(Handle *handle) {
  if (!handle->stream)
    return;
  int cause = flush(handle) ? 0 : errno;
  if (!detach(handle) || cause) {
    errno = cause ? cause : errno;
    fail_with_errno(handle, "hClose");
  }
}

// At exit the handle has been flushed, and stays open for whatever else runs then.
static void abandon(Handle *handle) {
  if (!corec_flush_hook)
    return;
  if (handle->stream) {
    flush_or_note(handle);
    detach(handle);
  }
  if (!handle->has_failed)
    free(handle);
}

// The handle is closed and freed when this byte array dies.
void corec_handle_set_owner(Handle *handle, void *bytes) {
  corec_finalisers_add(NULL, bytes, (Function)abandon, handle, NULL);
}

// Output.

static void send(Handle *handle, const char *operation, const char *bytes, int64_t size, bool due) {
  turn(handle, WRITABLE, operation);
  bool flushes = handle->buffering == NO_BUFFERING || (handle->buffering == LINE_BUFFERING && due);
  if (!write_bytes(handle, bytes, (size_t)size, flushes))
    fail_with_errno(handle, operation);
}

void corec_handle_flush(Handle *handle) {
  require(handle, WRITABLE, "hFlush");
  if (!flush(handle))
    fail_with_errno(handle, "hFlush");
}

void corec_handle_write(Handle *handle, const char *operation, const char *bytes, int64_t start,
                        int64_t size) {
  send(handle, operation, bytes + start, size, true);
}

void corec_handle_commit(Handle *handle, int64_t waiting) {
  const char *text = corec_text_pop(waiting);
  send(handle, "hPutStr", text, waiting, handle->flags & TERMINAL || memchr(text, '\n', waiting));
}

static bool is_surrogate(uint32_t code) {
  return code >= 0xD800 && code < 0xE000;
}

__attribute__((noinline)) static int64_t put(Handle *handle, int64_t waiting, uint32_t code) {
  if (code == '\n' && handle->flags & CRLF_OUTPUT)
    waiting += corec_text_push('\r');
  bool is_too_wide = handle->flags & LATIN1 && code > 0xFF;
  if (handle->flags & BINARY)
    code = (code & 0xFF) + (code & 0x80 ? RAW_BYTE_BASE : 0);
  if (is_too_wide || (is_surrogate(code) && code >> 7 != (RAW_BYTE_BASE + 0x80) >> 7))
    fail(handle, "hPutStr", "invalid argument", "invalid character", 0);
  waiting += corec_text_push(code);
  if (waiting < BLOCK_SIZE && handle->buffering != NO_BUFFERING &&
      (code != '\n' || handle->buffering != LINE_BUFFERING))
    return waiting;
  corec_handle_commit(handle, waiting);
  return 0;
}

// Returns the number of bytes that now wait. Most characters have only to be pushed.
int64_t corec_handle_put(Handle *handle, int64_t waiting, uint32_t code) {
  TextStack *stack = &corec_text_stack;
  if (code <= '\n' || code >= 0x80 || waiting + 1 >= BLOCK_SIZE ||
      handle->buffering == NO_BUFFERING || stack->size == stack->capacity)
    return put(handle, waiting, code);
  stack->bytes[stack->size++] = (char)code;
  return waiting + 1;
}

// Input.

// Follows a read that came short.
static int reach_end(Handle *handle, const char *operation) {
  bool has_failed = ferror(handle->stream);
  clearerr(handle->stream); // A file may grow, and a terminal may send more.
  if (has_failed)
    fail_with_errno(handle, operation);
  return END_OF_FILE;
}

static int64_t read_rest_of_character(Handle *handle, int first, const char *operation) {
  unsigned char bytes[UTF8_MAX_LENGTH + 1] = {(unsigned char)first}, shortest[UTF8_MAX_LENGTH];
  int length = 1;
  while (length < UTF8_MAX_LENGTH && first << length & 0x80) // A leading one for each byte.
    bytes[length++] = (unsigned char)getc_unlocked(handle->stream);
  uint32_t code = corec_utf8_char(bytes);
  if (corec_utf8_encode(code, shortest) != length || code > 0x10FFFF || is_surrogate(code))
    fail(handle, operation, "invalid argument", "invalid byte sequence", 0);
  return code;
}

static int64_t read_character(Handle *handle, const char *operation) {
  int byte = getc_unlocked(handle->stream);
  if (byte >= 0x80 && !(handle->flags & BINARY))
    return read_rest_of_character(handle, byte, operation);
  if (byte == '\r' && handle->flags & CRLF_INPUT &&
      ungetc(getc_unlocked(handle->stream), handle->stream) == '\n')
    return getc_unlocked(handle->stream);
  return byte == EOF ? reach_end(handle, operation) : byte;
}

int64_t corec_handle_get(Handle *handle, const char *operation) {
  turn(handle, READABLE, operation);
  return read_character(handle, operation);
}

int64_t corec_handle_peek(Handle *handle, const char *operation) {
  int64_t code = corec_handle_get(handle, operation);
  unsigned char bytes[UTF8_MAX_LENGTH] = {(unsigned char)code};
  int length = code == END_OF_FILE      ? 0
               : handle->flags & BINARY ? 1
                                        : corec_utf8_encode((uint32_t)code, bytes);
  while (length > 0)
    (void)ungetc(bytes[--length], handle->stream);
  return code;
}

void corec_handle_semi_close(Handle *handle) {
  turn(handle, READABLE, "hGetContents");
  handle->flags |= SEMI_CLOSED;
  handle->direction = 0;
}

int64_t corec_handle_get_lazily(Handle *handle) {
  if (!handle->stream)
    fail(handle, "hGetContents", "illegal operation", "delayed read on closed handle", 0);
  int64_t code = read_character(handle, "hGetContents");
  if (code == END_OF_FILE)
    corec_handle_close(handle);
  return code;
}

// After a character has been read, takes those that are at hand and need no decoding, up to before
// a `last`. Returns their number.
int64_t corec_handle_get_plain(Handle *handle, char *out, int64_t room, int64_t last) {
  const signed char *next = (signed char *)handle->stream->_IO_read_ptr;
  size_t most = smaller((size_t)room, bytes_between(next, handle->stream->_IO_read_end)), count = 0;
  while (count < most && next[count] >= 0 && next[count] != '\r' && next[count] != last)
    count++;
  return (int64_t)fread_unlocked(out, 1, count, handle->stream);
}

// Reads so many bytes, or fewer at the end, and returns their number.
int64_t corec_handle_read(Handle *handle, const char *operation, char *bytes, int64_t start,
                          int64_t size) {
  turn(handle, READABLE, operation);
  size_t count = fread_unlocked(bytes + start, 1, (size_t)size, handle->stream);
  if (count < (size_t)size)
    reach_end(handle, operation);
  return (int64_t)count;
}

// How many bytes can be read without waiting, up to and with the first that is `last`; 0 at the
// end. It waits so many milliseconds for one, or for ever if that is negative, and then gives -1.
int64_t corec_handle_available(Handle *handle, const char *operation, int64_t last, int64_t time) {
  turn(handle, READABLE, operation);
  FILE *stream = handle->stream;
  struct pollfd input = {.fd = handle->descriptor, .events = POLLIN};
  if (time >= 0 && stream->_IO_read_ptr == stream->_IO_read_end && poll(&input, 1, (int)time) <= 0)
    return -1;
  if (ungetc(getc_unlocked(stream), stream) == EOF) {
    reach_end(handle, operation);
    return 0;
  }
  const char *next = stream->_IO_read_ptr, *end = stream->_IO_read_end;
  const char *found = last < 0 ? NULL : memchr(next, (int)last, (size_t)(end - next));
  return (found ? found + 1 : end) - next;
}

// Properties.

const char *corec_handle_name(const Handle *handle) {
  return handle->name;
}

// A closed handle has no flags. With an operation's name, a handle that is not open is an error.
int64_t corec_handle_flags(Handle *handle, const char *operation) {
  if (*operation)
    require(handle, 0, operation);
  return handle->stream ? handle->flags : 0;
}

void corec_handle_set_flags(Handle *handle, int64_t mask, int64_t flags) {
  handle->flags = (int)((handle->flags & ~mask) | flags);
}

void corec_handle_set_binary(Handle *handle, int64_t is_binary) {
  corec_handle_set_flags(handle, BINARY, is_binary ? BINARY : 0);
}

static void set_terminal_flag(Handle *handle, tcflag_t flag, bool is_set) {
  struct termios terminal;
  if (!(handle->flags & TERMINAL) || tcgetattr(handle->descriptor, &terminal) != 0)
    return;
  if (saved_terminal_descriptor < 0) {
    saved_terminal = terminal;
    saved_terminal_descriptor = dup(handle->descriptor);
  }
  terminal.c_lflag = (terminal.c_lflag & ~flag) | (is_set ? flag : 0);
  tcsetattr(handle->descriptor, TCSANOW, &terminal);
}

void corec_handle_set_echo(Handle *handle, int64_t is_on) {
  require(handle, READABLE, "hSetEcho");
  set_terminal_flag(handle, ECHO, is_on);
}

int64_t corec_handle_echo(Handle *handle) {
  struct termios terminal;
  require(handle, READABLE, "hGetEcho");
  return tcgetattr(handle->descriptor, &terminal) == 0 && terminal.c_lflag & ECHO;
}

int64_t corec_handle_buffering(const Handle *handle) {
  return handle->buffering;
}

void corec_handle_set_buffering(Handle *handle, int64_t buffering) {
  if (!handle->stream)
    require(handle, 0, "hSetBuffering");
  if (handle->flags & READABLE)
    set_terminal_flag(handle, ICANON, buffering != NO_BUFFERING);
  handle->buffering = buffering;
}

// Positions. The library's SeekMode has C's order.

int64_t corec_handle_seek(Handle *handle, int64_t origin, int64_t offset) {
  FILE *stream = require(handle, SEEKABLE, "hSeek");
  if (fseeko(stream, offset, (int)origin) != 0)
    fail_with_errno(handle, "hSeek");
  return ftello(stream);
}

void corec_handle_set_size(Handle *handle, int64_t size) {
  require(handle, 0, "hSetFileSize");
  if (!flush(handle) || ftruncate(handle->descriptor, size) != 0)
    fail_with_errno(handle, "hSetFileSize");
}
