"""What was written against release 0.1.0 keeps working.

Inputs/released holds explicit Core as that release printed it. Between them the files use every
primop and every function of the runtime that it could print. They are never edited, and nothing is
ever taken out of the lists here.
"""

import json
import re
import shutil
import unittest
from pathlib import Path

from support import FACT, ROOT, CorecTest, slow

RELEASED = Path(__file__).parent / "Inputs" / "released"

PASSES = """run-once unpack strict-fields specialise-dictionaries canonicalize fusion arity
split-arity specialise-functions hoist-invariants hoist propagate unbox-references demand speculate
worker-wrapper specialise-constructors cse sink lambda-lift speculate-guarded outline""".split()
WITHIN_OTHERS = ["fusion"]
RULES = """fold/constants fold/string-byte fold/tag algebra/constant-right
algebra/neutral algebra/absorbing algebra/same-operands algebra/gather-constants
int/sub-of-add int/add-of-sub int/sub-of-sub int/xor-of-xor int/add-offsets
int/sub-offsets int/div-by-shift int/mod-by-mask word/sub-of-add word/add-of-sub
word/sub-of-sub word/xor-of-xor word/add-offsets word/sub-offsets word/quot-by-shift
word/rem-by-mask convert/round-trip convert/narrow-twice case/known-literal
case/known-constructor case/evaluated case/rebuilt case/equals-literal case/invertible
case/tag""".split()

FLAGS = [
    "-O0", "-O1", "-O", "-O3", "-fno-worker-wrapper -fworker-wrapper", "-fno-llvm-opt",
    "-march=native", "--lint --debug-runtime -v --time-passes", "--trace-rewrites --dump-diff",
    "--dump-after=all --only fact", "--explain=text --profile-alloc", "-x source -I. -L. -lm",
    "-O0 --entry fact --check-library",
]

SUM = """\
total :: Int -> Int -> Int
total 0 kept = if kept > 100 then 0 else kept
total n kept = if n < 0 then 0 else total (n - 1) (kept * n)
main = getLine >>= \\line -> print (total (read line) (length line))
"""
GROWS = "deep n = if n == 0 then 0 else 1 + deep (n - 1 :: Int) `div` 1 :: Int\n"
HOARDS = "hoard n = let xs = [1 .. n :: Int] in sum xs + length (reverse xs)\n"

# An export for each type that could cross, with the C type that the header gave it.
C_TYPES = {
    "Int": "int64_t", "Int8": "int8_t", "Int16": "int16_t", "Int32": "int32_t", "Int64": "int64_t",
    "Word": "uint64_t", "Word8": "uint8_t", "Word16": "uint16_t", "Word32": "uint32_t",
    "Word64": "uint64_t", "Char": "uint32_t", "Double": "double", "Float": "float",
    "Bool": "uint8_t",
}
EXPORTS = "import Data.Int\nimport Data.Word\n" + "".join(
    f"foreign export ccall next{name} :: {name} -> {name}\nnext{name} x = succ (x :: {name})\n"
    for name in C_TYPES)
CALLER = '#include "next.h"\n{prototypes}int main(void) {{ return {count}; }}\n'.format(
    prototypes="".join(f"{each} next{name}({each});\n" for name, each in C_TYPES.items()),
    count=" + ".join(f"(next{name}(0) == 1)" for name in C_TYPES))


class PrintedCore(CorecTest):
    def check(self, path: Path, level: str) -> None:
        directives = dict(re.findall(r"(?m)^-- (args|exit|stderr): (.*)", path.read_text("utf-8")))
        given = path.with_suffix(".stdin")
        result = self.corec("run", level, path, *directives.get("args", "").split(),
                            input=given.read_bytes().decode() if given.exists() else "",
                            status=int(directives.get("exit", 0)))
        self.assertEqual(result.stdout, path.with_suffix(".stdout").read_text("utf-8"))
        self.assertIn(directives.get("stderr", ""), result.stderr)

    def check_each(self, level: str) -> None:
        paths = sorted(RELEASED.glob("*.core"))
        self.assertEqual(len(paths), 8)
        for path in paths:
            with self.subTest(path.name):
                self.check(path, level)

    def test_each_file_compiles_and_does_what_it_did(self) -> None:
        self.check_each("-O0")

    @slow
    def test_each_file_does_the_same_when_it_is_optimised(self) -> None:
        self.check_each("-O2")


class Interface(CorecTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("fact.core", FACT)

    def assert_members(self, found: dict, names: str) -> None:
        self.assertLessEqual(set(names.split()), set(found))

    def test_flags(self) -> None:
        alone = ",".join(name for name in PASSES if name not in WITHIN_OTHERS)
        for flags in [*FLAGS, " ".join(f"-fno-{name}" for name in PASSES),
                      f"--passes={alone} --dump-after={alone},prepare",
                      " ".join(f"--disable-rule={name}" for name in RULES)]:
            with self.subTest(flags):
                self.corec(*flags.split(), "fact.core")
                self.assertEqual(self.execute("./fact", "5").stdout, "120\n")
        for flags, output in [("-c", "fact.o"), ("-S", "fact.s"), ("-S -emit-llvm", "fact.ll"),
                              ("--emit=obj -oa", "a"), ("--emit asm -ob", "b"),
                              ("--emit=llvm -oc", "c"), ("--emit=core -od", "d")]:
            self.corec("-O0", *flags.split(), "fact.core")
            self.assertIn(output, self.files())
        for question in ["--version", "-h", "--help", "--list-passes", "--list-rules"]:
            self.assertTrue(self.corec(question).stdout)
        self.assertEqual(self.corec("run", "/dev/stdin", "5", input=FACT).stdout, "120\n")

    def test_modules_that_could_be_imported_together(self) -> None:
        self.write("both.core", "import Data.Monoid\nimport GHC.Exts\n"
                                "main = print (getAny (mempty :: Any))\n")
        self.assertEqual(self.corec("run", "-O0", "both.core").stdout, "False\n")

    def test_environment_variables(self) -> None:
        unlinked = self.corec("fact.core", env={"COREC_CC": "absent"}, status=1)
        self.assertIn("'absent'", unlinked.stderr)
        for name, text, limit in [("deep", GROWS, "COREC_MAX_STACK"),
                                  ("hoard", HOARDS, "COREC_MAX_HEAP")]:
            self.corec("-O0", self.write(f"{name}.core", text))
            self.execute(f"./{name}", "1000000")
            failed = self.execute(f"./{name}", "1000000", env={limit: "4M"}, status=2)
            self.assertIn(limit, failed.stderr)
        self.assertIn("allocated", self.execute("./deep", "1", env={"COREC_STATS": "1"}).stderr)
        self.assert_members(
            json.loads(self.execute("./deep", "1", env={"COREC_STATS": "json"}).stderr),
            "allocated_bytes copied_bytes max_live_bytes max_rss_bytes collections "
            "major_collections gc_seconds cpu_seconds")

    def test_json_of_bench(self) -> None:
        report = json.loads(self.corec("bench", "--json", "--runs", "1", "--variant", "-O0",
                                       "fact.core", "--", "5").stdout)
        self.assert_members(report, "file arguments runs builds")
        self.assertEqual([build["name"] for build in report["builds"]], ["boxed", "unboxed", "-O0"])
        self.assert_members(
            report["builds"][0],
            "name flags cpu_seconds wall_seconds gc_seconds allocated_bytes collections "
            "peak_memory_bytes cpu_seconds_by_run cpu_seconds_deviation time_ratio too_short "
            "compile_seconds executable_bytes")

    def test_json_of_explain(self) -> None:
        report = json.loads(self.corec("-S", "--explain=json", self.write("sum.core", SUM)).stdout)
        self.assertEqual(report["version"], 1)
        [total] = [each for each in report["functions"] if each["name"] == "total"]
        self.assert_members(total, "name position outcome code arguments result")
        self.assert_members(total["code"][0], "name kind type")
        self.assertEqual(total["position"], {"file": str(self.folder / "sum.core"), "line": 2,
                                             "column": 1})
        self.assertEqual(total["arguments"][0]["outcome"], "unboxed")
        for value in total["arguments"]:
            self.assert_members(value, "name position outcome fields")
            if value["outcome"] == "boxed":
                self.assert_members(value, "reason message cause advice")

    def test_c_interface(self) -> None:
        shutil.copytree(ROOT / "examples" / "from-c", self.folder, dirs_exist_ok=True)
        self.corec("-c", "factorial.core")
        self.assertIn("int64_t fact(int64_t);", (self.folder / "factorial.h").read_text())
        runtime = self.corec("--print-runtime").stdout.rstrip("\n")
        self.execute("cc", "main.c", "factorial.o", runtime, "-lgmp", "-lm")
        self.assertIn("20! = 2432902008176640000", self.execute("./a.out").stdout)

    def test_c_types_of_exports(self) -> None:
        self.corec("-O0", "-c", self.write("next.core", EXPORTS))
        runtime = self.corec("--print-runtime").stdout.rstrip("\n")
        self.execute("cc", self.write("main.c", CALLER), "next.o", runtime, "-lgmp", "-lm")
        self.execute("./a.out", status=len(C_TYPES))


if __name__ == "__main__":
    unittest.main()
