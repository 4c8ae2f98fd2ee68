"""Builds a module in several ways, runs every probe, and finds where the builds disagree."""

from __future__ import annotations

import os
import re
import signal
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from harness.tools import Failure, Outcome, run

from .terms import Module

REFERENCE = "-O0"
GHC, GHC_O2 = "ghc", "ghc -O2"
FAILED_STATUS = 1

# In a build, this stands between the flags that print Core and the flags that compile it again.
THROUGH_CORE = " --emit=core | "

# The processor time that corec may take, about twenty times what it usually does.
COMPILE_SECONDS, COMPILE_BYTES_PER_SECOND = 10, 1000
RUN_SECONDS = 20

# The limits that count are on processor time, so that a busy machine causes no false report.
WALL_SECONDS = 3600

GHC_COMMANDS = {
    # Without the last two flags GHC may make a function more defined than the program says.
    GHC: "ghc -v0 -w -O0 -dynamic -fpedantic-bottoms -fno-state-hack -x hs".split(),
    GHC_O2: "ghc -v0 -w -O2 -dynamic -rtsopts -x hs".split(),
}


class Result(NamedTuple):
    """What a probe printed, and how it ended. Which error it failed with is left open."""

    output: bytes
    ending: str  # "ok", "failed", "costly", or a description of a crash.


class Fault(NamedTuple):
    build: str  # corec's flags, or GHC.
    kind: str  # What must stay the same while the program is shrunk.
    detail: str
    probe: int | None = None


class Costly(Exception):
    """A probe takes too much time or memory even in the reference build."""

    def __init__(self, probe: int) -> None:
        self.probe = probe


class Broken(Exception):
    def __init__(self, fault: Fault) -> None:
        self.fault = fault


def compile_module(corec: Path, build: str, source: Path) -> Path:
    executable = source.with_suffix("")
    if build in GHC_COMMANDS:
        return translate(build, GHC_COMMANDS[build], source, executable)
    seconds = COMPILE_SECONDS + source.stat().st_size // COMPILE_BYTES_PER_SECOND
    command = ["prlimit", f"--cpu={seconds}:", str(corec)]
    first, _, last = build.rpartition(THROUGH_CORE)
    if first:
        printing = [*command, *first.split(), "--emit=core"]
        source = translate(build, printing, source, source.with_stem("printed"))
    return translate(build, [*command, *last.split()], source, executable)


def translate(build: str, command: Sequence[str], source: Path, output: Path) -> Path:
    try:
        built = run([*command, source.name, "-o", output], source.parent, time_limit=WALL_SECONDS)
    except Failure as failure:
        raise Broken(Fault(build, "the build did not end", str(failure))) from None
    if built.status == -signal.SIGXCPU:
        raise Broken(Fault(build, "the build took too long", " ".join(command[:2])))
    if built.status != 0:
        lines = [line for line in built.stderr.splitlines() if "error" in line] or [built.stderr]
        gist = re.sub(r"'.*'|`.*`|‘.*’|\S*\d\S*", "", lines[0])[:60]
        raise Broken(Fault(build, f"status {built.status}: {gist}", built.stderr[:3000]))
    return output


def ending_of(ran: Outcome) -> str:
    if ran.status in (0, FAILED_STATUS):
        return "failed" if ran.status else "ok"
    if "COREC_MAX" in ran.stderr or ran.status == -signal.SIGXCPU:
        return "costly"
    return f"crashed with status {ran.status}"


def run_probes(executable: Path, count: int) -> list[Result]:
    """A run goes on until a probe fails; the next run starts after that one."""
    environment = {**os.environ, "COREC_MAX_HEAP": "1G", "COREC_MAX_STACK": "256M"}
    results: list[Result] = []
    while len(results) < count:
        command = ["prlimit", f"--cpu={RUN_SECONDS}:", str(executable), "x" * len(results)]
        ran = run(command, executable.parent, environment, time_limit=WALL_SECONDS)
        *finished, last = ran.stdout.split(b"probe\n")[1:] or [b"never started"]
        results += [*(Result(output, "ok") for output in finished), Result(last, ending_of(ran))]
    return results


def results_of(corec: Path, build: str, module: Module) -> list[Result]:
    with tempfile.TemporaryDirectory(prefix="corec-generate-") as folder:
        source = Path(folder) / "generated.core"
        source.write_text(str(module))
        return run_probes(compile_module(corec, build, source), len(module.probes))


def reference_results(corec: Path, module: Module) -> list[Result]:
    results = results_of(corec, REFERENCE, module)
    for probe, result in enumerate(results):
        if result.ending == "costly":
            raise Costly(probe)
        if result.ending not in ("ok", "failed"):
            raise Broken(Fault(REFERENCE, result.ending, result.ending, probe))
    return results


def find_fault(
    corec: Path, builds: Sequence[str], module: Module, tally: list[Result] | None = None
) -> Fault | None:
    """Compares each build with the reference, whose results are added to `tally`."""
    try:
        expected = reference_results(corec, module)
        if tally is not None:
            tally += expected
        for build in builds:
            if build == REFERENCE:
                continue
            for probe, pair in enumerate(zip(expected, results_of(corec, build, module))):
                if pair[0] != pair[1]:
                    detail = f"{REFERENCE} gives {pair[0]}\n{build} gives {pair[1]}"
                    return Fault(build, f"{pair[0].ending}, but {pair[1].ending}", detail, probe)
    except Broken as broken:
        return broken.fault
    return None
