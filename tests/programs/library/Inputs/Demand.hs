-- Watches which cells and elements of its arguments a function evaluates.
module Inputs.Demand (Result (..), Tree (..), one, two, counted, mix) where

import Data.IORef
import Data.List (sort)
import Inputs.Samples
import System.IO.Unsafe

-- | A copy of a list that notes each cell and element when it is evaluated.
watch :: IORef [Int] -> Int -> [Int] -> IO [Int]
watch notes mark list = noted mark $ case list of
    []     -> return []
    x : xs -> (:) <$> noted (mark + 1) (return x) <*> watch notes (mark + 2) xs
  where noted n action = unsafeInterleaveIO (modifyIORef notes (n :) >> action)

-- | A result as a tree, of which a part can be taken.
data Tree = Leaf Int | Node [Tree]

class Result a where
  tree :: a -> Tree

instance Result Int  where tree = Leaf
instance Result Char where tree = Leaf . fromEnum
instance Result Bool where tree = Leaf . fromEnum
instance Result a => Result [a]       where tree = Node . map tree
instance Result a => Result (Maybe a) where tree = maybe (Leaf 0) (\x -> Node [tree x])
instance (Result a, Result b) => Result (a, b) where tree (a, b) = Node [tree a, tree b]

part :: Int -> Int -> Tree -> String
part _     _     (Leaf n)     = show n
part 0     _     (Node _)     = "_"
part depth width (Node trees) = "[" ++ unwords (map (part (depth - 1) width) (take width trees)) ++ "]"

inputs :: [(Int, [Int], [Int])]
inputs = take 25 (zip3 (map (\n -> n `mod` 7 - 1) (randoms 1)) (lists 2) (lists 3))
  where lists = map (map (`mod` 4)) . chunks 6 . randoms

observe :: String -> (Int -> [Int] -> [Int] -> Tree) -> IO ()
observe name f = report name =<< sequence
  [ do notes <- newIORef []
       text  <- (\as bs -> part depth width (f n as bs)) <$> watch notes 0 xs <*> watch notes 100 ys
       seen  <- length text `seq` readIORef notes
       return (show (n, xs, ys, depth, width) ++ text ++ show (sort seen))
  | (n, xs, ys) <- inputs, (depth, width) <- [(0, 0), (1, 1), (1, 3), (2, 1), (2, 2), (3, 9)] ]
{-# NOINLINE observe #-}

one :: Result r => String -> ([Int] -> r) -> IO ()
one name f = observe name (\_ xs _ -> tree (f xs))

two :: Result r => String -> ([Int] -> [Int] -> r) -> IO ()
two name f = observe name (\_ xs ys -> tree (f xs ys))

counted :: Result r => String -> (Int -> [Int] -> r) -> IO ()
counted name f = observe name (\n xs _ -> tree (f n xs))

-- | Leaves its second argument alone unless the first is odd.
mix :: Int -> Int -> Int
mix a b = if even a then a + 1 else a - 2 * b
