// The C header that declares a program's foreign exports.
#ifndef DRIVER_HEADER_H
#define DRIVER_HEADER_H

#include "core/program.h"
#include "support/diagnostics.h"

// Tells whether the program has a function that C can call by name.
bool has_public_export(const Program *program);

// If it has, writes the header beside the object file, with ".h" for its extension. It never
// replaces a file that corec did not write. Returns false after reporting an error.
bool write_header(const Program *program, const char *object_path, Diagnostics *diagnostics);

#endif
