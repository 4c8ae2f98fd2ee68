"""Each numeric primop gives the same on edge values, whether it is rewritten or run."""

import itertools
import re

from support import ROOT, CorecTest

LOWEST = -2**63
ROUNDS_TWICE = 2**60 + 2**36 + 1  # To a Float, if it goes by way of a Double.
REALS = ["0.0", "-0.0", "1.0", "-2.5", "0.1", "16777217.0", "9.223372036854775808e18", "-1.0e19"]
EDGES = {
    "Int#": [f"{n}#" for n in (0, 1, -1, 8, -7, 64, 0x80008080, ROUNDS_TWICE, ~LOWEST, LOWEST)],
    "Word#": [f"{n}##" for n in (0, 1, 8, 65, 0x3F800080, 2**63, 2**63 + 2**39 + 1, 2**64 - 1)],
    "Char#": ["'\\0'#", "'a'#", "'\\255'#", "'\\1114111'#"],
    "Double#": [f"{x}##" for x in [*REALS, "5.0e-324", "1.7976931348623157e308"]],
    "Float#": [f"{x}#" for x in [*REALS, "1.0e-45", "3.4028235e38"]],
}
C_TYPES = {
    "Int#": ("int64", "int64_t"),
    "Word#": ("uint64", "uint64_t"),
    "Char#": ("char32", "uint32_t"),
    "Double#": ("double", "double"),
    "Float#": ("float", "float"),
}


def numeric_primops():
    table = (ROOT / "core" / "primops.def").read_text()
    for name, signature in re.findall(r'^PRIMOP\(\w+, "(.*?)", "(.*?)"', table, re.MULTILINE):
        *params, result = signature.split(" -> ")
        if all(kind in EDGES for kind in [*params, result]):
            yield name, params, result


def is_defined(name, operands):
    if name == "chr#":
        return 0 <= int(operands[0][:-1]) <= 0x10FFFF
    if re.match("(quot|rem|div|mod)(Int|Word)#", name) and operands[1] in ("0#", "0##"):
        return False
    return name not in ("quotInt#", "divInt#") or operands != (f"{LOWEST}#", "-1#")


def operand_lists(name, params):
    return [row for row in itertools.product(*map(EDGES.get, params)) if is_defined(name, row)]


def call_text(name, operands):
    return " ".join([name, *operands]) if name[0].isalpha() else f" {name} ".join(operands)


def variable_for(kind, literal):
    return f"{C_TYPES[kind][0]}_{EDGES[kind].index(literal)}"


def primop_function(index, name, params, result, literal_places):
    """Prints each result. Operands outside `literal_places` are hidden by a call of C."""
    steps = [
        f"case hide_{C_TYPES[kind][0]} {literal} of {variable_for(kind, literal)} {{ _ ->"
        for kind in sorted(set(params)) for literal in EDGES[kind]
    ]
    for row in operand_lists(name, params):
        operands = [
            literal if place in literal_places else variable_for(params[place], literal)
            for place, literal in enumerate(row)
        ]
        steps.append(f"case put_{C_TYPES[result][0]} ({call_text(name, operands)}) s of s {{ _ ->")
    head = f"{{-# NOINLINE test{index} #-}}\ntest{index} = \\(s :: State#) ->"
    return "\n  ".join([head, *steps, "s" + "}" * len(steps)])


def program(literal_places):
    primops = list(numeric_primops())
    items = ["{-# CORE 1 #-}"]
    for c_type, _ in C_TYPES.values():
        items.append(f'foreign import ccall "hide_{c_type}" hide_{c_type} :: {c_type} -> {c_type}')
        items.append(f'foreign import ccall "put_{c_type}" put_{c_type} :: {c_type} -> IO void')
    items += [primop_function(i, *primop, literal_places) for i, primop in enumerate(primops)]
    calls = "".join(f"\n  case test{i} s of s {{ _ ->" for i in range(len(primops)))
    items.append("main :: State# -> (# State#, () #)")
    items.append(f"main = \\s ->{calls} (# s, () #){'}' * len(primops)}\n")
    return "\n".join(items)


def c_functions():
    lines = ["#include <stdint.h>", "#include <stdio.h>"]
    for name, spelling in C_TYPES.values():
        show = 'printf("%llx\\n", (unsigned long long)x)'
        if name in ("double", "float"):
            show = 'x != x ? puts("NaN") : printf("%a\\n", x)'
        lines.append(f"{spelling} hide_{name}({spelling} x) {{ return x; }}")
        lines.append(f"void put_{name}({spelling} x) {{ {show}; }}")
    return "\n".join(lines) + "\n"


class Folding(CorecTest):
    def results(self, literal_places, *options):
        self.write("edges.core", program(literal_places))
        self.write("edges.c", c_functions())
        self.corec("-O0", *options, "edges.core", "edges.c", "-o", "edges")
        calls = [
            call_text(name, row)
            for name, params, _ in numeric_primops() for row in operand_lists(name, params)
        ]
        lines = self.execute("./edges").stdout.splitlines()
        self.assertEqual(len(lines), len(calls))
        return dict(zip(calls, lines))

    def test_rewritten_calls_agree_with_run_time(self):
        expected = self.results(())
        for literal_places in ((0, 1), (0,), (1,), ()):
            with self.subTest(literal_places=literal_places):
                actual = self.results(literal_places, "--passes=canonicalize")
                self.assertEqual({call: (value, expected[call]) for call, value in actual.items()
                                  if value != expected[call]}, {})

    def test_every_call_on_constants_folds_unless_it_makes_a_nan(self):
        self.write("edges.core", program((0, 1)))
        core = self.corec("--passes=canonicalize", "--emit=core", "edges.core", "-o", "-").stdout
        left = {name for name, _, _ in numeric_primops() if f" {name} " in core}
        self.assertEqual(left, {
            "/##", "divideFloat#", "sqrtDouble#", "sqrtFloat#", "bitsToDouble#", "bitsToFloat#",
        })
