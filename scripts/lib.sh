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

# install_from_debian PACKAGE...
install_from_debian() {
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  command -v apt-get >/dev/null || die "there is no apt-get to install $*"
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  echo "== installing $*"
  "${apt[@]}" update
  "${apt[@]}" install -y --no-install-recommends "$@" >/dev/null
}

# from_debian PROGRAM PACKAGE... installs the packages, unless the program is on PATH.
from_debian() {
  command -v "$1" >/dev/null && return
  install_from_debian "${@:2}"
  require "$1"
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

# install_engines installs the browser, the desktop engines and a screen for them.
install_engines() {
  export PATH=$PATH:/usr/games # where Debian keeps LÖVE, off root's PATH
  local program
  for program in godot3 love xvfb-run "${CHROMIUM:-chromium}" "${CHROMIUM:-chromium-headless-shell}"; do
    from_debian "$program" chromium chromium-headless-shell godot3 love xvfb xauth \
      libgl1 libgl1-mesa-dri libxcursor1 libxi6 libxinerama1 libxrandr2
  done
  [[ -f /usr/share/fonts/truetype/dejavu/DejaVuSerif-Bold.ttf ]] || install_from_debian fonts-dejavu-core
}

# install_firefox installs the second browser, unless $FIREFOX names one.
install_firefox() {
  [[ -n ${FIREFOX:-} ]] || command -v firefox >/dev/null || from_debian firefox-esr firefox-esr
}

# install_modules runs `npm ci` in the working folder, unless it has already been run for this lock file.
install_modules() {
  [[ -f package-lock.json ]] || return 0
  cmp -s package-lock.json node_modules/.installed-lock && return
  npm ci --no-audit --no-fund --loglevel=error && cp package-lock.json node_modules/.installed-lock
}

# start_wine FOLDER makes a Wine prefix there, in which Go programs run. `wineserver -k` ends the
# processes of that prefix, and no others.
start_wine() {
  from_debian wine wine wine64
  export WINEPREFIX=$1 WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
  wine wineboot --init
  # Go takes its random numbers from a DLL that Wine 8.0 lacks. This one holds no code: it
  # forwards that call to the older function which does the same.
  local dll=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
  [[ -f $dll ]] && return
  from_debian x86_64-w64-mingw32-ld binutils-mingw-w64-x86-64
  printf 'LIBRARY bcryptprimitives\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$WINEPREFIX/forward.def"
  x86_64-w64-mingw32-as -o "$WINEPREFIX/empty.o" /dev/null
  x86_64-w64-mingw32-ld --shared --entry 0 -o "$dll" "$WINEPREFIX/empty.o" "$WINEPREFIX/forward.def"
}
