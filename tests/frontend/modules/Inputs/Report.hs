module Report (module Report, module Data.List) where { import Data.List (foldl')
; report rows = "total " ++ show (foldl' (+) 0 rows) ++ " of " ++ show rows ++ "\n" }
