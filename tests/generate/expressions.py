"""Random expressions of a given type.

They always end: the only recursion counts down, or walks a list that was cut short. Wherever the
context does not fix an expression's type it is annotated, so nothing is ambiguous.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from . import library
from .terms import (
    BOOL, CHAR, FUNCTION, INT, IO, LIST, RAW_INT, RAW_PAIR, Signature, Term, Type, arrow,
    prefix_template, term, type_variable,
)
from .world import Scope, World

MAX_COST = 3000
LOOP_REPEATS = 6

Values = list[tuple[str, Type]]
Pattern = tuple[str, Values]  # Its text, and what it binds.
Pieces = list["str | Term"]


def annotated(expression: Term) -> Pieces:
    return ["(", expression, f" :: {expression.type})"]


def names(values: Values) -> list[str]:
    return [name for name, _ in values]


@dataclass(frozen=True)
class Function:
    """The outline of a function, whose equations are still to be made."""

    name: str
    parameters: tuple[Type, ...]
    result: Type
    counter: Type | None = None  # The type of an extra first parameter, which ends the recursion.

    @property
    def type(self) -> Type:
        return arrow(*filter(None, [self.counter]), *self.parameters, self.result)

    def call(self, count: str) -> Signature:
        """For use inside the recursion, where `count` is a smaller value of the counter."""
        template = prefix_template(f"{self.name} {count}", len(self.parameters))
        polymorphic = any(part.is_variable for part in self.type.parts())
        return Signature(template, self.parameters, self.result, overloaded=polymorphic)

    def entrance(self, cost: int) -> Signature:
        """For use from outside: the counter is made small."""
        if not self.counter:
            template = prefix_template(self.name, len(self.parameters))
            return Signature(template, self.parameters, self.result, cost=cost)
        limits = {INT: "(1 + {0} `mod` 4)", RAW_INT: "(andI# {0} 3#)"}
        count = limits.get(self.counter, "(take 4 {0})").format(f"{{{len(self.parameters)}}}")
        return replace(self.call(count), parameters=(*self.parameters, self.counter), cost=cost)


class Expressions:
    def __init__(self, world: World) -> None:
        self.world = world
        self.cost = 0  # Of all that has been made since this was last set to zero.

    def make(self, wanted: Type, scope: Scope, size: int) -> Term:
        """Returns an expression of about `size` nodes."""
        world = self.world
        self.cost += scope.repeats
        if world.chance(scope.bottom_chance):
            return term(wanted, world.pick(["undefined", '(error "bottom")']))
        if size <= 1:
            return self.leaf(wanted, scope)
        forms: list[tuple[Callable[[Type, Scope, int], Term | None], int]] = [
            (self.introduction, 40 if wanted.arguments else 5), (self.operation, 25),
            (self.user_call, 30), (self.elimination, 3), (self.idiom, 6),
            (self.evaluated, 150 if scope.eager else 10),
        ]
        if world.catches and wanted.name == IO.name:
            forms += [(self.exceptional, 70)]
        if size > 3:
            forms += [(self.conditional, 8), (self.case, 20), (self.let, 8), (self.forced, 4)]
            forms += [(self.unpacking, 8), (self.invariant, 6 if scope.repeats > 1 else 0)]
        if size > 7:
            forms += [(self.local_function, 7)]
        makers, weights = zip(*forms)
        while True:
            made: Term | None = world.random.choices(makers, weights)[0](wanted, scope, size - 1)
            if made:
                return made

    def split(self, size: int, count: int) -> list[int]:
        shares = [self.world.random.random() + 0.2 for _ in range(count)]
        return [round(size * share / sum(shares)) for share in shares]

    def leaf(self, wanted: Type, scope: Scope) -> Term:
        world = self.world
        values = [name for name, each in scope.values if each == wanted]
        if wanted == BOOL and world.chance(0.6) and (test := self.varying_test(scope)):
            return test
        if values and world.chance(0.8):
            return term(wanted, world.pick(values + values[-2:]))
        if literal := world.literal(wanted):
            return term(wanted, literal)
        shallow = len(list(wanted.parts())) < 6 and world.chance(0.75)
        made = self.introduction(wanted, scope, 0) if shallow else None
        return made or term(wanted, wanted.simplest())

    def varying_test(self, scope: Scope) -> Term | None:
        """A condition that the compiler cannot decide, and that is likely to go both ways."""
        numbers = [name for name, each in scope.values if each == INT]
        if not numbers:
            return None
        test = self.world.pick(["{} .&. 1 == 0", "{} .&. 2 == 0", "{} > 2"])
        return term(BOOL, f"({test.format(self.world.pick(numbers))})")

    def evaluated(self, wanted: Type, scope: Scope, size: int) -> Term | None:
        """A choice of constructors whose fields are evaluated, so that it can do without boxes."""
        world = self.world
        options = world.constructors_of(wanted)
        if not any(each.parameters for each in options) or wanted in library.BOXES or size < 0:
            return None

        def construction(constructor: Signature) -> Term:
            fields = [world.fresh("x") for _ in constructor.parameters]
            pieces: Pieces = []
            for name, each in zip(fields, constructor.parameters):
                smaller = -1 if each == wanted else min(size - 1, 1)
                value = self.evaluated(each, scope, smaller) or self.make(each, scope, 1)
                bang = "!" if world.chance(0.9) else ""
                pieces += ["case ", *annotated(value), f" of {bang}{name} -> "]
            built = constructor.template.format(*fields)
            return term(wanted, "(", *pieces, built, ")", binds=fields)

        count = world.between(min(2, len(options)), min(3, len(options)))
        made, *others = map(construction, world.random.sample(options, count))
        for other in others:
            test = self.varying_test(scope) or self.make(BOOL, scope, 2)
            made = term(wanted, "(if ", test, " then ", other, " else ", made, ")")
        return made

    def introduction(self, wanted: Type, scope: Scope, size: int) -> Term | None:
        """A constructor, a lambda, a comprehension or a `do` block."""
        world = self.world
        if wanted.name == FUNCTION.name:
            argument, result = wanted.arguments
            pattern, bound = self.parameter(argument)
            body = self.make(result, scope.with_values(bound).repeated(2), size)
            return term(wanted, f"(\\ {pattern} -> ", body, ")", binds=names(bound))
        if wanted.name == IO.name and size > 1:
            return self.do_block(wanted, scope, size)
        if wanted.name == LIST.name and size > 3 and world.chance(0.3):
            return self.comprehension(wanted, scope, size)
        packages = [each for each in world.packages if each.result == wanted]
        if packages and size > 0:
            return self.apply(world.pick(packages), {}, scope, size)
        choices = [
            each for each in world.constructors_of(wanted)
            if size > 0 or wanted not in each.parameters or world.chance(0.4)
        ]
        if size > 1:
            choices += [each for each in choices if each.parameters] * 2
        return self.apply(world.pick(choices), {}, scope, size) if choices else None

    def apply(
        self, signature: Signature, binding: dict[Type, Type], scope: Scope, size: int,
        argument: Callable[[Type, Scope, int], Term] | None = None,
    ) -> Term:
        """Fills a signature's holes, choosing a type for each variable that is still open."""
        self.cost += signature.cost * scope.repeats
        binding = dict(binding)
        for variable in signature.variables:
            if variable not in binding:
                binding[variable] = self.world.type_in(variable.classes, scope)
        sizes = self.split(size, len(signature.parameters))
        pieces: Pieces = []
        for index, text in enumerate(re.split(r"\{(\d+)\}", signature.template)):
            if index % 2 == 0:
                pieces.append(text)
                continue
            declared = signature.parameters[int(text)]
            made = (argument or self.make)(declared.substitute(binding), scope, sizes[int(text)])
            pieces += annotated(made) if signature.variables or signature.overloaded else [made]
        return term(signature.result.substitute(binding), *pieces)

    def apply_any(
        self, signatures: Sequence[Signature], wanted: Type, scope: Scope, size: int
    ) -> Term | None:
        fitting = []
        for each in signatures:
            binding = each.match(wanted)
            if binding is not None and each.cost * scope.repeats <= MAX_COST and all(
                self.world.is_instance(chosen, variable.classes)
                for variable, chosen in binding.items()
            ):
                fitting.append((each, binding))
        return self.apply(*self.world.pick(fitting), scope, size) if fitting else None

    def operation(self, wanted: Type, scope: Scope, size: int) -> Term | None:
        return self.apply_any(library.OPERATIONS, wanted, scope, size)

    def exceptional(self, wanted: Type, scope: Scope, size: int) -> Term | None:
        return self.apply_any(library.EXCEPTIONS, wanted, scope, size)

    def idiom(self, wanted: Type, scope: Scope, size: int) -> Term | None:
        return self.apply_any(library.IDIOMS, wanted, scope, size)

    def elimination(self, wanted: Type, scope: Scope, size: int) -> Term | None:
        made = self.apply_any(library.ELIMINATORS, wanted, scope, size)
        return made or self.leaf(wanted, scope)

    def callable_here(self, scope: Scope) -> list[Signature]:
        """The program's functions, and local ones, which are given more weight."""
        local = list(scope.calls)
        for name, result in scope.values:
            parameters: tuple[Type, ...] = ()
            while result.name == FUNCTION.name:
                parameters, result = (*parameters, result.arguments[0]), result.arguments[1]
                local.append(Signature(prefix_template(name, len(parameters)), parameters, result))
        affordable = [each for each in self.world.functions if each.cost * scope.repeats < MAX_COST]
        return local * 3 + affordable

    def user_call(self, wanted: Type, scope: Scope, size: int) -> Term | None:
        signatures = self.callable_here(scope)
        if wanted.name == FUNCTION.name:
            signatures += filter(None, map(without_last_argument, signatures[:]))
        return self.apply_any(signatures, wanted, scope, size)

    def subject(self, scope: Scope, size: int, pairs: bool = False) -> Term:
        """Something worth binding or taking apart, of whatever type that gives."""
        world = self.world
        calls = [
            each for each in self.callable_here(scope)
            if each.result.name != IO.name and (pairs or each.result.name != RAW_PAIR.name)
        ]
        if calls and world.chance(0.55):
            return self.apply(world.pick(calls), {}, scope, size)
        return self.make(world.any_type(scope), scope, size)

    def conditional(self, wanted: Type, scope: Scope, size: int) -> Term:
        test, yes, no = map(self.make, [BOOL, wanted, wanted], [scope] * 3, self.split(size, 3))
        return term(wanted, "(if ", test, " then ", yes, " else ", no, ")")

    def forced(self, wanted: Type, scope: Scope, size: int) -> Term:
        first = self.make(self.world.lifted_type(scope), scope, self.world.between(1, 2))
        return term(wanted, "(", *annotated(first), " `seq` ", self.make(wanted, scope, size), ")")

    def pattern(self, of_type: Type, depth: int, total: bool, lazy: bool = False) -> Pattern:
        """A `total` pattern cannot fail to match. In a `lazy` one nothing unlifted is named."""
        world = self.world
        if not of_type.is_lifted and lazy:
            return "_", []
        options = world.constructors_of(of_type)
        if of_type.name == RAW_PAIR.name:
            return self.constructor_pattern(options[0], depth, total)
        if not total and of_type in (INT, RAW_INT, CHAR) and world.chance(0.6):
            return str(world.literal(of_type)), []
        is_box = options and not of_type.arguments and "#" in options[0].template
        if depth and options and (len(options) == 1 or not total):
            if world.chance(0.1 if is_box else 0.7):
                irrefutable = of_type.is_lifted and world.chance(0.1)
                text, bound = self.constructor_pattern(
                    world.pick(options), depth, total, lazy or irrefutable
                )
                text = f"(~{text})" if irrefutable else text
                if world.chance(0.25):
                    name = world.fresh("x")
                    return f"{name}@{text}", [*bound, (name, of_type)]
                return text, bound
        if world.chance(0.06):
            return "_", []
        name = world.fresh("x")
        return f"(!{name})" if world.chance(0.12) else name, [(name, of_type)]

    def constructor_pattern(
        self, constructor: Signature, depth: int, total: bool, lazy: bool = False
    ) -> Pattern:
        depth = max(depth - 1, 0)
        fields = [self.pattern(each, depth, total, lazy) for each in constructor.parameters]
        text = constructor.template.format(*(text for text, _ in fields))
        return text, [value for _, bound in fields for value in bound]

    def parameter(self, of_type: Type) -> Pattern:
        return self.pattern(of_type, self.world.between(0, 2), total=True)

    def case(self, wanted: Type, scope: Scope, size: int) -> Term:
        world = self.world
        data = [value for value in scope.values if len(world.constructors_of(value[1])) > 0]
        data += [value for value in data if value[1] != INT] * 3
        if data and world.chance(0.55):
            name, of_type = world.pick(data)
            return self.case_of(term(of_type, name), wanted, scope, size)
        subject = self.subject(scope, size // 3, pairs=True)
        return self.case_of(subject, wanted, scope, size - size // 3)

    def case_of(self, subject: Term, wanted: Type, scope: Scope, size: int) -> Term:
        """Alternatives that may fail come first, then ones that nearly always cover the rest."""
        world, of_type = self.world, subject.type
        assert of_type
        doubtful = [self.pattern(of_type, 2, total=False) for _ in range(world.pick([0, 0, 1, 2]))]
        options = world.constructors_of(of_type)
        covering = [self.parameter(of_type)]
        if len(options) > 1:
            cover = [self.constructor_pattern(each, 2, total=True) for each in options]
            world.random.shuffle(cover)
            if world.chance(0.3):
                cover[-1:] = [] if world.chance(0.1) else covering
            covering = cover
        alternatives = doubtful + covering
        pieces: Pieces = ["(case ", *annotated(subject), " of { "]
        for index, share in enumerate(self.split(size, len(alternatives))):
            pattern, bound = alternatives[index]
            inner = scope.with_values(bound)
            pieces.append(f"{'; ' if index else ''}{pattern}")
            if index < len(doubtful) and world.chance(0.5):
                pieces += [" | ", self.make(BOOL, inner, 3)]
            pieces += [" -> ", self.make(wanted, inner, share)]
        binds = [name for _, bound in alternatives for name in names(bound)]
        return term(wanted, *pieces, " })", binds=binds)

    def let(self, wanted: Type, scope: Scope, size: int) -> Term:
        return self.let_of(self.subject(scope, size // 2), wanted, scope, size - size // 2)

    def let_of(self, value: Term, wanted: Type, scope: Scope, size: int) -> Term:
        assert value.type
        if not value.type.is_lifted:
            return self.case_of(value, wanted, scope, size)
        pattern, bound = self.pattern(value.type, 1, total=True, lazy=True)
        if pattern.startswith("(!"):
            pattern = pattern[1:-1]
        body = self.make(wanted, scope.with_values(bound), size)
        pieces: Pieces = [f"(let {{ {pattern} = ", *annotated(value), " } in ", body, ")"]
        return term(wanted, *pieces, binds=names(bound))

    def invariant(self, wanted: Type, scope: Scope, size: int) -> Term:
        """Inside a loop, binds a value that needs only outer variables, and so may be floated."""
        outer = scope.values[:self.world.between(0, len(scope.values) // 2)]
        value = self.subject(replace(scope, values=outer, calls=()), size // 2)
        return self.let_of(value, wanted, scope, size - size // 2)

    def unpacking(self, wanted: Type, scope: Scope, size: int) -> Term | None:
        """Opens an existential. Its first field has the hidden type, and is named like it."""
        world = self.world
        if not world.packages:
            return None
        package = world.pick(world.packages)
        name = world.fresh("a")
        hidden = type_variable(name, package.variables[0].classes, name)
        types = [each.substitute({package.variables[0]: hidden}) for each in package.parameters]
        bound = [(name, hidden), *((world.fresh("x"), each) for each in types[1:])]
        pattern = package.template.format(f"({name} :: {name})", *names(bound[1:]))
        inner = replace(scope.with_values(bound), type_variables=(*scope.type_variables, hidden))
        subject, body = self.make(package.result, scope, size // 3), self.make(wanted, inner, size)
        pieces: Pieces = ["((case ", subject, f" of {{ {pattern} -> ", body, f" }}) :: {wanted})"]
        return term(wanted, *pieces, binds=names(bound))

    def comprehension(self, wanted: Type, scope: Scope, size: int) -> Term:
        element = self.world.lifted_type(scope, 1)
        pattern, bound = self.pattern(element, 1, total=False)
        inner = scope.with_values(bound).repeated(3)
        sizes = self.split(size, 3)
        pieces: Pieces = [
            "[", self.make(wanted.arguments[0], inner, sizes[0]), f" | {pattern} <- ",
            *annotated(self.make(LIST(element), scope, sizes[1])), ", ",
            self.make(BOOL, inner, sizes[2]), "]",
        ]
        return term(wanted, *pieces, binds=names(bound))

    def do_block(self, wanted: Type, scope: Scope, size: int) -> Term:
        world = self.world
        if world.chance(0.5):
            shown = annotated(self.make(INT, scope, size // 3))
            return term(wanted, "(say ", *shown, " >> ", self.make(wanted, scope, size - 2), ")")
        result = world.lifted_type(scope, 1)
        first = annotated(self.make(IO(result), scope, size // 2))
        pattern, bound = self.parameter(result)
        rest = self.make(wanted, scope.with_values(bound), size // 2)
        return term(wanted, "(", *first, f" >>= \\ {pattern} -> ", rest, ")", binds=names(bound))

    def counter_type(self, scope: Scope) -> Type:
        return self.world.pick([INT, INT, INT, RAW_INT, LIST(self.world.lifted_type(scope, 1))])

    def local_function(self, wanted: Type, scope: Scope, size: int) -> Term:
        """A loop, or a function that is called from several places, as a join point is."""
        world = self.world
        parameters = tuple(world.any_type(scope, 1) for _ in range(world.between(1, 2)))
        counter = self.counter_type(scope) if world.chance(0.6) else None
        function = Function(world.fresh("go"), parameters, wanted, counter)
        before = self.cost
        equations = self.equations(function, [function], scope, size * 2 // 3, "; ")
        entrance = function.entrance((self.cost - before) // scope.repeats)
        if counter and world.chance(0.7):
            body = self.apply(entrance, {}, scope, size // 3)
        else:
            body = self.make(wanted, scope.with_calls(entrance, entrance), size // 2)
        header = f"(let {{ {function.name} :: {function.type}; "
        return term(wanted, header, equations, " } in ", body, ")", binds=[function.name])

    def equations(
        self, function: Function, group: Sequence[Function], scope: Scope, size: int,
        separator: str, fixed: Sequence[str] = (),
    ) -> Term:
        """`group` has the functions that may call each other. `fixed` names leading parameters."""
        def equation(first: str, bound: Values, body: Callable[[Scope], Term]) -> Term:
            patterns = [(name, [(name, each)]) for name, each in zip(fixed, function.parameters)]
            patterns += map(self.parameter, function.parameters[len(fixed):])
            bound = bound + [value for _, values in patterns for value in values]
            head = " ".join(filter(None, [function.name, first, *(text for text, _ in patterns)]))
            return term(None, f"{head} = ", body(scope.with_values(bound)), binds=names(bound))

        def plain(share: int) -> Callable[[Scope], Term]:
            return lambda inner: self.make(function.result, inner, share)

        if not function.counter:
            return equation("", [], plain(size))
        count, head = self.world.fresh("n"), self.world.fresh("x")
        stop, go, smaller, bound = {
            INT: ("0", count, f"({count} - 1)", [(count, INT)]),
            RAW_INT: ("0#", count, f"({count} -# 1#)", [(count, RAW_INT)]),
        }.get(function.counter) or (
            "[]", f"({head} : {count})", count,
            [(count, function.counter), (head, function.counter.arguments[0])],
        )
        calls = [each.call(smaller) for each in group]
        base = equation(stop, [], plain(size // 4))
        step = equation(go, bound, lambda inner: self.step(function.result, calls, inner, size))
        return term(None, base, separator, step)

    def step(self, wanted: Type, calls: list[Signature], scope: Scope, size: int) -> Term:
        """The body of a recursive equation, with at least one recursive call."""
        world = self.world
        scope = scope.repeated(LOOP_REPEATS)
        signature = world.pick(calls)
        call = self.apply(signature, {}, scope, size // 2)
        if world.chance(0.4):
            scope = scope.with_calls(*calls).repeated(3)
        if signature.result == wanted and world.chance(0.55):
            if world.chance(0.5):
                return call
            test, other = self.make(BOOL, scope, 3), self.make(wanted, scope, size // 4)
            return term(wanted, "(if ", test, " then ", call, " else ", other, ")")
        if signature.result.name == IO.name:
            if wanted.name != IO.name:
                return self.make(wanted, scope, size // 2)
            pattern, bound = self.parameter(signature.result.arguments[0])
            rest = self.make(wanted, scope.with_values(bound), size // 2)
            return term(wanted, "(", call, f" >>= \\ {pattern} -> ", rest, ")", binds=names(bound))
        return world.pick([self.let_of, self.case_of])(call, wanted, scope, size // 2)


def without_last_argument(signature: Signature) -> Signature | None:
    """Returns the partial application, if the last hole is the last argument of a plain call."""
    last = f" {{{len(signature.parameters) - 1}}})"
    if not signature.parameters or not signature.template.endswith(last):
        return None
    return replace(
        signature,
        template=signature.template[:-len(last)] + ")",
        parameters=signature.parameters[:-1],
        result=FUNCTION(signature.parameters[-1], signature.result),
    )
