// What the library asks about the program's surroundings: arguments, environment and memory.
#include "runtime/heap.h"
#include "runtime/text.h"
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The contents of a byte array follow its length.
int64_t corec_byte_array_size(const int64_t *contents) {
  return contents[ARRAY_LENGTH - ARRAY_ELEMENTS];
}

// These two return null past the last one.
const char *corec_argument(int64_t index) {
  return index < corec_argument_count ? corec_arguments[index] : NULL;
}

const char *corec_environment_entry(int64_t index) {
  return environ[index];
}

// Takes NAME=VALUE to set a variable, and NAME alone to remove it.
void corec_environment_change(int64_t size) {
  char *value = corec_text_pop(size);
  const char *name = strsep(&value, "=");
  if ((value ? setenv(name, value, 1) : unsetenv(name)) != 0)
    corec_fail(corec_format("setEnv: invalid argument (%s)", strerror(errno)));
}

const char *corec_executable_path(void) {
  static char path[PATH_MAX];
  if (readlink("/proc/self/exe", path, sizeof path - 1) < 0)
    corec_fail(corec_format("getExecutablePath: %s", strerror(errno)));
  return path;
}

// Up to the last collection.
int64_t corec_allocated_bytes(void) {
  return (int64_t)corec_statistics.allocated_bytes;
}
