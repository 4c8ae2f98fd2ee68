// GHC's build of the program under test.
#include "driver/ghc.h"
#include "driver/bench/steps.h"
#include "driver/files.h"
#include <string.h>

// GHC needs a main, so a file that has only an entry function gets one that does what corec does:
// it reads the arguments and prints the result. Since it is appended, it can import nothing, and
// takes the arguments from a file.
static const char ENTRY_CALLER[] =
    "class CorecEntry a where corecEnter :: a -> [String] -> IO ()\n"
    "instance (Read a, CorecEntry b) => CorecEntry (a -> b) where\n"
    "  corecEnter f (word : rest) = corecEnter (f (Prelude.read word)) rest\n"
    "instance {-# OVERLAPPABLE #-} Show a => CorecEntry a where\n"
    "  corecEnter result _ = Prelude.print result\n";

static bool write_bench_file(Bench *bench, const char *path, const Text *text) {
  return write_output(bench->arena, path, text_bytes(text), FILE_PLAIN, bench->diagnostics);
}

static bool write_arguments(Bench *bench, const char *path) {
  Text text = {.arena = bench->arena};
  for (size_t i = 0; i < bench->arguments.count; i++)
    text_format(&text, "%s\n", bench->arguments.items[i]);
  return write_bench_file(bench, path, &text);
}

// Returns the name in a line "module NAME", or Main if no line starts so.
static const char *module_name(Arena *arena, const char *source) {
  static const char KEYWORD[] = "\nmodule ";
  const char *header = strstr(arena_format(arena, "\n%s", source), KEYWORD);
  if (!header)
    return "Main";
  const char *name = header + strlen(KEYWORD) + strspn(header + strlen(KEYWORD), " ");
  return arena_format(arena, "%.*s", (int)strcspn(name, " (\t\r\n"), name);
}

// Adds a copy of the source that has a main.
static bool add_completed_source(Process *ghc, Bench *bench) {
  const char *copy = bench_file(bench, "Entry.hs");
  const char *arguments = bench_file(bench, "arguments");
  Bytes source;
  if (!read_whole_file(bench->arena, bench->options->frontend.path, &source, bench->diagnostics))
    return false;
  Text text = {.arena = bench->arena};
  text_format(&text, "%s\n%scorecMain = Prelude.readFile \"", source.bytes, ENTRY_CALLER);
  for (const char *byte = arguments; *byte; byte++)
    text_format(&text, "%s%c", *byte == '"' || *byte == '\\' ? "\\" : "", *byte);
  text_format(&text, "\" Prelude.>>= \\text -> corecEnter (%s) (Prelude.lines text)\n",
              bench->program->entry);

  process_add_words(ghc, "-XFlexibleInstances -XUndecidableInstances -main-is");
  process_add(ghc,
              arena_format(bench->arena, "%s.corecMain", module_name(bench->arena, source.bytes)));
  process_add(ghc, copy);
  return write_bench_file(bench, copy, &text) && write_arguments(bench, arguments);
}

bool add_ghc_command(Process *ghc, Bench *bench, const Build *build) {
  const Options *options = bench->options;
  ghc->advice = "install GHC, or leave out --ghc";
  add_ghc_program(ghc);
  process_add_words(ghc, "-v0 -w -rtsopts=ignore"); // Leaves +RTS to the program; reads GHCRTS.
  process_add_words(ghc, build->flags);
  add_ghc_options(ghc, options, bench_file(bench, "ghc"));
  process_add(ghc, "-o");
  process_add(ghc, build->executable);
  process_add_all(ghc, options->link_files);
  process_add_all(ghc, options->link_flags);
  if (bench->program->entry)
    return add_completed_source(ghc, bench);
  add_ghc_source(ghc, options->frontend.path);
  return true;
}
