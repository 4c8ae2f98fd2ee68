import Data.Foldable
import Data.Tree
import Timing

-- | So many nodes, of which those inside have three children.
tree :: Int -> Tree Int
tree count = unfoldTree (\n -> (n, filter (<= count) [3 * n - 1, 3 * n, 3 * n + 1])) 1

main :: IO ()
main = timeAll (tree . length)
  [ ("unfoldTree", \i -> total (tree (size i)))
  , ("flatten",    \i -> foldl' (+) 0 (flatten (this i)))
  , ("levels",     \i -> foldl' (+) 0 (map (foldl' max 0) (levels (this i))))
  , ("foldTree",   \i -> foldTree (foldl' (+)) (this i))
  , ("fmap",       \i -> total (fmap (* 3) (this i)))
  , ("foldl'",     \i -> total (this i))
  , ("length",     \i -> length (this i))
  , ("traverse",   \i -> maybe 0 total (traverse (\n -> if n > 0 then Just (n + 1) else Nothing) (this i)))
  , ("==",         \i -> fromEnum (this i == other i))
  , ("drawTree",   \i -> length (drawTree (fmap (const "node") (head (subForest (head (subForest (this i))))))))
  ]
  where total = foldl' (+) 0
