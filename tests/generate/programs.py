"""Random whole programs: data types, classes, functions, and probes that call the functions."""

from __future__ import annotations

from dataclasses import replace

from .accumulators import accumulator_probe
from .expressions import Expressions, Function, annotated
from .producers import producer_probe
from .refinement import declare_existential, declare_refining_function
from .terms import (
    BOOL, DOUBLE, GENERATED_NAME, INT, IO, LIST, PAIR, RAW_PAIR, RAW_SUM, ROUNDS, UNIT, Declaration,
    Module, Signature, Term, Type, arrow, plain_type, prefix_template, term, type_variable,
)
from .world import Scope, World

METHOD_COST = 30


def declare_data(world: World, polymorphic: bool) -> Type:
    """The first constructor is not recursive, so that the type has a simplest value."""
    name = world.fresh("T")
    variables = (type_variable(world.fresh("a")),) if polymorphic else ()
    scope = Scope(type_variables=variables)
    is_newtype = world.chance(0.15)
    count = 1 if is_newtype else world.pick([1, 1, 2, 3, 4])
    names = [world.fresh("K") for _ in range(count)]
    widths = [1, 1, 2, 3, 5] if count == 1 else [0, 1, 2, 3]
    fields = [[world.any_type(scope, 1) for _ in range(world.pick(widths))] for _ in names]
    if world.chance(0.2):
        world.pick(fields).append(arrow(world.lifted_type(scope, 0), world.lifted_type(scope, 1)))
    world.pick(fields).extend(variables)
    if is_newtype:
        fields = [[world.lifted_type(scope)]]
    hole = {variable: plain_type("Hole", "{{0}}") for variable in variables}
    simplest = [each.substitute(hole).simplest() for each in fields[0]]
    witness = prefix_template(names[0], len(simplest)).format(*simplest)
    this = Type(name, prefix_template(name, len(variables)), witness, variables)

    ordered = frozenset(["Ord"])
    derives = all(each in variables or world.is_instance(each, ordered)
                  for row in fields for each in row)
    for row in fields[1:]:
        row += [this] * world.pick([0, 0, 1, 2])
    strictness = 0 if is_newtype else world.pick([0, 0.3, 0.9])
    alternatives = [
        " ".join([constructor, *(
            f"!{each}" if each.is_lifted and world.chance(strictness) else str(each) for each in row
        )])
        for constructor, row in zip(names, fields)
    ]
    head = " ".join(["newtype" if is_newtype else "data", name, *map(str, variables)])
    deriving = " deriving (Eq, Ord)" if derives else ""
    world.declare(f"{head} = {' | '.join(alternatives)}{deriving}", binds=[name, *names])

    world.data_types.append(this)
    world.constructors[name] = [
        Signature(prefix_template(constructor, len(row)), tuple(row), this, variables)
        for constructor, row in zip(names, fields)
    ]
    if derives:
        world.instances.add(("Ord", name))
    declare_digest(world, this)
    return this


def declare_container(world: World) -> None:
    """A polymorphic type that the program uses often, at arguments with different layouts."""
    container = declare_data(world, polymorphic=True)
    for argument in (INT, DOUBLE, world.lifted_type(Scope(), 1)):
        world.scalars += [container(argument)] * 4


def declare_digest(world: World, data: Type) -> None:
    name = f"digest{data.name}"
    helpers = "".join(f" {world.digest(each)}" for each in data.arguments)
    helper_types = "".join(f"({each} -> Int) -> " for each in data.arguments)
    lines = [f"{name} :: Int -> {helper_types}{data} -> Int", f"{name} 0{helpers} _ = 0"]
    for tag, constructor in enumerate(world.constructors[data.name]):
        fields = [f"x{index}" for index in range(len(constructor.parameters))]
        summands = [
            f" + {2 * index + 3} * {world.digest(each, '(depth - 1)')} x{index}"
            for index, each in enumerate(constructor.parameters)
        ]
        pattern = constructor.template.format(*fields)
        lines.append(f"{name} depth{helpers} {pattern} = {tag}{''.join(summands)}")
    world.declare("\n".join(lines), binds=[name])


class Class:
    """Its first method is a constant, so that a variable of the class has a simplest value."""

    def __init__(self, world: World, parent: Class | None) -> None:
        self.name, self.parent = world.fresh("C"), parent
        self.classes: frozenset[str] = frozenset([self.name, *(parent.classes if parent else [])])
        self.constant = world.fresh("m")
        self.variable = self.new_variable(world)
        own = self.variable
        shapes = [((own,), INT), ((own, own), own), ((INT, own), own), ((own,), PAIR(own, BOOL))]
        self.methods = [Function(self.constant, (), own)]
        self.methods += [Function(world.fresh("m"), *shape)
                         for shape in world.random.sample(shapes, world.between(0, 2))]
        self.defaulted = self.methods[-1] if len(self.methods) > 1 and world.chance(0.5) else None
        self.heads: list[Type] = []

    def new_variable(self, world: World) -> Type:
        name = world.fresh("a")
        return type_variable(name, self.classes, f"({self.constant} :: {name})")

    def signature(self, method: Function) -> Signature:
        return replace(method.entrance(METHOD_COST), variables=(self.variable,))


def declare_class(expressions: Expressions, parent: Class | None) -> Class:
    world = expressions.world
    new = Class(world, parent)
    context = f"{parent.name} {new.variable} => " if parent else ""
    pieces: list[str | Term] = [f"class {context}{new.name} {new.variable} where"]
    pieces += [f"\n  {method.name} :: {method.type}" for method in new.methods]
    if new.defaulted:
        calls = tuple(replace(method.entrance(1), overloaded=True) for method in new.methods[:-1])
        scope = Scope(calls=calls, type_variables=(new.variable,))
        pieces += ["\n  ", expressions.equations(new.defaulted, [], scope, 6, "")]
    world.declare(*pieces, binds=[new.name, *(method.name for method in new.methods)])

    candidates = [DOUBLE, LIST(new.variable), *world.data_types] if not parent else parent.heads[1:]
    heads = [INT, *world.random.sample(candidates, min(2, len(candidates)))]
    for head in heads:
        declare_instance(expressions, new, head)
        if head == INT:
            world.functions += map(new.signature, new.methods)
    return new


def declare_instance(expressions: Expressions, of_class: Class, shape: Type) -> None:
    """Its methods use only earlier instances, and those of its context."""
    world = expressions.world
    head = shape(*(of_class.new_variable(world) for _ in shape.arguments))
    context = "".join(f"{of_class.name} {each} => " for each in head.arguments)
    pieces: list[str | Term] = [f"instance {context}{of_class.name} {head} where"]
    binding = {of_class.variable: head}
    for method in of_class.methods:
        if method != of_class.defaulted or world.chance(0.4):
            parameters = tuple(each.substitute(binding) for each in method.parameters)
            function = Function(method.name, parameters, method.result.substitute(binding))
            scope = Scope(type_variables=head.arguments, bottom_chance=0.003)
            pieces += ["\n  ", expressions.equations(function, [], scope, world.between(1, 6), "")]
    in_head = frozenset([of_class.name, *GENERATED_NAME.findall(head.name)])
    world.declarations.append(Declaration(term(None, *pieces), in_head))
    world.instances.add((of_class.name, head.name))
    of_class.heads.append(head)


def type_variables_for(world: World, classes: list[Class]) -> tuple[Type, ...]:
    """A function that has one takes a value of that type first, and names it like the type."""
    if world.chance(0.65):
        return ()
    name = world.fresh("a")
    choices: list[list[str]] = [[], [], ["Num", "Ord"], ["Bits", "Integral", "Num", "Ord"]]
    choices += [sorted(each.classes) for each in classes] * 3
    return (type_variable(name, world.pick(choices), name),)


def outline(world: World, scope: Scope, counter: Type | None) -> Function:
    parameters = [*scope.type_variables]
    if scope.eager:
        parameters += [INT, world.record_of_numbers(world.between(0, 1))]
        return Function(world.fresh("f"), tuple(parameters), world.record_of_numbers(), counter)
    parameters += [world.any_type(scope) for _ in range(world.pick([1, 2, 2, 3, 3, 4, 6]))]
    if world.chance(0.06):
        parameters.append(RAW_SUM(world.lifted_type(scope, 1), world.lifted_type(scope, 1)))
    inside = scope.with_values([("", each) for each in parameters])
    result = world.any_type(inside)
    if world.chance(0.45 if world.catches else 0.12):
        result = IO(world.lifted_type(inside, 1))
    elif world.chance(0.1):
        result = arrow(world.lifted_type(inside, 0), result)
    elif world.data_types and world.chance(0.2):
        data = world.pick(world.data_types)
        result = data(*(world.lifted_type(inside, 0) for _ in data.arguments))
    elif world.chance(0.15):
        shape = world.pick([RAW_PAIR, RAW_PAIR, RAW_SUM])
        result = shape(world.lifted_type(inside, 1), world.lifted_type(inside, 1))
    return Function(world.fresh("f"), tuple(parameters), result, counter)


def declare_functions(expressions: Expressions, classes: list[Class]) -> list[Signature]:
    """Declares a function, or two that call each other."""
    world = expressions.world
    variables = type_variables_for(world, classes)
    scope = Scope(type_variables=variables, eager=world.chance(0.15))
    counter = expressions.counter_type(scope) if world.chance(0.65) else None
    group = [outline(world, scope, counter)]
    if counter and world.chance(0.2):
        group.append(outline(world, scope, counter))

    context = ", ".join(f"{name} {each}" for each in variables for name in sorted(each.classes))
    quantifier = "".join(f"forall {each}. " for each in variables)
    quantifier += f"({context}) => " if context else ""
    fixed = [each.name for each in variables]
    expressions.cost = 0
    for function in group:
        pragma = world.pick(["", "", "", "NOINLINE", "NOINLINE", "INLINE"])
        pragma = "NOINLINE" if scope.eager and not counter else pragma
        size = world.between(3, 6) if scope.eager else world.between(4, 22)
        world.declare(
            f"{{-# {pragma} {function.name} #-}}\n" if pragma else "",
            f"{function.name} :: {quantifier}{function.type}\n",
            expressions.equations(function, group, scope, size, "\n", fixed),
            binds=[function.name],
        )
    made = [replace(each.entrance(expressions.cost), variables=variables) for each in group]
    world.functions += made
    return made


def declare_constant(expressions: Expressions) -> None:
    world = expressions.world
    constant = Function(world.fresh("c"), (), world.lifted_type(Scope()))
    world.declare(f"{constant.name} :: {constant.type}\n",
                  expressions.equations(constant, [], Scope(), 6, ""), binds=[constant.name])
    world.functions.append(constant.entrance(1))


def make_probe(expressions: Expressions, function: Signature, with_bottoms: bool) -> Term:
    """Calls a function and prints some or all of the result. Bottoms show what it evaluates."""
    world = expressions.world

    def argument(wanted: Type, scope: Scope, size: int) -> Term:
        made = expressions.make(wanted, scope, size)
        if wanted == INT and world.chance(0.6):
            made = term(INT, "(z + ", made, ")")
        if with_bottoms and world.chance(0.8 / count):
            test = f"z == {world.between(1, ROUNDS - 1)}"
            made = term(wanted, f"(if {test} then undefined else ", made, ")")
        return made

    count = len(function.parameters)
    scope = Scope(values=(("z", INT),), bottom_chance=0.2 / (1 + count) if with_bottoms else 0)
    call = expressions.apply(function, {}, scope, world.between(count, 2 * count), argument)
    assert call.type
    is_action = call.type.name == IO.name
    result = call.type.arguments[0] if is_action else call.type
    digest = f"({world.digest(result)} :: {result} -> Int)"
    if result.is_lifted and with_bottoms and world.chance(0.4):
        digest = "(`seq` (0 :: Int))"
    elif not is_action and world.chance(0.25):
        part = expressions.case_of(call, INT, replace(scope, bottom_chance=0), 4)
        return term(IO(UNIT), "(say ", *annotated(part), ")")
    if world.catches and result.is_lifted and world.chance(0.5):
        use = f"shared >>= say . {digest}" if is_action else f"say ({digest} shared)"
        return term(IO(UNIT), f"((\\shared -> twice ({use})) ", *annotated(call), ")")
    if is_action:
        return term(IO(UNIT), "(", *annotated(call), f" >>= say . {digest})")
    return term(IO(UNIT), f"(say ({digest} ", *annotated(call), "))")


def generate(seed: int) -> Module:
    """Returns the same program for the same seed. No name is shared between seeds."""
    world = World(seed)
    expressions = Expressions(world)
    for _ in range(world.between(0, 2)):
        declare_data(world, polymorphic=world.chance(0.2))
    if world.chance(0.15):
        declare_container(world)
    if world.chance(0.25):
        declare_existential(world)
    classes: list[Class] = []
    for _ in range(world.pick([0, 0, 1, 1, 2])):
        classes.append(declare_class(expressions, classes[-1] if classes else None))
    if world.chance(0.3):
        declare_constant(expressions)

    probes = []
    for _ in range(world.between(2, 4)):
        refines = world.chance(0.15)
        for function in (declare_refining_function(expressions) if refines
                         else declare_functions(expressions, classes)):
            for index in range(world.pick([1, 1, 2])):
                probes.append(make_probe(expressions, function, index > 0 or world.chance(0.5)))
    if world.chance(0.3):
        probes.append(producer_probe(expressions))
    if world.chance(0.2):
        probes.append(accumulator_probe(world))
    return Module(tuple(world.declarations), tuple(probes)).pruned()
