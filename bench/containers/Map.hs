{-# LANGUAGE CPP #-}
import qualified Data.Map.Strict as M
#include "maps.inc"
