"""corec bench. Nothing here depends on how long a run takes."""

import json
import os
import pty
import shutil
import signal
import subprocess
import time
import unittest

from support import COREC, FACT, ROOT, CorecTest


class Bench(CorecTest):
    def bench(self, *arguments, **options):
        """Runs it, and checks that it cleans up."""
        before = self.files()
        result = self.corec("bench", *arguments, env={"TMPDIR": str(self.folder)}, **options)
        self.assertEqual(self.files(), before)
        return result

    def builds(self, *arguments, **options):
        report = json.loads(self.bench("--json", *arguments, **options).stdout)
        return {build["name"]: build for build in report["builds"]}

    def test_the_example_prints_a_table_with_the_files_own_arguments(self):
        result = self.bench(ROOT / "examples" / "fact.core", "--runs", "2")
        self.assertIn("fact.core 10000000: medians of 2 runs; all outputs agree", result.stdout)
        self.assertRegex(result.stdout, r"(?m)^boxed +[█-▏]+ +[\d.]+ m?s ± *\d+% +\d+ MB +\d+ ")
        self.assertRegex(result.stdout, r"(?m)^unboxed +[█-▏]+ .* [\d.]+ k?B +0 +0 ms ")
        self.assertRegex(result.stdout, r"boxed against unboxed: [\d.]+x the time, ")
        self.assertEqual(result.stderr, "")

    def test_json_has_every_build_and_survives_an_odd_name(self):
        name = b'a "b"\\\xff.core'
        self.write(os.fsdecode(name), FACT)
        variant = "-O0 '-fno-llvm-opt'"
        output = self.bench(name, "--json", "--runs=3", "--variant", variant, "--", "100000").stdout
        report = json.loads(output)
        self.assertEqual((report["file"], report["arguments"]), ('a "b"\\\ufffd.core', ["100000"]))
        boxed, unboxed, plain = report["builds"]
        names = [each["name"] for each in report["builds"]]
        self.assertEqual(names, ["boxed", "unboxed", variant])
        self.assertGreater(min(boxed["allocated_bytes"], plain["allocated_bytes"]), 1_600_000)
        self.assertLess(unboxed["allocated_bytes"], 10_000)
        self.assertLess(unboxed["peak_memory_bytes"], 8 << 20)  # Far less than corec's own.
        for build in report["builds"]:
            self.assertAlmostEqual(sorted(build["cpu_seconds_by_run"])[1], build["cpu_seconds"])
            self.assertEqual(build["too_short"], build["cpu_seconds"] < 0.005)

    def test_input_is_replayed_to_each_run(self):
        self.write("count.core", (
            "main = getContents >>= \\text ->\n"
            '  if length text == 200000 then putStrLn "whole" else error "input was lost"\n'
        ))
        self.assertEqual(len(self.builds("count.core", "--runs=2", input="x" * 200000)), 2)

    def test_every_build_has_the_programs_name(self):
        self.write("name.core", "import System.Environment\nmain = getProgName >>= putStrLn\n")
        self.assertEqual(len(self.builds("name.core", "--runs=1")), 2)

    def test_input_that_never_ends_is_not_waited_for(self):
        self.write("fact.core", FACT)
        reader, writer = os.pipe()
        with open(reader), open(writer):
            self.assertEqual(len(self.builds("fact.core", "--runs=1", "--", "5", stdin=reader)), 2)

    def test_outputs_that_differ_are_an_error(self):
        self.write("rule.core", (
            '{-# RULES "wrong" forall x. f x = 2 #-}\n{-# NOINLINE f #-}\n'
            "f :: Int -> Int\nf x = x\nmain = print 0 >> print (f 1)\n"
        ))
        result = self.bench("rule.core", "--variant=-O0", status=1)
        self.assertIn("the output of '-O0' differs at line 2", result.stderr)
        self.assertEqual(result.stdout, "")

    def test_failures_are_passed_on(self):
        self.write("fact.core", FACT)
        self.assertIn("corec bench fact.core -- ARGS", self.bench("fact.core", status=1).stderr)
        self.assertIn("'-O9'", self.bench("fact.core", "--variant=-O9", status=1).stderr)
        self.write("bad.core", "main = nope\n")
        self.assertEqual(self.bench("bad.core", status=1).stderr.count("error:"), 1)

    def test_progress_shows_on_a_terminal_and_is_wiped(self):
        self.write("fact.core", FACT)
        master, terminal = pty.openpty()
        with open(master, "rb", buffering=0) as screen, open(terminal):
            self.bench("fact.core", "--runs=1", "--", "5", stderr=terminal)
            shown = b""
            while not shown.endswith(b": unboxed\r\x1b[K"):
                shown += screen.read(4096)
        self.assertIn(b"building 'boxed'", shown)
        self.assertIn(b"run 1 of 1: boxed", shown)

    def test_an_interrupt_stops_the_program_and_cleans_up(self):
        os.mkfifo(self.folder / "pipe")
        self.write("wait.core", 'main = readFile "pipe" >>= putStr\n')
        environment = {**os.environ, "TMPDIR": str(self.folder)}
        command = [COREC, "bench", "wait.core"]
        with subprocess.Popen(command, cwd=self.folder, env=environment) as child, \
                open(self.folder / "pipe", "wb", buffering=0) as pipe:
            child.send_signal(signal.SIGTERM)
            self.assertEqual(child.wait(100), -signal.SIGTERM)
            with self.assertRaises(BrokenPipeError):
                for _ in range(1000):
                    pipe.write(b"x")
                    time.sleep(0.02)
        self.assertEqual(self.files(), ["pipe", "wait.core"])

    @unittest.skipUnless(shutil.which("ghc"), "GHC is not installed")
    def test_ghc_builds_a_bare_function_too(self):
        self.write("fact.core", FACT)
        ghc = self.builds("fact.core", "--ghc", "--runs=1", "--", "20")["ghc"]
        self.assertGreater(ghc["allocated_bytes"], 0)
        self.assertGreater(ghc["collections"], 0)
