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
# A row that is not delivered. Findings come in the order of the rows.
#   asks       what a value asks for, unless it is among only, or without that is the default
#   only       the values that ask for nothing
#   fix        what to do, if not to remove it or to set it to the first value
#   warns      true if no security, data or network depends on it
# A row without effect.
#   ignored    the reason
# kubespray.yaml and add-on-variables.yaml have more rows, and more keys.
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
    ansible_connection:
      read: true
      doc: "`local` runs the commands on your own machine, without SSH. Ansible's `smart` and `paramiko` mean `ssh`."
      default: ssh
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
    backend cannot change on a running cluster. Where one comes from another installer's name, a running cluster keeps
    its own value, with a warning.
  rows:
    kube_pods_subnet:
      read: true
      spellings: [kube_pods_subnet, CLUSTER_CIDR]
      doc: The pod range. Each node takes a /24 of it, or what `kube_network_node_prefix` says.
      default: 10.244.0.0/16
    kube_service_addresses:
      read: true
      spellings: [kube_service_addresses, SERVICE_CIDR]
      doc: The Service range, from a /28 to a /12.
      default: 10.96.0.0/16
    cluster_dns:
      read: true
      spellings: [cluster_dns, skydns_server]
      doc: The address of the DNS Service, within the Service range.
      unset: The range's start plus 10, as in `10.96.0.10`
    dns_domain: {read: true, default: cluster.local, doc: The cluster's DNS domain.}
    kube_network_plugin:
      read: true
      doc: "`flannel`, `cilium` or `calico`; `routes` for a bridge with static routes; `none` or `cni` to bring your own."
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
    crictl_version: {read: true, version: true, doc: "crictl. Unless this is set, a node keeps the one that it has."}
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
    etcd_snapshots_kept:
      read: true
      doc: How many of its [snapshots](backup.md#snapshots-on-the-etcd-hosts) an etcd host keeps. With 0 it takes no more.
      default: "14"
    kubelet_config: {read: true, doc: "A map that is merged into the kubelet's configuration, and [judged beforehand](rollouts.md#what-is-judged-beforehand)."}
    kubelet_config_extra_args:
      read: true
      doc: Kubespray's name for `kubelet_config`. Where both set a top-level key, `kubelet_config` wins.
    node_labels: {read: true, doc: A map of labels for the Node.}
    node_taints: {read: true, doc: "A list of `key=value:effect` or `key:effect`."}
    containerd_registries_mirrors:
      read: true
      doc: >-
        A list of `{prefix, server, mirrors: [{host, capabilities, skip_verify, ca, client, header, override_path}]}`.
        Unless you say otherwise, a [mirror](registries.md) may `pull` and `resolve`, and its certificate is verified.
    containerd_config:
      read: true
      doc: A map, or TOML text, that is [merged into containerd's configuration](registries.md#containerds-configuration).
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
    provision_playbook:
      read: true
      doc: A [playbook](playbooks.md) on your machine. `--playbook` wins.
      unset: The built-in one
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
  intro: Any value but those listed is the error `setting-unsupported`.
  rows:
    ansible_become_method: {only: [sudo], asks: a way to root other than sudo}
    ansible_become_user: {only: [root], asks: a user other than root}

Ignored:
  intro: >-
    A variable that is neither on this page nor [Kubespray's](kubespray.md) is ignored unless a template uses it. If its
    name is close to one that provision reads, it gets the warning `variable-misspelt`. These never get that warning:
  rows:
    Other tools' settings:
      ignored: They concern Ansible's own transport, or protocols that provision does not use.
      names: {
        ansible_scp_extra_args: ~, ansible_sftp_extra_args: ~, ansible_ssh_pipelining: ~, ansible_become_flags: ~,
        ansible_sudo_flags: ~, ansible_sudo_user: ~, ansible_su_user: ~, ansible_su_pass: ~, ftp_proxy: ~}
