-- RUN: corec -O0 -I %S/Inputs %s -o %t && %t | FileCheck %s
-- CHECK: total 12 of [1,2,9]
-- CHECK-NEXT: True
-- A program in the style of the 1990s: tabs, contexts on data, and modules of each kind of file.
module Main(main) where
import Stack
import Old.Queue as Q hiding (size)
import qualified Old.Queue
import Report

data (Eq a) => Set a	= Empty
			| Insert a (Set a)

member x Empty		= False
member x (Insert y s)	| x==y	= True
			| True	= member x s

main =	putStr (report rows) >>
	print (member 2 (Insert 1 (Insert 2 Empty)))
	where	rows =	[size (push 1 empty),
			 Old.Queue.size q, Q.front q]
		q    =	enqueue 8 (enqueue 9 Q.none)
