// Where modules' files are, and what to say when there is none.
#ifndef FRONTEND_SOURCE_LOCATE_H
#define FRONTEND_SOURCE_LOCATE_H

#include "frontend/frontend.h"

typedef VECTOR(Name) NameVector;

// Returns the path of A/B.core, A/B.hs or A/B.lhs in the folder for the module A.B, or null.
const char *find_module_file(Arena *arena, const char *folder, Name module);

// Returns the folder that a file is in; "" is the current one.
const char *folder_of(Arena *arena, const char *path);

// Returns the folder from which a file's imports are found: its own, or A/ for a file A/B/C.hs that
// holds the module B.C.
const char *hierarchy_root(Arena *arena, const char *path, Name module);

// Tells whether two paths lead to one folder.
bool same_folder(const char *left, const char *right);

// Lists, in order, the modules in a folder and in those of its subfolders that can hold any.
NameVector modules_in_folder(Arena *arena, const char *folder);

// Reports an import, in a file in `folder`, that found nothing: with the module that was probably
// meant, or the name of the feature that it belongs to.
void report_missing_module(const FrontendOptions *options, const char *folder, Name module,
                           Span span, Diagnostics *diagnostics);

#endif
