"""Building and timing programs, and writing down the results."""

from __future__ import annotations

import shutil
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from os import environ
from pathlib import Path

from harness.tools import Usage, require, run, run_measured

GHC_BACK_ENDS = {"native": "", "llvm": "-fllvm -pgmlo opt-13 -pgmlc llc-13"}
GHC_SETTINGS = {"": "", " tuned": "-A4m -ki1m"}
PLAIN_GHC = "ghc native"


@dataclass
class Entry:
    """One way to build and run a program, and what was measured of it."""

    executable: Path
    compile_seconds: float
    settings: Mapping[str, str] = field(default_factory=dict)
    runs: list[Usage] = field(default_factory=list)

    @property
    def seconds(self) -> float:
        return max(min(usage.cpu_seconds for usage in self.runs), 1e-4)

    @property
    def peak_bytes(self) -> int:
        return min(self.runs).peak_bytes

    def stripped_bytes(self) -> int:
        copy = self.executable.with_suffix(".stripped")
        run(["strip", self.executable, "-o", copy], copy.parent)
        return copy.stat().st_size


@dataclass
class Workbench:
    corec: Path
    folder: Path
    rounds: int

    def measure(
        self, command: Sequence[str | Path], settings: Mapping[str, str] | None = None,
        stdin: bytes = b"",
    ) -> tuple[bytes, Usage]:
        environment = {**environ, "LC_ALL": "C.UTF-8", **(settings or {})}
        ran, usage = run_measured(self.corec, command, self.folder, environment, stdin)
        require(ran.status == 0, f"{command} ended with {ran.status}:\n{ran.stderr[:2000]}")
        return ran.stdout, usage

    def build(self, name: str, command: Sequence[str | Path]) -> Entry:
        executable = self.folder / name
        _, usage = self.measure([*command, "-o", executable])
        return Entry(executable, usage.wall_seconds)

    def build_with_corec(self, source: Path, *flags: str) -> Entry:
        return self.build("".join([source.stem, *flags]), [self.corec, "-O2", *flags, source])

    def build_with_ghc(self, source: Path, back_end: str = "native") -> Entry:
        name = f"{source.stem}-{back_end}"
        flags = ["-v0", "-w", "-O2", "-rtsopts", f"-i{source.parent}"]
        flags += GHC_BACK_ENDS[back_end].split()
        return self.build(name, ["ghc", *flags, "-outputdir", f"{name}.d", "-x", "hs", source])

    def ghc_entries(self, source: Path) -> dict[str, Entry]:
        """Each back end that is installed, with the default runtime and a tuned one."""
        entries = {}
        for back_end in ghc_back_ends():
            built = self.build_with_ghc(source, back_end)
            for name, flags in GHC_SETTINGS.items():
                entry = Entry(built.executable, built.compile_seconds, {"GHCRTS": flags})
                entries[f"ghc {back_end}{name}"] = entry
        return entries

    def race(
        self, entries: Iterable[Entry], arguments: Sequence[str], stdin: bytes = b"",
        expected: bytes | None = None,
    ) -> None:
        """Runs the entries in turn. All must print what is expected, or else the same."""
        for entry in list(entries) * self.rounds:
            output, usage = self.measure([entry.executable, *arguments], entry.settings, stdin)
            expected = output if expected is None else expected
            require(output == expected, f"{entry.executable.name} printed a wrong result")
            entry.runs.append(usage)


def ghc_back_ends() -> list[str]:
    return list(GHC_BACK_ENDS) if shutil.which("opt-13") else ["native"]


def progress(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def megabytes(count: float) -> str:
    return f"{count / 1e6:.{1 if count < 1e7 else 0}f}"


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Markdown, with all but the first column aligned to the right."""
    rule = ["---", *["--:"] * (len(headings) - 1)]
    return "\n".join("| " + " | ".join(row) + " |" for row in [headings, rule, *rows])
