"""The benchmarks: boxed, unboxed and GHC side by side, and growth at ten times the size."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import geometric_mean

from harness.programs import Program

from measuring import PLAIN_GHC, Entry, Workbench, megabytes, progress, table

# Its ratio does not measure calls: once it is inlined into itself, LLVM shares equal ones.
LEFT_OUT_OF_MEANS = {"nfib"}


@dataclass
class Race:
    name: str
    entries: dict[str, Entry]

    @property
    def best_ghc(self) -> str:
        rivals = [name for name in self.entries if name.startswith("ghc")]
        return min(rivals, key=lambda name: self.entries[name].seconds)

    def ratio(self, entry: str) -> float:
        return self.entries[entry].seconds / self.entries[self.best_ghc].seconds

    @property
    def compile_ratio(self) -> float:
        return self.entries["unboxed"].compile_seconds / self.entries[PLAIN_GHC].compile_seconds


def run_race(bench: Workbench, source: Path) -> Race:
    progress(f"racing {source.stem}")
    program = Program(source)
    entries = {
        "boxed": bench.build_with_corec(source, "-fno-worker-wrapper"),
        "unboxed": bench.build_with_corec(source),
        **bench.ghc_entries(source),
    }
    bench.race(entries.values(), program.arguments, program.stdin, program.expected)
    return Race(source.stem, entries)


def counted(races: list[Race]) -> list[Race]:
    return [race for race in races if race.name not in LEFT_OUT_OF_MEANS] or races


def mean(races: list[Race], figure: Callable[[Race], float]) -> str:
    return f"{geometric_mean(map(figure, counted(races))):.2f}"


def headline(races: list[Race]) -> str:
    worst = max(races, key=lambda race: race.ratio("unboxed"))
    return (
        f"On {len(counted(races))} benchmarks, corec's programs take "
        f"**{mean(races, lambda race: race.ratio('unboxed'))}** of the CPU time of GHC's best "
        f"build\n(geometric mean; the worst is {worst.ratio('unboxed'):.2f}), and compile in "
        f"**{mean(races, lambda race: race.compile_ratio)}** of the time of `ghc -O2`."
    )


def time_table(races: list[Race]) -> str:
    rows = [
        [
            race.name,
            *(f"{race.entries[name].seconds:.3f}"
              for name in ("boxed", "unboxed", PLAIN_GHC, race.best_ghc)),
            race.best_ghc.removeprefix("ghc "),
            f"{race.ratio('unboxed'):.2f}",
        ]
        for race in races
    ]
    means = [mean(races, lambda race: race.ratio(name)) for name in ("boxed", "unboxed", PLAIN_GHC)]
    rows.append(["**Mean ratio to GHC's best**", *means, "1.00", "", f"**{means[1]}**"])
    headings = ["Boxed s", "Unboxed s", "`ghc -O2` s", "GHC's best s", "Which", "Ratio"]
    return table(["Program", *headings], rows)


def cost_table(races: list[Race]) -> str:
    rows = []
    for race in races:
        ours, theirs = race.entries["unboxed"], race.entries[PLAIN_GHC]
        rows.append([
            race.name,
            *(megabytes(race.entries[name].peak_bytes)
              for name in ("boxed", "unboxed", race.best_ghc)),
            *(f"{entry.compile_seconds:.2f}" for entry in (ours, theirs)),
            *(f"{entry.stripped_bytes() / 1e3:.0f}" for entry in (ours, theirs)),
        ])
    headings = ["Boxed MB", "Unboxed MB", "GHC's best MB", "Compile s", "GHC s"]
    return table(["Program", *headings, "Size kB", "GHC kB"], rows)


def c_row(bench: Workbench, source: Path) -> list[str]:
    progress(f"racing {source.name}")
    original = source.parents[1] / "programs" / f"{source.stem}.core"
    program = Program(original)
    ours = bench.build_with_corec(original)
    theirs = bench.build(f"{source.stem}-c", ["clang-19", "-O2", source, "-lm"])
    bench.race([ours, theirs], program.arguments, expected=program.expected)
    figures = [f"{ours.seconds:.3f}", f"{theirs.seconds:.3f}"]
    return [source.stem, *figures, f"{ours.seconds / theirs.seconds:.2f}"]


def c_table(bench: Workbench, sources: list[Path]) -> str:
    headings = ["Program", "`corec -O2` s", "`clang -O2` s", "Ratio"]
    return table(headings, [c_row(bench, source) for source in sources])


def growth_row(bench: Workbench, source: Path) -> list[str]:
    progress(f"growing {source.stem}")
    program = Program(source)
    size = int(program.arguments[0])
    small = [bench.build_with_corec(source), bench.build_with_ghc(source)]
    large = [replace(entry, runs=[]) for entry in small]
    bench.race(small, [str(size)], expected=program.expected)
    bench.race(large, [str(10 * size)])
    cells = [source.stem, f"{size:,}"]
    for before, after in zip(small, large):
        cells += [
            f"{before.seconds:.3f} → {after.seconds:.3f} ({after.seconds / before.seconds:.1f}×)",
            f"{megabytes(before.peak_bytes)} → {megabytes(after.peak_bytes)}",
        ]
    return cells


def growth_table(bench: Workbench, sources: list[Path]) -> str:
    headings = ["Program", "N", "corec s", "corec MB", "`ghc -O2` s", "`ghc -O2` MB"]
    return table(headings, [growth_row(bench, source) for source in sources])
