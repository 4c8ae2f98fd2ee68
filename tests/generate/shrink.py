"""Makes a faulty program small, by steps that keep it well typed and keep it ending."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

from .terms import Module, Term, term

HOISTS_TRIED = 4

Check = Callable[[Module], bool]


def fewer_probes(module: Module, still_faulty: Check, pinned: int) -> Module:
    """Drops runs of probes, first long ones and then shorter, but none of the first `pinned`."""
    length = len(module.probes)
    while length > 1:
        length = (length + 1) // 2
        start = pinned
        while start < len(module.probes) and len(module.probes) > 1:
            kept = module.probes[:start] + module.probes[start + length:]
            candidate = replace(module, probes=kept).pruned()
            if kept and still_faulty(candidate):
                module = candidate
            else:
                start += length
    return module


def replacements(expression: Term) -> Iterator[Term]:
    """The type's simplest value, then parts of the expression that can stand in its place."""
    assert expression.type
    yield term(expression.type, expression.type.simplest())
    inner = [
        part for _, part in expression.descendants()
        if part.type == expression.type and part.free_names <= expression.free_names
    ]
    yield from sorted(inner, key=lambda part: -len(str(part)))[:HOISTS_TRIED]
    if "undefined" in str(expression) or "error" in str(expression):
        yield term(expression.type, "undefined")


def roots(module: Module) -> list[Term]:
    return [*(each.text for each in module.declarations), *module.probes]


def with_root(module: Module, index: int, root: Term) -> Module:
    declarations, probes = list(module.declarations), list(module.probes)
    if index < len(declarations):
        declarations[index] = replace(declarations[index], text=root)
    else:
        probes[index - len(declarations)] = root
    return Module(tuple(declarations), tuple(probes), module.frame)


def smaller_root(module: Module, index: int, still_faulty: Check) -> Module:
    """Tries each expression in one declaration or probe, outer ones first."""
    position = 0
    while position < len(places := list(roots(module)[index].descendants())):
        path, old = places[position]
        position += 1
        for new in replacements(old) if old.type else ():
            candidate = with_root(module, index, roots(module)[index].with_term_at(path, new))
            if len(str(new)) < len(str(old)) and still_faulty(candidate.pruned()):
                module = candidate
                position -= 1
                break
    return module


def shrink(module: Module, still_faulty: Check, pinned: int = 0) -> Module:
    """Callers come after what they call, so going backwards drops whole functions early."""
    while True:
        before = len(str(module))
        module = fewer_probes(module, still_faulty, pinned)
        for index in reversed(range(len(roots(module)))):
            if roots(module)[index] in roots(module.pruned()):
                module = smaller_root(module, index, still_faulty)
        module = module.pruned()
        if len(str(module)) >= before:
            return module
