Stacks, with the code marked at the margin.

> module Stack (Stack, empty, push, size) where

> newtype Stack a = Stack [a]

The operations {- need no comment.

> empty		  = Stack []
> push x (Stack xs) = Stack (x:xs)
>
> size (Stack xs)   = count xs
>	where count []	   = 0 :: Int
>	      count (_:ys) = 1 + count ys
