#!/bin/bash
# Records what GHC's modules export, in exports/MODULE.txt, as the items of an import list. It
# takes the modules to add; with none, it records those that are there again.
set -euo pipefail
cd "$(dirname "$0")"
libraries=$(ghc --print-libdir)
packages=("$libraries"/{base,ghc-prim,array,bytestring,containers,deepseq,mtl,transformers}-[0-9]*)
[ $# -gt 0 ] || mapfile -t modules < <(basename -s .txt exports/*.txt)

for module in "$@" "${modules[@]}"; do
  list=exports/$module.txt
  interface=$(find -L "${packages[@]}" -path "*[0-9]/${module//.//}.hi")
  if [ -n "$interface" ]; then
    ghc --show-iface "$interface" -dppr-cols=100000 | sed -n '/^exports:/,/^[^ e]/s/^  //p'
  else # GHC.Prim has no interface file.
    printf 'import qualified %s\n:complete repl 9999 "%s."\n' "$module" "$module" |
      ghci -v0 | tail -n +2 | tr -d '"'
  fi | python3 -c '
import re, sys
def bare(name): return re.sub(r"^([A-Z]\w*\.)+(?=.)", "", name)
def item(name): return name if name[0].isalpha() or name[0] == "_" else f"({name})"
items = set()
for line in sys.stdin:
    parent, hidden, children = re.fullmatch(r"(.*?)(?:(\|?)\{(.*)\})?", line.strip()).groups()
    items |= set() if hidden else {item(bare(parent))}
    for child in map(bare, (children or "").split()):
        is_constructor = child[0].isupper() or child[0] == ":"
        items.add(f"{item(bare(parent))}({item(child)})" if is_constructor else item(child))
print(*sorted(items), sep="\n")' >"$list"
done
