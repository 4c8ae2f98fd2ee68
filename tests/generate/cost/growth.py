"""Runs each probe at two sizes, and finds those whose cost grows faster at -O2 than it should.

Live data may grow only if it does at -O0. Allocation may not grow much faster than at -O0 or under
`ghc -O2`. A probe whose costs at -O2 are flat passes whatever the others do, so they are built and
run only when there is a doubt.
"""

from __future__ import annotations

import ast
import json
import os
import shutil
import tempfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from harness.tools import run

from ..compare import GHC_O2, REFERENCE, Broken, Fault, compile_module
from ..terms import Module
from .programs import Kind

RUN_TIME_LIMIT = 120
SETTINGS = {"COREC_STATS": "json", "COREC_MAX_HEAP": "3G", "GHCRTS": "-t --machine-readable"}

# Live data is seen as peak memory, which takes in the stack, and what no major collection saw.
LEAK_BYTES_PER_STEP = 8

# Allocation may be so many times another build's, and so many bytes a step more.
ALLOCATION_FACTOR = 4
ALLOCATION_PER_STEP = 3000


class Cost(NamedTuple):
    output: bytes
    allocated: int
    peak: int


class Builds:
    """The executables of one module, each made when it is first needed."""

    def __init__(self, corec: Path, module: Module, folder: Path) -> None:
        self.corec, self.module, self.folder = corec, module, folder
        self.executable = cache(self.compile)
        self.cost = cache(self.measure)

    def compile(self, build: str) -> Path:
        source = Path(tempfile.mkdtemp(dir=self.folder)) / "generated.core"
        source.write_text(str(self.module))
        return compile_module(self.corec, build, source)

    def measure(self, build: str, probe: int, size: int) -> Cost:
        command = ["timeout", RUN_TIME_LIMIT, self.executable(build), size, probe]
        ran = run(list(map(str, command)), self.folder, {**os.environ, **SETTINGS})
        if ran.status != 0:
            raise Broken(Fault(build, f"status {ran.status}", ran.stderr[:600], probe))
        if build == GHC_O2:
            figures = dict(ast.literal_eval(ran.stderr[ran.stderr.index(" [("):].strip()))
            allocated, peak = figures["allocated_bytes"], figures["max_mem_in_use_bytes"]
        else:
            figures = json.loads(ran.stderr.splitlines()[-1])
            allocated, peak = figures["allocated_bytes"], figures["max_rss_bytes"]
        return Cost(ran.stdout, int(allocated), int(peak))

    def growth(self, build: str, probe: int, size: int) -> Cost:
        """How much more a probe takes at ten times the size."""
        small, large = self.cost(build, probe, size), self.cost(build, probe, 10 * size)
        return Cost(large.output, large.allocated - small.allocated, large.peak - small.peak)

    def leaks(self, build: str, probe: int, size: int) -> bool:
        return self.growth(build, probe, size).peak > LEAK_BYTES_PER_STEP * 9 * size


def judge(builds: Builds, build: str, probe: int, kind: Kind, with_ghc: bool) -> Fault | None:
    size = kind.size

    def fault(what: str, rival: str) -> Fault:
        lines = [f"from size {size} to {10 * size} of probe {probe}:"]
        for each in (build, rival):
            more = builds.growth(each, probe, size)
            lines.append(f"{each} allocates {more.allocated:,} more, peaks {more.peak:,} higher")
        return Fault(build, f"{what} grows faster than with {rival}", "\n".join(lines), probe)

    outputs = [builds.cost(each, probe, size).output for each in (REFERENCE, build)]
    if outputs[0] != outputs[1]:
        return Fault(build, "a wrong result", f"at size {size}: {outputs}", probe)

    rivals = [REFERENCE, GHC_O2] if with_ghc else [REFERENCE]
    excess = builds.growth(build, probe, size).allocated - ALLOCATION_PER_STEP * 9 * size
    for rival in rivals if excess > 0 else []:
        if excess > ALLOCATION_FACTOR * builds.growth(rival, probe, size).allocated:
            return fault("allocation", rival)

    # A leak must go on at the next size too, as a value that is shared softly does not.
    if kind.streams and builds.leaks(build, probe, size):
        for rival in rivals if kind.lean_as_ghc else [REFERENCE]:
            if not builds.leaks(rival, probe, size) and builds.leaks(build, probe, 10 * size):
                return fault("live data", rival)
    return None


def find_faults(
    corec: Path, build: str, module: Module, kinds: Sequence[Kind], ghc: bool
) -> list[Fault]:
    """`kinds` has the kind of each probe."""
    with_ghc = ghc and shutil.which("ghc") is not None
    faults = []
    with tempfile.TemporaryDirectory(prefix="corec-generate-") as folder:
        builds = Builds(corec, module, Path(folder))
        for probe, kind in enumerate(kinds):
            try:
                faults.append(judge(builds, build, probe, kind, with_ghc))
            except Broken as broken:
                faults.append(broken.fault)
                if broken.fault.probe is None:
                    break
    return [fault for fault in faults if fault]
