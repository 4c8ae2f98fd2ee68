// Handles: the library's input and output, on top of C's streams.
//
// A string that is being written waits on the text stack until it is committed: at its end, when a
// block is full, or sooner if the handle's buffering says so. So, as with GHC, a short string
// that fails half-way writes nothing.
#include "runtime/runtime.h"
#include "runtime/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

// The library knows these by number.
typedef enum { READ_MODE, WRITE_MODE, APPEND_MODE, READ_WRITE_MODE } Mode;
typedef enum { NO_BUFFERING, LINE_BUFFERING, BLOCK_BUFFERING } Buffering;
enum { READABLE = 1, WRITABLE = 2, SEMI_CLOSED = 4, BINARY = 8, SEEKABLE = 16, TERMINAL = 32 };

enum { BLOCK_SIZE = 2047, STREAM_BUFFER_SIZE = 1 << 16, END_OF_FILE = -1 };

typedef struct Handle {
  FILE *stream; // Null once closed.
  const char *name;
  int flags;
  int direction;     // READABLE or WRITABLE, whichever was done last; 0 if it has to be checked.
  int64_t buffering; // A Buffering, or minus the block size that the program asked for.
  dev_t device;      // With the inode, which regular file this is.
  ino_t inode;
  struct Handle *next_open;
} Handle;

static Handle standard_handles[] = {
    {.name = "<stdin>"}, {.name = "<stdout>"}, {.name = "<stderr>"}};
static Handle *open_handles;

// A terminal's settings as the program found them, if it changed them.
static struct termios saved_terminal;
static int saved_terminal_descriptor = -1;

// Failures.

static _Noreturn void fail(const char *name, const char *operation, const char *kind,
                           const char *detail) {
  corec_fail_format("%s: %s: %s (%s)", name, operation, kind, detail);
}

static _Noreturn void fail_with_errno(const char *name, const char *operation) {
  const char *kind = errno == ENOENT                      ? "does not exist"
                     : errno == EACCES || errno == EROFS  ? "permission denied"
                     : errno == ENOSPC || errno == EMFILE ? "resource exhausted"
                     : errno == EISDIR                    ? "inappropriate type"
                                                          : "failed";
  fail(name, operation, kind, strerror(errno));
}

// When the reader of standard output has had enough, the program has nothing more to do.
static _Noreturn void fail_to_write(Handle *handle, const char *operation) {
  handle->flags &= ~WRITABLE;
  if (errno == EPIPE && handle->stream == stdout)
    corec_exit(0);
  fail_with_errno(handle->name, operation);
}

void corec_handle_fail_at_end(Handle *handle, const char *operation) {
  corec_fail_format("%s: %s: end of file", handle->name, operation);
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
    fail(handle->name, operation, "illegal operation", problem);
  return handle->stream;
}

// C wants a seek between reading and writing.
static void turn(Handle *handle, int direction, const char *operation) {
  FILE *stream = require(handle, direction, operation);
  if (handle->direction && fseeko(stream, 0, SEEK_CUR) != 0 && errno != ESPIPE)
    fail_to_write(handle, operation);
  handle->direction = direction;
}

// Opening and closing.

static void flush_all(void) {
  if (saved_terminal_descriptor >= 0)
    tcsetattr(saved_terminal_descriptor, TCSANOW, &saved_terminal);
  const char *failed = NULL;
  int cause = 0;
  for (Handle *handle = open_handles; handle; handle = handle->next_open)
    if (handle->flags & WRITABLE && fflush(handle->stream) != 0 && errno != EPIPE) {
      failed = handle->name;
      cause = errno;
    }
  errno = cause;
  if (failed)
    fail_with_errno(failed, "hFlush");
}

static Handle *attach(Handle *handle, FILE *stream, int flags) {
  if (!stream)
    fail_with_errno(handle->name, "openFile");
  handle->stream = stream;
  handle->flags = flags | (isatty(fileno(stream)) ? TERMINAL : 0) |
                  (lseek(fileno(stream), 0, SEEK_CUR) >= 0 ? SEEKABLE : 0);
  handle->buffering = handle->flags & TERMINAL ? LINE_BUFFERING : BLOCK_BUFFERING;
  handle->next_open = open_handles;
  open_handles = handle;
  corec_flush_hook = flush_all;
  return handle;
}

Handle *corec_handle_standard(int64_t descriptor) {
  static char output_buffer[STREAM_BUFFER_SIZE];
  Handle *handle = &standard_handles[descriptor];
  if (handle->flags)
    return handle;
  if (descriptor == STDIN_FILENO)
    return attach(handle, stdin, READABLE);
  if (descriptor == STDOUT_FILENO) {
    (void)setvbuf(stdout, output_buffer, _IOFBF, sizeof output_buffer);
    return attach(handle, stdout, WRITABLE);
  }
  // C's own stderr stays unbuffered, for the runtime's messages.
  attach(handle, fdopen(STDERR_FILENO, "w"), WRITABLE)->buffering = NO_BUFFERING;
  return handle;
}

// A file has one writer or any number of readers. This keeps writeFile from emptying a file that
// is still being read lazily.
static void check_lock(const char *path, const struct stat *file, int flags) {
  for (const Handle *other = open_handles; other; other = other->next_open)
    if (other->inode == file->st_ino && other->device == file->st_dev &&
        (other->flags | flags) & WRITABLE)
      fail(path, "openFile", "resource busy", "file is locked");
}

static Handle *open_descriptor(int descriptor, const char *path, Mode mode) {
  static const char *const STREAM_MODES[] = {"r", "w", "a", "r+"};
  int flags = mode == READ_MODE ? READABLE : WRITABLE | (mode == READ_WRITE_MODE ? READABLE : 0);
  struct stat file;
  if (descriptor < 0 || fstat(descriptor, &file) != 0)
    fail_with_errno(path, "openFile");
  if (S_ISDIR(file.st_mode))
    fail(path, "openFile", "inappropriate type", "is a directory");
  Handle *handle = calloc(1, sizeof *handle);
  char *name = strdup(path);
  if (!handle || !name)
    corec_out_of_memory();
  handle->name = name;
  if (S_ISREG(file.st_mode)) {
    check_lock(path, &file, flags);
    handle->device = file.st_dev;
    handle->inode = file.st_ino;
    if (mode == WRITE_MODE && ftruncate(descriptor, 0) != 0)
      fail_with_errno(path, "openFile");
  }
  return attach(handle, fdopen(descriptor, STREAM_MODES[mode]), flags);
}

Handle *corec_handle_open(int64_t mode, int64_t path_size) {
  static const int OPEN_FLAGS[] = {O_RDONLY, O_WRONLY | O_CREAT, O_WRONLY | O_CREAT | O_APPEND,
                                   O_RDWR | O_CREAT};
  const char *path = corec_text_pop(path_size);
  return open_descriptor(open(path, OPEN_FLAGS[mode] | O_NOCTTY, 0666), path, (Mode)mode);
}

// The path has XXXXXX before a suffix of the given size.
Handle *corec_handle_open_temporary(int64_t suffix_size, int64_t path_size) {
  char *path = corec_text_pop(path_size);
  return open_descriptor(mkstemps(path, (int)suffix_size), path, READ_WRITE_MODE);
}

void corec_handle_close(Handle *handle) {
  FILE *stream = handle->stream;
  if (!stream)
    return;
  if (handle->flags & WRITABLE && fflush(stream) != 0)
    fail_to_write(handle, "hClose");
  Handle **link = &open_handles;
  while (*link != handle)
    link = &(*link)->next_open;
  *link = handle->next_open;
  handle->stream = NULL;
  handle->direction = 0;
  if (fclose(stream) != 0)
    fail_with_errno(handle->name, "hClose");
}

// Output.

void corec_handle_flush(Handle *handle) {
  if (fflush(require(handle, WRITABLE, "hFlush")) != 0)
    fail_to_write(handle, "hFlush");
}

void corec_handle_commit(Handle *handle, int64_t waiting) {
  if (handle->direction != WRITABLE)
    turn(handle, WRITABLE, "hPutStr");
  size_t size = (size_t)waiting;
  bool is_eager = handle->buffering == NO_BUFFERING || handle->buffering == LINE_BUFFERING;
  if (fwrite_unlocked(corec_text_pop(waiting), 1, size, handle->stream) < size ||
      (is_eager && fflush(handle->stream) != 0))
    fail_to_write(handle, "hPutStr");
}

__attribute__((noinline)) static int64_t put(Handle *handle, int64_t waiting, uint32_t code) {
  if (code < 0x80 || handle->flags & BINARY) {
    corec_text_push_byte((unsigned char)code);
    waiting++;
  } else if (code >= 0xD800 && code < 0xE000 && code >> 7 != (RAW_BYTE_BASE + 0x80) >> 7) {
    fail(handle->name, "hPutStr", "invalid argument", "invalid character");
  } else {
    waiting += corec_text_push(code);
  }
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

static int64_t read_rest_of_character(Handle *handle, int first, const char *operation) {
  unsigned char bytes[UTF8_MAX_LENGTH + 1] = {(unsigned char)first};
  unsigned char shortest[UTF8_MAX_LENGTH];
  int length = corec_utf8_expected_length(bytes[0]);
  for (int i = 1; i < length; i++)
    bytes[i] = (unsigned char)getc_unlocked(handle->stream);
  uint32_t code = corec_utf8_char(bytes);
  if (corec_utf8_encode(code, shortest) != length || code > 0x10FFFF || code >> 11 == 0xD800 >> 11)
    fail(handle->name, operation, "invalid argument", "invalid byte sequence");
  return code;
}

static int64_t read_character(Handle *handle, const char *operation) {
  int byte = getc_unlocked(handle->stream);
  if (byte >= 0x80 && !(handle->flags & BINARY))
    return read_rest_of_character(handle, byte, operation);
  if (byte != EOF)
    return byte;
  if (ferror(handle->stream))
    fail_with_errno(handle->name, operation);
  clearerr(handle->stream); // A file may grow, and a terminal may send more.
  return END_OF_FILE;
}

int64_t corec_handle_get(Handle *handle, const char *operation) {
  if (handle->direction != READABLE)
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
    fail(handle->name, "hGetContents", "illegal operation", "delayed read on closed handle");
  int64_t code = read_character(handle, "hGetContents");
  if (code == END_OF_FILE)
    corec_handle_close(handle);
  return code;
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

void corec_handle_set_binary(Handle *handle, int64_t is_binary) {
  handle->flags = (handle->flags & ~BINARY) | (is_binary ? BINARY : 0);
}

static void set_terminal_flag(Handle *handle, tcflag_t flag, bool is_set) {
  struct termios terminal;
  if (!(handle->flags & TERMINAL) || tcgetattr(fileno(handle->stream), &terminal) != 0)
    return;
  if (saved_terminal_descriptor < 0) {
    saved_terminal = terminal;
    saved_terminal_descriptor = dup(fileno(handle->stream));
  }
  terminal.c_lflag = (terminal.c_lflag & ~flag) | (is_set ? flag : 0);
  tcsetattr(fileno(handle->stream), TCSANOW, &terminal);
}

void corec_handle_set_echo(Handle *handle, int64_t is_on) {
  require(handle, READABLE, "hSetEcho");
  set_terminal_flag(handle, ECHO, is_on);
}

int64_t corec_handle_echo(Handle *handle) {
  struct termios terminal;
  FILE *stream = require(handle, READABLE, "hGetEcho");
  return tcgetattr(fileno(stream), &terminal) == 0 && terminal.c_lflag & ECHO;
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
    fail_with_errno(handle->name, "hSeek");
  return ftello(stream);
}

void corec_handle_set_size(Handle *handle, int64_t size) {
  corec_handle_flush(handle);
  if (ftruncate(fileno(handle->stream), size) != 0)
    fail_with_errno(handle->name, "hSetFileSize");
}
