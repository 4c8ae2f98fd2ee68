-- RUN: corec -O2 -cpp %s %S/Inputs/alignment.c -o few && ./few | FileCheck %s
-- RUN: corec -O2 -cpp -DMANY %s %S/Inputs/alignment.c -o many && ./many | FileCheck %s
-- RUN: test "$(uname -m)" != x86_64 || COREC_MAX_STACK=9M ./few 1000000
-- C gets an aligned stack at every depth, though on x86-64 a frame of `depth` is only one word.
-- CHECK: [0,1,2,3,4]
import System.Environment

#ifdef MANY
foreign import ccall misalignment7 :: Int -> Int -> Int -> Int -> Int -> Int -> Int -> Int
misalignment n = misalignment7 n n n n n n n
#else
foreign import ccall misalignment :: Int -> Int
#endif

depth :: [Int] -> Int
depth []       = 0
depth (x : xs) = if x <= 0 then bottom x else 1 + depth xs
{-# NOINLINE depth #-}

bottom :: Int -> Int
bottom x = 100 * misalignment x
{-# NOINLINE bottom #-}

downFrom :: Int -> [Int]
downFrom n = [n, n - 1 .. 0]
{-# NOINLINE downFrom #-}

main :: IO ()
main = getArgs >>= \more -> print (map (depth . downFrom) ([0 .. 4] ++ map read more))
