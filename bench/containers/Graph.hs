import Data.Array (bounds)
import Data.Foldable
import Data.Graph
import Data.Tree
import Timing

-- | Half as many vertices as edges, and a binary tree with a node for each edge.
build :: [Int] -> (Graph, Tree Int)
build ks = (graph ks, tree (length ks))

graph :: [Int] -> Graph
graph ks = buildG (0, length ks `quot` 2) (zip vs (tail vs)) where vs = map (`quot` 4) ks

tree :: Int -> Tree Int
tree size = unfoldTree (\n -> (n, filter (<= size) [2 * n, 2 * n + 1])) 1

main :: IO ()
main = timeAll build
  [ ("buildG",     \i -> length (edges (graph (numbers i))))
  , ("transposeG", \i -> length (edges (transposeG (fst (this i)))))
  , ("dff",        \i -> digest (dff (fst (this i))))
  , ("topSort",    \i -> foldl' (-) 0 (topSort (fst (this i))))
  , ("components", \i -> digest (components (fst (this i))))
  , ("scc",        \i -> digest (scc (fst (this i))))
  , ("unfoldTree", \i -> digest [tree (2 * snd (bounds (fst (this i))))])
  , ("flatten",    \i -> foldl' (+) 0 (flatten (snd (this i))))
  , ("levels",     \i -> foldl' (+) 0 (map length (levels (snd (this i)))))
  , ("foldTree",   \i -> foldTree (foldl' (+)) (snd (this i)))
  ]
  where digest forest = foldl' (foldl' (+)) (length forest) forest
