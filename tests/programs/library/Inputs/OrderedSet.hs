{-# LANGUAGE CPP #-}
module Inputs.OrderedSet (sets) where

import           Data.List (sort)
import qualified Data.Set as S
import           Inputs.Watched

#define ORDERED
#define SET S.Set Key

type Key = Tagged

key = Tagged
number (Tagged n _) = n
title = "Set."

#include "SetChecks.inc"
