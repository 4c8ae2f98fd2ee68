import           Data.Foldable
import           Data.Sequence (Seq (..), (<|), (><), (|>))
import qualified Data.Sequence as Q
import           Timing

main :: IO ()
main = timeAll Q.fromList
  [ ("fromList", \i -> digest (Q.fromList (numbers i)))
  , ("cons",     \i -> digest (foldl' (flip (<|)) (other i) (probes i)))
  , ("queue",    \i -> digest (foldl' rotate (other i) (probes i)))
  , ("index",    \i -> foldl' (\total k -> total + Q.index (this i) (k `quot` 2)) 0 (queries i))
  , ("update",   \i -> digest (foldl' (\s k -> Q.update (k `quot` 2) k s) (other i) (probes i)))
  , ("insertAt", \i -> digest (foldl' (\s k -> Q.insertAt (k `quot` 2) k s) (other i) (probes i)))
  , ("deleteAt", \i -> digest (foldl' (\s k -> Q.deleteAt (k `quot` 2) s |> k) (other i) (probes i)))
  , ("splitAt",  \i -> foldl' (\total k -> total + halves (Q.splitAt (k `quot` 2) (this i))) 0 (probes i))
  , ("append",   \i -> foldl' (\total k -> total + digest ((this i |> k) >< other i)) 0 (probes i))
  , ("fmap",     \i -> foldl' (+) 0 (fmap (* 3) (this i)))
  , ("foldl'",   \i -> foldl' (+) 0 (this i))
  , ("toList",   \i -> foldl' (+) 0 [k * k | k <- toList (this i)])
  ]
  where
    digest s              = Q.index s (length s `quot` 2)
    halves (front, back)  = length front * length back
    rotate (x :<| rest) k = rest |> max x k
    rotate Empty _        = Empty
