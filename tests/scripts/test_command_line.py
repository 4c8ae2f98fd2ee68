"""Options: what each one selects, and the message for each faulty command line."""

import re
import shutil
import subprocess

from support import COREC, FACT, ROOT, CorecTest

FACT_20 = "2432902008176640000\n"

FAULTY = [
    ([], "no program was given"),
    (["run"], "no program was given"),
    (["--frobnicate"], "unknown option '--frobnicate'"),
    (["--lin", "a.core"], "did you mean '--lint'"),
    (["--explian", "a.core"], "did you mean '--explain'"),
    (["bench", "-"], "needs the program in a file"),
    (["a.core", "-MF", "a.d"], "need '-MD'"),
    (["a.core", "-MF"], "'-MF' needs a value"),
    (["--emit=html", "-"], "needs the program in a file"),
    (["a.core", "-j0"], "-j takes a number"),
    (["a.core", "-shared", "-static"], "cannot be combined"),
    (["run", "--target=riscv64-linux-gnu", "a.core"], "cannot run on this machine"),
    (["--lint=yes", "a.core"], "'--lint' takes no value"),
    (["-lint", "-z", "a.core"], "unknown option '-z'"),
    (["-dash.core"], "write './-dash.core'"),
    (["a.core", "-o"], "'-o' needs a value"),
    (["a.core", "--entry="], "'--entry=' needs a value"),
    ([""], "a file name is empty"),
    (["a.core", "-O7"], "use -O0, -O1 or -O2"),
    (["a.core", "--emit=wasm"], "not 'wasm'"),
    (["a.core", "-x", "lisp"], "not 'lisp'"),
    (["a.core", "--explain=xml"], "not 'xml'"),
    (["a.core", "-fno-such-pass"], "no pass named 'such-pass'"),
    (["a.core", "-fno-prepare"], "cannot be switched off"),
    (["a.core", "--passes=canonicalize,nope"], "no pass named 'nope'"),
    (["a.core", "--dump-after=nope"], "no pass named 'nope'"),
    (["a.core", "-emit-llvm"], "needs '-S'"),
    (["a.core", "-mavx"], "unknown option '-mavx'"),
    (["a.core", "--only", "f"], "add --emit=core"),
    (["a.core", "b.core"], "name one file"),
    (["a.core", "-c", "x.c"], "'x.c' would be unused"),
    (["a.core", "--ghc"], "belongs to 'corec bench'"),
    (["run", "-o", "x", "a.core"], "keeps no output"),
    (["check-rules", "--via-ghc", "a.core"], "keeps no rules"),
    (["bench", "a.core", "10"], "go after '--'"),
    (["bench", "a.core", "--runs", "0"], "--runs takes a number"),
    (["bench", "a.core", "--runs", "3x"], "--runs takes a number"),
]


class Faults(CorecTest):
    def test_a_faulty_command_line_gets_one_message_and_status_2(self):
        for arguments, message in FAULTY:
            with self.subTest(arguments):
                result = self.corec(*arguments, status=2)
                self.assertIn(message, result.stderr)
                self.assertRegex(result.stderr, r"\Acorec: error: .*\n\Z")
                self.assertEqual((result.stdout, self.files()), ("", []))

    def test_an_unknown_rule_is_a_fault_of_the_command_line(self):
        self.write("fact.core", FACT)
        result = self.corec("fact.core", "--disable-rule=nope", status=2)
        self.assertIn("no rule named 'nope'", result.stderr)

    def test_a_faulty_file_gets_one_message_and_leaves_nothing(self):
        self.write("syntax.core", "main = print (1 +\n")
        self.write("types.core", "main :: IO ()\nmain = putStrLn True\n")
        self.write("fact.core", FACT)
        before = self.files()
        for arguments, message in [
            (["missing.core"], "missing.core"),
            (["syntax.core"], "syntax.core:"),
            (["types.core"], "types.core:2:17: error:"),
            (["fact.core", "missing.c"], "cannot read 'missing.c'"),
            (["fact.core", "--entry", "nope"], "nope"),
            (["fact.core", "-march=nope"], "nope"),
            (["fact.core", "--emit=core", "--only", "nope"], "nope"),
        ]:
            with self.subTest(arguments):
                result = self.corec(*arguments, status=1)
                self.assertIn(message, result.stderr)
                self.assertEqual(result.stderr.count("error:"), 1)
                self.assertEqual(self.files(), before)


class Language(CorecTest):
    def test_extensions_and_warnings(self):
        self.write("f.hs", "import GHC.Exts\nf :: Int -> Int\nf (I# 0#) = 1\n")
        flags = ["-O0", "--emit=core", "f.hs"]
        self.corec(*flags, status=1)
        self.assertIn("I# ", self.corec(*flags, "-fglasgow-exts").stdout)
        flags.append("-XMagicHash")
        self.assertEqual(self.corec(*flags, "-Werror").stderr, "")
        self.assertIn("f.hs:3:1: warning", self.corec(*flags, "-Wall").stderr)
        self.assertEqual(self.corec(*flags, "-Wall", "-Werror", "-w").stderr, "")
        self.assertEqual(self.corec(*flags, "-Wall", "-Werror", status=1).stdout, "")
        self.assertIn("warning: '-Wtabs' is ignored", self.corec(*flags, "-Wtabs").stderr)
        self.assertIn("ApplicativeDo is ignored", self.corec(*flags, "-XApplicativeDo").stderr)
        self.assertIn("'MagicHash'?", self.corec(*flags, "-XMagicHsh", status=1).stderr)


class Answers(CorecTest):
    def test_version(self):
        self.assertRegex(self.corec("--version").stdout, r"\Acorec \d+\.\d+\.\d+ \(LLVM \d+\.")

    def test_help_man_page_and_manual_name_every_long_option(self):
        table = (ROOT / "driver" / "option_table.c").read_text()
        options = re.findall(r'\{"(--[a-z-]+|-[a-zA-Z]{2,})", \w+_argument', table)
        options = [each for each in options if each not in ("-fpic", "-fpie", "-fPIE")]
        self.assertGreater(len(options), 20)
        texts = {
            "--help": self.corec("--help").stdout,
            "man page": (ROOT / "docs" / "corec.1").read_text().replace("\\-", "-"),
            "manual": (ROOT / "docs" / "command-line.md").read_text("utf-8"),
        }
        for name, text in texts.items():
            self.assertEqual([each for each in options if each not in text], [], name)

    def test_every_listed_optional_pass_has_a_switch(self):
        lines = self.corec("--list-passes").stdout.splitlines()
        optional = [line.split()[0] for line in lines if not line.endswith("(required)")]
        self.assertIn("worker-wrapper", optional)
        self.write("fact.core", FACT)
        switches = [f"-fno-{name}" for name in optional]
        self.assertEqual(self.corec("run", *switches, "fact.core", "20").stdout, FACT_20)

    def test_rules_are_listed_with_those_of_a_file(self):
        self.write("f.core", '{-# RULES "mine" forall x. f (f x) = x #-}\nf x = not x')
        self.assertIn("int/", self.corec("--list-rules").stdout)
        self.assertIn("mine", self.corec("--list-rules", "f.core").stdout)

    def test_a_full_disk_is_an_error(self):
        with open("/dev/full", "w") as full:
            self.assertIn("No space left", self.corec("--help", stdout=full, status=1).stderr)


class Kinds(CorecTest):
    def setUp(self):
        super().setUp()
        self.write("source/fact.core", FACT)

    def test_the_executable_is_named_after_the_file(self):
        self.corec("source/fact.core")
        self.assertEqual(self.execute("./fact", "20").stdout, FACT_20)
        for arguments in (["abc"], [], ["1", "2"]):
            result = self.execute("./fact", *arguments, status=None)
            self.assertGreater(result.returncode, 0)
            self.assertEqual(result.stdout, "")
            self.assertIn("fact", result.stderr)

    def test_each_kind_of_output_has_its_name_and_clangs_spelling(self):
        for long, short, name, mark in [
            ("--emit=llvm", ["-S", "-emit-llvm"], "fact.ll", b"define "),
            ("--emit=asm", ["-S"], "fact.s", b".text"),
            ("--emit=obj", ["-c"], "fact.o", b"\x7fELF"),
        ]:
            with self.subTest(long):
                self.corec("source/fact.core", *short)
                self.corec("source/fact.core", long, "-o", "other")
                self.assertIn(mark, (self.folder / name).read_bytes())
                self.assertEqual(*((self.folder / each).read_bytes() for each in (name, "other")))

    def test_core_goes_to_standard_output_and_the_last_switch_wins(self):
        def core(*flags):
            return self.corec("--emit=core", *flags, "source/fact.core").stdout

        self.assertIn("$wfact :: Int# -> Int#", core())
        self.assertNotIn("$wfact", core("-fno-worker-wrapper"))
        self.assertNotIn("$wfact", core("-O2", "-O0"))
        self.assertEqual(core("-fno-worker-wrapper", "-fworker-wrapper", "-O3"), core())
        self.assertEqual(self.files(), ["source", "source/fact.core"])

    def test_imports_are_found_on_the_path(self):
        self.write("elsewhere/Seven.hs", "module Seven where\nseven :: Int\nseven = 7\n")
        self.write("main.core", "import Seven\nmain = print seven\n")
        self.corec("main.core", status=1)
        self.assertEqual(self.corec("run", "-I", "elsewhere", "main.core").stdout, "7\n")

    def test_times_are_listed_by_stage(self):
        table = self.corec("--time-passes", "source/fact.core").stderr
        for stage in ("frontend", "canonicalize", "worker-wrapper", "codegen", "link", "total"):
            self.assertRegex(table, rf"(?m)^{stage} .*\d\.\d")

    def test_a_dump_is_a_whole_program(self):
        dump = self.corec("--dump-after=prepare", "-c", "source/fact.core").stderr
        self.assertEqual(re.findall("(?m)^-- after .*", dump), ["-- after prepare"])
        self.write("dump.core", dump)
        self.assertEqual(self.corec("run", "dump.core", "20").stdout, FACT_20)

    def test_applying_each_diff_gives_the_next_dump(self):
        if not shutil.which("patch"):
            self.skipTest("patch is not installed")
        command = ["-c", "--only", "fact", "source/fact.core"]
        dumps = re.split("(?m)^-- after .*\n", self.corec("--dump-after=all", *command).stderr)[1:]
        diffs = re.split("(?m)^(?=--- before )", self.corec("--dump-diff", *command).stderr)[1:]
        states = [dump for dump, last in zip(dumps, [None, *dumps]) if dump != last]
        self.assertGreater(len(states), 2)
        self.assertIn(len(diffs) - len(states), (-1, 0))  # The first pass may change nothing.
        for before, diff, after in zip(states, diffs[1 - len(states):], states[1:]):
            path = self.write("state", before[:-1])
            self.execute("patch", "--fuzz=0", path, input=diff)
            self.assertEqual(path.read_text(), after[:-1])


class Run(CorecTest):
    def test_the_program_gets_its_arguments_input_and_status(self):
        self.write("echo.core", (
            "import System.Environment\nimport System.Exit\n"
            "main = getProgName >>= putStrLn >> getArgs >>= print >> getLine >>= putStrLn\n"
            "  >> exitWith (ExitFailure 7)\n"
        ))
        for separator in ([], ["--"]):
            result = self.corec(
                "run", "-O0", "echo.core", *separator, "-O1", "a b", "", "--help",
                input="line\n", status=7, env={"TMPDIR": str(self.folder)},
            )
            self.assertEqual(result.stdout, 'echo\n["-O1","a b","","--help"]\nline\n')
        self.assertEqual(self.files(), ["echo.core"])

    def test_the_program_can_be_interrupted(self):
        self.write("wait.core", 'import System.IO\nmain = print 1 >> hFlush stdout >> getLine')
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen([COREC, "run", "wait.core"], cwd=self.folder, **pipes) as child:
            self.assertEqual(child.stdout.readline(), b"1\n")
            child.terminate()
            self.assertEqual(child.wait(60), -15)
