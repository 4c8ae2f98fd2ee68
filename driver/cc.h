// The system's C compiler, which preprocesses, compiles the user's C files, and links.
#ifndef DRIVER_CC_H
#define DRIVER_CC_H

#include "driver/options.h"
#include "driver/process.h"

// Starts a command with the compiler that the options and COREC_CC choose.
Process c_compiler(Arena *arena, const Options *options);

// Returns the processor family that the program is for, such as "x86_64".
Name target_architecture(const Options *options);

// Tells whether that is not this machine's.
bool is_cross_compiling(const Options *options);

// Appends the command line's -I, -D, -U and -w.
void add_preprocessor_flags(Process *cc, const Options *options);

#endif
