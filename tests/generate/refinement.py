"""Types that a constructor hides or reveals: existentials, and GADTs."""

from __future__ import annotations

from .expressions import Expressions, Function, Pieces, names
from .terms import (
    BOOL, INT, LIST, PAIR, Signature, Type, arrow, plain_type, prefix_template, term, type_variable,
)
from .world import Scope, World


def declare_existential(world: World) -> None:
    """A value of a hidden type, a way to see it as a number, and a few more fields."""
    name, constructor = world.fresh("T"), world.fresh("K")
    own = type_variable(world.fresh("a"), world.pick([[], [], ["Num", "Ord"]]))
    extras = [arrow(own, own), arrow(INT, own, own), arrow(own, BOOL), LIST(own), PAIR(own, INT)]
    fields = (own, arrow(own, INT), *world.random.sample(extras, world.between(0, 3)))
    template = prefix_template(constructor, len(fields))
    rest = [each.substitute({own: INT}).simplest() for each in fields[1:]]
    this = plain_type(name, template.format("(0 :: Int)", *rest))

    context = f"(Num {own}, Ord {own}) => " if own.classes else ""
    marked = [f"!{each}" if world.chance(0.2) else str(each) for each in fields]
    world.declare(
        f"data {name} = forall {own}. {context}{constructor} {' '.join(marked)}\n"
        f"digest{name} :: Int -> {name} -> Int\n"
        f"digest{name} _ {template.format('x', 'f', *'_' * len(fields))} = f x",
        binds=[name, constructor, f"digest{name}"],
    )
    world.data_types.append(this)
    world.packages.append(Signature(template, fields, this, (own,)))


def declare_refining_function(expressions: Expressions) -> list[Signature]:
    """A function whose other parameters and result have types that the first one's tag decides.

    Returns a way to call it with each tag.
    """
    world = expressions.world
    data, name, own = world.fresh("G"), world.fresh("f"), type_variable(world.fresh("a"))
    shapes = [own, own, own, arrow(own, INT), arrow(INT, own), LIST(own), PAIR(own, INT), INT]
    general = Function(name, (own, *world.random.sample(shapes, world.between(0, 2))),
                       world.pick(shapes))
    pragma = world.pick(["", f"{{-# NOINLINE {name} #-}}\n"])
    tags: list[str] = []
    lines = [f"data {data} a where"]
    pieces: Pieces = [f"{pragma}{name} :: {data} {own} -> {general.type}"]
    calls: list[Signature] = []
    reveals_functions, hides_tag = world.chance(0.4), world.chance(0.5)
    for _ in range(world.between(2, 4)):
        tag, revealed = world.fresh("K"), world.lifted_type(Scope(), 1)
        if reveals_functions:  # Unlike other types, these can differ in how values are held.
            revealed = arrow(*(world.any_type(Scope(), 0, 0.5) for _ in range(2)))
        fields = [world.lifted_type(Scope(), 1) for _ in range(world.pick([0, 0, 1]))]
        tags.append(tag)
        lines.append(f"  {tag} :: {''.join(f'{each} -> ' for each in fields)}{data} {revealed}")
        parameters: list[Type] = [each.substitute({own: revealed}) for each in general.parameters]
        result = general.result.substitute({own: revealed})

        # An equation may call those before it, which makes the recursion polymorphic.
        bound = [(world.fresh("x"), each) for each in [*fields, *parameters]]
        holes = [f"{{{index}}}" for index in range(len(bound))]
        built = prefix_template(tag, len(fields))
        pattern = " ".join([name, built, *holes[len(fields):]])
        template = pattern.replace(built, f"(opaque {built})", 1) if hides_tag else pattern
        expressions.cost = 0
        body = expressions.make(result, Scope(tuple(bound), tuple(calls)), world.between(3, 12))
        head = pattern.format(*names(bound))
        pieces += ["\n", term(None, f"{head} = ", body, binds=names(bound))]
        calls.append(Signature(
            f"({template})", (*fields, *parameters), result, cost=expressions.cost, overloaded=True
        ))
    world.declare("\n".join(lines), binds=[data, *tags])
    world.declare(*pieces, binds=[name])
    world.functions += calls
    return calls
