import           Data.List (foldl')
import qualified Data.IntMap.Strict as M
import           Timing

build :: [Int] -> M.IntMap Int
build ks = M.fromList [(k, k + 1) | k <- ks]

main :: IO ()
main = timeAll build
  [ ("fromList",   \i -> digest (build (numbers i)))
  , ("insert",     \i -> digest (foldl' (\m k -> M.insert k k m) (other i) (numbers i)))
  , ("insertWith", \i -> digest (foldl' (\m k -> M.insertWith (+) k 1 m) (other i) (numbers i)))
  , ("lookup",     \i -> foldl' (\total k -> maybe total (+ total) (M.lookup k (other i))) 0 (numbers i))
  , ("delete",     \i -> digest (foldl' (flip M.delete) (other i) (numbers i)))
  , ("unionWith",  \i -> digest (M.unionWith (+) (this i) (other i)))
  , ("map",        \i -> digest (M.map (* 3) (this i)))
  , ("filter",     \i -> digest (M.filter even (this i)))
  , ("foldl'",     \i -> M.foldl' (+) 0 (this i))
  , ("toList",     \i -> foldl' (+) 0 [k * x | (k, x) <- M.toList (this i)])
  ]
  where digest m = maybe 0 snd (M.lookupMax m)
