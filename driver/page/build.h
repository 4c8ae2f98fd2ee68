// One compilation, as the page's script takes it.
#ifndef DRIVER_PAGE_BUILD_H
#define DRIVER_PAGE_BUILD_H

#include "driver/options.h"
#include "driver/page/listing.h"
#include "driver/page/outline.h"
#include "driver/page/pool.h"

// Compiles the program, and appends a JSON object. Returns false after reporting an error.
//
//   passes      see history.h; the first is the frontend
//   summaries   {pass: what it does}
//   notes       [{line, kind, text, minor}], which is what --explain=all says
//   bindings    [{name, unit, uses, first, core, llvm, asm}]
//
// A row of `core` is [pooled text, source line or 0, words for what it allocates if it does]. These
// rows are numbered, from `first` on. `llvm` and `asm` have two numbers for each row, one after the
// other: its pooled text, and its row of Core or 0.
bool append_build(Text *json, Pool *pool, const Options *options, Program *program,
                  const Outline *outline, Diagnostics *diagnostics);

#endif
