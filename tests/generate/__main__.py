"""Generates programs, compares the ways of building them, and shrinks any that show a fault."""

from __future__ import annotations

import argparse
import os
import random
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from harness.tools import default_corec, run

from .compare import GHC, Costly, Fault, Result, find_fault
from .programs import generate
from .shrink import shrink
from .terms import Module


def optional_passes(corec: Path) -> list[str]:
    lines = run([corec, "--list-passes"], Path.cwd()).stdout.decode().splitlines()
    return [line.split()[0] for line in lines if not line.endswith("(required)")]


class Campaign:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.passes = optional_passes(options.corec)
        self.has_ghc = options.ghc_every > 0 and shutil.which("ghc") is not None
        self.results: list[Result] = []
        self.checked_by_ghc: list[int] = []
        self.costly: list[int] = []
        self.faults: list[Fault] = []

    def builds_for(self, seeds: range) -> list[str]:
        """Successive files go round the passes. LLVM's are skipped there, to save time."""
        if self.options.build:
            return list(self.options.build)
        number = seeds.start // self.options.batch
        builds = ["-O2"]
        for turn in range(self.options.passes_off):
            name = self.passes[(number * self.options.passes_off + turn) % len(self.passes)]
            runtime = " --debug-runtime" if random.Random(number).random() < 0.25 else ""
            builds.append(f"-O2 -fno-{name} -fno-llvm-opt{runtime}")
        if self.has_ghc and number % self.options.ghc_every == 0:
            builds.append(GHC)
        return builds

    def check(self, seeds: range) -> None:
        module = sum(map(generate, seeds), Module())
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
            self.report(seeds, module, fault)
        elif GHC in builds:
            self.checked_by_ghc += seeds

    def minimised(self, module: Module, fault: Fault) -> tuple[Module, Fault]:
        def still_faulty(candidate: Module) -> bool:
            nonlocal fault
            try:
                found = find_fault(self.options.corec, [fault.build], candidate)
            except Costly:
                return False
            if not found or found[:2] != fault[:2]:
                return False
            fault = found
            return True

        if fault.probe is not None:
            alone = replace(module, probes=(module.probes[fault.probe],)).pruned()
            module = alone if still_faulty(alone) else module
        return shrink(module, still_faulty), fault

    def report(self, seeds: range, module: Module, fault: Fault) -> None:
        self.faults.append(fault)
        print(f"seeds {seeds.start} to {seeds.stop - 1} [{fault.build}]: {fault.kind}", flush=True)
        if len(self.faults) <= self.options.max_shrinks:
            module, fault = self.minimised(module, fault)
        path = self.options.keep / f"seed_{seeds.start}.core"
        path.parent.mkdir(parents=True, exist_ok=True)
        notes = [fault.build, *fault.detail.splitlines()]
        path.write_text(str(module) + "\n" + "".join(f"-- {note}\n" for note in notes))
        print(f"{fault.detail[:600]}\nkept as {path}", flush=True)

    def summary(self) -> str:
        failing = sum(result.ending == "failed" for result in self.results)
        return (
            f"{self.options.count} programs ({len(self.checked_by_ghc)} also with GHC), "
            f"{len(self.results)} probes ({failing} fail by design, {len(self.costly)} dropped as "
            f"too costly), {len(self.faults)} faults"
        )


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python3 -m generate", description=__doc__,
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    add = parser.add_argument
    add("--seed", type=int, default=0, help="the first seed")
    add("--count", type=int, default=100, help="how many programs")
    add("--batch", type=int, default=10, help="how many programs share a file, to save time")
    add("--passes-off", type=int, default=1, help="how many builds of a file each lack a pass")
    add("--ghc-every", type=int, default=1, help="give GHC every Nth file, or with 0 none")
    add("--build", action="append", help="compare -O0 with just these flags, or with `ghc`")
    add("--max-shrinks", type=int, default=3, help="how many faults to shrink")
    add("--keep", type=Path, default=Path("faults"), help="the folder for faulty programs")
    add("--print", action="store_true", help="print the first seed's program, and stop")
    add("--corec", type=lambda text: Path(text).resolve(), default=default_corec(), help="compiler")
    add("-j", "--jobs", type=int, default=os.cpu_count(), help="how many files at once")
    return parser.parse_args()


def main() -> int:
    options = parse_arguments()
    if options.print:
        print(generate(options.seed), end="")
        return 0
    campaign = Campaign(options)
    end = options.seed + options.count
    starts = range(options.seed, end, options.batch)
    with ThreadPoolExecutor(options.jobs) as pool:
        list(pool.map(campaign.check, [range(at, min(at + options.batch, end)) for at in starts]))
    print(campaign.summary())
    return 1 if campaign.faults else 0


if __name__ == "__main__":
    sys.exit(main())
