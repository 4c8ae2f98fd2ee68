import Data.Array
import Data.Foldable
import Data.Graph
import Timing

-- | An edge for each number, and half as many vertices.
graph :: [Int] -> Graph
graph ks = buildG (0, length ks `quot` 2) (zip vs (tail vs)) where vs = map (`quot` 4) ks

main :: IO ()
main = timeAll graph
  [ ("buildG",           \i -> length (edges (graph (numbers i))))
  , ("edges",            \i -> foldl' (+) 0 [v * w | (v, w) <- edges (this i)])
  , ("indegree",         \i -> foldl' max 0 (indegree (this i)))
  , ("transposeG",       \i -> length (edges (transposeG (this i))))
  , ("dff",              \i -> digest (dff (this i)))
  , ("reachable",        \i -> length (reachable (this i) (head (numbers i) `quot` 4)))
  , ("topSort",          \i -> foldl' (-) 0 (topSort (this i)))
  , ("components",       \i -> digest (components (this i)))
  , ("scc",              \i -> digest (scc (this i)))
  , ("stronglyConnComp", \i -> length (stronglyConnComp [(v, v, ws) | (v, ws) <- assocs (this i)]))
  ]
  where digest forest = foldl' (foldl' (+)) (length forest) forest
