{-# LANGUAGE CPP #-}
import qualified Data.Set as S
#include "sets.inc"
