"""Code so long or wide that the compiler has to take it in pieces still means the same."""

from support import CorecTest


class LongChains(CorecTest):
    def output_of(self, source: str) -> str:
        self.corec("--lint", "-fno-llvm-opt", self.write("chain.core", source), "-o", "chain")
        return self.execute(self.folder / "chain").stdout

    def test_the_first_guard_that_holds_is_taken(self) -> None:
        keys = [index * 7 % 300 for index in range(500)]
        guards = "".join(f"  | x == {key} = {index}\n" for index, key in enumerate(keys))
        output = self.output_of(
            f"find :: Int -> Int\nfind x\n{guards}  | otherwise = -1\n"
            "main = mapM_ (print . find) [0 .. 300]\n"
        )
        self.assertEqual(output.split(), [str(keys.index(x)) for x in range(300)] + ["-1"])

    def test_nested_lambdas_keep_their_order(self) -> None:
        lambdas = "".join(f"\\x{index} -> " for index in range(300))
        arguments = " ".join(map(str, range(300)))
        output = self.output_of(
            f"{{-# NOINLINE pick #-}}\npick = {lambdas}[x0, x150, x299]\n"
            f"main = print (pick {arguments})\n"
        )
        self.assertEqual(output, "[0,150,299]\n")

    def test_values_that_wait_through_hundreds_of_branches_are_kept(self) -> None:
        bindings = "".join(f"    x{i} = (n + {i}) `div` (n + {i % 5})\n" for i in range(500))
        values = ", ".join(f"x{i}" for i in range(500))
        self.write("long.core", "{-# NOINLINE f #-}\nf :: Int -> [Int]\n"
                   f"f n = {' `seq` '.join(values.split(', '))} `seq` [{values}]\n"
                   f"  where\n{bindings}main = getLine >>= mapM_ print . f . length\n")
        self.assertTrue("%distant" in self.corec("--emit=llvm", "long.core", "-o-").stdout)
        self.assertEqual(self.corec("run", "long.core", input="abc").stdout.split(),
                         [str((3 + i) // (3 + i % 5)) for i in range(500)])

    def test_the_selectors_of_a_wide_record_select_their_own_fields(self) -> None:
        numbers = range(140)
        fields = ", ".join(f"f{i} :: {'!' * (i % 2)}Int" for i in numbers)
        output = self.output_of(
            f"data R = R {{ {fields} }}\n"
            f"{{-# NOINLINE make #-}}\nmake n = R {' '.join(f'(n + {i})' for i in numbers)}\n"
            f"main = mapM_ (\\f -> print (f (make 0))) [{', '.join(f'f{i}' for i in numbers)}]\n"
        )
        self.assertEqual(output.split(), [str(i) for i in numbers])
