"""Chains so long that the canonicalizer has to take them in pieces still mean the same."""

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
