-- The operations of a map from Int, whose module is imported as M.
import Data.List (foldl')
import Timing

main :: IO ()
main = timeAll build
  [ ("fromList",   \i -> digest (build (numbers i)))
  , ("insert",     \i -> digest (foldl' (\m k -> M.insert k k m) (other i) (probes i)))
  , ("insertWith", \i -> digest (foldl' (\m k -> M.insertWith (+) k 1 m) (other i) (probes i)))
  , ("lookup",     \i -> foldl' (\total k -> maybe total (+ total) (M.lookup k (other i))) 0 (queries i))
  , ("delete",     \i -> digest (foldl' (flip M.delete) (other i) (probes i)))
  , ("unionWith",  \i -> digest (M.unionWith (+) (this i) (other i)))
  , ("map",        \i -> digest (M.map (* 3) (this i)))
  , ("filter",     \i -> digest (M.filter even (this i)))
  , ("foldl'",     \i -> M.foldl' (+) 0 (this i))
  , ("toList",     \i -> foldl' (+) 0 [k * x | (k, x) <- M.toList (this i)])
  ]
  where
    build ks = M.fromList [(k, k + 1 :: Int) | k <- ks]
    digest m = maybe 0 snd (M.lookupMax m)
