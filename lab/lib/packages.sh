# shellcheck shell=bash
# Unpacks ready-built packages of Debian and conda-forge, without installing them.
# shellcheck disable=SC2154 # The caller sets $work, and $apt for the package lists.

# Apt with lists of its own, so that other Debian releases never enter this machine's sources.
private_apt() { APT_CONFIG=$apt/config "$@"; }

set_up_apt() {
  local mirror base suite
  [ ! -d "$apt" ] || return 0
  command -v apt-get >/dev/null || die "the lab needs apt-get and dpkg-deb to unpack Debian's packages"
  need "$DEBIAN_KEYRING:debian-archive-keyring"
  mirror=$(machine_mirror)
  if [ -z "$mirror" ]; then
    # This machine is not Debian. The host image records the mirror that mmdebstrap chose.
    need_engine
    base=$(base_image)
    mirror=$(docker run --rm --network=none "$base" "${APT_TARGETS[@]}" | pick_debian_mirror)
  fi
  mkdir -p "$apt"/{lists/partial,cache,empty}
  for suite in bullseye bookworm trixie; do
    echo "deb [arch=amd64 signed-by=$DEBIAN_KEYRING] $mirror $suite main"
  done >"$apt/sources.list"
  cat >"$apt/config" <<CONFIG
Dir::Etc::SourceList "$apt/sources.list";
Dir::Etc::SourceParts "$apt/empty";
Dir::Etc::PreferencesParts "$apt/empty";
Dir::State::Lists "$apt/lists";
Dir::State::status "/dev/null";
Dir::Cache "$apt/cache";
CONFIG
  # The machine's own hooks would act on the machine's lists.
  printf '#clear %s;\n' APT::Update::{Pre-Invoke,Post-Invoke,Post-Invoke-Success} Acquire::IndexTargets::deb::DEP-11 \
    >"$apt/no-hooks"
  quietly private_apt apt-get -c "$apt/no-hooks" -o Acquire::Languages=none --error-on=any update
}

# debian SUITE PACKAGE [UPSTREAM_VERSION]: unpacks the package into $work/debian, at whatever Debian revision is current.
debian() {
  local version
  locked apt set_up_apt
  version=$(private_apt apt-cache madison "$2" | awk -v suite="$1/main" '$6 == suite { print $3 }' | tail -n 1)
  [[ -z ${3:-} || ${version#*:} == "$3"[-+~]* ]] || die "Debian $1 has $2 ${version:-in no version}, and the lab pins $3"
  (cd "$work" && quietly private_apt apt-get download "$2=$version")
  dpkg-deb --extract "$work/$2"_*.deb "$work/debian"
}

# conda_create FOLDER PACKAGE...
conda_create() {
  command -v micromamba >/dev/null || die "install micromamba, then run this again: it fetches $2 from conda-forge"
  quietly micromamba create --yes --root-prefix "$work/mamba" --prefix "$1" --override-channels --channel conda-forge "${@:2}"
}

# debian_root SUITE FOLDER PACKAGE...: unpacks the packages and all that they depend on, without their documentation.
debian_root() {
  local package folder
  locked apt set_up_apt
  mkdir -p "$work/debs/partial" "$2"/{tmp,run,var,usr/{bin,sbin,lib,lib64}}
  quietly private_apt apt-get install --yes --download-only --no-install-recommends --target-release "$1" \
    -o Dir::Cache::Archives="$work/debs" -o Debug::NoLocking=true "${@:3}"
  for folder in bin sbin lib lib64; do ln -s "usr/$folder" "$2/$folder"; done
  ln -s ../run "$2/var/run"
  for package in "$work"/debs/*.deb; do
    dpkg-deb --fsys-tarfile "$package" | tar --extract --keep-directory-symlink --directory "$2"
  done
  rm -rf "$2"/usr/{include,share/{doc,man,locale,info},lib/*/gconv}
}
