"""What generated programs use of the library. Each entry ends when its operands do."""

from __future__ import annotations

from dataclasses import replace

from .terms import (
    BOOL, CHAR, DOUBLE, EITHER, FLOAT, INT, INT8, INT32, INTEGER, IO, LIST, MAYBE, PAIR, RAW_DOUBLE,
    RAW_INT, RAW_PAIR, RAW_SUM, RAW_WORD, UNIT, WORD, WORD16, Signature, Type, arrow,
    prefix_template, type_variable,
)

A, B, C = (type_variable(name) for name in "abc")
ORDERED = type_variable("o", ["Ord"])
NUMBER = type_variable("n", ["Num", "Ord"])
WHOLE, OTHER_WHOLE = (type_variable(name, ["Integral", "Bits", "Num", "Ord"]) for name in "iw")
FRACTION = type_variable("r", ["Fractional", "Num", "Ord"])

FIXED_WIDTH = [INT, WORD, INT8, WORD16, INT32]
BOXES = [INT, WORD, DOUBLE]

# Integer is in none of the numeric classes here, because repeated squaring would never end.
INSTANCES = {
    "Ord": [*FIXED_WIDTH, INTEGER, DOUBLE, FLOAT, BOOL, CHAR, UNIT, LIST, MAYBE, EITHER, PAIR],
    "Num": [*FIXED_WIDTH, DOUBLE, FLOAT],
    "Integral": FIXED_WIDTH,
    "Bits": FIXED_WIDTH,
    "Fractional": [DOUBLE, FLOAT],
}


def entry(template: str, *types: Type) -> Signature:
    """The last type is the result's. A template without holes is a function to apply."""
    if "{0}" not in template:
        template = prefix_template(template, len(types) - 1)
    else:
        template = f"({template})"
    variables = dict.fromkeys(part for each in types for part in each.parts() if part.is_variable)
    return Signature(template, types[:-1], types[-1], tuple(variables), overloaded=True)


def infix(operators: str, *types: Type) -> list[Signature]:
    return [entry(f"{{0}} {operator} {{1}}", *types) for operator in operators.split()]


def prefix(functions: str, *types: Type) -> list[Signature]:
    return [entry(function, *types) for function in functions.split()]


CONSTRUCTORS = {
    BOOL.name: prefix("False True", BOOL),
    UNIT.name: [entry("()", UNIT)],
    LIST.name: [entry("[]", LIST(A)), entry("{0} : {1}", A, LIST(A), LIST(A))],
    MAYBE.name: [entry("Nothing", MAYBE(A)), entry("Just", A, MAYBE(A))],
    EITHER.name: [entry("Left", A, EITHER(A, B)), entry("Right", B, EITHER(A, B))],
    PAIR.name: [entry("{0}, {1}", A, B, PAIR(A, B))],
    RAW_PAIR.name: [entry("# {0}, {1} #", A, B, RAW_PAIR(A, B))],
    RAW_SUM.name: [entry("# {0} | #", A, RAW_SUM(A, B)), entry("# | {0} #", B, RAW_SUM(A, B))],
    INT.name: [entry("I#", RAW_INT, INT)],
    WORD.name: [entry("W#", RAW_WORD, WORD)],
    DOUBLE.name: [entry("D#", RAW_DOUBLE, DOUBLE)],
}

ARITHMETIC = [
    *infix("+ + + - - - * *", NUMBER, NUMBER, NUMBER),
    *prefix("negate abs signum", NUMBER, NUMBER),
    entry("({0} + 1) - 1", NUMBER, NUMBER),
    entry("({0} - 7) + 3", NUMBER, NUMBER),
    entry("fromIntegral", WHOLE, NUMBER),
    entry("fromIntegral", OTHER_WHOLE, WHOLE),
    *infix("`div` `rem` .&. .|. `xor`", WHOLE, WHOLE, WHOLE),
    *(entry(f"{{0}} `{name}` {divisor}", WHOLE, WHOLE)
      for name, divisor in [("quot", 3), ("div", 4), ("mod", 8), ("rem", 2), ("mod", "(-5)")]),
    entry("shiftL {0} 3", WHOLE, WHOLE),
    entry("shiftR {0} ({1} .&. 127)", WHOLE, INT, WHOLE),
    entry("divMod", WHOLE, WHOLE, PAIR(WHOLE, WHOLE)),
    entry("even", WHOLE, BOOL),
    *infix("/", FRACTION, FRACTION, FRACTION),
    entry("fromEnum", CHAR, INT),
    entry("toEnum (32 + {0} `mod` 90)", INT, CHAR),
    *infix("== /= < <= > >=", NUMBER, NUMBER, BOOL),
    *infix("== <", ORDERED, ORDERED, BOOL),
    *prefix("min max", NUMBER, NUMBER, NUMBER),
    *infix("&& ||", BOOL, BOOL, BOOL),
    entry("not", BOOL, BOOL),
]

# Whatever could double a number's length is cut back, to either side of a word's.
INTEGERS = [
    *infix("+ + - - `quot` `rem` `div` `mod` `gcd` .&. .|. `xor`", INTEGER, INTEGER, INTEGER),
    *(entry(f"({{0}} * {{1}}) `rem` {limit}", INTEGER, INTEGER, INTEGER)
      for limit in (2**61 - 1, 2**64 + 13, 10**40 + 7)),
    *prefix("negate abs signum complement succ pred", INTEGER, INTEGER),
    *prefix("divMod quotRem", INTEGER, INTEGER, PAIR(INTEGER, INTEGER)),
    entry("shiftL ({0} `rem` 4294967311) ({1} .&. 63)", INTEGER, INT, INTEGER),
    entry("shiftR {0} ({1} .&. 127)", INTEGER, INT, INTEGER),
    entry("testBit {0} ({1} .&. 127)", INTEGER, INT, BOOL),
    *infix("== < >=", INTEGER, INTEGER, BOOL),
    entry("toInteger", WHOLE, INTEGER),
    entry("fromInteger", INTEGER, WHOLE),
]

UNBOXED = [
    *infix("+# +# -# -# *# ==# /=# <# >=# `andI#` `orI#` `xorI#`", RAW_INT, RAW_INT, RAW_INT),
    *prefix("negateInt# notI#", RAW_INT, RAW_INT),
    entry("quotInt# {0} 7#", RAW_INT, RAW_INT),
    entry("remInt# {0} -3#", RAW_INT, RAW_INT),
    entry("uncheckedIShiftRA# {0} 5#", RAW_INT, RAW_INT),
    entry("word2Int#", RAW_WORD, RAW_INT),
    entry("int2Word#", RAW_INT, RAW_WORD),
    *prefix("plusWord# minusWord# timesWord# and# xor#", RAW_WORD, RAW_WORD, RAW_WORD),
    entry("uncheckedShiftRL# {0} 9#", RAW_WORD, RAW_WORD),
    entry("isTrue# (ltWord# {0} {1})", RAW_WORD, RAW_WORD, BOOL),
    entry("isTrue# ({0} <=# {1})", RAW_INT, RAW_INT, BOOL),
    *infix("+## -## *## /##", RAW_DOUBLE, RAW_DOUBLE, RAW_DOUBLE),
    *infix("<## ==##", RAW_DOUBLE, RAW_DOUBLE, RAW_INT),
    entry("int2Double#", RAW_INT, RAW_DOUBLE),
    entry("case {0} of I# raw -> raw", INT, RAW_INT),
    entry("case {0} of D# raw -> raw", DOUBLE, RAW_DOUBLE),
]

LISTS = [
    entry("[{0}, {1}, {2}]", A, A, A, LIST(A)),
    entry("[{0} `rem` 3 .. {1} `mod` 7]", INT, INT, LIST(INT)),
    entry("[9, 7 .. {0} `mod` 7]", INT, LIST(INT)),
    entry("map", arrow(A, B), LIST(A), LIST(B)),
    *prefix("filter takeWhile dropWhile", arrow(A, BOOL), LIST(A), LIST(A)),
    *infix("++", LIST(A), LIST(A), LIST(A)),
    entry("reverse", LIST(A), LIST(A)),
    *prefix("take drop", INT, LIST(A), LIST(A)),
    entry("replicate ({0} `rem` 5) {1}", INT, A, LIST(A)),
    entry("take 4 (iterate {0} {1})", arrow(A, A), A, LIST(A)),
    entry("take 5 (unfoldr {0} {1})", arrow(B, MAYBE(PAIR(A, B))), B, LIST(A)),
    entry("take 5 (fix (({0} :) . map {1}))", A, arrow(A, A), LIST(A)),
    entry("concatMap", arrow(A, LIST(B)), LIST(A), LIST(B)),
    entry("zipWith", arrow(A, B, C), LIST(A), LIST(B), LIST(C)),
    entry("zip", LIST(A), LIST(B), LIST(PAIR(A, B))),
    entry("scanl", arrow(B, A, B), B, LIST(A), LIST(B)),
    entry("span", arrow(A, BOOL), LIST(A), PAIR(LIST(A), LIST(A))),
    entry("splitAt", INT, LIST(A), PAIR(LIST(A), LIST(A))),
    entry("partition", arrow(A, BOOL), LIST(A), PAIR(LIST(A), LIST(A))),
    entry("mapAccumL", arrow(C, A, PAIR(C, B)), C, LIST(A), PAIR(C, LIST(B))),
    entry("mapMaybe", arrow(A, MAYBE(B)), LIST(A), LIST(B)),
    entry("zipWith {0} [{1} .&. 7 ..] {2}", arrow(INT, A, B), INT, LIST(A), LIST(B)),
    entry("concat", LIST(LIST(A)), LIST(A)),
    entry("find", arrow(A, BOOL), LIST(A), MAYBE(A)),
    entry("maximum ({0} : {1})", INT, LIST(INT), INT),
    entry("length", LIST(A), INT),
    entry("sum", LIST(NUMBER), NUMBER),
    entry("null", LIST(A), BOOL),
    *prefix("any all", arrow(A, BOOL), LIST(A), BOOL),
    entry("elem", ORDERED, LIST(ORDERED), BOOL),
    entry("lookup", ORDERED, LIST(PAIR(ORDERED, B)), MAYBE(B)),
]

MONADS = [
    *infix(">>=", MAYBE(A), arrow(A, MAYBE(B)), MAYBE(B)),
    *infix(">>=", EITHER(C, A), arrow(A, EITHER(C, B)), EITHER(C, B)),
    *infix("<$>", arrow(A, B), MAYBE(A), MAYBE(B)),
    entry("mapM", arrow(A, MAYBE(B)), LIST(A), MAYBE(LIST(B))),
    entry("foldM", arrow(B, A, EITHER(C, B)), B, LIST(A), EITHER(C, B)),
    entry("foldM", arrow(B, A, IO(B)), B, LIST(A), IO(B)),
    entry("return", A, IO(A)),
    entry("return $! {0}", A, IO(A)),
    *infix("<$>", arrow(A, B), IO(A), IO(B)),
    entry("when", BOOL, IO(UNIT), IO(UNIT)),
    entry("forM_", LIST(A), arrow(A, IO(UNIT)), IO(UNIT)),
    entry("replicateM_ 2 {0}", IO(A), IO(UNIT)),
    entry("newIORef {0} >>= \\ref -> forM_ {1} (modifyIORef ref . {2}) >> readIORef ref",
          A, LIST(B), arrow(B, A, A), IO(A)),
]

# Which pure failure comes first is left open, so a handler either takes them all alike, or takes
# only what `throwIO` threw. For the same reason only the second kind looks at what was written.
THROW, ANY, THROWN = "throwIO (Thrown 1)", "(_ :: SomeException)", "(Thrown _)"
EXCEPTIONS = [
    entry(f"when {{0}} ({THROW}) >> {{1}}", BOOL, IO(A), IO(A)),
    entry(f"if {{0}} then {THROW} else {{1}}", BOOL, IO(A), IO(A)),
    entry("if {0} then throwIO . Thrown $! {1} else {2}", BOOL, INT, IO(A), IO(A)),
    entry("catch {0} (\\ (Thrown number) -> {1} number)", IO(A), arrow(INT, IO(A)), IO(A)),
    entry("evaluate", A, IO(A)),
    *(entry(f"catch {{0}} (\\ {caught} -> {{1}})", IO(A), IO(A), IO(A))
      for caught in (ANY, THROWN)),
    entry(f"try (evaluate {{0}}) >>= either (\\ {ANY} -> {{1}}) {{2}}",
          B, IO(A), arrow(B, IO(A)), IO(A)),
    entry("(\\shared -> twice (evaluate shared >> say 1) >> {1} shared) {0}",
          B, arrow(B, IO(A)), IO(A)),
    entry(f"newIORef {{0}} >>= \\ref -> catch (writeIORef ref {{1}} >> when {{2}} ({THROW})"
          f" >> {{3}} >>= writeIORef ref) (\\ {THROWN} -> return ()) >> readIORef ref",
          A, A, BOOL, IO(A), IO(A)),
    *infix("`finally` `onException`", IO(A), IO(UNIT), IO(A)),
    entry("bracket", IO(B), arrow(B, IO(UNIT)), arrow(B, IO(A)), IO(A)),
]

FUNCTIONS = [
    *infix(".", arrow(B, C), arrow(A, B), arrow(A, C)),
    entry("const", A, arrow(B, A)),
    entry("flip", arrow(A, B, C), arrow(B, A, C)),
    entry("{0} +", NUMBER, arrow(NUMBER, NUMBER)),
]

# These can make a value of any lifted type, so they are drawn apart, and less often.
ELIMINATORS = [
    *infix("$ $!", arrow(A, B), A, B),
    entry("foldr", arrow(A, B, B), B, LIST(A), B),
    *prefix("foldl foldl'", arrow(B, A, B), B, LIST(A), B),
    entry("last ({0} : {1})", A, LIST(A), A),
    entry("({0} ++ repeat {1}) !! ({2} .&. 3)", LIST(A), A, INT, A),
    entry("fst", PAIR(A, B), A),
    entry("snd", PAIR(A, B), B),
    entry("maybe", B, arrow(A, B), MAYBE(A), B),
    entry("either", arrow(A, C), arrow(B, C), EITHER(A, B), C),
    entry("uncurry", arrow(A, B, C), PAIR(A, B), C),
    entry("runST (newSTRef {0} >>= \\ref -> forM_ {1} (modifySTRef' ref . {2}) >> readSTRef ref)",
          A, LIST(B), arrow(B, A, A), A),
]

# Loops that random choices would seldom put together. The first carry a sum from step to step. The
# others read an invariant list, which is long enough for the debug runtime to drop it.
IDIOMS = [
    *(entry("foldl' {0} {1} [0 .. {2} .&. 3]", arrow(state, INT, state), state, INT, state)
      for state in (MAYBE(A), EITHER(A, B), INTEGER)),
    *(replace(entry(f"foldr (\\k -> {{0}} $! {table} !! (k * {step})) {{3}} [1 .. 3]",
                    arrow(B, A, A), arrow(INT, B), INT, A, A), cost=20)
      for table, step in [("reverse (take 700 (stream {1} {2}))", 199), ("stream {1} {2}", 999)]),
    *(replace(entry(f"sum [{table} !! (k * {step}) | k <- [1 .. 3]]", INT, INT), cost=10)
      for table, step in [("reverse (take 9 (stream id {0}))", 2), ("stream negate {0}", 999)] * 2),
]

OPERATIONS = [*ARITHMETIC, *INTEGERS, *UNBOXED, *LISTS, *MONADS, *FUNCTIONS]
