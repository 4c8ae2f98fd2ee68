"""Lazy producers of lists and trees, with a trap a few steps beyond what is consumed.

A compiler that makes steps early must not spring it.
"""

from __future__ import annotations

from .expressions import Expressions
from .terms import INT, IO, UNIT, Term, term
from .world import Scope, World

# Each is an Int that goes wrong when `n` reaches `limit`. `x` is the input's element at `n`.
FAILING = [
    "100 `quot` (limit - n)", "100 `mod` (limit - n)", "minBound `div` (n - limit - 1)",
    "if n == limit then undefined else n", "x + 1", "100 `rem` x",
]

# No build may reach these: one prints, at a time that is left open, and the other never ends.
FORBIDDEN = [f"if n == limit then {trap} n else n" for trap in ("tripwire", "endless")]

# Where a step meets the trap. {cell} makes a cell of `value`, and goes on with `total`.
PLACES = [
    "let {{ value = trap; total = acc }} in {cell}",
    "let {{ !value = trap; total = acc + value }} in {cell}",
    "let {{ value = acc; total = acc + trap }} in {cell}",
    "let {{ value = acc; total = n }} in if trap == 1000 then {end} else {cell}",
    "let {{ value = acc; total = n }} in case trap of {{ 1000 -> {end}; _ -> {cell} }}",
]

# These pass on one cell for each that they are given, so they consume no more than their consumer.
STAGES = [
    "id", "map (+ z)", "(++ [z])", "take (z + 9)", "zipWith (+) [z ..]", "filter (/= 1000)",
    "takeWhile (/= 1000)", "fst . partition (/= 1000)", "fst . span (/= 1000)",
]


def input_list(world: World, distance: int) -> str:
    """Its cells are built already, and at `distance` an element or the rest is a trap."""
    bad = world.pick(["0 : [1 .. 9]", "undefined : [1 .. 9]", "undefined"])
    return "(" + "1 : " * distance + bad + ")"


def declare_tree(world: World) -> tuple[str, str, str, str]:
    """Returns its type, its two constructors, and its digest."""
    name, leaf, node, digest = (world.fresh(stem) for stem in ("T", "K", "K", "digest"))
    world.declare(
        f"data {name} = {leaf} | {node} {name} {world.pick(['', '!'])}Int {name}\n"
        f"{digest} :: Int -> {name} -> Int\n{digest} 0 _ = 0\n{digest} _ {leaf} = 1\n"
        f"{digest} d ({node} l x r) = {digest} (d - 1) l + 3 * x + 5 * {digest} (d `div` 2) r",
        binds=[name, leaf, node, digest],
    )
    return name, leaf, node, digest


def producer_probe(expressions: Expressions) -> Term:
    """Declares a producer, and returns a probe that consumes its first few cells."""
    world = expressions.world
    name, distance = world.fresh("f"), world.between(1, 6)
    stops_short = world.chance(0.7)
    trap = world.pick(FAILING + FORBIDDEN * stops_short)
    consumed = world.between(1, distance) if stops_short else distance + 1
    call = f"({name} limit (n + 1) rest {world.pick(['', '$! '])}total)"
    if world.chance(0.3):
        result, end, node, digest = declare_tree(world)
        cell = f"{node} {call} value {world.pick([call, end])}"
        consumer = f"{digest} (z `div` 4 + {consumed})"
    else:
        result, end, cell = "[Int]", "[]", f"value : {call}"
        consumer = f"digestList id (z `div` 4 + {consumed}) . {world.pick(STAGES)}"
    step = world.pick(PLACES).format(cell=cell, end=end).replace("trap", f"({trap})")
    world.declare(
        world.pick(["", f"{{-# NOINLINE {name} #-}}\n"]),
        f"{name} :: Int -> Int -> [Int] -> Int -> {result}\n{name} _ _ [] _ = {end}\n"
        f"{name} limit n (x : rest) acc = {step}",
        binds=[name],
    )
    source = input_list(world, distance + world.pick([0, 9]))
    start = expressions.make(INT, Scope(values=(("z", INT),)), 2)
    produced = f"{name} (z + {distance}) 0 {source} "
    return term(IO(UNIT), f"(say . {consumer} $ {produced}", start, ")")
