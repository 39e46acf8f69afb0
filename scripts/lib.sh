# shellcheck shell=bash
# Finds and installs the programs that the scripts beside this file need.

die() {
  echo "$(basename "$0"): $*" >&2
  exit 2
}

# require PROGRAM...
require() {
  local program
  for program in "$@"; do
    command -v "$program" >/dev/null || die "$program is not on PATH"
  done
}

# from_debian PROGRAM PACKAGE... installs the packages, unless the program is on PATH.
from_debian() {
  local program=$1 apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  shift
  command -v "$program" >/dev/null && return
  command -v apt-get >/dev/null || die "$program is not on PATH, and there is no apt-get to install it"
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  echo "== installing $*"
  "${apt[@]}" update
  "${apt[@]}" install -y --no-install-recommends "$@" >/dev/null
  require "$program"
}

# from_conda PROGRAM PACKAGE VERSION puts that version on PATH. It is kept in the user's cache folder.
from_conda() {
  local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/packrat-tests/$2-$3
  if [[ ! -x $prefix/bin/$1 ]]; then
    command -v micromamba >/dev/null || die "micromamba is not on PATH; it is needed to install $2 $3 from conda-forge"
    echo "== installing $2 $3 in $prefix"
    rm -rf "$prefix"
    micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$2==$3"
  fi
  export PATH=$prefix/bin:$PATH
}
