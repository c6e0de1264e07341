# Where upstream publishes each program. The layouts are those in Kubespray's download.yml and in its
# scripts/component_hash_update (Apache License 2.0). releases.sha256 pins the files, and
# branches.yaml says how long each version lives.
#
#   variable  the inventory's name for the version
#   version   the default
#   oldest    older releases are refused before they are downloaded
#   url       the file; with several, the first that exists
#   sums      upstream's checksum file, for a file that is not pinned; {url} is the file's own
#   image     an image, in place of a URL
#   repository  the Helm repository that has the chart of this name, in place of a URL
#   before    the image of the versions before the one named, where the project has moved
#   holds     each binary, document or image role, with its path in the archive or image; "" where it is the download
#             itself. In a URL, {name} is that name, and {part} what follows its last hyphen
kubernetes:
  variable: kube_version
  version: "1.36.3"
  oldest: "1.30"
  url: ["https://dl.k8s.io/release/v{version}/bin/linux/{arch}/{name}"]
  sums: "{url}.sha256"
  holds: {kube-apiserver: "", kube-controller-manager: "", kube-scheduler: "", kubelet: "", kube-proxy: "", kubectl: ""}
etcd:
  variable: etcd_version
  version: "3.6.14"
  oldest: "3.4"
  url: ["https://github.com/etcd-io/etcd/releases/download/v{version}/etcd-v{version}-linux-{arch}.tar.gz"]
  sums: "https://github.com/etcd-io/etcd/releases/download/v{version}/SHA256SUMS"
  holds:
    etcd: "etcd-v{version}-linux-{arch}/etcd"
    etcdctl: "etcd-v{version}-linux-{arch}/etcdctl"
    etcdutl: "etcd-v{version}-linux-{arch}/etcdutl"
containerd:
  variable: containerd_version
  version: "2.3.4"
  oldest: "1.6"
  # The static build runs whatever the host's C library is. Not every release has one.
  url:
    - "https://github.com/containerd/containerd/releases/download/v{version}/containerd-static-{version}-linux-{arch}.tar.gz"
    - "https://github.com/containerd/containerd/releases/download/v{version}/containerd-{version}-linux-{arch}.tar.gz"
  sums: "{url}.sha256sum"
  holds: {containerd: bin/containerd, containerd-shim-runc-v2: bin/containerd-shim-runc-v2, ctr: bin/ctr}
runc:
  variable: runc_version
  version: "1.4.3"
  url: ["https://github.com/opencontainers/runc/releases/download/v{version}/runc.{arch}"]
  sums: "https://github.com/opencontainers/runc/releases/download/v{version}/runc.sha256sum"
  holds: {runc: ""}
cri-tools:
  variable: crictl_version
  version: "1.36.0"
  url: ["https://github.com/kubernetes-sigs/cri-tools/releases/download/v{version}/crictl-v{version}-linux-{arch}.tar.gz"]
  sums: "{url}.sha256"
  holds: {crictl: crictl}
cni-plugins:
  variable: cni_version
  version: "1.9.1"
  url: ["https://github.com/containernetworking/plugins/releases/download/v{version}/cni-plugins-linux-{arch}-v{version}.tgz"]
  sums: "{url}.sha256"
  holds: {cni/bridge: bridge, cni/host-local: host-local, cni/loopback: loopback, cni/portmap: portmap}
flannel:
  variable: flannel_version
  version: "0.28.9"
  image: "ghcr.io/flannel-io/flannel:v{version}"
  before: {"0.28.6": "docker.io/flannel/flannel:v{version}"}
  holds: {flanneld: opt/bin/flanneld}
flannel-cni-plugin:
  variable: flannel_cni_version
  version: "1.9.1-flannel3"
  image: "ghcr.io/flannel-io/flannel-cni-plugin:v{version}"
  before: {"1.8": "docker.io/flannel/flannel-cni-plugin:v{version}"}
  holds: {cni/flannel: flannel}
pause:
  variable: pod_infra_version
  version: "3.10.2"
  image: "registry.k8s.io/pause:{version}"
  holds: {pause: ""}
coredns:
  variable: coredns_version
  version: "1.14.7"
  image: "registry.k8s.io/coredns/coredns:v{version}"
  holds: {coredns: ""}
busybox:
  variable: busybox_version
  version: "1.37.0"
  image: "docker.io/library/busybox:{version}"
  holds: {busybox: ""}
haproxy:
  variable: haproxy_version
  version: "3.2.26"
  image: "docker.io/library/haproxy:{version}-alpine"
  holds: {haproxy: ""}
kube-router:
  variable: kube_router_version
  version: "2.11.1"
  image: "docker.io/cloudnativelabs/kube-router:v{version}"
  holds: {kube-router: ""}
helm:
  variable: helm_version
  version: "4.2.0"
  oldest: "3.13"
  url: ["https://get.helm.sh/helm-v{version}-{os}-{arch}.tar.gz"]
  sums: "{url}.sha256sum"
  holds: {helm: "{os}-{arch}/helm"}
metrics-server:
  variable: metrics_server_version
  version: "0.8.1"
  url: ["https://github.com/kubernetes-sigs/metrics-server/raw/v{version}/manifests/base/{part}"]
  holds:
    add-ons/metrics-server-rbac.yaml: ""
    add-ons/metrics-server-service.yaml: ""
    add-ons/metrics-server-deployment.yaml: ""
    add-ons/metrics-server-apiservice.yaml: ""
local-path-provisioner:
  variable: local_path_provisioner_version
  version: "0.0.37"
  url: ["https://github.com/rancher/local-path-provisioner/raw/v{version}/deploy/local-path-storage.yaml"]
  holds: {add-ons/local-path-provisioner.yaml: ""}
metallb:
  variable: metallb_version
  version: "0.16.2"
  oldest: "0.14"
  url: ["https://github.com/metallb/metallb/raw/v{version}/config/manifests/metallb-native.yaml"]
  holds: {add-ons/metallb.yaml: ""}
gateway-api:
  variable: gateway_api_version
  version: "1.6.1"
  oldest: "1.6"
  url: ["https://github.com/kubernetes-sigs/gateway-api/raw/v{version}/config/crd/standard/gateway.networking.k8s.io_{part}"]
  holds:
    add-ons/gateway-api-backendtlspolicies.yaml: ""
    add-ons/gateway-api-gatewayclasses.yaml: ""
    add-ons/gateway-api-gateways.yaml: ""
    add-ons/gateway-api-grpcroutes.yaml: ""
    add-ons/gateway-api-httproutes.yaml: ""
    add-ons/gateway-api-listenersets.yaml: ""
    add-ons/gateway-api-referencegrants.yaml: ""
    add-ons/gateway-api-tcproutes.yaml: ""
    add-ons/gateway-api-tlsroutes.yaml: ""
    add-ons/gateway-api-udproutes.yaml: ""
traefik:
  variable: traefik_chart_version
  version: "41.6.0"
  oldest: "41"
  repository: "https://traefik.github.io/charts"
  holds: {add-ons/traefik.tgz: ""}
cilium:
  variable: cilium_version
  version: "1.20.5"
  oldest: "1.18"
  repository: "https://helm.cilium.io"
  holds: {add-ons/cilium.tgz: ""}
calico:
  variable: calico_version
  version: "3.32.1"
  oldest: "3.29"
  url: ["https://github.com/projectcalico/calico/raw/v{version}/manifests/calico-vxlan.yaml"]
  holds: {add-ons/calico.yaml: ""}
