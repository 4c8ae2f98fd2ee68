#include "driver/files.h"
#include "driver/cleanup.h"
#include "driver/paths.h"
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

Bytes text_bytes(const Text *text) {
  return (Bytes){text_string(text), text->length};
}

bool read_whole_file(Arena *arena, const char *path, Bytes *contents, Diagnostics *diagnostics) {
  Text text = {.arena = arena};
  char block[1 << 16];
  int file = open(path, O_RDONLY | O_CLOEXEC);
  ssize_t count = -1;
  while (file >= 0 && (count = read(file, block, sizeof block)) > 0)
    text_append_bytes(&text, block, (size_t)count);
  if (count < 0)
    report_error(diagnostics, (Span){0}, "cannot read '%s': %s", path, strerror(errno));
  if (file >= 0)
    close(file);
  *contents = text_bytes(&text);
  return count == 0;
}

bool file_starts_with(const char *path, const char *prefix) {
  FILE *file = fopen(path, "re");
  if (!file)
    return false;
  while (*prefix && getc(file) == (unsigned char)*prefix)
    prefix++;
  fclose(file);
  return !*prefix;
}

bool write_all(int file, Bytes contents) {
  for (size_t done = 0; done < contents.length;) {
    ssize_t count = write(file, contents.bytes + done, contents.length - done);
    if (count < 0)
      return false;
    done += (size_t)count;
  }
  return true;
}

// Closes the file in any case.
static bool write_and_close(int file, Bytes contents) {
  if (file < 0)
    return false;
  bool written = write_all(file, contents);
  int error = errno;
  bool closed = close(file) == 0;
  if (!written)
    errno = error;
  return written && closed;
}

static mode_t permissions_for(FileKind kind) {
  mode_t mask = umask(0);
  umask(mask);
  return (kind == FILE_EXECUTABLE ? 0777 : 0666) & ~mask;
}

// A symbolic link keeps pointing where it did, and its target is replaced.
static bool replace_file(Arena *arena, const char *path, Bytes contents, FileKind kind) {
  char resolved[PATH_MAX];
  const char *target = realpath(path, resolved) ? resolved : path;
  char *temporary = arena_format(arena, "%s.corec-XXXXXX", path_folder(arena, target));
  return write_and_close(create_temporary_file(temporary), contents) &&
         chmod(temporary, permissions_for(kind)) == 0 && rename(temporary, target) == 0;
}

static bool is_standard_output(const char *path) {
  return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
}

bool is_ordinary_output(const char *path) {
  struct stat status;
  return !is_standard_output(path) && (stat(path, &status) != 0 || S_ISREG(status.st_mode));
}

bool write_output(Arena *arena, const char *path, Bytes contents, FileKind kind,
                  Diagnostics *diagnostics) {
  if (is_standard_output(path)) {
    if (fflush(stdout) == 0 && write_all(STDOUT_FILENO, contents))
      return true;
    report_error(diagnostics, (Span){0}, "cannot write to standard output: %s", strerror(errno));
    return false;
  }
  if (is_ordinary_output(path) ? replace_file(arena, path, contents, kind)
                               : write_and_close(open(path, O_WRONLY | O_CLOEXEC), contents))
    return true;
  report_error(diagnostics, (Span){0}, "cannot write '%s': %s", path, strerror(errno));
  return false;
}

bool is_same_file(const char *left, const char *right) {
  struct stat first, second;
  return stat(left, &first) == 0 && stat(right, &second) == 0 && S_ISREG(first.st_mode) &&
         first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}
