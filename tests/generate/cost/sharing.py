"""Programs that ask `z` questions of one costly value, which does not depend on the question.

Made once, the value costs little for each question. Made anew for each, it costs far more than any
difference between two compilers' constant factors.
"""

from __future__ import annotations

from ..terms import INT, Term
from .templates import ACTION, Writer

NUMBERS = "[@i * 7919 `mod` 1009 | @i <- [1 .. {n}]]"
DIGITS = "[sum (map fromEnum (show (@i * 1000003))) | @i <- [0 .. {n}]]"

# A value that takes about `{n}` steps to make, its type, and ways to ask `{t}` question `{q}`.
ASK_LIST = ["{t} !! ({q} `mod` 20) + length {t}", "foldl' (\\ @s @x -> @s + min @x {q}) 0 {t}"]
VALUES = [
    (f"sort {NUMBERS}", "[Int]", ASK_LIST),
    (f"filter (\\ @x -> length (show (@x * 1000003)) /= 8) {NUMBERS}", "[Int]", ASK_LIST),
    (f"listArray (0, {{n}}) {DIGITS}", "Array Int Int", ["{t} ! ({q} `mod` 20)"]),
    (f"accumArray (+) 0 (0, 1008) (zip {NUMBERS} {DIGITS})", "Array Int Int", ["{t} ! {q}"]),
    (f"listArray (1, {{n}}) {NUMBERS}", "Array Int Int", ["{t} ! ({q} `mod` 20 + 1)"]),
    (f"accumArray (+) 0 (0, {{n}}) [(@k `mod` 20, 1) | @k <- {NUMBERS}]", "Array Int Int",
     ["{t} ! ({q} `mod` 20)"]),
    (f"sum {DIGITS}", "Int", ["{t} `mod` {q}", "if {q} > 3 then {t} + {q} else 0"]),
    (f"product (map toInteger {DIGITS})", "Integer", ["fromEnum ({t} > toInteger {q})"]),
    (f"partition even (sort {NUMBERS})", "([Int], [Int])", ["length (fst {t}) + {q}"]),
    (f"Just $! maximum {DIGITS}", "Maybe Int", ["maybe 0 (+ {q}) {t}"]),
    (f"let {{ !@m = maximum {DIGITS} }} in (+ @m)", "Int -> Int", ["{t} {q}"]),
]

# Ways to make a function of `{q}` in which `{t}` is `{value}`. In the first few the program leaves
# the sharing to the compiler; in the others it asks for it.
FUNCTIONS = [
    "\\ {q} -> let { {t} = {value} } in {ask}",
    "\\ {q} -> if {q} < 0 then 0 else let { {t} = {value} } in {ask}",
    "\\ {q} -> sum [{ask} | @j <- [1, 2], let { {t} = {value} }, @j > 0]",
    """@answer z
    @answer :: Int -> Int -> Int
    @answer z {q} = {ask} where {t} = {value}""",
    "let { {t} = {value} } in \\ {q} -> {ask}",
    """@prepare z
    @prepare :: Int -> Int -> Int
    @prepare z = let {t} = {value} in \\ {q} -> {ask}""",
    """@answer {value}
    @answer :: ({T}) -> Int -> Int
    @answer {t} {q} = {ask}""",
    """case @prepare z of { @Box @f -> @f }
    data @Box = @Box (Int -> Int)
    @prepare :: Int -> @Box
    @prepare z = @Box (\\ {q} -> {ask}) where {t} = {value}""",
]

# Functions whose cost is small only if the compiler shares, or the library takes care.
PARTICULAR = [
    """\\ @q -> @climbs (min (@q `div` 16) 17)
    @climbs :: Int -> Int
    @climbs n = known !! n
      where
        known = map count [0 ..]
        count k | k < 3 = length (show (k + 1000))
                | otherwise = @climbs (k - 1) + @climbs (k - 2) + @climbs (k - 3)""",
    """\\ @q -> if @q < z then 0 else sum (@spell (3 * length (show z) + 2))
    @spell :: Int -> [Int]
    @spell 0 = [0]
    @spell n = [d + 3 * rest | d <- [0, 1, 2], rest <- filter costly (@spell (n - 1))]
      where costly k = length (show (k * k)) /= 3 && k < 99""",
    *(f"let {{ @big = 2 ^ (400000 + z `rem` 2) - 12345 :: Integer }} in \\ @q -> {ask}" for ask in [
        "fromEnum (testBit @big @q)", "fromInteger (@big .&. toInteger @q)",
        "fromInteger (toInteger @q `mod` @big)", "fromInteger (shiftR @big (399990 + @q))",
    ]),
]

# Ways to ask the function `{f}` each question.
DRIVERS = [
    "print (sum (map {f} [1 .. z]))", "print (sum [{f} @q | @q <- [1 .. z]])",
    "let { @f = {f} } in print (@f 1 + foldl' (\\ @s @q -> @s + @f @q) 0 [1 .. z])",
    "let { @f = {f}; @go !@s 0 = @s; @go @s @q = @go (@s + @f @q) (@q - 1) } in print (@go 0 z)",
    "newIORef 0 >>= \\ @r -> forM_ [1 .. z] (modifyIORef' @r . (+) . {f})"
    " >> readIORef @r >>= print",
    "let { @act = let { @f = {f} } in \\ @q -> when (@f @q < 0) (print @q) }"
    " in mapM_ @act [1 .. z]",
    """print (@askAll {f} z)
    @askAll :: (Int -> Int) -> Int -> Int
    @askAll f n = if n == 0 then 0 else f n + @askAll f (n - 1)""",
]


class Sharing(Writer):
    def function(self) -> Term:
        world = self.world
        if world.chance(0.15):
            return self.choose(None, PARTICULAR)
        recipe, of_type, questions = world.pick(VALUES)
        t, q = world.fresh("t"), world.fresh("q")
        value = self.fill(None, f"({recipe}) :: {of_type}", n=world.pick(["z", "(300 :: Int)"]))
        ask = self.choose(INT, questions, t=t, q=q)
        return self.choose(
            None, FUNCTIONS, t=t, q=q, binds=f"{t} {q}", value=value, ask=ask, T=of_type
        )

    def program(self) -> Term:
        typed = self.fill(None, "{f} :: Int -> Int", f=self.function())
        return self.choose(ACTION, DRIVERS, f=typed)
