"""Programs that pass a stream of about `z` numbers from a producer to consumers.

Each stream has one use, and the front of a split is used before the back, so most of the programs
run in constant space without optimisation.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from ..terms import INT, Term, Type, term
from .templates import ACTION, STREAM, Writer

PRODUCERS = [
    "[1 .. z]", "[1 .. z]", "[1, 3 .. 2 * z]", "replicate z 3", "take z (cycle [1, 2, 3])",
    "[@i * 3 `mod` 1009 | @i <- [1 .. z]]", 'map fromEnum (take z (cycle "xy"))',
    "unfoldr (\\ @i -> if @i > z then Nothing else Just (@i, @i + 1)) 1",
    """@noise z
    @noise :: Int -> [Int]
    @noise 0 = []
    @noise n = let x = n * n `rem` 1009 in x `seq` x : @noise (n - 1)""",
    """take z (@from 1)
    @from :: Int -> [Int]
    @from n = n `seq` n : @from (n + 1)""",
    """take z (@spelt "a"#)
    @spelt :: Addr# -> [Int]
    @spelt s = go (I# (ord# (indexCharOffAddr# s 0#))) where go !n = n : go (n + 1)""",
    """take z (case @single 1 of { @Vec @a -> case indexArray# @a 0# of { (# @xs #) -> @xs } })
    data @Vec a = @Vec (Array# a)
    @single :: Int -> @Vec [Int]
    @single n = runST $ ST $ \\s -> case newArray# 1# [n ..] s of
      (# s, m #) -> case unsafeFreezeArray# m s of (# s, a #) -> (# s, @Vec a #)""",
]

TRANSFORMERS = [
    "map (* 2) {xs}", "filter (/= 5) {xs}", "drop 2 {xs}", "takeWhile (>= 0) {xs}", "{xs} ++ [z]",
    "zipWith (+) {xs} [0 ..]", "concatMap (\\ @x -> [@x, 1]) {xs}", "scanl' max 0 {xs}",
    "[@x + 1 | @x <- {xs}, @x /= 7]", "map snd (zip [0 :: Int ..] {xs})", "intersperse 0 {xs}",
    "snd (mapAccumL (\\ !@s @x -> (@s + 1, @x)) (0 :: Int) {xs})",
    "fst (unzip [(@x, ()) | @x <- {xs}])", "foldl (++) {xs} (replicate (z `rem` 3 + 3) [1])",
    """concat (@chunks {xs})
    @chunks :: [Int] -> [[Int]]
    @chunks [] = []
    @chunks xs = front : @chunks back where (front, back) = splitAt 10 xs""",
    """@changes 0 {xs}
    @changes :: Int -> [Int] -> [Int]
    @changes !_ [] = []
    @changes before (x : xs) = abs (x - before) : @changes x xs""",
]

CONSUMERS = [
    "foldl' (+) 0 {xs}", "foldl' (+) 0 {xs}", "sum {xs}", "length {xs}", "last (0 : {xs})",
    "foldl' max 0 {xs}", "length (filter even {xs})", "fromEnum (all (>= 0) {xs})",
    "foldr (\\ @x @k !@t -> @k (@t + @x)) id {xs} 0",
    "runST (newSTRef 0 >>= \\ @r -> mapM_ (modifySTRef' @r . (+)) {xs} >> readSTRef @r)",
    "uncurry (+) (foldl' (\\ (!@s, !@n) @x -> (@s + @x, @n + 1)) (0, 0) {xs})",
    """@total 0 {xs}
    @total :: Int -> [Int] -> Int
    @total !t [] = t
    @total t (x : xs) = @total (t + x) xs""",
]

# Each gives a long front and a short back, as the two fields of `{R}`, whose type is `{T}`.
PAIR_SPLITTERS = [
    "span (< 9 * z) {xs}", "break (< 0) {xs}", "splitAt (z - 3) {xs}", "partition (/= (-1)) {xs}",
]
SPLITTERS = [
    """@split {xs}
    @split :: [Int] -> {T}
    @split (x : xs) | x >= 0 = let {R} front back = @split xs in {R} (x : front) back
    @split xs = {R} [] xs""",
    """@split (z - 3) {xs}
    @split :: Int -> [Int] -> {T}
    @split n (x : xs) | n > 0 = {R} (x : front) back where {R} front back = @split (n - 1) xs
    @split _ xs = {R} [] xs""",
    """@split {xs}
    @split :: [Int] -> {T}
    @split (x : xs) | x >= 0 = let {R} front back = @split xs in @pair x front back
    @split xs = {R} [] xs
    @pair :: Int -> [Int] -> [Int] -> {T}
    @pair x front back = {R} (x : front) back""",
]

# The same, with a number for the back.
COUNTERS = [
    """@counted 0 {xs}
    @counted :: Int -> [Int] -> {T}
    @counted !n [] = {R} [] n
    @counted n (x : xs) = let {R} ys total = @counted (n + 1) xs in {R} (x : ys) total""",
    """@labelled z {xs}
    @labelled :: Int -> [Int] -> {T}
    @labelled n xs = if even n then {R} xs 7 else {R} (drop 1 xs) 8""",
]

# Ways to give the two halves of `{value}` the names `{a}` and `{b}` in `{body}`, of type `{U}`.
BINDERS = [
    "let { {R} {a} {b} = {value} } in {body}", "case {value} of { {R} {a} {b} -> {body} }",
    "case {value} of { ~({R} {a} {b}) -> {body} }",
    "let { @p = {value}; {R} {a} _ = @p; {R} _ {b} = @p } in {body}",
    """@use z {value}
    @use :: Int -> {T} -> {U}
    @use z pair = {body} where {R} {a} {b} = pair""",
    """let { {R} @x @y = {value} } in @use z @x @y
    @use :: Int -> [Int] -> {B} -> {U}
    @use z {a} {b} = {body}""",
]

JOINED_NUMBERS = [
    "{x} + {y}", "{x} + {y}", "let { !@x = {x} } in @x * 3 + {y}", "max {x} {y}",
    "if {x} >= 0 then {y} else 0", "sum [{x}, {y}]",
]
JOINED_STREAMS = [
    "{xs} ++ {ys}", "concat [{xs}, {ys}]", "0 : foldr (:) {ys} {xs}",
    """0 : @append {xs} {ys}
    @append :: [Int] -> [Int] -> [Int]
    @append [] ys = ys
    @append (x : xs) ys = x : @append xs ys""",
]
JOINED_ACTIONS = ["{first} >> {second}", "sequence_ [{first}, {second}]"]

SINKS = [
    "newIORef 0 >>= \\ @r -> forM_ {xs} (modifyIORef' @r . (+)) >> readIORef @r >>= print",
    "foldM (\\ !@t @x -> return (@t + @x)) 0 {xs} >>= print",
    "mapM_ (\\ @x -> when (@x < 0) (print @x)) {xs}",
]

# `{body}` is run several times, and makes the same stream each time.
REPETITIONS = [
    "mapM_ (\\ {k} -> {body}) [1 .. z `rem` 2 + 2]",
    """@again z 1 >> @again z 2
    @again :: Int -> Int -> IO ()
    @again z {k} = {body}""",
]
OVERLOADED = """{first} >> {second}
    {name} :: (Enum a, Num a) => [a]
    {name} = [1 ..]"""


@dataclass(frozen=True)
class Halves:
    front: Term
    back: Term  # A stream or a number.


class Streams(Writer):
    def stream(self, source: Term, size: int) -> Term:
        """The source, after about `size` steps that keep it a stream."""
        if size <= 0:
            return source
        if self.world.chance(0.35):
            return self.split(self.stream(source, size - 2), STREAM, self.rejoined)
        return self.choose(STREAM, TRANSFORMERS, xs=self.stream(source, size - 1))

    def number(self, source: Term, size: int) -> Term:
        if source.type == INT:
            return source
        if size > 1 and self.world.chance(0.5):
            return self.split(self.stream(source, size - 2), INT, lambda halves: self.choose(
                INT, JOINED_NUMBERS, x=self.number(halves.front, 1), y=self.number(halves.back, 0)
            ))
        return self.choose(INT, CONSUMERS, xs=self.stream(source, self.world.between(0, size)))

    def action(self, source: Term, size: int) -> Term:
        if source.type == STREAM and size > 1 and self.world.chance(0.2):
            return self.split(self.stream(source, size - 2), ACTION, lambda halves: self.choose(
                ACTION, JOINED_ACTIONS,
                first=self.action(halves.front, 1), second=self.action(halves.back, 0),
            ))
        if source.type == STREAM and self.world.chance(0.2):
            return self.choose(ACTION, SINKS, xs=self.stream(source, size))
        return self.fill(ACTION, "print ({x} :: Int)", x=self.number(source, size))

    def rejoined(self, halves: Halves) -> Term:
        back = halves.back
        back = self.fill(STREAM, "[{x}]", x=back) if back.type == INT else back
        front, back = (self.stream(each, self.world.between(0, 1)) for each in (halves.front, back))
        return self.choose(STREAM, JOINED_STREAMS, xs=front, ys=back)

    def split(self, source: Term, result: Type, use: Callable[[Halves], Term]) -> Term:
        """Cuts a stream in two, in a tuple or a record, and uses the halves."""
        world = self.world
        back = world.pick([STREAM, STREAM, INT])
        templates = COUNTERS if back == INT else SPLITTERS
        if world.chance(0.6):
            shape = {"R": "(,)", "T": f"([Int], {back})"}
            templates = templates + PAIR_SPLITTERS if back == STREAM else templates
        else:
            record = world.fresh("R")
            world.declare(f"data {record} = {record} [Int] {back}", binds=[record])
            shape = {"R": record, "T": record}
        a, b = world.fresh("front"), world.fresh("back")
        return self.choose(
            result, BINDERS, value=self.choose(None, templates, xs=source, **shape),
            body=use(Halves(term(STREAM, a), term(back, b))),
            a=a, b=b, binds=f"{a} {b}", B=str(back), U=str(result), **shape,
        )

    def program(self) -> Term:
        world = self.world
        size = world.between(1, 4)
        if world.chance(0.08):
            name = world.fresh("naturals")
            first, second = (self.action(term(STREAM, f"(take z {name})"), size) for _ in range(2))
            return self.fill(ACTION, OVERLOADED, first=first, second=second, name=name, binds=name)
        source = self.choose(STREAM, PRODUCERS)
        if world.chance(0.2):
            k = world.fresh("k")
            varied = self.fill(STREAM, "map (+ {k}) {xs}", k=k, xs=self.stream(source, size - 2))
            return self.choose(ACTION, REPETITIONS, k=k, binds=k, body=self.action(varied, 1))
        return self.action(source, size)
