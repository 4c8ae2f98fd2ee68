{-# LANGUAGE CPP #-}
module Inputs.IntSet (sets) where

import           Data.List (sort)
import qualified Data.IntSet as S
import           Inputs.Watched

#define SET S.IntSet

type Key = Int

key n _ = n :: Int
number n = n :: Int
title = "IntSet."

#include "SetChecks.inc"
