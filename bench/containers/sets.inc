-- The operations of a set of Int, whose module is imported as S.
import Data.List (foldl')
import Timing

main :: IO ()
main = timeAll S.fromList
  [ ("fromList",     \i -> digest (S.fromList (numbers i)))
  , ("insert",       \i -> digest (foldl' (flip S.insert) (other i) (probes i)))
  , ("member",       \i -> length (filter (`S.member` other i) (queries i)))
  , ("delete",       \i -> digest (foldl' (flip S.delete) (other i) (probes i)))
  , ("union",        \i -> digest (S.union (this i) (other i)))
  , ("intersection", \i -> digest (S.intersection (this i) (other i)))
  , ("difference",   \i -> digest (S.difference (this i) (other i)))
  , ("filter",       \i -> digest (S.filter even (this i)))
  , ("minView",      \i -> drain 0 (this i))
  , ("toList",       \i -> foldl' (+) 0 [k * k | k <- S.toList (this i)])
  ]
  where
    digest set      = if S.null set then 0 else S.findMax set
    drain total set = total `seq` maybe total (\(k, rest) -> drain (total + k) rest) (S.minView set)
