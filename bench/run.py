#!/usr/bin/env python3
"""Measures corec, and rewrites the figures in docs/performance.md and the README.

It needs build/corec, GHC and clang-19; GHC's LLVM back end joins in if llvm-13 is installed.
"""

from __future__ import annotations

import argparse
import os
import platform
import re
import shutil
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
from harness.tools import ROOT, Failure, default_corec, require, run  # noqa: E402

import chart  # noqa: E402
import operations  # noqa: E402
import scaling  # noqa: E402
import speed  # noqa: E402
from measuring import Workbench, ghc_back_ends  # noqa: E402

PAGES = [ROOT / "docs" / "performance.md", ROOT / "README.md"]
CHART = ROOT / "docs" / "performance.svg"
PARTS = ["example", "speed", "c", "growth", "containers", "scaling"]


def describe_machine(bench: Workbench) -> str:
    def answer(*command: str | Path) -> str:
        return bench.measure(command)[0].decode().strip()

    models = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return (
        f"Measured on {models[0] if models else platform.machine()}, {os.cpu_count()} cores, "
        f"with {answer(bench.corec, '--version')}\nand GHC {answer('ghc', '--numeric-version')} "
        f"(back ends: {', '.join(ghc_back_ends())}); the least of {bench.rounds} runs."
    )


def fact_size(bench: Workbench) -> str:
    size = bench.build_with_corec(ROOT / "examples" / "fact.core").stripped_bytes()
    return f"`examples/fact.core` becomes an executable of {size / 1e3:.0f} kB."


def bench_example(bench: Workbench) -> str:
    command = ["bench", "examples/fact.core"]
    ran = run([bench.corec, *command], ROOT)
    require(ran.status == 0, ran.stderr)
    return f"```\n$ build/corec {' '.join(command)}\n{ran.stdout.decode()}```"


def publish(sections: dict[str, str], write: bool) -> None:
    """Prints each section, and puts it between its two marks in whichever page has them."""
    for name, text in sections.items():
        print(text, end="\n\n", flush=True)
        opening, closing = f"<!-- generated: {name} -->\n", "<!-- end -->"
        for page in PAGES if write else []:
            before, found, rest = page.read_text("utf-8").partition(opening)
            if found:
                after = rest[rest.index(closing):]
                page.write_text(f"{before}{opening}{text}\n{after}", "utf-8")


def measure(bench: Workbench, parts: list[str], programs: list[Path], write: bool) -> None:
    if "example" in parts:
        publish({"example": bench_example(bench)}, write)
    if "speed" in parts:
        races = [speed.run_race(bench, source) for source in programs]
        publish({
            "machine": describe_machine(bench),
            "time": speed.time_table(races),
            "cost": f"{speed.cost_table(races)}\n\n{fact_size(bench)}",
            "headline": speed.headline(races),
        }, write)
        if write:
            CHART.write_text(chart.draw(races), "utf-8")
    if "c" in parts:
        publish({"c": speed.c_table(bench, sorted((ROOT / "bench" / "c").glob("*.c")))}, write)
    if "growth" in parts:
        sources = sorted((ROOT / "bench" / "growth").glob("*.core"))
        publish({"growth": speed.growth_table(bench, sources)}, write)
    if "containers" in parts:
        publish({"containers": operations.containers_table(bench)}, write)
    if "scaling" in parts:
        publish({"scaling": scaling.scaling_table(bench)}, write)


def main() -> None:
    def absolute(text: str) -> Path:
        return Path(text).resolve()

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="*", type=absolute, help="race just these; only print")
    parser.add_argument("--part", action="append", choices=PARTS, help="measure just this")
    parser.add_argument("--rounds", type=int, default=3, help="runs of each build (default: 3)")
    parser.add_argument("--print", action="store_true", help="print, and change no file")
    parser.add_argument("--corec", type=absolute, default=default_corec())
    options = parser.parse_args()

    parts = options.part or (["speed"] if options.programs else PARTS)
    if not options.corec.exists():
        parser.error(f"{options.corec} does not exist; run scripts/quickstart")
    if {"speed", "growth", "containers"} & set(parts) and not shutil.which("ghc"):
        parser.error("GHC is not installed; on Debian: apt-get install ghc llvm-13")
    programs = options.programs or sorted((ROOT / "bench" / "programs").glob("*.core"))
    with tempfile.TemporaryDirectory(prefix="corec-bench-") as folder:
        bench = Workbench(options.corec, Path(folder), max(options.rounds, 1))
        try:
            measure(bench, parts, programs, write=not (options.print or options.programs))
        except Failure as failure:
            sys.exit(str(failure))


if __name__ == "__main__":
    main()
