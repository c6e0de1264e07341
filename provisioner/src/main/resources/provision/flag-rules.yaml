# What is known of the daemons' flags, beyond what a binary says when it only parses them.
#
# Every entry names binaries (of) and flags (flags, or all-but). Versions are the binary's own. Kubernetes before
# 1.30 is refused, so only removed names an older one: old inventories still carry such flags.
#
# History has added or removed, for the flags or for some of their items. Where the binary runs, it only explains a
# refusal; where it cannot run, history decides.
#
# A constraint applies to a user's flag if all of these hold:
#   since, before   the version
#   when, unless    a pattern for the whole value
#   with            other flags that are set; NAME=ITEM is a flag that lists that item
# and has one of:
#   one-of, each-of     the values, or the items, that it takes
#   range               lowest, and highest if there is one
#   at-least, at-most   a factor, another flag, and that flag's default
#   needs, conflicts    other flags; a warning beside needs lowers the severity and replaces that word
#   disjoint            a flag with which it may share no item
#   error, warning      the end of a headline that starts with the flag
# The kubelet's also hold for the keys of kubelet_config that stand for those flags.
#
# An entry with running is about a change to a daemon that has been healthy:
#   running     refused; drained, if the node is emptied first; or kept, if its items, or else the first, must stay in the list
#   default     the value without the flag; default-from names another flag that gives it
#   with        as above, for the new settings
#   because     what the change would do
#   checkpoint  the file in the kubelet's folder that must go

# History

- of: &kubernetes [kube-apiserver, kube-controller-manager, kube-scheduler, kubelet, kube-proxy]
  flags: [add-dir-header, alsologtostderr, log-backtrace-at, log-dir, log-file, log-file-max-size, logtostderr,
          skip-headers, skip-log-headers, stderrthreshold]
  removed: 1.26
  fix: the service logs to stderr, which the init system keeps
- {of: *kubernetes, flags: one-output, removed: 1.26}
- of: [kube-apiserver, kube-controller-manager, kube-scheduler, kubelet]
  flags: experimental-logging-sanitization
  removed: 1.24

- of: kube-apiserver
  flags: [insecure-port, insecure-bind-address, port, address]
  removed: 1.24
  fix: there is no port without authentication any more, so use the admin kubeconfig, or "kubectl proxy"
- {of: kube-apiserver, flags: basic-auth-file, removed: 1.19, fix: use client certificates or OIDC}
- {of: kube-apiserver, flags: audit-dynamic-configuration, removed: 1.19, fix: use --audit-webhook-config-file}
- {of: kube-apiserver, flags: [kubelet-https, ssh-user, ssh-keyfile], removed: 1.22, fix: kubelets are always reached by HTTPS}
- {of: kube-apiserver, flags: [enable-swagger-ui, target-ram-mb, deserialization-cache-size], removed: 1.24}
- of: kube-apiserver
  flags: experimental-encryption-provider-config
  removed: 1.24
  fix: provision already encrypts Secrets, through --encryption-provider-config
- {of: kube-apiserver, flags: service-account-api-audiences, removed: 1.25, fix: use --api-audiences}
- {of: kube-apiserver, flags: [cloud-provider, cloud-config], removed: 1.33, fix: run a cloud-controller-manager}
- {of: [kube-apiserver, kube-controller-manager, kube-scheduler], flags: emulated-version, added: 1.31}
- {of: kube-apiserver, flags: &plugins [enable-admission-plugins, disable-admission-plugins], items: Initializers, removed: 1.14}
- {of: kube-apiserver, flags: *plugins, items: PodPreset, removed: 1.20}
- {of: kube-apiserver, flags: *plugins, items: [DenyEscalatingExec, DenyExecOnPrivileged], removed: 1.21}
- {of: kube-apiserver, flags: *plugins, items: PodSecurityPolicy, removed: 1.25, fix: &pod-security PodSecurity replaces it and is on by default}
- {of: kube-apiserver, flags: *plugins, items: SecurityContextDeny, removed: 1.30, fix: *pod-security}
- {of: kube-apiserver, flags: *plugins, items: PersistentVolumeLabel, removed: 1.31}

- of: [kube-controller-manager, kube-scheduler]
  flags: [port, address]
  removed: 1.24
  fix: health and metrics are served by HTTPS only, on --bind-address
- {of: kube-controller-manager, flags: horizontal-pod-autoscaler-use-rest-clients, removed: 1.22}
- {of: kube-controller-manager, flags: experimental-cluster-signing-duration, removed: 1.25, fix: use --cluster-signing-duration}
- of: kube-controller-manager
  flags: [pod-eviction-timeout, enable-taint-manager]
  removed: 1.27
  fix: the apiserver's --default-not-ready-toleration-seconds and --default-unreachable-toleration-seconds time evictions
- {of: kube-controller-manager, flags: [volume-host-cidr-denylist, volume-host-allow-local-loopback], removed: 1.31}

- of: kube-scheduler
  flags: [algorithm-provider, scheduler-name, hard-pod-affinity-symmetric-weight]
  removed: 1.22
  fix: &profile use a profile in a KubeSchedulerConfiguration
- of: kube-scheduler
  flags: [policy-config-file, policy-configmap, policy-configmap-namespace, use-legacy-policy-config]
  removed: 1.23
  fix: *profile
- of: kube-scheduler
  flags: [lock-object-name, lock-object-namespace]
  removed: 1.28
  fix: use --leader-elect-resource-name and --leader-elect-resource-namespace

- {of: kubelet, flags: api-servers, removed: 1.8, fix: &kubeconfig provision writes the kubelet's kubeconfig}
- {of: kubelet, flags: require-kubeconfig, removed: 1.10, fix: *kubeconfig}
- {of: kubelet, flags: cadvisor-port, removed: 1.12}
- {of: kubelet, flags: allow-privileged, removed: 1.15, fix: the apiserver's flag of that name decides}
- of: kubelet
  flags: [network-plugin, network-plugin-mtu, cni-bin-dir, cni-conf-dir, cni-cache-dir, docker-endpoint,
          image-pull-progress-deadline, non-masquerade-cidr]
  removed: 1.24
  fix: it went with dockershim, and containerd now does this work
- {of: kubelet, flags: dynamic-config-dir, removed: 1.24, fix: use kubelet_config}
- {of: kubelet, flags: container-runtime, removed: 1.27, fix: the runtime is always remote}
- {of: kubelet, flags: azure-container-registry-config, removed: 1.30}
- {of: kubelet, flags: keep-terminated-pod-volumes, removed: 1.31}
- {of: kubelet, flags: [register-schedulable, cloud-config], removed: 1.34}
- {of: kubelet, flags: pod-infra-container-image, removed: 1.35, fix: containerd names the pause image}
- {of: kubelet, flags: fail-cgroupv1, added: 1.31}

- {of: kube-proxy, flags: resource-container, removed: 1.16}
- {of: kube-proxy, flags: udp-timeout, removed: 1.26}

- {of: *kubernetes, flags: feature-gates, items: [TTLAfterFinished, IPv6DualStack, EndpointSlice], removed: 1.25, fix: &always-on the feature is always on}
- {of: *kubernetes, flags: feature-gates, items: EphemeralContainers, removed: 1.27, fix: *always-on}
- {of: *kubernetes, flags: feature-gates, items: PodSecurity, removed: 1.28}

- {of: etcd, flags: [ca-file, peer-ca-file], removed: 3.4, fix: provision sets the trusted CAs}
- {of: etcd, flags: [debug, log-package-levels], removed: 3.5, fix: use --log-level}
- {of: etcd, flags: log-output, removed: 3.5, fix: use --log-outputs}
- {of: etcd, flags: [enable-v2, experimental-enable-v2v3, proxy], removed: 3.6, fix: Kubernetes uses only the v3 API}
- {of: etcd, flags: feature-gates, added: 3.6}

# Flags with which a daemon does not stay up

- {of: [*kubernetes, etcd, flanneld], flags: [help, h, version], unless: &off "false|0", error: &exits makes it exit at once}
- {of: [kube-scheduler, kube-proxy], flags: write-config-to, unless: "", error: *exits}
- {of: kube-proxy, flags: [cleanup, init-only], unless: *off, error: *exits}
- {of: kubelet, flags: runonce, unless: *off, error: *exits}

# What provision manages

- {of: etcd, flags: [data-dir], error: is set by provision, fix: remove it and set etcd_data_dir}
- of: etcd
  flags: [name, initial-cluster, initial-cluster-state, initial-advertise-peer-urls, discovery, discovery-srv]
  error: would contradict the members that provision sets up
  fix: remove it; members are the hosts of the etcd group, at their ip or access_ip
- of: etcd
  flags: [listen-client-urls, advertise-client-urls]
  unless: (.*,)?https://[^,]+:2379(,.*)?
  error: leaves out HTTPS on port 2379, where the apiservers look for etcd
  fix: &address remove it; ip and access_ip choose the address
- {of: etcd, flags: listen-peer-urls, unless: "(.*,)?https://[^,]+:2380(,.*)?", error: "leaves out HTTPS on port 2380, where its peers look for it", fix: *address}
- {of: etcd, flags: config-file, unless: "", error: makes etcd ignore every flag that provision sets, fix: give the file's settings as flags in etcd_extra_args}
- {of: etcd, flags: force-new-cluster, unless: *off, error: drops every other member at each start}
- {of: etcd, flags: unsafe-no-fsync, unless: *off, warning: loses data when a host crashes}
- {of: kube-apiserver, flags: secure-port, error: moves it from the port that every client is given, fix: "remove it; kube_apiserver_port moves it on a new cluster, and loadbalancer_apiserver puts another in front"}
- {of: kube-apiserver, flags: etcd-servers, error: is set by provision, fix: remove it and list the hosts in the etcd group}
- {of: kube-controller-manager, flags: secure-port, unless: "10257", error: &probed moves it from the port on which provision checks its health}
- {of: kube-scheduler, flags: secure-port, unless: "10259", error: *probed}
- {of: kubelet, flags: port, range: [1, 65535]}
- {of: kubelet, flags: healthz-port, unless: "10248", error: *probed}
- {of: [kube-apiserver, kube-controller-manager], flags: service-cluster-ip-range, error: "must agree with certificates, DNS and the other components", fix: remove it and set kube_service_addresses}
- {of: [kube-controller-manager, kube-proxy], flags: cluster-cidr, error: must agree with the pod network, fix: remove it and set kube_pods_subnet}
- {of: kube-controller-manager, flags: allocate-node-cidrs, when: *off, warning: "leaves nodes without the pod range that flannel and routes need", fix: remove it unless kube_network_plugin is none}
- {of: [kubelet, kube-proxy], flags: hostname-override, error: must be the name in the node's certificate, fix: remove it and rename the host in the inventory}
- {of: kubelet, flags: node-ip, error: is set by provision, fix: remove it and set the host's ip}
- {of: kubelet, flags: cluster-domain, warning: changes the domain for pods but not for CoreDNS, fix: "remove it; dns_domain sets both, before the first `up`"}
- {of: kubelet, flags: config, error: replaces the configuration that provision writes, fix: remove it and put the settings in kubelet_config}
- {of: kubelet, flags: register-node, when: *off, error: keeps the host from joining the cluster}
- {of: [kubelet, kube-proxy, kube-controller-manager, kube-scheduler], flags: kubeconfig, error: replaces the identity that provision issues}
- {of: flanneld, flags: kube-subnet-mgr, when: *off, error: makes it look for its leases in etcd}
- {of: flanneld, flags: net-config-path, error: is set by provision, fix: remove it and set kube_pods_subnet or flannel_backend_type}
- of: kube-proxy
  all-but: [config, hostname-override, master, v, vmodule, logging-format, log-flush-frequency, log-json-split-stream,
            log-json-info-buffer-size, log-text-split-stream, log-text-info-buffer-size, boot-id-file, machine-id-file]
  with: config
  warning: has no effect beside --config
- {of: kube-apiserver, flags: bind-address, when: '127\..*|::1', error: hides it from the nodes and from its own pods, fix: "remove it, or give the host's own address"}
- {of: kube-apiserver, flags: enable-admission-plugins, when: "(.*,)?AlwaysDeny(,.*)?", error: "has AlwaysDeny, which refuses every write, the cluster's own too", fix: take it off the list}
- {of: kube-apiserver, flags: disable-admission-plugins, when: "(.*,)?ServiceAccount(,.*)?", error: "has ServiceAccount, without which no new pod gets a token, not even CoreDNS", fix: take it off the list}

# Authentication and authorisation

- of: kube-apiserver
  flags: endpoint-reconciler-type
  when: none
  warning: is none, so nothing maintains the endpoints of the kubernetes Service
  fix: remove it; "no master IPs were listed in storage" is logged by an apiserver that is stopping, so find what stopped it
- {of: [kube-apiserver, kubelet], flags: authorization-mode, when: "(.*,)?AlwaysAllow(,.*)?", warning: turns authorisation off}
- {of: kube-apiserver, flags: authorization-mode, unless: ".*(RBAC|AlwaysAllow).*", warning: "leaves out RBAC, which grants the components their rights", fix: "keep Node,RBAC in the list"}
- {of: kube-apiserver, flags: authorization-mode, unless: ".*(Node|AlwaysAllow).*", warning: "leaves out Node, which grants the kubelets their rights", fix: "keep Node,RBAC in the list"}
- {of: kube-apiserver, flags: service-account-lookup, when: *off, warning: lets deleted service account tokens go on working}
- {of: kube-apiserver, flags: disable-admission-plugins, disjoint: enable-admission-plugins, fix: name it in only one of the two}
- {of: kube-apiserver, flags: disable-admission-plugins, when: "(.*,)?NodeRestriction(,.*)?", warning: lets any kubelet change other nodes and their pods}
- {of: kube-apiserver, flags: enable-admission-plugins, unless: "(.*,)?NodeRestriction(,.*)?", warning: "leaves out NodeRestriction, so any kubelet may change other nodes", fix: add NodeRestriction to the list}
- {of: kube-apiserver, flags: encryption-provider-config, when: "", error: makes the Secrets that are stored unreadable}
- {of: kube-apiserver, flags: client-ca-file, when: "", error: "turns off authentication by certificate, which every component uses"}
- {of: kubelet, flags: anonymous-auth, unless: *off, warning: turns authentication off for the kubelet's API}
- {of: kubelet, flags: authentication-token-webhook, when: *off, warning: "turns off authentication by token, which metrics-server uses"}
- {of: kubelet, flags: read-only-port, unless: "0", warning: serves every pod's details with no authentication}
- {of: kubelet, flags: client-ca-file, when: "", warning: "turns off authentication by certificate, so kubectl logs and exec fail"}
- {of: [kube-controller-manager, kube-scheduler], flags: authorization-always-allow-paths, when: "(.*,)?/?\\*(,.*)?", warning: turns authorisation off}
- {of: [kube-controller-manager, kube-scheduler], flags: authorization-kubeconfig, when: "", warning: turns off its authorisation through the apiserver}
- {of: etcd, flags: [client-cert-auth, peer-client-cert-auth], when: *off, warning: turns authentication off}
- {of: etcd, flags: [trusted-ca-file, peer-trusted-ca-file], when: "", warning: leaves it no CA to check certificates against}
- {of: etcd, flags: [listen-client-urls, listen-client-http-urls, listen-peer-urls], when: "(.*,)?http://.*", warning: serves the cluster's data with no authentication, fix: keep only https URLs}

# Values

- {of: *kubernetes, flags: logging-format, one-of: [text, json]}
- {of: [kube-apiserver, kube-controller-manager, kube-scheduler, kubelet], flags: tls-min-version, one-of: [VersionTLS10, VersionTLS11, VersionTLS12, VersionTLS13]}
- {of: kube-apiserver, flags: endpoint-reconciler-type, one-of: [lease, master-count, none]}
- {of: kube-apiserver, flags: authorization-mode, each-of: [Node, RBAC, Webhook, ABAC, AlwaysAllow, AlwaysDeny]}
- {of: kube-apiserver, flags: storage-backend, one-of: [etcd3]}
- {of: kube-apiserver, flags: audit-log-format, with: audit-log-path, one-of: [json, legacy]}
- {of: kube-apiserver, flags: audit-log-mode, with: audit-log-path, one-of: &audit-modes [batch, blocking, blocking-strict]}
- {of: kube-apiserver, flags: audit-webhook-mode, with: audit-webhook-config-file, one-of: *audit-modes}
- {of: kube-apiserver, flags: [audit-log-maxage, audit-log-maxbackup, audit-log-maxsize], with: audit-log-path, range: [0]}
- {of: kube-apiserver, flags: [max-requests-inflight, max-mutating-requests-inflight, min-request-timeout], range: [0]}
- {of: kube-apiserver, flags: [request-timeout, livez-grace-period, shutdown-delay-duration], when: "-.*[1-9].*", error: cannot be negative}
- {of: kube-apiserver, flags: apiserver-count, range: [1]}
- {of: kube-apiserver, flags: goaway-chance, range: [0, 0.02]}
- {of: kube-apiserver, flags: kubernetes-service-node-port, range: &port [0, 65535]}
- {of: kube-apiserver, flags: [service-account-issuer, service-account-signing-key-file], when: "", error: is required}
- {of: [kube-controller-manager, kube-scheduler], flags: leader-elect-resource-lock, one-of: [leases]}
- {of: kube-controller-manager, flags: cidr-allocator-type, one-of: [RangeAllocator, CloudAllocator, IPAMFromCluster, IPAMFromCloud]}
- {of: kube-controller-manager, flags: node-cidr-mask-size-ipv4, range: [0, 32]}
- {of: [kube-controller-manager, kubelet], flags: cloud-provider, since: 1.31, one-of: [external]}
- {of: kubelet, flags: authorization-mode, one-of: [Webhook, AlwaysAllow]}
- {of: kubelet, flags: cgroup-driver, one-of: [systemd, cgroupfs]}
- {of: kubelet, flags: cpu-manager-policy, one-of: [none, static]}
- {of: kubelet, flags: memory-manager-policy, one-of: [None, Static]}
- {of: kubelet, flags: topology-manager-policy, one-of: [none, best-effort, restricted, single-numa-node]}
- {of: kubelet, flags: topology-manager-scope, one-of: [container, pod]}
- {of: kubelet, flags: hairpin-mode, one-of: [promiscuous-bridge, hairpin-veth, none]}
- {of: kubelet, flags: enforce-node-allocatable, each-of: [pods, system-reserved, kube-reserved, system-reserved-compressible, kube-reserved-compressible, none]}
- {of: kubelet, flags: [image-gc-high-threshold, image-gc-low-threshold], range: [0, 100]}
- {of: kubelet, flags: [max-pods, pods-per-core, max-open-files, event-burst, event-qps, kube-api-burst, kube-api-qps, registry-burst, registry-qps], range: [0]}
- {of: kubelet, flags: node-status-max-images, range: [-1]}
- {of: kubelet, flags: container-log-max-files, range: [2]}
- {of: kubelet, flags: container-log-max-size, when: '[\d.]+[num]', error: is less than a byte, fix: "write Mi for mebibytes, as in 10Mi"}
- {of: kubelet, flags: pod-max-pids, when: '[1-9]\d?', warning: "counts threads too, and is too low for most programs", fix: "raise it, as to 4096"}
- {of: kubelet, flags: read-only-port, range: *port}
- of: kubelet
  flags: [eviction-hard, eviction-soft]
  unless: '((^|,)((memory|allocatableMemory|nodefs|imagefs|containerfs|pid)\.available|(nodefs|imagefs|containerfs)\.inodesFree)<((100|\d?\d(\.\d+)?)%|[\d.]+([eE]\d+|[numkMGTPE]|[KMGTPE]i)?))*'
  error: has a signal or an amount that the kubelet does not take
  fix: the signals are memory.available, pid.available, and nodefs or imagefs with .available or .inodesFree; an amount is such as 500Mi or 10%
- of: kubelet
  flags: [kube-reserved, system-reserved]
  unless: '((^|,) *(cpu|memory|ephemeral-storage|pid)=[\d.]+([eE]\d+|[numkMGTPE]|[KMGTPE]i)?)*'
  error: has a resource or an amount that the kubelet does not take
  fix: the resources are cpu, memory, ephemeral-storage and pid; an amount is such as 500m or 1Gi
- {of: kubelet, flags: cluster-dns, unless: '((^|,)([\d.]+|[\da-fA-F.:]*:[\da-fA-F.:]*))*', error: must list IP addresses, fix: remove it and set cluster_dns}
- {of: [kubelet, kube-proxy], flags: oom-score-adj, range: [-1000, 1000]}
- {of: kube-proxy, flags: proxy-mode, one-of: [iptables, ipvs, nftables]}
- {of: kube-proxy, flags: detect-local-mode, one-of: [ClusterCIDR, NodeCIDR, BridgeInterface, InterfaceNamePrefix]}
- {of: kube-proxy, flags: iptables-masquerade-bit, range: [0, 31]}
- {of: kube-proxy, flags: [conntrack-max-per-core, conntrack-min], range: [0]}
- {of: etcd, flags: auto-compaction-mode, one-of: [periodic, revision]}
- {of: etcd, flags: auto-compaction-retention, unless: '|\+?\d+|\+?([\d.]+(ns|us|µs|ms|s|m|h))+', error: is neither a number nor a duration, fix: 'write hours as a number, or a duration such as "30m"'}
- {of: etcd, flags: log-level, unless: "DEBUG|INFO|WARN|ERROR|D?PANIC|FATAL|dpanic|warning", one-of: [debug, info, warn, error, panic, fatal]}
- {of: etcd, flags: log-level, when: warning, before: 3.6, one-of: [debug, info, warn, error, panic, fatal]}
- {of: etcd, flags: logger, since: 3.5, one-of: [zap]}
- {of: etcd, flags: [tls-min-version, tls-max-version], one-of: [TLS1.2, TLS1.3]}
- {of: etcd, flags: heartbeat-interval, range: [1]}
- {of: etcd, flags: election-timeout, range: [1, 50000]}
- {of: flanneld, flags: subnet-lease-renew-margin, range: [1, 1439]}

# Companions

- {of: kube-apiserver, flags: admission-control, conflicts: *plugins, fix: move its plugins to --enable-admission-plugins}
- {of: kube-apiserver, flags: authorization-config, conflicts: [authorization-mode, authorization-webhook-config-file], fix: remove --authorization-config; provision sets --authorization-mode}
- {of: kube-apiserver, flags: authentication-config, conflicts: [oidc-issuer-url, oidc-client-id], fix: move the OIDC settings into that file}
- {of: kube-apiserver, flags: service-account-signing-endpoint, conflicts: [service-account-signing-key-file, service-account-key-file]}
- {of: kube-apiserver, flags: oidc-issuer-url, unless: "", needs: oidc-client-id}
- {of: kube-apiserver, flags: oidc-issuer-url, unless: "|https://.*", error: must be an https URL, fix: give the issuer's https URL}
- {of: kube-apiserver, flags: oidc-client-id, unless: "", needs: oidc-issuer-url}
- {of: kube-apiserver, flags: [oidc-ca-file, oidc-username-claim, oidc-username-prefix, oidc-groups-claim, oidc-groups-prefix], unless: "", needs: [oidc-issuer-url, oidc-client-id]}
- {of: kube-apiserver, flags: authorization-mode, when: "(.*,)?Webhook(,.*)?", needs: authorization-webhook-config-file}
- {of: kube-apiserver, flags: authorization-mode, when: "(.*,)?ABAC(,.*)?", needs: authorization-policy-file}
- {of: kube-apiserver, flags: authorization-webhook-config-file, unless: "", needs: authorization-mode=Webhook}
- {of: kube-apiserver, flags: authorization-policy-file, unless: "", needs: authorization-mode=ABAC}
- {of: kube-apiserver, flags: enable-admission-plugins, when: "(.*,)?(EventRateLimit|ImagePolicyWebhook)(,.*)?", needs: admission-control-config-file}
- {of: kube-apiserver, flags: [audit-log-path, audit-webhook-config-file], unless: "", needs: audit-policy-file, warning: records nothing without}
- {of: kube-controller-manager, flags: node-cidr-mask-size, conflicts: [node-cidr-mask-size-ipv4, node-cidr-mask-size-ipv6]}
- {of: kubelet, flags: reserved-cpus, unless: "", conflicts: [system-reserved-cgroup, kube-reserved-cgroup]}
- {of: kubelet, flags: eviction-soft, unless: "", needs: eviction-soft-grace-period}
- {of: kubelet, flags: exit-on-lock-contention, unless: *off, needs: lock-file}

# Proportions

- {of: etcd, flags: election-timeout, at-least: [5, heartbeat-interval, 100], fix: &timing change the two together}
- {of: etcd, flags: heartbeat-interval, at-most: [0.2, election-timeout, 1000], fix: *timing}

# Changes to a daemon that has been running

- of: kube-apiserver
  flags: etcd-prefix
  default: /registry
  running: refused
  because: the apiserver would find an empty store, and every container would be killed
  fix: &new-cluster set it back; only a new cluster can have another
- {of: kube-apiserver, flags: etcd-servers-overrides, running: refused, because: the objects that it moves would be gone, fix: *new-cluster}
- of: kube-apiserver
  flags: [service-account-issuer, service-account-key-file]
  running: kept
  because: &void the token of every pod would be void
  fix: &both give the flag twice, as a list, with the new value first; drop the old one a day later, when pods have new tokens
- of: kube-apiserver
  flags: api-audiences
  default-from: service-account-issuer
  running: kept
  because: *void
  fix: keep the present audience in the list, behind the new one
- {of: kube-apiserver, flags: authorization-mode, items: [Node, RBAC], running: kept, because: the cluster's own daemons have their rights from these, fix: "keep Node,RBAC in the list"}
- of: kube-apiserver
  flags: service-account-signing-key-file
  running: refused
  because: new tokens are void unless a --service-account-key-file has their key
  fix: first add the new key as a further --service-account-key-file, and run `up`; then change this with --skip-check running-setting
- of: kube-controller-manager
  flags: root-ca-file
  running: refused
  because: every pod would get that file as the apiserver's CA
  fix: see that the file holds the cluster's CA too, then add --skip-check running-setting
- of: etcd
  flags: wal-dir
  running: refused
  because: the member would start without its log
  fix: &anew set it back; or run `provision remove-node` for one host at a time, and add it again with the new value
- of: flanneld
  flags: ip-masq
  running: kept
  items: ["true"]
  because: the old rules stay, so pods would lose their way out of the cluster only at the next reboot
  fix: set it back; if your routers know the pod range, add --skip-check running-setting
- {of: kubelet, flags: root-dir, default: /var/lib/kubelet, running: refused, because: pods would lose what their emptyDir volumes hold, fix: *anew}
- {of: kubelet, flags: container-runtime-endpoint, running: refused, because: every pod would be started a second time, fix: set it back}
- {of: kubelet, flags: cpu-manager-policy, default: none, running: drained, checkpoint: cpu_manager_state}
- {of: kubelet, flags: [reserved-cpus, cpu-manager-policy-options], with: cpu-manager-policy=static, running: drained, checkpoint: cpu_manager_state}
- {of: kubelet, flags: memory-manager-policy, default: None, running: drained, checkpoint: memory_manager_state}
- {of: kubelet, flags: reserved-memory, with: memory-manager-policy=Static, running: drained, checkpoint: memory_manager_state}
- {of: kubelet, flags: cgroup-root, default: /, running: drained, because: &cgroups pods would be killed for their new cgroups}
- {of: kubelet, flags: cgroups-per-qos, default: "true", running: drained, because: *cgroups}
- {of: kubelet, flags: pod-logs-dir, default: /var/log/pods, running: drained, because: the logs of running pods would no longer be rotated}
