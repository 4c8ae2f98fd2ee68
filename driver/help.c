#include "driver/help.h"
#include "codegen/codegen.h"
#include "passes/pipeline.h"

static const char HELP[] =
    "usage: corec [OPTIONS] FILE [x.c x.o -lfoo]      compile\n"
    "       corec run [OPTIONS] FILE [ARGS]           compile and run\n"
    "       corec bench [OPTIONS] FILE [-- ARGS]      time the boxed and unboxed builds\n"
    "       corec check-rules [OPTIONS] FILE          test RULES on generated values\n"
    "\n"
    "FILE is Haskell source or explicit Core. Without a main, its entry function is\n"
    "applied to the program's arguments and the result is printed. The FILE - is\n"
    "standard input, and several of GHC's dumps may be given together.\n"
    "\n"
    "Input and output:\n"
    "  -o OUT                 write to OUT, or to standard output if it is -\n"
    "  --emit=KIND            core, llvm, asm, obj, html or exe (the default)\n"
    "  -c, -S, -S -emit-llvm  the same as --emit=obj, asm and llvm\n"
    "  -x source|core         the notation, if the content should not decide\n"
    "  -I DIR                 also look for imports and included files in DIR\n"
    "  --entry NAME           run this function instead of main\n"
    "  -MD, -MMD              write a rule for Make, with or without the library's files\n"
    "  -MF FILE, -MT TARGET   where the rule goes, and its target; -MP adds empty rules\n"
    "\n"
    "The language:\n"
    "  -XEXTENSION            as a LANGUAGE pragma in each of your modules\n"
    "  -cpp                   run the C preprocessor on each of them\n"
    "  -D NAME[=VALUE]        define a macro; -U NAME removes one\n"
    "  -Wall, -w, -Werror     give all warnings, or none; fail if there is one\n"
    "  --via-ghc              have the installed GHC check and desugar the program\n"
    "\n"
    "Code and linking:\n"
    "  -l NAME, -L DIR        link a C library; look for libraries in DIR\n"
    "  -Wl,OPTIONS            pass options to the linker\n"
    "  -shared, -static       make a shared library, or an executable that loads none\n"
    "  -fPIC                  position-independent code, in C files too\n"
    "  -g                     add line tables for debuggers and profilers\n"
    "  -j N                   generate code on N threads; the default is one a processor\n"
    "  --target=TRIPLE        compile for aarch64-linux-gnu or x86_64-linux-gnu\n"
    "\n"
    "Optimisation:\n"
    "  -O0, -O1, -O2          how hard to try; the default is -O2\n"
    "  -fno-worker-wrapper    keep arguments and results boxed\n"
    "  -fno-PASS              skip any optional pass\n"
    "  -fno-llvm-opt          skip LLVM's own passes\n"
    "  -march=CPU             use the instructions of CPU, or of this one if native\n"
    "  --passes=A,B           run just these optional passes\n"
    "  --disable-rule=NAME    never apply this pattern or rule\n"
    "\n"
    "Seeing what happens:\n"
    "  --explain[=all|json]   say what was unboxed, and why the rest was not\n"
    "  --profile-alloc        make the program report what it allocated, by line\n"
    "  --profile-heap[=SVG]   make it report what is alive at its peak, and draw a chart\n"
    "  --dump-after=PASS|all  print the program after a pass\n"
    "  --dump-diff            print what each pass changed in your functions\n"
    "  --only NAME            cut Core, LLVM IR or assembly down to the functions named\n"
    "  --trace-rewrites       print each rewrite, and why a rule never fired\n"
    "  --time-passes          print how long each stage took\n"
    "  --check-library        also check the parts of the library that are not used\n"
    "  --lint                 check Core after each pass\n"
    "  --debug-runtime        link the runtime that checks the heap\n"
    "  -v                     print the commands that corec runs\n"
    "\n"
    "corec bench:\n"
    "  --ghc                  add the build of ghc -O2\n"
    "  --variant \"FLAGS\"      add a build with these flags\n"
    "  --runs N               run each build N times; the default is 5\n"
    "  --json                 print JSON instead of a table\n"
    "\n"
    "About corec:\n"
    "  --list-passes          list the passes\n"
    "  --list-rules           list the patterns, and the rules of FILE if one is given\n"
    "  --print-runtime        print the path of the runtime, for C programs to link\n"
    "  --version, -h, --help\n"
    "\n"
    "Compiled programs read COREC_STATS=1|json, COREC_MAX_HEAP and COREC_MAX_STACK.\n";

void append_help(Text *text) {
  text_append(text, HELP);
}

void append_version(Text *text) {
  text_format(text, "corec %s (LLVM %s)\n", COREC_VERSION, codegen_llvm_version());
}

void append_pass_list(Text *text) {
  for (size_t i = 0; i < PASS_COUNT; i++) {
    const Pass *pass = &PASSES[i];
    const char *remark = pass->required ? " (required)" : pass->run ? "" : " (within other passes)";
    text_format(text, "%-24s %s%s\n", pass->name, pass->summary, remark);
  }
}
