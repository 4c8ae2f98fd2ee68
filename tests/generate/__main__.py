"""Generates programs, compares the ways of building them, and shrinks any that show a fault."""

from __future__ import annotations

import argparse
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness.tools import default_corec

from .campaign import Costs, Meaning
from .world import BATCH


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python3 -m generate", description=__doc__,
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    add = parser.add_argument
    add("--cost", action="store_true", help="judge how cost grows with size, not what is printed")
    add("--seed", type=int, default=0, help="the first seed")
    add("--count", type=int, default=100, help="how many programs")
    add("--batch", type=int, default=BATCH, help="how many programs share a file, to save time")
    add("--all-every", type=int, default=1, help="build only every Nth file in all ways")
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
    campaign = Costs(options) if options.cost else Meaning(options)
    if options.print:
        print(campaign.generate(options.seed), end="")
        return 0
    end = options.seed + options.count
    starts = range(options.seed, end, options.batch)
    with ThreadPoolExecutor(options.jobs) as pool:
        list(pool.map(campaign.check, [range(at, min(at + options.batch, end)) for at in starts]))
    print(campaign.summary())
    return 1 if campaign.faults else 0


if __name__ == "__main__":
    sys.exit(main())
