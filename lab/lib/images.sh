# shellcheck shell=bash
# Makes the cluster's images. Each NAME_image takes a version, and writes $work/out/images/NAME.tar.
# shellcheck disable=SC2154 # The caller sets $work.

reproducible_tar() { tar --create --format=gnu --sort=name --mtime=@0 --owner=0 --group=0 --numeric-owner "$@"; }

# image NAME VERSION CONFIG [REPOSITORY]: writes $work/NAME as a one-layer image in the format of `docker save`.
image() {
  local layer config archive=$work/$1-archive
  mkdir -p "$archive" "$work/out/images"
  reproducible_tar --directory "$work/$1" --file "$archive/layer.tar" .
  layer=$(sha256sum <"$archive/layer.tar" | cut -d ' ' -f 1)
  printf '{"architecture":"amd64","os":"linux","config":%s,"rootfs":{"type":"layers","diff_ids":["sha256:%s"]}}' \
    "$3" "$layer" >"$archive/config"
  config=$(sha256sum <"$archive/config" | cut -d ' ' -f 1).json
  mv "$archive/config" "$archive/$config"
  printf '[{"Config":"%s","RepoTags":["%s:%s"],"Layers":["layer.tar"]}]' "$config" "${4:-lab.invalid/$1}" "$2" \
    >"$archive/manifest.json"
  reproducible_tar --directory "$archive" --file "$work/out/images/$1.tar" manifest.json "$config" layer.tar
}

pause_image() {
  need gcc:gcc /usr/lib/x86_64-linux-gnu/libc.a:libc6-dev
  mkdir "$work/pause"
  gcc -Os -static -s -Wall -Werror -o "$work/pause/pause" "$LAB/lib/pause.c"
  image pause "$1" '{"Entrypoint":["/pause"],"User":"65535:65535"}'
}

coredns_image() {
  build_coredns "$1"
  image coredns "$1" '{"Entrypoint":["/coredns"],"User":"65532:65532","WorkingDir":"/"}'
}

busybox_image() {
  local applet root=$work/busybox
  debian trixie busybox-static "$1"
  install -D "$work/debian/usr/bin/busybox" "$root/bin/busybox"
  for applet in $("$root/bin/busybox" --list); do
    [ "$applet" = busybox ] || ln -s busybox "$root/bin/$applet"
  done
  install -d -m 1777 "$root/tmp"
  mkdir "$root/etc"
  printf 'root:x:0:0::/:/bin/sh\nnobody:x:65534:65534::/:/bin/false\n' >"$root/etc/passwd"
  printf 'root:x:0:\nnobody:x:65534:\n' >"$root/etc/group"
  image busybox "$1" '{"Cmd":["sh"],"Env":["PATH=/bin"]}'
}

# copy_libraries PROGRAM ROOT: copies what the program loads, directly or not, from the unpacked packages.
copy_libraries() {
  local library found folder=lib/x86_64-linux-gnu
  for library in $(readelf --dynamic "$1" | sed -n 's/.*(NEEDED).*\[\(.*\)]/\1/p'); do
    [ ! -e "$2/$folder/$library" ] || continue
    found=$work/debian/$folder/$library
    [ -e "$found" ] || found=$work/debian/usr/$folder/$library
    [ -e "$found" ] || die "${1##*/} needs $library, which none of the unpacked packages holds"
    install -D "$found" "$2/$folder/$library"
    copy_libraries "$found" "$2"
  done
}

# Like the official image it has a shell, runs as user 99 and stops on SIGUSR1.
haproxy_image() {
  local package root=$work/haproxy
  need readelf:binutils
  debian bookworm haproxy "$1"
  for package in busybox-static libc6 libcap2 libcrypt1 libgcc-s1 libgcrypt20 libgpg-error0 liblua5.3-0 \
    liblz4-1 liblzma5 libopentracing-c-wrapper0 libopentracing1 libpcre2-8-0 libssl3 libstdc++6 libsystemd0 libzstd1; do
    debian bookworm "$package"
  done
  install -D "$work/debian/usr/sbin/haproxy" "$root/usr/local/sbin/haproxy"
  install -D "$work/debian/bin/busybox" "$root/bin/sh"
  install -D -t "$root/lib64" "$work/debian/lib/x86_64-linux-gnu/ld-linux-x86-64.so.2"
  copy_libraries "$root/usr/local/sbin/haproxy" "$root"
  image haproxy "$1" '{"Cmd":["haproxy","-v"],"Env":["PATH=/usr/local/sbin:/bin"],"User":"99:99","StopSignal":"SIGUSR1"}'
}
