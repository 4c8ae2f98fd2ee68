"""Compile time and memory on programs that are large in one way, at N and 10 N."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from harness.tools import Usage, require

from measuring import Workbench, megabytes, progress, table

# Each program starts from the number of its arguments, so that it cannot be folded away.
PRELUDE = "import System.Environment (getArgs)\n"
START = "main = do\n  zero <- length <$> getArgs\n"


class Large(NamedTuple):
    source: str
    output: str


def functions(count: int) -> Large:
    """They form a binary tree of calls, and each is a loop, so that none simply vanishes."""
    lines = []
    for index in range(count):
        children = range(2 * index + 1, min(2 * index + 3, count))
        calls = "".join(f" + f{child} x" for child in children)
        lines += [
            f"f{index} :: Int -> Int",
            f"f{index} x = if x > {index} then f{index} (x `quot` 2) else x + {index}{calls}",
        ]
    source = "\n".join(lines) + f"\n{START}  print (f0 zero)\n"
    return Large(source, f"{sum(range(count))}\n")


def list_literal(count: int) -> Large:
    numbers = [index * 7919 % 10007 for index in range(count)]
    elements = "\n  , ".join(map(str, numbers))
    source = f"table :: [Int]\ntable =\n  [ {elements} ]\n{START}  print (sum (drop zero table))\n"
    return Large(source, f"{sum(numbers)}\n")


def do_block(count: int) -> Large:
    lines, output, value = ["  let x0 = zero"], [], 0
    for index in range(count // 2):
        lines += [f"  x{index + 1} <- return (x{index} + {index})", f"  print x{index + 1}"]
        value += index
        output.append(f"{value}\n")
    return Large(START + "\n".join(lines) + "\n", "".join(output))


def constructors(count: int) -> Large:
    names = "\n  | ".join(f"C{index}" for index in range(count))
    weights = "".join(f"weight C{index} = {index % 7}\n" for index in range(count))
    source = (
        f"data T = {names}\n  deriving (Eq, Ord, Show, Enum, Bounded)\n"
        f"weight :: T -> Int\n{weights}{START}"
        "  let values = [toEnum zero .. maxBound]\n"
        "  print (sum (map weight values), maximum values, length (filter (== C0) values))\n"
    )
    return Large(source, f"({sum(index % 7 for index in range(count))},C{count - 1},1)\n")


def record(count: int) -> Large:
    fields = "\n  , ".join(f"field{index} :: Int" for index in range(count))
    values = " ".join(f"(zero + {index})" for index in range(count))
    total = " + ".join(f"field{index} r" for index in range(count))
    source = (
        f"data R = R\n  {{ {fields} }}\n  deriving (Eq, Ord, Show)\n"
        f"{{-# NOINLINE total #-}}\ntotal :: R -> Int\ntotal r = {total}\n{START}"
        f"  let old = R {values}\n      new = old {{ field1 = 0 }}\n"
        "  print (total new, old == new, compare old new, length (words (show new)))\n"
    )
    return Large(source, f"({sum(range(count)) - 1},False,GT,{3 * count + 1})\n")


def where_bindings(count: int) -> Large:
    """Each is used twice, and on one path only, so that it has to be a thunk."""
    lines, values = ["    x0 = n", "    x1 = n + 1"], [0, 1]
    for index in range(2, count):
        last, half = f"x{index - 1}", f"x{index // 2}"
        lines.append(f"    x{index} = if even {last} then {last} + {index} else {half} + 1")
        values.append(values[-1] + index if values[-1] % 2 == 0 else values[index // 2] + 1)
    source = (
        f"{{-# NOINLINE f #-}}\nf :: Int -> Int\nf n = x{count - 1}\n  where\n"
        + "\n".join(lines) + f"\n{START}  print (f zero)\n"
    )
    return Large(source, f"{values[-1]}\n")


def streams(count: int) -> Large:
    """They form one recursive group: each is made of the next, and of one further on."""
    pairs = [((index + 1) % count, (2 * index + 3) % count) for index in range(count)]
    lines = [
        f"    s{index} = (n + {index}) : zipWith (+) s{near} s{far}"
        for index, (near, far) in enumerate(pairs)
    ]
    values = list(range(count))
    for _ in range(20):
        values = [values[near] + values[far] for near, far in pairs]
    source = (
        "{-# NOINLINE f #-}\nf :: Int -> Int\nf n = s0 !! 20\n  where\n"
        + "\n".join(lines) + f"\n{START}  print (f zero)\n"
    )
    return Large(source, f"{values[0]}\n")


SHAPES: dict[str, tuple[Callable[[int], Large], int]] = {
    "functions": (functions, 2_000),
    "list elements": (list_literal, 10_000),
    "lines of `do`": (do_block, 1_000),
    "constructors": (constructors, 100),
    "record fields": (record, 30),
    "bindings in a `where`": (where_bindings, 600),
    "mutually recursive streams": (streams, 50),
}


def compile_and_check(bench: Workbench, program: Large) -> Usage:
    source, executable = bench.folder / "large.core", bench.folder / "large"
    source.write_text(PRELUDE + program.source)
    command: list[str | Path] = [bench.corec, "-O2", source, "-o", executable]
    usage = min(bench.measure(command)[1] for _ in range(bench.rounds))
    output, _ = bench.measure([executable])
    require(output.decode() == program.output, f"a large program printed {output[:200]!r}")
    return usage


def scaling_table(bench: Workbench) -> str:
    rows = []
    for name, (make, size) in SHAPES.items():
        small, large = (compile_and_check(bench, make(count)) for count in (size, 10 * size))
        rows.append([
            f"{size:,} → {10 * size:,} {name}",
            f"{small.cpu_seconds:.2f} → {large.cpu_seconds:.2f}",
            f"{large.cpu_seconds / small.cpu_seconds:.1f}×",
            f"{megabytes(small.peak_bytes)} → {megabytes(large.peak_bytes)}",
            f"{large.peak_bytes / small.peak_bytes:.1f}×",
        ])
        progress("  ".join(rows[-1]))
    heads = ["Shape", f"CPU s, least of {bench.rounds}", "Growth", "Peak MB", "Growth"]
    return table(heads, rows)
