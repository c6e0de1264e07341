# shellcheck shell=bash
# The Docker engine and the image of a host.

engine_answers() { timeout 20 docker version >/dev/null 2>&1; }

# A pid file outlives a killed daemon, and its number may since have gone to another process.
runs() {
  local pid
  pid=$(as_root cat "$2" 2>/dev/null) && grep -Eqs "^[0-9]+ \($1\) [^Z]" "/proc/$pid/stat"
}

launch_dockerd() {
  say "starting dockerd, without touching this machine's firewall or forwarding (log: $CACHE/dockerd.log)"
  as_root rm -f /var/run/docker.pid
  runs containerd /var/run/docker/containerd/containerd.pid || as_root rm -f /var/run/docker/containerd/containerd.pid
  as_root setsid --fork dockerd --bridge=none --iptables=false --ip-masq=false --ip-forward=false \
    --group "$(id -gn)" </dev/null >"$CACHE/dockerd.log" 2>&1 9>&-
}

start_engine() {
  local answer began
  answer=$(timeout 20 docker version 2>&1) && return
  [[ ${answer,,} != *"permission denied"* ]] ||
    die "a Docker engine runs, but $(id -un) may not use it. Join the docker group, or run this as root"
  [ -z "${DOCKER_HOST:-}" ] || die "no Docker engine answers at DOCKER_HOST=$DOCKER_HOST. Start it, or unset the variable"
  need dockerd:docker.io docker:docker-cli iptables:iptables
  engine_answers && return
  can_be_root || die "no Docker engine answers, and starting one takes root. Start dockerd, then run this again"
  if [ -d /run/systemd/system ] && systemctl cat docker.service >/dev/null 2>&1; then
    say "starting this machine's docker.service"
    as_root systemctl start docker.service
  elif ! runs dockerd /var/run/docker.pid; then
    launch_dockerd
  fi
  began=$SECONDS
  until engine_answers; do
    if ((SECONDS - began > 120)) || { ((SECONDS - began > 30)) && ! runs dockerd /var/run/docker.pid; }; then
      tail -n 20 "$CACHE/dockerd.log" >&2 || true
      docker version >&2 || true
      die "the Docker engine does not answer"
    fi
    sleep 0.2
  done
}

need_engine() { engine_answers || locked engine start_engine; }

has_image() { docker image inspect "$1" >/dev/null 2>&1; }

host_packages() {
  cat "$LAB/host/packages"
  [ -z "${LAB_PACKAGES:-}" ] || tr ' ' '\n' <<<"$LAB_PACKAGES"
}

bootstrap_base() {
  local mirror
  has_image "$1" && return
  need mmdebstrap:mmdebstrap "$DEBIAN_KEYRING:debian-archive-keyring"
  say "making a Debian 12 image with mmdebstrap (once, about a minute)"
  mirror=$(machine_mirror)
  quietly mmdebstrap --variant=minbase --include="$(host_packages | paste -sd ,)" \
    --dpkgopt=force-unsafe-io --dpkgopt='path-exclude=/usr/share/doc/*' --dpkgopt='path-exclude=/usr/share/locale/*' \
    bookworm "$CACHE/base.tar" ${mirror:+"$mirror"}
  quietly docker import "$CACHE/base.tar" "$1"
  rm "$CACHE/base.tar"
}

# Prints the name of the image with Debian's packages alone.
base_image() {
  local image
  image=provision-lab-base:$(host_packages | fingerprint)
  locked image bootstrap_base "$image"
  echo "$image"
}

# Prints the name of the host image. Its tag is a digest of its inputs, so a change to one makes a new image.
host_image() {
  local base image
  base=$(base_image)
  image=provision-lab-host:$(cat - "$LAB/host/Dockerfile" "$LAB/host/boot" <<<"$base" | fingerprint)
  has_image "$image" || quietly docker build --network=none --build-arg "BASE=$base" --tag "$image" "$LAB/host"
  echo "$image"
}
