// --emit=html: one page that shows a whole compilation. docs/page.md describes it.
#ifndef DRIVER_PAGE_PAGE_H
#define DRIVER_PAGE_PAGE_H

#include "driver/options.h"

// Compiles a program that no pass has changed yet, and a second copy of it with worker/wrapper
// switched the other way. Returns false after reporting an error.
bool make_page(Arena *arena, const Options *options, Program *program, Diagnostics *diagnostics,
               Bytes *page);

#endif
