class Shape a where
  area :: a -> Int

class Shape a => Solid a

data Cube = Cube !Int | Int :* Int

instance Shape Cube where
  area (Cube side) = side * side
  area (w :* _) = w

instance Solid Cube

instance Shape a => Shape [a] where
  area = sum . map area

instance Show Cube where
  show _ = "cübe"

{-# NOINLINE surface #-}
surface :: Solid a => a -> Int
surface x = 6 * area [x]

main :: IO ()
main = do
  print (surface (Cube 3), area (2 :* undefined), [Cube 1])
  Cube (error "a strict field") `seq` print 0
