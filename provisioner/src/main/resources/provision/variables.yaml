# Every inventory variable that provision knows, under the sections of docs/variables.md. After a change here, run
#   mvn test -Dtest=VariableTableTest -Dupdate.docs=true
#
# A row that is read. Only these are suggested for a misspelt name.
#   read       true
#   spellings  all of its names, strongest first
#   slips      wrong names that are usual, but too far off to be found by their spelling
#   overrides  Kubespray's variable for the same flags, which loses where both set one
#   version    true if it picks the version of a release in releases.yaml, which has its default
#   one_role   true if it has one value for the cluster, but concerns one role and is usually set in that group alone
# A row that is refused. Findings come in the order of the rows.
#   only       the values that are delivered, or false for a switch that must be off
#   verbatim   true if a value may not start with "ansible.builtin.", as the name of a plugin may
#   asks       what any other value asks for
#   fix        what to do, if not to remove it or to set it to the first value
# Any other row only keeps its name from being taken for a misspelling.
#
# For the page:
#   doc        what it means, in Markdown
#   default    the value that it has when it is unset
#   unset      what happens when it is unset, where no one value says that

Connection:
  intro: >-
    These may differ from host to host. Where a host has several spellings of one, the first that is listed wins,
    wherever each is set, as in Ansible.
  rows:
    ansible_host:
      read: true
      spellings: [ansible_ssh_host, ansible_host]
      doc: The name or address to connect to.
      unset: The host's name
    ansible_port:
      read: true
      spellings: [ansible_ssh_port, ansible_port]
      doc: The SSH port.
      unset: From the SSH options or ssh_config, else 22
    ansible_user:
      read: true
      spellings: [ansible_ssh_user, ansible_user]
      slips: [ansible_username]
      doc: The user to log in as.
      unset: From `-u`, the SSH options or ssh_config, else your own name
    ansible_ssh_private_key_file:
      read: true
      spellings: [ansible_ssh_private_key_file, ansible_private_key_file]
      slips: [ansible_ssh_key_file]
      doc: The private key, on your machine.
      unset: From `--private-key`, the SSH options, ssh_config, the agent or `~/.ssh`
    ansible_password:
      read: true
      spellings: [ansible_ssh_password, ansible_ssh_pass, ansible_password]
      slips: [ansible_pass]
      doc: The SSH password.
      unset: From `-k`
    ansible_become: {read: true, default: true, doc: Whether a user other than root runs commands through sudo.}
    ansible_become_password:
      read: true
      spellings: [ansible_sudo_pass, ansible_sudo_password, ansible_become_pass, ansible_become_password]
      doc: The password for sudo.
      unset: From `-K`
    ansible_ssh_args: {read: true, doc: Options in the form that `ssh` takes. An option's first value wins.}
    ansible_ssh_common_args: {read: true, doc: "More options, after `ansible_ssh_args`."}
    ansible_ssh_extra_args: {read: true, doc: "More options, after `ansible_ssh_common_args`."}
    ansible_host_key_checking:
      read: true
      spellings: [ansible_ssh_host_key_checking, ansible_host_key_checking]
      doc: "`false` accepts new host keys, with a warning on every run. A changed key is still refused."
      default: true

The whole cluster:
  intro: >-
    These must not differ between hosts. The two ranges, `cluster_dns`, `dns_domain`, the network plugin and flannel's
    backend cannot change on a running cluster.
  rows:
    kube_pods_subnet:
      read: true
      doc: The pod range, at most a /8. Each node takes a /24 of it.
      default: 10.244.0.0/16
    kube_service_addresses: {read: true, default: 10.96.0.0/16, doc: "The Service range, from a /28 to a /12."}
    cluster_dns:
      read: true
      doc: The address of the DNS Service, within the Service range.
      unset: The range's start plus 10, as in `10.96.0.10`
    dns_domain: {read: true, default: cluster.local, doc: The cluster's DNS domain.}
    kube_network_plugin:
      read: true
      doc: "`flannel`; `routes` for a bridge with static routes; `none` or `cni` to bring your own."
      default: flannel
    flannel_backend_type: {read: true, default: vxlan, doc: "`vxlan`, or `host-gw` for nodes that share a subnet."}
    loadbalancer_apiserver:
      read: true
      doc: >-
        Your load balancer in front of the apiservers: `{address: lb.example, port: 6443}`. The port is 6443 unless
        you give one.
      unset: With several control-plane hosts, each worker runs HAProxy
    supplementary_addresses_in_ssl_keys:
      read: true
      one_role: true
      doc: A list of further names and addresses for the apiserver's certificate. A name may start with `*.`.

Versions:
  intro: >-
    These must not differ between hosts, and may start with `v`. A running cluster keeps the versions that you leave
    unset, so the defaults are those of a new one. With `artifacts_dir` its files decide, and the first four are
    compared with the daemons' own versions.
  rows:
    kube_version:
      read: true
      version: true
      doc: Kubernetes. Two numbers mean the patch that the cluster runs, else the newest that provision knows.
    etcd_version: {read: true, version: true, one_role: true, doc: etcd.}
    flannel_version: {read: true, version: true, doc: flanneld.}
    containerd_version: {read: true, version: true, doc: containerd.}
    runc_version: {read: true, version: true, doc: runc.}
    cni_version: {read: true, version: true, doc: The CNI plugins.}
    flannel_cni_version: {read: true, version: true, doc: flannel's CNI plugin.}
    pod_infra_version: {read: true, version: true, doc: The pause image.}
    coredns_version: {read: true, version: true, doc: The CoreDNS image.}
    busybox_version: {read: true, version: true, doc: "The busybox image, for the test pods of `verify`."}
    haproxy_version: {read: true, version: true, doc: "The HAProxy image, in its `-alpine` variant."}

Binaries and images:
  intro: These must not differ between hosts.
  rows:
    artifacts_dir:
      read: true
      doc: A folder of binaries and images on your machine, or a file made by `provision bundle`.
      unset: The releases are downloaded
    artifacts:
      read: true
      doc: >-
        Single binaries from elsewhere: `kube-proxy: {path: ./patched/kube-proxy}`. In place of `path`, `url` downloads
        one and `build` compiles it. `sha256` pins its checksum, and a `url` needs it.
    download_mirrors:
      read: true
      doc: A map from an upstream URL or registry to the one that replaces it. The longest prefix wins.
    download_checksums:
      read: true
      doc: A map from a file name, an upstream URL or an image to its SHA-256. It wins over provision's own.

Per host or group:
  rows:
    ip:
      read: true
      doc: The IPv4 address that the daemons bind. It must be on one of the host's interfaces.
      unset: Worked out from the host
    access_ip: {read: true, unset: "The same as `ip`", doc: "The address that other hosts connect to, as behind NAT."}
    flannel_interface:
      read: true
      doc: The interface that flannel uses. Without `ip`, its address is the host's, with any network plugin.
      unset: The one that has `ip`
    bin_dir:
      read: true
      doc: The host's folder for binaries. An absolute path without quotes, backslashes, `${` or `$$`.
      default: /usr/local/bin
    etcd_data_dir:
      read: true
      doc: The host's folder for etcd's data. An absolute path, which cannot change once it holds data.
      default: /var/lib/etcd
    kubelet_config: {read: true, doc: "A map that is merged into the kubelet's configuration, and [judged beforehand](rollouts.md#what-is-judged-beforehand)."}
    kubelet_config_extra_args:
      read: true
      doc: Kubespray's name for `kubelet_config`. Where both set a top-level key, `kubelet_config` wins.
    node_labels: {read: true, doc: A map of labels for the Node.}
    node_taints: {read: true, doc: "A list of `key=value:effect` or `key:effect`."}
    containerd_registries_mirrors:
      read: true
      doc: >-
        A list of `{prefix, server, mirrors: [{host, capabilities, skip_verify}]}`. Unless you say otherwise, a mirror
        may `pull` and `resolve`, and its certificate is verified. A mirror's `ca`, `client`, `header` and
        `override_path` are refused.
    http_proxy: {read: true, doc: The proxy for the host's image pulls over HTTP. Your machine's downloads do not use it.}
    https_proxy: {read: true, doc: The same for HTTPS.}
    no_proxy:
      read: true
      doc: >-
        What is pulled without the proxy, as a list or with commas. Loopback, the host's address and the cluster's two
        ranges are added.
    additional_no_proxy: {read: true, doc: More entries for `no_proxy`.}
    preload_images: {read: true, doc: "A list of image archives on your machine to import on the node. An image that you take off it is left to the kubelet's garbage collection."}
    install_packages:
      read: true
      doc: Whether `prepare` installs missing tools and kernel modules with the host's package manager.
      default: false
    manage_firewall:
      read: true
      doc: Whether `prepare` opens the cluster's ports in firewalld or ufw, if one is on.
      default: false
    preinstall_selinux_state:
      read: true
      doc: The SELinux mode that `prepare` sets, `enforcing`, `permissive` or `disabled`. It never enables a disabled SELinux.
      unset: The mode stays, and a node that enforces gets a finding
    containerd_enable_selinux:
      read: true
      doc: Whether SELinux confines pods.
      unset: "On with `preinstall_selinux_state: enforcing`, unless the node has run pods unconfined"

Flags:
  intro: |-
    These may differ from host to host. Each takes a map, a list, or one line that is split as a shell would split it.

    ```yaml
    kube_apiserver_extra_args:
      audit-log-maxage: 30
      enable-admission-plugins: [NodeRestriction, AlwaysPullImages]
    kubelet_extra_args:
      - --max-pods=200
    ```

    Values keep the text that you typed, and each stays one argument. In a map, a list is joined with commas, a map becomes
    `a=1,b=2`, no value gives a bare `--flag`, and an unquoted `yes` or `no` becomes `true` or `false`. Where Kubespray's
    name and ours set the same flag, ours wins.

    A flag that names a file also takes `{file: NAME}`, which [delivers it](rollouts.md#files-that-flags-name).
  rows:
    kube_apiserver_extra_args: {read: true, overrides: kube_kubeadm_apiserver_extra_args, doc: Flags for kube-apiserver.}
    kube_kubeadm_apiserver_extra_args: {read: true, doc: Kubespray's name for `kube_apiserver_extra_args`.}
    kube_controller_manager_extra_args:
      read: true
      overrides: kube_kubeadm_controller_extra_args
      slips: [kube_controller_extra_args]
      doc: Flags for kube-controller-manager.
    kube_kubeadm_controller_extra_args: {read: true, doc: Kubespray's name for `kube_controller_manager_extra_args`.}
    kube_scheduler_extra_args: {read: true, overrides: kube_kubeadm_scheduler_extra_args, doc: Flags for kube-scheduler.}
    kube_kubeadm_scheduler_extra_args: {read: true, doc: Kubespray's name for `kube_scheduler_extra_args`.}
    kubelet_extra_args: {read: true, overrides: kubelet_custom_flags, doc: Flags for the kubelet.}
    kubelet_custom_flags: {read: true, doc: Kubespray's name for `kubelet_extra_args`.}
    etcd_extra_args: {read: true, overrides: etcd_extra_vars, doc: Flags for etcd.}
    etcd_extra_vars:
      read: true
      doc: Kubespray's name for `etcd_extra_args`. In it, `ETCD_SNAPSHOT_COUNT` means `--snapshot-count`.
    kube_proxy_extra_args: {read: true, doc: Flags for kube-proxy.}
    flannel_extra_args: {read: true, slips: [flanneld_extra_args], doc: Flags for flanneld.}

Other settings:
  rows:
    serial:
      read: true
      doc: >-
        How many nodes [change together](rollouts.md#nodes) after the first: a number, or a share of those within
        `--limit`, rounded down. 0 means all.
      default: 20%
    manifests:
      read: true
      doc: >-
        A list of files and folders of Kubernetes YAML or JSON on your machine, to apply once the cluster is up. Where
        hosts have different lists, all are applied.
    # It orders the groups while the inventory is loaded, and no host inherits it.
    ansible_group_priority:
      doc: Among groups of the same depth, the variables of the one with the higher number win. Set it in the inventory file.
      default: 1

Refused:
  intro: >-
    These settings of Ansible and Kubespray ask for something that provision does not deliver. Any value but those
    listed is the error `setting-unsupported`. So are IPv6 in `ip`, `access_ip`, `cluster_dns` or a range, another
    network plugin and another flannel backend. To install an add-on, list its YAML under `manifests`.
  rows:
    ansible_connection: {only: [ssh, smart, paramiko, paramiko_ssh], asks: a connection other than SSH}
    ansible_become_method: {only: [sudo], asks: a way to root other than sudo}
    ansible_become_user: {only: [root], asks: a user other than root}
    container_manager: {only: [containerd], asks: another container runtime}
    etcd_deployment_type: {only: [host], asks: etcd in a container}
    kube_apiserver_port: {only: [6443], asks: another apiserver port}
    kube_network_node_prefix: {only: [24], asks: another size of node range}
    dns_mode: {only: [coredns], asks: another cluster DNS}
    argocd_enabled:
      only: false
      asks: Kubespray's add-on argocd
      fix: &add-on set it to false, and list the add-on's YAML under `manifests`
    cert_manager_enabled: {only: false, asks: Kubespray's add-on cert_manager, fix: *add-on}
    csi_snapshot_controller_enabled: {only: false, asks: Kubespray's add-on csi_snapshot_controller, fix: *add-on}
    dashboard_enabled: {only: false, asks: Kubespray's add-on dashboard, fix: *add-on}
    gateway_api_enabled: {only: false, asks: Kubespray's add-on gateway_api, fix: *add-on}
    helm_enabled: {only: false, asks: Kubespray's add-on helm, fix: *add-on}
    ingress_alb_enabled: {only: false, asks: Kubespray's add-on ingress_alb, fix: *add-on}
    ingress_nginx_enabled: {only: false, asks: Kubespray's add-on ingress_nginx, fix: *add-on}
    local_path_provisioner_enabled: {only: false, asks: Kubespray's add-on local_path_provisioner, fix: *add-on}
    local_volume_provisioner_enabled: {only: false, asks: Kubespray's add-on local_volume_provisioner, fix: *add-on}
    metallb_enabled: {only: false, asks: Kubespray's add-on metallb, fix: *add-on}
    metrics_server_enabled: {only: false, asks: Kubespray's add-on metrics_server, fix: *add-on}
    node_feature_discovery_enabled: {only: false, asks: Kubespray's add-on node_feature_discovery, fix: *add-on}
    registry_enabled: {only: false, asks: Kubespray's add-on registry, fix: *add-on}
    ipv6_stack: {only: false, asks: IPv6}
    enable_dual_stack_networks: {only: false, asks: IPv6}
    etcd_kubeadm_enabled: {only: false, asks: etcd in a container}
    etcd_events_cluster_enabled: {only: false, asks: a second etcd cluster}
    kube_network_plugin_multus: {only: false, asks: Multus}
    kube_proxy_remove: {only: false, asks: a cluster without kube-proxy}
    kube_vip_enabled: {only: false, asks: kube-vip}
    enable_nodelocaldns: {only: false, asks: a node-local DNS cache}
    kube_proxy_mode:
      only: [iptables]
      verbatim: true
      asks: another kube-proxy mode
      fix: remove it; kube_proxy_extra_args can pass --proxy-mode

Ignored:
  intro: >-
    A variable that is not on this page is ignored unless a template uses it, and that includes Kubespray's tuning
    variables. If its name is close to one that provision reads, it gets the warning `variable-misspelt`. These belong
    to Ansible or Kubespray, and never get that warning:
  rows:
    ansible_scp_extra_args: {}
    ansible_sftp_extra_args: {}
    ansible_ssh_pipelining: {}
    ansible_become_flags: {}
    ansible_sudo_flags: {}
    ansible_sudo_user: {}
    ansible_su_user: {}
    ansible_su_pass: {}
    access_ip6: {}
    ftp_proxy: {}
    kube_pods_subnets: {}
