-- | A compiler from the Core language of Peyton Jones and Lester's "Implementing Functional
-- Languages" to explicit Core: a model for a frontend of your own.
--
-- > corec Compiler.hs -o textbook && ./textbook primes.txt | corec run -
--
-- The language is lazy and untyped, so every value has the one type @Value@. The compiler only
-- says what each form means. Making that fast is corec's job.
module Main (main) where

import Control.Monad (when)
import Control.Monad.Trans.Class (lift)
import Control.Monad.Trans.State.Strict
import Data.Char (isAlpha, isAlphaNum, isDigit, isSpace, isUpper)
import Data.List (find, intercalate, isPrefixOf, nub)
import System.Environment (getArgs)
import System.Exit (die)

-- * Syntax

type Name = String

data Place = Place { file :: FilePath, line, column :: Int }

data Expr
  = Var Place Name
  | Number Integer
  | Pack Int Int -- ^ A constructor's tag and arity.
  | Apply Expr Expr
  | Lambda [Name] Expr
  | Let String [(Name, Expr)] Expr -- ^ With "let" or "letrec".
  | Case Place Expr [(Int, [Name], Expr)]

-- | A supercombinator.
data Definition = Definition Place Name [Name] Expr

-- * Parsing

data Token = Token { place :: Place, text :: String }

-- | The last token is empty, and marks the end.
tokens :: Place -> String -> [Token]
tokens here input = case input of
  [] -> [Token here ""]
  '\n' : rest -> tokens here { line = line here + 1, column = 1 } rest
  c : _
    | any (`isPrefixOf` input) ["||", "--"] -> tokens here (dropWhile (/= '\n') input)
    | isSpace c -> after 1
    | isDigit c -> emit (takeWhile isDigit input)
    | isAlpha c -> emit (takeWhile (\next -> isAlphaNum next || next == '_') input)
    | otherwise -> emit (maybe [c] id (find (`isPrefixOf` input) ["==", "~=", "<=", ">=", "->"]))
  where
    after size = tokens here { column = column here + size } (drop size input)
    emit word  = Token here word : after (length word)

type Parser = StateT [Token] (Either String)

expected :: String -> Parser a
expected what = do
  Token (Place path row col) _ <- gets head
  lift (Left (path ++ ":" ++ show row ++ ":" ++ show col ++ ": error: expected " ++ what))

satisfying :: (String -> Bool) -> String -> Parser String
satisfying wanted what = do
  next <- gets (text . head)
  if wanted next then next <$ modify tail else expected what

symbol :: String -> Parser String
symbol word = satisfying (== word) ("'" ++ word ++ "'")

isName, isNumber :: String -> Bool
isName word = any isAlpha (take 1 word) && word `notElem` words "let letrec in case of Pack"
isNumber word = any isDigit (take 1 word)

name :: Parser Name
name = satisfying isName "a name"

number :: Read a => Parser a
number = read <$> satisfying isNumber "a number"

-- | Parses items for as long as the coming tokens are those that start one.
while :: ([String] -> Bool) -> Parser a -> Parser [a]
while starts item = do
  more <- gets (starts . map text)
  if more then (:) <$> item <*> while starts item else pure []

names :: Parser [Name]
names = while (isName . head) name

-- | One or more items with semicolons between them. Each but the first starts as the test says.
separated :: (String -> Bool) -> Parser a -> Parser [a]
separated starts item = (:) <$> item <*> while another (symbol ";" *> item)
  where another (";" : next : _) = starts next
        another _                = False

program :: Parser [Definition]
program = separated isName definition <* while ((== ";") . head) (symbol ";") <* end
  where
    definition = Definition <$> gets (place . head) <*> name <*> names <* symbol "=" <*> expr
    end        = satisfying null "';' or the end of the program"

expr :: Parser Expr
expr = do
  Token here next <- gets head
  case next of
    "case" -> Case here <$ symbol next <*> expr <* symbol "of" <*> separated (== "<") alternative
    "\\"   -> Lambda <$ symbol next <*> ((:) <$> name <*> names) <* symbol "." <*> expr
    _ | next `elem` ["let", "letrec"] ->
          Let <$> symbol next <*> separated isName binding <* symbol "in" <*> expr
      | otherwise -> operation (map words ["|", "&", "== ~= < <= > >=", "+ -", "* /"])
  where
    binding     = (,) <$> name <* symbol "=" <*> expr
    alternative = (,,) <$ symbol "<" <*> number <* symbol ">" <*> names <* symbol "->" <*> expr

-- | The operators come loosest first. Four associate to the right, and the others not at all.
operation :: [[String]] -> Parser Expr
operation [] = foldl Apply <$> atom <*> while (startsAtom . head) atom
  where startsAtom next = isName next || isNumber next || next `elem` ["Pack", "("]
operation levels@(operators : tighter) = do
  left <- operation tighter
  Token here next <- gets head
  if next `notElem` operators then pure left else do
    right <- symbol next *> operation (if next `elem` words "| & + *" then levels else tighter)
    pure (Var here next `Apply` left `Apply` right)

atom :: Parser Expr
atom = do
  Token here next <- gets head
  case next of
    "Pack" -> Pack <$ symbol next <* symbol "{" <*> number <* symbol "," <*> number <* symbol "}"
    "("    -> symbol next *> expr <* symbol ")"
    _ | isNumber next -> Number <$> number
      | otherwise     -> Var here <$> satisfying isName "an expression"

-- * Generating explicit Core

-- | Starts a line that claims to be the one of the place, so that corec's messages, profiles and
-- debugging information speak of the source. Only a definition may be in the first column.
at :: Place -> String
at (Place path row col) = "\n{-# LINE " ++ show row ++ " \"" ++ path ++ "\" #-}\n" ++ margin
  where margin = replicate (col - 1) ' '

inside :: Place -> String
inside here = at here { column = max 2 (column here) }

-- | A name keeps its spelling where it can. Those that we generate have a @$@, and so differ.
variable :: Name -> String
variable word
  | isUpper (head word) || word `elem` reserved = '_' : word
  | isAlpha (head word)                         = word
  | otherwise                                   = "$op" ++ word ++ " "
  where reserved = words "main data class import foreign join joinrec jump end"

constructor :: Int -> Int -> String
constructor tag arity = "Pack" ++ show tag ++ "_" ++ show arity

fieldNames :: Int -> [String]
fieldNames arity = ["$field" ++ show i | i <- [1 .. arity]]

curried :: [String] -> String -> String
curried params body = foldr wrap body params
  where wrap x inner = "(Function (\\ " ++ x ++ " -> " ++ inner ++ "))"

translate :: Expr -> String
translate term = case term of
  Var here word      -> inside here ++ variable word
  Number n           -> "(Number " ++ show n ++ "#)"
  Pack tag arity     -> let fields = fieldNames arity
                        in curried fields ("(" ++ unwords (constructor tag arity : fields) ++ ")")
  Apply function arg -> "($apply " ++ translate function ++ " " ++ translate arg ++ ")"
  Lambda params body -> curried (map variable params) (translate body)
  Let "let" bindings body ->
    translate (foldl Apply (Lambda (map fst bindings) body) (map snd bindings))
  Let _ bindings body ->
    "(letrec " ++ braces [variable x ++ " = " ++ translate value | (x, value) <- bindings]
      ++ " in " ++ translate body ++ ")"
  Case here subject alternatives ->
    "(" ++ inside here ++ "case " ++ translate subject ++ " of " ++ braces
      [ unwords (constructor tag (length fields) : map variable fields) ++ " -> " ++ translate body
      | (tag, fields, body) <- alternatives ] ++ ")"

braces :: [String] -> String
braces items = "{ " ++ intercalate "; " items ++ " }"

constructorsIn :: Expr -> [(Int, Int)]
constructorsIn term = case term of
  Pack tag arity      -> [(tag, arity)]
  Apply function arg  -> constructorsIn function ++ constructorsIn arg
  Lambda _ body       -> constructorsIn body
  Let _ bindings body -> concatMap constructorsIn (body : map snd bindings)
  Case _ subject alternatives -> constructorsIn subject
    ++ concat [(tag, length fields) : constructorsIn body | (tag, fields, body) <- alternatives]
  _ -> []

-- | The type of values, the operators, and a @main@ that prints the program's. Nothing has a
-- signature: corec works out which values are unboxed.
support :: [(Int, Int)] -> [String]
support constructors =
  [ "{-# CORE 1 #-}"
  , "data Value = Number Int# | Function (Value -> Value)"
      ++ concat [" | " ++ unwords (constructor tag arity : replicate arity "Value")
                | (tag, arity) <- constructors]
  , "$apply f x = case f of { Function code -> code x; _ -> fail# \"not a function\"# }"
  , "$number v = case v of { Number n -> n; _ -> fail# \"not a number\"# }"
  , "$truth b = case b of { 0# -> Pack1_0; _ -> Pack2_0 }"
  , "$text string rest = GHC.Base.++ (GHC.CString.unpackCString# string) rest"
  , "$show v rest = case v of " ++ braces (map showing constructors ++
      [ "Number n -> GHC.Show.shows GHC.Show.$fShowInt (GHC.Types.I# n) rest"
      , "Function _ -> $text \"<function>\"# rest" ])
  , "main = System.IO.putStrLn ($show _main [])" ]
  ++ [binary op "Number" primop | (op, primop) <- pairs "+ +# - -# * *# / divInt#"]
  ++ [binary op "$truth" primop | (op, primop) <- pairs "== ==# ~= /=# < <# <= <=# > ># >= >=#"]
  ++ [ operator op ("case a of { " ++ decides ++ " -> a; _ -> b }")
     | (op, decides) <- pairs "& Pack1_0 | Pack2_0" ]
  where
    pairs table = let go (a : b : rest) = (a, b) : go rest; go _ = [] in go (words table)
    operator op body     = variable op ++ " = " ++ curried ["a", "b"] body
    binary op box primop = operator op (box ++ " ((" ++ primop ++ ") ($number a) ($number b))")
    prepend string rest = "$text " ++ show string ++ "# (" ++ rest ++ ")"
    showing (tag, arity) =
      let label        = "Pack{" ++ show tag ++ "," ++ show arity ++ "}"
          field x rest = prepend " " ("$show " ++ x ++ " (" ++ rest ++ ")")
          shown | arity == 0 = prepend label "rest"
                | otherwise  = prepend ('(' : label) (foldr field (prepend ")" "rest") fields)
          fields       = fieldNames arity
      in unwords (constructor tag arity : fields) ++ " -> " ++ shown

-- | What every program may use, unless it has its own.
prelude :: String
prelude =
  "I x = x; K x y = x; K1 x y = y; S f g x = f x (g x); compose f g x = f (g x);\n\
  \twice f = compose f f; negate n = 0 - n; if c t e = case c of <1> -> e; <2> -> t"

compile :: FilePath -> String -> Either String String
compile path source = do
  own      <- parse path source
  standard <- parse "<prelude>" prelude
  let defines word = or [word == other | Definition _ other _ _ <- own]
      definitions  = own ++ [d | d@(Definition _ word _ _) <- standard, not (defines word)]
      used         = concat [constructorsIn body | Definition _ _ _ body <- definitions]
  when (not (defines "main")) (Left (path ++ ": error: there is no 'main'"))
  pure (unlines (support (nub used) ++ map define definitions))
  where
    parse from = evalStateT program . tokens (Place from 1 1)
    define (Definition here word params body) =
      at here { column = 1 } ++ variable word ++ " = " ++ translate (Lambda params body)

main :: IO ()
main = getArgs >>= \arguments -> case arguments of
  [path] -> readFile path >>= either die putStr . compile path
  _      -> die "usage: textbook PROGRAM"
