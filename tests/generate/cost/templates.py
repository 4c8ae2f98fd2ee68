"""Haskell text with holes, from which the programs that are judged by cost are put together.

A template's first line is an expression, and any further lines are top-level declarations that it
needs. `@name` stands for a fresh name, the same one all through the template, and `{hole}` for a
given term. Wherever there is a hole, `z` is the size at which the program runs.
"""

from __future__ import annotations

import re
import textwrap

from ..terms import INT, IO, LIST, UNIT, Declaration, Term, Type, term
from ..world import World

STREAM = LIST(INT)
ACTION = IO(UNIT)


class Writer:
    def __init__(self, seed: int) -> None:
        self.world = World(seed)

    def choose(self, of_type: Type | None, templates: list[str], **holes: Term | str) -> Term:
        return self.fill(of_type, self.world.pick(templates), **holes)

    def fill(self, of_type: Type | None, template: str, **holes: Term | str) -> Term:
        """A hole named `binds` lists names from outside that the template binds."""
        names = {stem: self.world.fresh(stem) for stem in re.findall(r"@(\w+)", template)}
        text = re.sub(r"@(\w+)", lambda found: names[found[1]], template)
        expression, _, rest = text.partition("\n")
        declarations = textwrap.dedent(rest).strip()
        bound = {*names.values(), *str(holes.get("binds", "")).split()}

        def pieces(source: str) -> list[Term | str]:
            parts = re.split(r"\{(\w+)\}", source)
            return [holes[part] if index % 2 else part for index, part in enumerate(parts)]

        if not declarations:
            return term(of_type, "(", *pieces(expression), ")", binds=bound)
        functions = re.findall(r"^(\w+) ::", declarations, re.MULTILINE)
        pragmas = [f"{{-# NOINLINE {name} #-}}\n" for name in functions if self.world.chance(0.4)]
        whole = term(None, *pragmas, *pieces(declarations), binds=bound)
        self.world.declarations.append(Declaration(whole))
        return term(of_type, "(", *pieces(expression), ")")
