main :: IO ()
main = print (length [() | a <- [1 .. 1000 :: Int], odd a, b <- [a .. 1000]])
