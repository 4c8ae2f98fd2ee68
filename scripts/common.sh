# shellcheck shell=bash
# Shared by the scripts: installing what is missing on Debian or Ubuntu, and building.

oldest_llvm=19

has_apt() {
  command -v apt-get >/dev/null && command -v dpkg-query >/dev/null
}

is_installed() {
  [[ $(dpkg-query -W -f='${db:Status-Status}' "$1" 2>/dev/null) == installed ]]
}

apt_get() {
  local as_root=()
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "error: installing packages needs sudo; or run as root: apt-get $*" >&2
      exit 1
    fi
    as_root=(sudo)
  fi
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -q "$@" >&2
}

# One unreachable source makes the update fail, though the others may have all that is needed.
update_package_lists() {
  [[ -n ${lists_updated:-} ]] || apt_get update || true
  lists_updated=yes
}

# install_packages PACKAGE...
install_packages() {
  if ! has_apt; then
    echo "This is not Debian or Ubuntu; it is assumed to have the equivalents of: $*"
    return
  fi
  local package missing=()
  for package in "$@"; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing: ${missing[*]}"
  update_package_lists
  apt_get install -y --no-install-recommends "${missing[@]}"
}

# Sets $llvm to the oldest usable version that is installed, or else that can be.
choose_llvm() {
  llvm=$oldest_llvm
  has_apt || return 0
  for ((llvm = oldest_llvm; llvm <= oldest_llvm + 20; llvm++)); do
    is_installed "llvm-$llvm-dev" && return
  done
  echo "LLVM $oldest_llvm or later is not installed; looking for its package."
  update_package_lists
  llvm=$(apt-cache pkgnames llvm- | sed -n 's/^llvm-\([0-9]*\)-dev$/\1/p' | sort -n |
    awk -v oldest="$oldest_llvm" '$1 >= oldest && !found++')
  if [[ -z $llvm ]]; then
    echo "error: this system offers no LLVM $oldest_llvm or later. Debian 12 and Ubuntu 24.04 do;" >&2
    echo "on an older release, add the LLVM project's apt repository and try again." >&2
    exit 1
  fi
}

install_build_packages() {
  choose_llvm
  install_packages gcc libc6-dev make cmake libgmp-dev "llvm-$llvm-dev" zlib1g-dev libzstd-dev
}

# build FOLDER [CMAKE_OPTION...]
build() {
  cmake -S . -B "$@"
  cmake --build "$1" --parallel "$(nproc)"
}
