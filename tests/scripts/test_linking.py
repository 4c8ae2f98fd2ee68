"""C files and libraries on the command line, and the header for foreign exports."""

import shutil

from support import ROOT, CorecTest

CALLER = 'foreign import ccall "twice" twice :: Int -> Int\nmain = print (twice 21)\n'
TWICE = "long twice(long n) { return 2 * n; }\n"


class CallingC(CorecTest):
    def test_c_comes_as_source_object_or_library(self):
        self.write("main.core", CALLER)
        self.write("-c code.c", TWICE)
        self.execute("cc", "-c", "./-c code.c", "-o", "twice.o")
        self.execute("ar", "rcs", "libtwice.a", "twice.o")
        for inputs in (["--", "-c code.c"], ["twice.o"], ["libtwice.a"], ["-L.", "-ltwice"]):
            with self.subTest(inputs):
                self.corec("main.core", *inputs)
                self.assertEqual(self.execute("./main").stdout, "42\n")
        self.assertEqual(self.corec("run", "twice.o", "main.core").stdout, "42\n")

    def test_a_missing_function_is_named(self):
        self.write("main.core", CALLER)
        self.assertRegex(self.corec("main.core", status=1).stderr, "(?s)twice.*linking failed")
        self.assertEqual(self.files(), ["main.core"])


class CalledFromC(CorecTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "examples" / "from-c", self.folder, dirs_exist_ok=True)

    def test_the_example_builds_as_the_manual_says(self):
        self.corec("-c", "factorial.core")
        self.assertIn("int64_t fact(int64_t);", (self.folder / "factorial.h").read_text())
        runtime = self.corec("--print-runtime").stdout.rstrip("\n")
        self.execute("cc", "-Wall", "-Werror", "main.c", "factorial.o", runtime, "-lgmp", "-lm")
        self.assertEqual(self.execute("./a.out").stdout.splitlines(), [
            "0! = 1", "5! = 120", "10! = 3628800", "15! = 1307674368000",
            "20! = 2432902008176640000",
        ])

    def test_only_a_header_of_corecs_own_is_replaced(self):
        self.corec("-c", "factorial.core")
        self.corec("-c", "factorial.core")
        header = self.write("mine.h", "int mine;\n")
        result = self.corec("-c", "factorial.core", "-o", "mine.o", status=1)
        self.assertIn("would overwrite 'mine.h'", result.stderr)
        self.assertEqual(header.read_text(), "int mine;\n")
        self.assertNotIn("mine.o", self.files())
