"""Loops whose lazy accumulator starts as a value, and becomes a trap in one round.

The later rounds do cheap work on it, which a compiler would do early if it took the accumulator
for a value. So its flow analysis must follow the trap, whichever way that travels.
"""

from __future__ import annotations

from .terms import IO, UNIT, Term, term
from .world import World

TRAPS = ["undefined", "100 `quot` (limit - n)", "head (drop n [])"]
FORBIDDEN = ["tripwire n", "endless n"]  # The loop must then drop its accumulator.
CHEAP_WORK = ["acc + 1", "acc * 3 + n", "if acc > n then acc else n", "acc `xor` n", "acc"]

# How the accumulator travels: a type, how to put a value in, and the pattern that gets `acc` out.
CARRIERS = [
    *[("Int", "{}", "acc")] * 3,
    ("(Int, Int)", "(n, {})", "(_, acc)"),
    ("(# Int, Int #)", "(# {}, n #)", "(# acc, _ #)"),
    ("Maybe Int", "Just {}", "(Just acc)"),
    ("[Int]", "[n, {}]", "(_ : acc : _)"),
    ("Either () (Int, Bool)", "Right ({}, True)", "(Right (acc, _))"),
]

# How the next round is reached. {next} takes the carrier, and {value} is one.
ROUTES = [
    "{next} ({value})",
    "opaque ({next}) ({value})",
    "let again c = {next} c in if opaque True then again ({value}) else again ({other})",
    "{next} (if opaque (n >= 0) then {value} else {other})",
]


def carrier_for(world: World) -> tuple[str, str, str]:
    if world.chance(0.75):
        return world.pick(CARRIERS)
    name, constructor = world.fresh("T"), world.fresh("K")
    world.declare(f"data {name} = {constructor} !Int Int", binds=[name, constructor])
    return name, f"{constructor} n {{}}", f"({constructor} _ acc)"


def accumulator_probe(world: World) -> Term:
    """Declares such a loop, and returns a probe that runs it."""
    name, is_demanded = world.fresh("f"), world.chance(0.2)
    carrier, wrap, pattern = carrier_for(world)
    trap = world.pick(TRAPS + FORBIDDEN * (not is_demanded))
    in_variable = "#" not in carrier and world.chance(0.2)

    def go_on(accumulator: str) -> str:
        value, next_round = wrap.format(f"({accumulator})"), f"{name} limit (n + 1)"
        if in_variable:
            return f"writeIORef cell ({value}) >> {next_round} cell"
        route = world.pick(ROUTES[:1] * 3 + ROUTES[1:] * ("#" not in carrier))
        return route.format(next=next_round, value=value, other=wrap.format("0"))

    end = f"if limit {'<' if is_demanded else '>'} 1000 then acc else n"
    rounds = (f"if n > limit + 2 then {'return $! ' * in_variable}({end}) "
              f"else if n == limit then {go_on(trap)} else {go_on(world.pick(CHEAP_WORK))}")
    if in_variable:
        definition = (f"IORef ({carrier}) -> IO Int\n"
                      f"{name} limit n cell = readIORef cell >>= \\{pattern} -> {rounds}")
    else:
        definition = f"{carrier} -> Int\n{name} limit n {pattern} = {rounds}"
    world.declare(world.pick(["", f"{{-# NOINLINE {name} #-}}\n"]),
                  f"{name} :: Int -> Int -> {definition}", binds=[name])
    start, loop = wrap.format("7"), f"{name} (z + {world.between(0, 3)}) n"
    run = f"newIORef ({start}) >>= {loop} >>= say" if in_variable else f"say ({loop} ({start}))"
    return term(IO(UNIT), f"(let n = 0 :: Int in {run})")
