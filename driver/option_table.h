// What each option does: the part of the command line's parser that grows with every new one.
#ifndef DRIVER_OPTION_TABLE_H
#define DRIVER_OPTION_TABLE_H

#include "driver/options.h"

typedef struct {
  Arena *arena;
  Options *options;
  Diagnostics *diagnostics;
  Command subcommand; // What the first word asked for; --help and its like override it.
  const char *word;   // The option being read, as it was typed.
} CommandLine;

typedef enum { FOR_ANY_COMMAND, FOR_OUTPUT, FOR_BENCH } OptionScope;

typedef struct {
  const char *spelling; // "--lint", "-o", or one of clang's words with one dash, such as "-static".
  int argument;         // getopt's no_argument, required_argument or optional_argument.
  bool (*read)(CommandLine *line, void *field, const char *value); // False after an error.
  size_t field;                                                    // An offset in Options.
  OptionScope scope;
} OptionRow;

extern const OptionRow OPTION_TABLE[];
extern const size_t OPTION_COUNT;

// Returns the extension of a kind of output's default file, or null if it goes to standard output.
const char *emit_extension(Emit emit);

// Each reports a fault in the command line, and returns false.
bool refuse_command(CommandLine *line, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
bool refuse_unknown_option(CommandLine *line);

#endif
