\section{Queues, with the code between markers}
\begin{code}
module Old.Queue where
import Stack ()

none = [] :: [Int]
\end{code}
The front is the oldest element: "an odd quote.
\begin{code}
enqueue x q = q ++ [x]
front (x : _) = x
size q = length (q :: [Int])
\end{code}
