# shellcheck shell=bash
# Messages, packages, locks and the cache. Only results go to stdout.

set -euo pipefail
shopt -s inherit_errexit

LAB=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/provision-lab
PATH=$PATH:/usr/sbin:/sbin
LAB_NETWORK=${LAB_NETWORK:-flannel}

say() { printf 'lab: %s\n' "$*" >&2; }

die() {
  say "$@"
  exit 1
}

[ "$(uname -sm)" = "Linux x86_64" ] || die "the lab needs Linux on x86-64, and this is $(uname -sm)"
[[ $LAB_NETWORK =~ ^(routes|flannel)$ ]] || die "LAB_NETWORK is flannel or routes, not '$LAB_NETWORK'"
mkdir -p "$CACHE"

can_be_root() { [ "$(id -u)" = 0 ] || { command -v sudo >/dev/null && { sudo -n true 2>/dev/null || sudo -v; }; }; }

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# quietly COMMAND...: shows the command's output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1 </dev/null) && return
  tail -n 30 <<<"$output" >&2
  die "this failed: $*"
}

# need COMMAND_OR_FILE:PACKAGE...: installs the Debian packages of whatever is missing.
need() {
  local pair missing=()
  for pair; do
    command -v "${pair%:*}" >/dev/null || [[ $pair == /* && -e ${pair%:*} ]] || missing+=("${pair#*:}")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  command -v apt-get >/dev/null || die "install these (Debian's names), then run this again: ${missing[*]}"
  say "installing with apt-get: ${missing[*]}"
  can_be_root || die "that takes root. Have this run, then try again: apt-get install ${missing[*]}"
  locked packages install_packages "${missing[@]}"
}

install_packages() {
  # An unrelated source that fails must not stop us; the installation says so if it mattered.
  as_root apt-get -qq update >/dev/null 2>&1 || true
  quietly as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get -y -o DPkg::Lock::Timeout=120 install --no-install-recommends "$@"
}

need_java() { need javac:default-jdk-headless mvn:maven; }

# locked NAME COMMAND...: runs the command in a subshell, one at a time for each name.
locked() {
  (
    flock 9
    "${@:2}"
  ) 9>"$CACHE/$1.lock"
}

fingerprint() { sha256sum | cut -c 1-12; }

# Prints the first Debian archive among the apt targets on stdin, or nothing.
pick_debian_mirror() {
  awk '!found && $1 ~ /\/debian\/?$/ && $2 ~ /^(bullseye|bookworm|trixie|forky|sid|stable|testing)$/ && $3 == "main" {
    print $1; found = 1
  }'
}

# shellcheck disable=SC2016 # apt expands these.
APT_TARGETS=(apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE) $(COMPONENT)')

# Prints the Debian mirror that this machine uses, or nothing.
machine_mirror() {
  if [ -n "${LAB_DEBIAN_MIRROR:-}" ]; then
    echo "$LAB_DEBIAN_MIRROR"
  else
    "${APT_TARGETS[@]}" | pick_debian_mirror
  fi
}

# shellcheck disable=SC2034 # Not every script fetches packages.
DEBIAN_KEYRING=/usr/share/keyrings/debian-archive-keyring.gpg
