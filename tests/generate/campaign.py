"""Works through a range of seeds, a file at a time, and shrinks and keeps what goes wrong."""

from __future__ import annotations

import argparse
import shutil
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from operator import add
from pathlib import Path

from harness.tools import run

from . import programs
from .compare import GHC, THROUGH_CORE, Costly, Fault, Result, find_fault
from .cost import growth
from .cost import programs as cost_programs
from .shrink import shrink
from .terms import Module

DEBUG_RUNTIME = "--debug-runtime"

Finder = Callable[[Module], Fault | None]


class Campaign(ABC):
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.faults: list[Fault] = []

    @abstractmethod
    def generate(self, seed: int) -> Module: ...

    @abstractmethod
    def check(self, seeds: range) -> None: ...

    @abstractmethod
    def summary(self) -> str: ...

    def module_of(self, seeds: range) -> Module:
        return reduce(add, map(self.generate, seeds))

    def wants_ghc(self, seeds: range) -> bool:
        every, number = self.options.ghc_every, seeds.start // self.options.batch
        return bool(every > 0 and number % every == 0 and shutil.which("ghc"))

    def report(self, seeds: range, module: Module, fault: Fault, find: Finder) -> None:
        """`find` looks for the same fault in a smaller module."""
        self.faults.append(fault)
        which = f"seeds {seeds.start} to {seeds[-1]}" if len(seeds) > 1 else f"seed {seeds.start}"
        print(f"{which} [{fault.build}]: {fault.kind}", flush=True)
        if len(self.faults) <= self.options.max_shrinks:
            module, fault = minimised(module, fault, find)
        path = self.options.keep / f"seed_{seeds.start}.core"
        path.parent.mkdir(parents=True, exist_ok=True)
        notes = [fault.build, *fault.detail.splitlines()]
        path.write_text(str(module) + "\n" + "".join(f"-- {note}\n" for note in notes))
        print(f"{fault.detail[:600]}\nkept as {path}", flush=True)


def minimised(module: Module, fault: Fault, find: Finder) -> tuple[Module, Fault]:
    """The passes see the whole file, so a faulty probe may need some of its neighbours."""
    def still_faulty(candidate: Module) -> bool:
        nonlocal fault
        found = find(candidate)
        if not found or found[:2] != fault[:2]:
            return False
        fault = found
        return True

    if fault.probe is not None:
        probes = list(module.probes)
        own = probes.pop(fault.probe)
        for kept in [(own,), (own, *probes)]:
            if still_faulty(candidate := replace(module, probes=kept).pruned()):
                return shrink(candidate, still_faulty, pinned=1), fault
    return shrink(module, still_faulty), fault


def optional_passes(corec: Path) -> list[str]:
    lines = run([corec, "--list-passes"], Path.cwd()).stdout.decode().splitlines()
    return [line.split()[0] for line in lines if not line.endswith("(required)")]


class Meaning(Campaign):
    """Every build of a program must print the same."""

    def __init__(self, options: argparse.Namespace) -> None:
        super().__init__(options)
        self.passes = optional_passes(options.corec)
        self.results: list[Result] = []
        self.builds: list[str] = []  # One for each program that a build has agreed on.
        self.costly: list[int] = []

    def generate(self, seed: int) -> Module:
        return programs.generate(seed)

    def builds_for(self, seeds: range) -> list[str]:
        """Successive files go round the passes. Core is compiled again at -O0, which is quick."""
        if self.options.build:
            return list(self.options.build)
        number = seeds.start // self.options.batch
        builds = [f"-O2{THROUGH_CORE}-O0 {DEBUG_RUNTIME}"]
        turn, skipped = divmod(number, self.options.all_every)
        if not skipped:
            builds.append("-O2 --lint" + f" {DEBUG_RUNTIME}" * (turn % 2))
            name = self.passes[turn % len(self.passes)]
            first = f"-O2 -fno-{name}" if turn % 7 < 5 else f"-O{turn % 7 - 5}"
            builds.append(f"{first} --lint{THROUGH_CORE}-O{int(turn % 5 == 4)} --lint")
        return [*builds, GHC] if self.wants_ghc(seeds) else builds

    def check(self, seeds: range) -> None:
        module = self.module_of(seeds)
        builds = self.builds_for(seeds)
        while True:
            try:
                fault = find_fault(self.options.corec, builds, module, self.results)
                break
            except Costly as costly:
                self.costly.append(costly.probe)
                kept = module.probes[:costly.probe] + module.probes[costly.probe + 1:]
                module = replace(module, probes=kept).pruned()
        if fault:
            self.report(seeds, module, fault, self.finder(fault.build))
        else:
            self.builds += builds * len(seeds)

    def finder(self, build: str) -> Finder:
        def find(module: Module) -> Fault | None:
            try:
                return find_fault(self.options.corec, [build], module)
            except Costly:
                return None

        return find

    def summary(self) -> str:
        failing = sum(result.ending == "failed" for result in self.results)
        direct = sum(each != GHC and THROUGH_CORE not in each for each in self.builds)
        return (
            f"{self.options.count} programs ({direct} also without the trip through Core, "
            f"{self.builds.count(GHC)} with GHC), "
            f"{len(self.results)} probes ({failing} fail by design, {len(self.costly)} dropped as "
            f"too costly), {len(self.faults)} faults"
        )


class Costs(Campaign):
    """No program may cost asymptotically more for being optimised."""

    def generate(self, seed: int) -> Module:
        return cost_programs.generate(seed)

    def check(self, seeds: range) -> None:
        module, ghc = self.module_of(seeds), self.wants_ghc(seeds)
        kinds = [cost_programs.kind_of(seed) for seed in seeds]
        for build in self.options.build or ["-O2 -fno-llvm-opt --lint"]:
            for fault in growth.find_faults(self.options.corec, build, module, kinds, ghc):
                probe = fault.probe or 0
                find = self.finder(build, kinds[probe], ghc)
                self.report(seeds[probe:probe + 1], module, fault, find)

    def finder(self, build: str, kind: cost_programs.Kind, ghc: bool) -> Finder:
        """Judges a module's first probe."""
        def find(module: Module) -> Fault | None:
            found = growth.find_faults(self.options.corec, build, module, [kind], ghc)
            return found[0] if found else None

        return find

    def summary(self) -> str:
        return f"{self.options.count} programs judged by cost, {len(self.faults)} faults"
