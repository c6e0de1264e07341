# shellcheck shell=bash
# Makes the add-ons from their Go modules. Each NAME_add_on takes a version, and fills $work/out with the images, under
# upstream's names, and with the manifests or chart that the module holds.
# shellcheck disable=SC2154 # The caller sets $work.

# source_of MODULE@VERSION: enters a writable copy of the module, whose own "replace" lines then count.
source_of() {
  need_go
  cp --recursive --no-preserve=mode "$(cd / && module_field "$1" Dir)" "$work/module"
  cd "$work/module"
}

# document FILE NAME: a manifest or a chart, where artifacts_dir has it.
document() { install -D -m 644 "$1" "$work/out/add-ons/$2"; }

# chart FOLDER NAME [HELM_OPTION]...
chart() {
  conda_create "$work/helm" --no-deps "kubernetes-helm==${versions[helm]}"
  quietly "$work/helm/bin/helm" package --destination "$work/chart" "$1" "${@:3}"
  document "$work"/chart/*.tgz "$2.tgz"
}

helm_add_on() {
  conda_create "$work/conda" --no-deps "kubernetes-helm==$1"
  install -t "$work/out" "$work/conda/bin/helm"
}

# As in upstream's images, iptables uses the back end in which the kubelet has left its hint.
choose_iptables() {
  local name
  cat >"$1/usr/sbin/iptables-wrapper" <<'WRAPPER'
#!/bin/sh
if [ ! -s /tmp/back-end ]; then
  if xtables-nft-multi iptables -t mangle -S KUBE-IPTABLES-HINT >/dev/null 2>&1; then echo nft; else echo legacy; fi >/tmp/back-end
fi
read -r back_end </tmp/back-end
exec "xtables-$back_end-multi" "${0##*/}" "$@"
WRAPPER
  chmod +x "$1/usr/sbin/iptables-wrapper"
  for name in ip{,6}tables{,-save,-restore}; do ln -sf iptables-wrapper "$1/usr/sbin/$name"; done
}

kube_router_add_on() {
  local module=github.com/cloudnativelabs/kube-router/v2 root=$work/kube-router
  debian_root bookworm "$root" iptables ipset dash
  choose_iptables "$root"
  own_module "$module@v$1"
  compile "$root/usr/local/bin/" "-X $module/pkg/version.Version=v$1" "$module/cmd/kube-router"
  image kube-router "$1" '{"Entrypoint":["/usr/local/bin/kube-router"],"Env":["PATH=/usr/sbin:/usr/bin:/sbin:/bin"]}'
}

metrics_server_add_on() {
  local name
  source_of "sigs.k8s.io/metrics-server@v$1"
  compile "$work/metrics-server/" "-X k8s.io/client-go/pkg/version.gitVersion=v$1" ./cmd/metrics-server
  image metrics-server "v$1" '{"Entrypoint":["/metrics-server"],"User":"65534"}' registry.k8s.io/metrics-server/metrics-server
  for name in apiservice deployment rbac service; do document "manifests/base/$name.yaml" "metrics-server-$name.yaml"; done
}

local_path_provisioner_add_on() {
  source_of "github.com/rancher/local-path-provisioner@v$1"
  compile "$work/local-path-provisioner/usr/bin/" "-X main.VERSION=v$1" .
  image local-path-provisioner "v$1" '{"Env":["PATH=/usr/bin"]}' docker.io/rancher/local-path-provisioner
  document deploy/local-path-storage.yaml local-path-provisioner.yaml
}

metallb_add_on() {
  local name
  source_of "go.universe.tf/metallb@v$1"
  for name in controller speaker; do
    compile "$work/metallb-$name/" '' "./$name"
    image "metallb-$name" "v$1" "{\"Entrypoint\":[\"/$name\"]}" "quay.io/metallb/$name"
  done
  document config/manifests/metallb-native.yaml metallb.yaml
}

gateway_api_add_on() {
  local file
  source_of "sigs.k8s.io/gateway-api@v$1"
  for file in config/crd/standard/*.yaml; do document "$file" "gateway-api-${file##*_}"; done
}

# The chart is made to name the release of Traefik that conda-forge has.
traefik_add_on() {
  local program=3.7.1
  conda_create "$work/conda" --no-deps "traefik==$program"
  debian_root bookworm "$work/traefik" libc6
  install -t "$work/traefik" "$work/conda/bin/traefik"
  image traefik "v$program" '{"Entrypoint":["/traefik"]}' docker.io/library/traefik
  source_of "github.com/traefik/traefik-helm-chart@v$1+incompatible"
  chart traefik traefik --app-version "v$program"
}

# Without Envoy, which is no Go program, and with Debian's clang.
cilium_add_on() {
  local root=$work/cilium stamp="-X github.com/cilium/cilium/pkg/version.ciliumVersion=$1" path='"Env":["PATH=/usr/sbin:/usr/bin"]'
  debian_root trixie "$root" bash dash coreutils util-linux mount grep sed findutils iproute2 iptables ipset kmod clang-19
  choose_iptables "$root"
  ln -s clang-19 "$root/usr/bin/clang"
  find "$root/usr/lib" -name '*.a' -delete
  source_of "github.com/cilium/cilium@v$1"
  GOFLAGS+=' -tags=osusergo,ipam_provider_operator' compile "$work/bin/" "$stamp" \
    ./{daemon,cilium-dbg,cilium-health,cilium-health/responder,tools/mount,tools/sysctlfix,plugins/cilium-cni,operator}
  install -D "$work/bin/operator" "$work/cilium-operator/usr/bin/cilium-operator-generic"
  install -D -t "$root/opt/cni/bin" "$work/bin/cilium-cni"
  install "$work/bin/daemon" "$root/usr/bin/cilium-agent"
  install "$work/bin/responder" "$root/usr/bin/cilium-health-responder"
  install "$work/bin/mount" "$root/usr/bin/cilium-mount"
  install "$work/bin/sysctlfix" "$root/usr/bin/cilium-sysctlfix"
  install -t "$root/usr/bin" "$work"/bin/cilium-{dbg,health}
  install -t "$root" images/cilium/init-container.sh plugins/cilium-cni/{install-plugin,cni-uninstall}.sh
  mkdir -p "$root/var/lib/cilium"
  cp --recursive bpf "$root/var/lib/cilium"
  image cilium "v$1" "{$path}" quay.io/cilium/cilium
  image cilium-operator "v$1" "{$path}" quay.io/cilium/operator-generic
  chart install/kubernetes/cilium cilium
}
