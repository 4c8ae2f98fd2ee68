"""The commonest operations of each container, beside those of GHC's package."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from statistics import geometric_mean

from harness.tools import ROOT, require

from measuring import GHC_SETTINGS, Workbench, progress, table

FOLDER = Path(__file__).resolve().parent / "containers"
GHC_BUILDS = ROOT / "build" / "containers"  # Kept, so that GHC compiles only what has changed.
CONTAINERS = ["Map", "IntMap", "Set", "IntSet", "Sequence", "Tree", "Graph"]


def ratios(
    bench: Workbench, ours: Path, theirs: Path, size: int, seconds: float
) -> dict[str, float]:
    """For each operation, our least time over GHC's, with the better of its settings."""
    results: dict[str, str] = {}
    least: dict[tuple[str, Path], float] = {}
    builds = [(ours, ""), *((theirs, setting) for setting in GHC_SETTINGS.values())]
    for executable, setting in builds * bench.rounds:
        output, _ = bench.measure([executable, str(size), str(seconds)], {"GHCRTS": setting})
        for name, result, taken in map(str.split, output.decode().splitlines()):
            require(results.setdefault(name, result) == result, f"{name} gave a wrong result")
            least[name, executable] = min(float(taken), least.get((name, executable), float(taken)))
    return {name: least[name, ours] / least[name, theirs] for name in results}


def containers_table(bench: Workbench) -> str:
    GHC_BUILDS.mkdir(parents=True, exist_ok=True)
    rows, everything = [], []
    for container in CONTAINERS:
        progress(f"racing {container}")
        source = FOLDER / f"{container}.hs"
        ours = bench.build_with_corec(source).executable
        theirs = replace(bench, folder=GHC_BUILDS).build_with_ghc(source).executable
        small = ratios(bench, ours, theirs, 1000, 0.005)
        large = ratios(bench, ours, theirs, 1_000_000, 0.04)
        everything += [*small.values(), *large.values()]
        rows += [[f"`{container}.{op}`", f"{small[op]:.2f}", f"{large[op]:.2f}"] for op in small]
    return (
        f"Over {bench.rounds} rounds, the geometric mean of the ratios is "
        f"{geometric_mean(everything):.2f}, and the worst is {max(everything):.2f}."
        f"\n\n{table(['Operation', '10³', '10⁶'], rows)}"
    )
