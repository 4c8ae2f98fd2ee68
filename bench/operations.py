"""The commonest operations of each container, beside those of GHC's package."""

from __future__ import annotations

from pathlib import Path
from statistics import geometric_mean

from harness.tools import require

from measuring import GHC_SETTINGS, Workbench, progress, table

FOLDER = Path(__file__).resolve().parent / "containers"
CONTAINERS = ["Map", "IntMap", "Set", "IntSet", "Sequence", "Graph"]
SIZES = {"10³": 1000, "10⁶": 1_000_000}


def ratios(bench: Workbench, ours: Path, theirs: Path, size: int) -> dict[str, float]:
    """For each operation, our time over GHC's with the better of its settings."""
    def rows(executable: Path, setting: str = "") -> list[list[str]]:
        output, _ = bench.measure([executable, str(size)], {"GHCRTS": setting})
        return [line.split() for line in output.decode().splitlines()]

    found = {}
    runs = [rows(ours), *(rows(theirs, setting) for setting in GHC_SETTINGS.values())]
    for (name, result, seconds), *rivals in zip(*runs):
        require(all(result == rival[1] for rival in rivals), f"{name} gave a wrong result")
        found[name] = float(seconds) / min(float(rival[2]) for rival in rivals)
    return found


def containers_table(bench: Workbench) -> str:
    rows, everything = [], []
    for container in CONTAINERS:
        progress(f"racing {container}")
        source = FOLDER / f"{container}.hs"
        ours, theirs = bench.build_with_corec(source), bench.build_with_ghc(source)
        by_size = [ratios(bench, ours.executable, theirs.executable, n) for n in SIZES.values()]
        everything += [ratio for each in by_size for ratio in each.values()]
        rows += [[f"`{container}.{name}`", *(f"{each[name]:.2f}" for each in by_size)]
                 for name in by_size[0]]
    return (
        f"The geometric mean of the ratios is {geometric_mean(everything):.2f}, and the worst is "
        f"{max(everything):.2f}.\n\n{table(['Operation', *SIZES], rows)}"
    )
