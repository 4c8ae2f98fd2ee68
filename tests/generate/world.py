"""What one program has declared so far, and the random choices that depend only on that."""

from __future__ import annotations

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from . import library
from .terms import (
    BOOL, CHAR, DOUBLE, EITHER, FLOAT, FUNCTION, INT, INT8, INT32, INTEGER, IO, LIST, MAYBE, PAIR,
    RAW_DOUBLE, RAW_INT, RAW_SUM, RAW_WORD, UNIT, WORD, WORD16, Declaration, Signature, Term, Type,
    term,
)

Item = TypeVar("Item")

BATCH = 20  # How many programs usually share a file.
SCALARS = [INT] * 14 + [BOOL] * 3 + [DOUBLE] * 3
RARE_SCALARS = [WORD, INT8, WORD16, INT32, FLOAT, CHAR, UNIT, *[INTEGER] * 3]
UNLIFTED = [RAW_INT] * 4 + [RAW_DOUBLE] * 2 + [RAW_WORD]
EDGES = [127, 128, 255, 256, 65535, 2**31 - 1, 2**31, 2**32, 2**62, 2**63 - 1, -2**63 + 1]
INTEGER_EDGES = [2**31, 2**32 + 1, 2**62, 2**63, 2**64, 2**127, 10**30]
FRACTIONS = ["0.0", "1.0", "0.1", "0.5", "2.5", "3.0", "1.0e16", "1.0e-3", "1.0e30"]


@dataclass(frozen=True)
class Scope:
    """What an expression may use, beside the library and the top level."""

    values: tuple[tuple[str, Type], ...] = ()
    calls: tuple[Signature, ...] = ()  # Local functions, and recursive calls.
    type_variables: tuple[Type, ...] = ()
    repeats: int = 1  # About how often the expression is evaluated.
    bottom_chance: float = 0.01
    eager: bool = False  # Most constructors are given evaluated fields.

    def with_values(self, values: Sequence[tuple[str, Type]]) -> Scope:
        return replace(self, values=(*self.values, *values))

    def with_calls(self, *calls: Signature) -> Scope:
        return replace(self, calls=(*self.calls, *calls))

    def repeated(self, times: int) -> Scope:
        return replace(self, repeats=self.repeats * times)


class World:
    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.random = random.Random(seed)
        self.name_count = 0
        self.declarations: list[Declaration] = []
        self.functions: list[Signature] = []
        self.data_types: list[Type] = []  # Applied to their own variables.
        self.constructors = dict(library.CONSTRUCTORS)
        self.instances = {(name, each.name) for name, types in library.INSTANCES.items()
                          for each in types}
        self.scalars = SCALARS + [self.pick(RARE_SCALARS)] * 6
        self.packages: list[Signature] = []  # The constructors that hide a type.
        # One handler changes how a whole file is compiled, so neighbouring seeds agree on this.
        self.catches = seed // BATCH % 3 == 2

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, items: Sequence[Item]) -> Item:
        return self.random.choice(items)

    def between(self, low: int, high: int) -> int:
        return self.random.randint(low, high)

    def fresh(self, stem: str) -> str:
        self.name_count += 1
        return f"{stem}{self.name_count}_{self.seed}"

    def declare(self, *pieces: str | Term, binds: Sequence[str]) -> None:
        self.declarations.append(Declaration(term(None, *pieces, binds=binds)))

    def is_instance(self, of_type: Type, classes: frozenset[str]) -> bool:
        """Every instance asks for its own class at each of the type's arguments."""
        return all(
            name in part.classes or (name, part.name) in self.instances
            for name in classes for part in of_type.parts()
        )

    def lifted_type(self, scope: Scope, depth: int = 2) -> Type:
        known = [each for _, each in scope.values if each.is_lifted and each.name != IO.name]
        if known and self.chance(0.3):
            return self.pick(known)
        if scope.type_variables and self.chance(0.3):
            return self.pick(scope.type_variables)
        if depth == 0 or self.chance(0.5):
            return self.pick(self.scalars)
        shapes = [(LIST, 1), (PAIR, 2)] * 2 + [(MAYBE, 1), (EITHER, 2), (FUNCTION, 2)]
        shapes += [(each, len(each.arguments)) for each in self.data_types] * 2
        shape, count = self.pick(shapes)
        if shape == FUNCTION and self.chance(0.15):
            return FUNCTION(self.any_type(scope, 0, 0.6), self.any_type(scope, 0, 0.6))
        return shape(*(self.lifted_type(scope, depth - 1) for _ in range(count)))

    def record_of_numbers(self, depth: int = 2) -> Type:
        """Products and sums, nested around numbers: the results that have the richest layouts."""
        if depth == 0:
            return self.pick([INT, INT, INT, DOUBLE, UNIT])
        shapes = [(PAIR, 2)] * (4 * depth - 3) + [(MAYBE, 1), (EITHER, 2), (EITHER, 2)]
        shape, count = self.pick(shapes + [(each, len(each.arguments)) for each in self.data_types])
        depths = [self.pick([0, depth - 1, depth - 1]) for _ in range(count)]
        return shape(*map(self.record_of_numbers, depths))

    def any_type(self, scope: Scope, depth: int = 2, unlifted_chance: float = 0.1) -> Type:
        if self.chance(unlifted_chance):
            return self.pick(UNLIFTED)
        return self.lifted_type(scope, depth)

    def type_in(self, classes: frozenset[str], scope: Scope) -> Type:
        """Int is in every class but Fractional."""
        for _ in range(4):
            if self.is_instance(candidate := self.lifted_type(scope, 1), classes):
                return candidate
        return DOUBLE if "Fractional" in classes else INT

    def constructors_of(self, of_type: Type) -> list[Signature]:
        """Returns them with the type's arguments filled in."""
        found = []
        for each in self.constructors.get(of_type.name, []):
            binding = dict(zip(each.result.arguments, of_type.arguments))
            fields = tuple(field.substitute(binding) for field in each.parameters)
            found.append(Signature(each.template, fields, of_type))
        return found

    def literal(self, of_type: Type) -> str | None:
        number = self.pick(EDGES) if self.chance(0.08) else self.between(-2, 7)
        if of_type == INTEGER and self.chance(0.5):
            number = self.pick([1, -1]) * self.pick(INTEGER_EDGES) + self.between(-1, 1)
        if of_type == RAW_INT:
            return f"({number}#)"
        if of_type == RAW_WORD:
            return f"{number % 2**64}##"
        if of_type == RAW_DOUBLE:
            return f"{self.pick(FRACTIONS)}##"
        if of_type == CHAR:
            return f"'{self.pick('abz0')}'"
        if of_type in (DOUBLE, FLOAT):
            return f"(-{self.pick(FRACTIONS)})" if self.chance(0.2) else self.pick(FRACTIONS)
        if of_type == INTEGER or self.is_instance(of_type, frozenset(["Num"])):
            return f"({number})" if number < 0 else str(number)
        return None

    def digest(self, of_type: Type, depth: str = "3") -> str:
        """Returns a function that sums a value up as an Int, looking at a bounded part of it."""
        inner = [self.digest(argument, depth) for argument in of_type.arguments]
        if of_type.is_variable:
            return f"digest{of_type.name}"
        if of_type.name == FUNCTION.name:
            return f"(\\f -> {inner[1]} (f {of_type.arguments[0].simplest()}))"
        if of_type.name in DIGESTS:
            return "(" + DIGESTS[of_type.name].format(*inner) + ")"
        return f"(digest{of_type.name} {' '.join([depth, *inner])})"


DIGESTS = {
    **{each.name: "fromIntegral" for each in library.FIXED_WIDTH},
    INTEGER.name: "digestInteger",
    **{each.name: "fromEnum" for each in [BOOL, CHAR, UNIT]},
    DOUBLE.name: "digestDouble",
    FLOAT.name: "\\(F# x) -> digestDouble (D# (float2Double# x))",
    RAW_INT.name: "\\x -> I# x",
    RAW_WORD.name: "\\x -> I# (word2Int# x)",
    RAW_DOUBLE.name: "\\x -> digestDouble (D# x)",
    LIST.name: "digestList {0} 6",
    MAYBE.name: "maybe 17 {0}",
    EITHER.name: "either {0} ((* 3) . {1})",
    PAIR.name: "\\(x, y) -> {0} x + 37 * {1} y",
    RAW_SUM.name: "\\case {{ (# x | #) -> {0} x; (# | y #) -> 3 * {1} y }}",
    "(#,#)": "\\(# x, y #) -> {0} x + 37 * {1} y",
}
