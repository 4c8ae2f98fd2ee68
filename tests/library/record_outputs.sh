#!/bin/bash
# Records what GHC's build of the named programs in tests/programs/library prints.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

for program in "$@"; do
  ghc -v0 -O0 -i"$(dirname "$program")" -outputdir "$scratch" -o "$scratch/program" \
    -x hs "$program"
  (cd "$scratch" && LC_ALL=C.UTF-8 ./program) >"${program%.core}.stdout"
  rm "$scratch/Main.o"
done
