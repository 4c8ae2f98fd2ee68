"""Tests that are whole programs with their expected output, built in several modes."""

from __future__ import annotations

import difflib
import json
import re
import shlex
from pathlib import Path
from typing import NamedTuple

from .tools import Failure, Outcome, Skipped, require, run, run_measured, test_environment

DIRECTIVE = re.compile(
    r"-- (args|exit|stderr|stderr-count|max-rss-mb|max-alloc|only|reject|oracle): *(.*)"
)
DIFF_LINES_SHOWN = 40


class Mode(NamedTuple):
    flags: str
    printed_with: str | None = None  # If set, what --emit=core prints with these is what is built.


MODES = {
    "O2": Mode("-O2"),
    "O0": Mode("-O0"),
    "boxed": Mode("-O2 -fno-worker-wrapper"),
    "core": Mode("-O0", printed_with="-O2"),
    "debug": Mode("-O1 --debug-runtime"),
}


class Program:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.directives: list[tuple[str, str]] = []
        for line in path.read_text(encoding="utf-8", errors="replace").splitlines():
            match = DIRECTIVE.fullmatch(line.rstrip())
            if not match:
                break
            self.directives.append((match[1], match[2]))

    def every(self, key: str) -> list[str]:
        return [value for name, value in self.directives if name == key]

    def get(self, key: str) -> str:
        return next(iter(self.every(key)), "")

    @property
    def arguments(self) -> list[str]:
        return shlex.split(self.get("args"))

    @property
    def stdin(self) -> bytes:
        path = self.path.with_suffix(".stdin")
        return path.read_bytes() if path.exists() else b""

    @property
    def expected(self) -> bytes:
        path = self.path.with_suffix(".stdout")
        require(path.exists(), f"{path.name} is missing")
        return path.read_bytes()

    def runs_in(self, mode: str) -> bool:
        if self.get("only") or self.get("reject") or "bench" == self.path.parent.parent.name:
            return mode == "O2"
        return True


def build(program: Program, mode: Mode, corec: Path, executable: Path) -> Outcome:
    folder, source, environment = executable.parent, program.path, test_environment(corec)
    if mode.printed_with:
        source = folder / f"{program.path.stem}.core"
        flags = [*mode.printed_with.split(), "--emit=core"]
        printed = run([corec, *flags, program.path, "-o", source], folder, environment)
        if printed.status != 0:
            return printed
    flags = ["--lint", *mode.flags.split()]
    return run([corec, *flags, source, "-o", executable], folder, environment)


def check_rejection(program: Program, built: Outcome, executable: Path) -> None:
    line, _, word = program.get("reject").partition(" ")
    require(built.status == 1, f"corec ended with {built.status}, not 1:\n{built.stderr}")
    require(not executable.exists(), "an executable was left behind")
    place = f"{program.path.name}:{line}:"
    require(place in built.stderr, f"no diagnostic is at line {line}:\n{built.stderr}")
    require(word in built.stderr, f"no diagnostic says {word!r}:\n{built.stderr}")


def check_output(expected: bytes, actual: bytes) -> None:
    if actual != expected:
        old, new = (text.decode(errors="replace").split("\n")[:5000] for text in (expected, actual))
        lines = list(difflib.unified_diff(old, new, "expected", "actual", lineterm="", n=1))
        raise Failure("\n".join(["wrong output:", *lines[:DIFF_LINES_SHOWN]]))


def check_behaviour(program: Program, ran: Outcome) -> None:
    status = int(program.get("exit") or 0)
    require(ran.status == status, f"ended with {ran.status}, not {status}:\n{ran.stderr}")
    check_output(program.expected, ran.stdout)
    for text in program.every("stderr"):
        require(text in ran.stderr, f"standard error lacks {text!r}:\n{ran.stderr}")
    for entry in program.every("stderr-count"):
        count, word = entry.split(maxsplit=1)
        seen = ran.stderr.count(word)
        require(seen == int(count), f"{word!r} is on standard error {seen} times, not {count}")


def check_limits(program: Program, ran: Outcome, peak_bytes: int) -> None:
    if limit := program.get("max-rss-mb"):
        require(peak_bytes <= int(limit) << 20, f"peak memory {peak_bytes >> 20} MB > {limit} MB")
    if limit := program.get("max-alloc"):
        allocated = json.loads(ran.stderr.splitlines()[-1])["allocated_bytes"]
        require(allocated <= int(limit), f"allocated {allocated:,} bytes > {int(limit):,}")


def check_mode(program: Program, mode: str, corec: Path, folder: Path) -> None:
    executable = folder / "program"
    built = build(program, MODES[mode], corec, executable)
    if program.get("reject"):
        check_rejection(program, built, executable)
        return
    require(built.status == 0, f"corec ended with {built.status}:\n{built.stderr}")

    environment = test_environment(corec)
    if mode == "O2" and program.get("max-alloc"):
        environment["COREC_STATS"] = "json"
    command = [str(executable), *program.arguments]
    ran, usage = run_measured(corec, command, folder, environment, program.stdin)
    check_behaviour(program, ran)
    if mode == "O2":
        check_limits(program, ran, usage.peak_bytes)


def check_program(path: Path, corec: Path, scratch: Path, modes: list[str]) -> None:
    program = Program(path)
    modes = [mode for mode in modes if program.runs_in(mode)]
    if not modes:
        raise Skipped("it runs in none of these modes")
    for mode in modes:
        folder = scratch / mode
        folder.mkdir()
        try:
            check_mode(program, mode, corec, folder)
        except Failure as failure:
            raise Failure(f"[{mode}] {failure}") from None
