# shellcheck shell=bash
# Builds the cluster's programs from their Go modules. Each build_NAME takes a version, and fills $work/out.
# shellcheck disable=SC2154 # The caller sets $work.

GO_OLDEST=1.26.3

# Uses the machine's Go if that is new enough, else conda-forge's.
need_go() {
  local found
  PATH=$PATH:/usr/local/go/bin
  found=$(go env GOVERSION 2>/dev/null) || true
  if ! printf 'go%s\n%s\n' "$GO_OLDEST" "$found" | sort --version-sort --check=quiet; then
    [ -x "$CACHE/go-toolchain/bin/go" ] || conda_create "$CACHE/go-toolchain" "go-nocgo>=$GO_OLDEST"
    PATH=$CACHE/go-toolchain/bin:$PATH
  fi
  export CGO_ENABLED=0 GOFLAGS='-mod=mod -trimpath -buildvcs=false' GOWORK=off
  # The compiler spends much of its time collecting garbage otherwise.
  export GOGC=400 GOMEMLIMIT=2GiB
}

# own_module MODULE@VERSION...: enters a new module that requires these. Their own "replace" lines do not count there.
own_module() {
  need_go
  mkdir "$work/module"
  cd "$work/module"
  quietly go mod init lab.invalid/build
  quietly go mod edit "${@/#/-require=}"
}

# module_field MODULE@VERSION FIELD: downloads the module, and prints a field such as Dir.
module_field() {
  quietly go mod download "$1"
  go list -m -f "{{.$2}}" "$1"
}

# compile OUTPUT LDFLAGS PACKAGE...: says how far it is every 20 seconds.
compile() {
  local total line count=0 said=$SECONDS flags=(-gcflags=all=-dwarf=false "-ldflags=-s -w $2")
  quietly go list -deps "${@:3}"
  total=$(go list -deps "${flags[@]}" -f '{{if .Stale}}x{{end}}' "${@:3}" | wc -l)
  go build -v "${flags[@]}" -o "$1" "${@:3}" 2>&1 | tee "$work/go.log" | while read -r line; do
    [[ $line == *' '* ]] || count=$((count + 1))
    if ((SECONDS - said >= 20)); then
      say "  compiled $count of $total packages"
      said=$SECONDS
    fi
  done || die "this failed: go build ${*:3}"$'\n'"$(tail -n 30 "$work/go.log")"
}

# Kubernetes' go.mod names its staging modules at v0.0.0. They are published as v0.MINOR.PATCH.
build_kubernetes() {
  local staging stamps='' package minor=${1#*.}
  own_module "k8s.io/kubernetes@v$1"
  # shellcheck disable=SC2013 # Each line is one word.
  for staging in $(sed -n 's|^\s*\(k8s.io/[^ ]*\) => ./staging/.*|\1|p' \
    "$(cd / && module_field "k8s.io/kubernetes@v$1" GoMod)"); do
    go mod edit "-replace=$staging=$staging@v0.$minor"
  done
  for package in k8s.io/component-base/version k8s.io/client-go/pkg/version; do
    stamps+=" -X $package.gitVersion=v$1 -X $package.gitMajor=${1%%.*} -X $package.gitMinor=${minor%.*}"
  done
  GOFLAGS+=' -tags=selinux,notest' compile "$work/out/" "$stamps" \
    k8s.io/kubernetes/cmd/{kube-{apiserver,controller-manager,scheduler,proxy},kubelet,kubectl}
}

build_etcd() {
  own_module go.etcd.io/etcd/{server,etcdctl,etcdutl}/v3@"v$1"
  compile "$work/out/" '' go.etcd.io/etcd/{server,etcdctl,etcdutl}/v3
  mv "$work/out/server" "$work/out/etcd"
}

build_containerd() {
  local module=github.com/containerd/containerd/v2
  own_module "$module@v$1"
  GOFLAGS+=' -tags=no_btrfs,no_devmapper,no_zfs' compile "$work/out/" "-X $module/version.Version=v$1" \
    "$module"/cmd/{containerd,containerd-shim-runc-v2,ctr}
}

# Static and with seccomp, as upstream releases it.
build_runc() {
  need gcc:gcc pkg-config:pkgconf /usr/lib/x86_64-linux-gnu/libseccomp.a:libseccomp-dev
  own_module "github.com/opencontainers/runc@v$1"
  CC=gcc CGO_ENABLED=1 GOFLAGS+=' -tags=seccomp,urfave_cli_no_docs,netgo,osusergo' \
    compile "$work/out/" '-linkmode external -extldflags -static' github.com/opencontainers/runc
}

build_cri_tools() {
  local module=sigs.k8s.io/cri-tools
  own_module "$module@v$1"
  compile "$work/out/" "-X $module/pkg/version.Version=v$1" "$module/cmd/crictl"
}

build_cni_plugins() {
  local module=github.com/containernetworking/plugins
  own_module "$module@v$1"
  compile "$work/out/cni/" "-X $module/pkg/utils/buildversion.BuildVersion=v$1" \
    "$module"/plugins/{main/bridge,main/loopback,ipam/host-local,meta/portmap}
}

# Only the two back ends that provision offers. The module registry refuses a dependency of another.
build_flannel() {
  local module=github.com/flannel-io/flannel
  need_go
  cp --recursive --no-preserve=mode "$(cd / && module_field "$module@v$1" Dir)" "$work/module"
  cd "$work/module"
  sed -Ei '\,^\s+_ ".*/pkg/backend/,{\,/(vxlan|hostgw)",!d}' main.go
  sed -i /tencentcloud/d go.mod
  compile "$work/out/flanneld" "-X $module/pkg/version.Version=v$1" .
}

# Only the plugins that provision's Corefile can name. The others bring in the SDKs of several clouds.
build_coredns() {
  local module=github.com/coredns/coredns
  own_module "$module@v$1"
  {
    printf 'package main\n\nimport "%s/coremain"\n' "$module"
    printf "import _ \"$module/plugin/%s\"\n" cache errors forward health hosts k8s_external kubernetes loadbalance log loop \
      metrics ready reload rewrite
    printf '\nfunc main() { coremain.Run() }\n'
  } >main.go
  compile "$work/coredns/coredns" '' .
}
