# The variables of add-ons, charts and the networks that are add-ons. A row has the keys that variables.yaml and
# kubespray.yaml describe. After a change here, run
#   mvn test -Dtest=VariableTableTest -Dupdate.docs=true
#
#   addon  the folder below add-ons/ that this switch turns on
#   with   a switch that must be on, or "variable=value", for the row to count. The add-ons' templates see those that are read
#   shape  the keys of a map, each with a form or a shape. "*" stands for any name, and "!" ends a key that is needed

Switches:
  intro: >-
    No variable on this page may differ between hosts. [Add-ons](add-ons.md) says what each gives.
  rows:
    enable_network_policy:
      read: true
      doc: Has NetworkPolicy enforced on flannel and `routes`. Cilium and Calico always enforce it.
      unset: On for a new cluster. A running one stays as it is
    metrics_server_enabled: {read: true, addon: metrics-server, default: false, doc: 'metrics-server, for `kubectl top` and autoscalers.'}
    local_path_provisioner_enabled: {read: true, addon: local-path-provisioner, default: false, doc: A storage class of folders on the nodes.}
    metallb_enabled: {read: true, addon: metallb, default: false, doc: 'MetalLB, which gives LoadBalancer Services their addresses.'}
    traefik_enabled: {read: true, addon: traefik, default: false, doc: 'Traefik, for Ingress and Gateway API.'}
    kube_vip_enabled: {read: true, default: false, doc: 'A floating address for the API, by keepalived.'}
    kube_proxy_remove: {read: true, default: false, doc: 'Leaves kube-proxy out, for a network of your own that serves Services. It cannot change on a running cluster.'}
    charts: {read: true, slips: [chart, helm_charts], doc: 'A list of [Helm charts](add-ons.md#charts).'}
    ingress_nginx_enabled:
      only: [false]
      asks: ingress-nginx, a project that has been retired
      fix: 'set it to false and `traefik_enabled` to true, and give your Ingresses the class traefik'
    gateway_api_enabled: {default: false, asks: Gateway API's definitions alone, fix: 'set `traefik_enabled`, which brings them; or list them under `manifests`', warns: true}

Versions of add-ons:
  intro: >-
    A running cluster keeps the version that it has until you set another or run `upgrade`. In `artifacts_dir` the files decide.
  rows:
    kube_router_version: {read: true, version: true, doc: The image of the enforcer of policies.}
    helm_version: {read: true, version: true, doc: The Helm that renders charts on your machine.}
    metrics_server_version: {read: true, version: true, with: metrics_server_enabled, doc: metrics-server.}
    local_path_provisioner_version: {read: true, version: true, with: local_path_provisioner_enabled, doc: The provisioner.}
    metallb_version: {read: true, version: true, with: metallb_enabled, doc: MetalLB.}
    traefik_chart_version: {read: true, version: true, with: traefik_enabled, doc: 'Traefik''s chart, which names the image.'}
    gateway_api_version: {read: true, version: true, with: traefik_enabled, doc: Gateway API's standard definitions.}
    cilium_version: {read: true, version: true, with: kube_network_plugin=cilium, doc: Cilium and its chart.}
    calico_version: {read: true, version: true, with: kube_network_plugin=calico, doc: Calico.}

Metrics, storage and traffic:
  intro: >-
    The defaults are Kubespray's.
  rows:
    metrics_server_replicas: {read: true, with: metrics_server_enabled, default: 1, doc: How many pods it has.}
    metrics_server_metric_resolution: {read: true, with: metrics_server_enabled, default: 15s, form: duration, doc: How often it asks the kubelets.}
    metrics_server_nodeselector: {read: true, with: metrics_server_enabled, default: {}, form: texts, doc: Labels of the nodes for it.}
    metrics_server_extra_tolerations: {read: true, with: metrics_server_enabled, default: [], form: items, doc: Taints that it tolerates beside the control plane's.}
    How it reaches kubelets:
      ignored: 'metrics-server asks each kubelet at its internal address, and verifies its certificate.'
      names: {metrics_server_kubelet_insecure_tls: true, metrics_server_kubelet_preferred_address_types: 'InternalIP,ExternalIP,Hostname'}
    Its port:
      with: metrics_server_enabled
      asks: metrics-server on another port or network
      warns: true
      names: {metrics_server_container_port: 10250, metrics_server_host_network: false}
    local_path_provisioner_storage_class: {read: true, with: local_path_provisioner_enabled, default: local-path, form: name, doc: The name of the class.}
    local_path_provisioner_is_default_storageclass: {read: true, with: local_path_provisioner_enabled, default: true, doc: Whether a claim without a class gets this one.}
    local_path_provisioner_reclaim_policy:
      read: true
      with: local_path_provisioner_enabled
      default: Delete
      values: [Delete, Retain]
      doc: What becomes of a volume when its claim is deleted. Kubernetes does not let a class change it.
    local_path_provisioner_claim_root: {read: true, with: local_path_provisioner_enabled, default: /opt/local-path-provisioner, form: folder, doc: Where the nodes keep new volumes.}
    local_path_provisioner_namespace: {with: local_path_provisioner_enabled, default: local-path-storage, asks: another namespace, warns: true}
    Its helper:
      ignored: 'The provisioner is upstream''s image, and its helper is the cluster''s busybox.'
      names: {
        local_path_provisioner_debug: false, local_path_provisioner_image_repo: ~,
        local_path_provisioner_helper_image_repo: busybox, local_path_provisioner_helper_image_tag: latest}
    metallb_config:
      read: true
      with: metallb_enabled
      default: {}
      doc: 'The [pools, and how they are announced](add-ons.md#loadbalancer-addresses), with Kubespray''s keys.'
      shape:
        address_pools: {"*": {ip_range!: items_of_text, auto_assign: switch, avoid_buggy_ips: switch}}
        layer2: list
        layer3:
          defaults: {peer_port: number, hold_time: duration}
          communities: texts
          metallb_peers:
            "*": {
              peer_address!: text, peer_asn!: number, my_asn!: number, address_pool!: list, peer_port: number,
              hold_time: duration, password: text, router_id: text, source_address: text, multihop: switch,
              aggregation_length: number, localpref: number, communities: items_of_text}
        controller: &placing {nodeselector: texts, tolerations: items}
        speaker: *placing
    metallb_ip_range: {with: metallb_enabled, asks: 'a pool, in a form that Kubespray has dropped', fix: 'move it to `metallb_config`: `{address_pools: {primary: {ip_range: [...]}}}`'}
    metallb_speaker_enabled: {with: metallb_enabled, default: true, asks: MetalLB without its speakers}
    metallb_namespace: {with: metallb_enabled, default: metallb-system, asks: another namespace}
    metallb_protocol: {ignored: '`metallb_config` says how each pool is announced.'}
    MetalLB's ports:
      with: metallb_enabled
      asks: other ports than upstream's
      warns: true
      names: {metallb_port: '7472', metallb_memberlist_port: '7946'}
    traefik_values: {read: true, with: traefik_enabled, default: {}, form: values, doc: 'Values for Traefik''s chart, laid over ours.'}

The floating address:
  intro: >-
    These have kube-vip's names, and keepalived does the work.
  rows:
    kube_vip_address: {read: true, with: kube_vip_enabled, one_role: true, doc: A free IPv4 address in the subnet of the control-plane hosts.}
    kube_vip_interface: {read: true, with: kube_vip_enabled, one_role: true, doc: The interface that takes it., unset: The one whose subnet has the address}
    More than an address:
      with: kube_vip_enabled
      only: [false]
      asks: what only kube-vip itself does
      fix: 'set it to false; for Services, use `metallb_enabled`'
      names: {kube_vip_services_enabled: false, kube_vip_bgp_enabled: false}
    kube_vip_lb_enable: {with: kube_vip_enabled, default: false, asks: requests spread over the apiservers, fix: the holder's apiserver gets them all, warns: true}
    kube-vip's own:
      ignored: 'keepalived elects the holder by VRRP, and announces the address by ARP.'
      names: {
        kube_vip_arp_enabled: false, kube_vip_controlplane_enabled: false, kube_vip_dns_mode: first,
        kube_vip_cp_detect: false, kube_vip_leasename: plndr-cp-lock, kube_vip_enable_node_labeling: false,
        kube_vip_lb_fwdmethod: local, kube_vip_bgp_sourceip: ~, kube_vip_bgp_sourceif: ~,
        kube_vip_services_interface: ~, kube_vip_enableServicesElection: false, kube_vip_local_as: 65000,
        kube_vip_bgp_routerid: ~, kube_vip_bgppeers: ~, kube_vip_bgp_peeraddress: ~, kube_vip_bgp_peerpass: ~,
        kube_vip_bgp_peeras: 65000, kube_vip_leaseduration: 5, kube_vip_renewdeadline: 3, kube_vip_retryperiod: 1}

Cilium:
  intro: >-
    Whatever else its chart can do goes into `cilium_extra_values`.
  rows:
    cilium_kube_proxy_replacement: {read: true, with: kube_network_plugin=cilium, default: false, form: text, doc: 'Cilium serves Services, and kube-proxy is left out. It cannot change on a running cluster.'}
    cilium_extra_values: {read: true, with: kube_network_plugin=cilium, default: {}, form: values, doc: 'Values for the chart, laid over ours.'}
    cilium_config_extra_vars: {read: true, with: kube_network_plugin=cilium, default: {}, form: texts, doc: Further keys of the agent's configuration.}
    cilium_ipam_mode: {read: true, with: kube_network_plugin=cilium, default: cluster-pool, values: [cluster-pool, kubernetes], doc: Who cuts the pod range into the nodes' shares. It cannot change on a running cluster.}
    cilium_operator_replicas: {read: true, with: kube_network_plugin=cilium, default: 2, doc: 'The operator''s pods, at most one for each node.'}
    cilium_mtu: {read: true, with: kube_network_plugin=cilium, default: 0, doc: 'The MTU of the network between the nodes; 0 finds it out.'}
    cilium_cluster_name: {read: true, with: kube_network_plugin=cilium, default: default, form: name, doc: The cluster's name in a mesh.}
    cilium_cluster_id: {read: true, with: kube_network_plugin=cilium, default: 0, doc: Its number there.}
    cilium_cni_exclusive: {read: true, with: kube_network_plugin=cilium, default: true, doc: Moves other CNI files aside.}
    cilium_debug: {read: true, with: kube_network_plugin=cilium, default: false, doc: Logs more.}
    cilium_enable_hubble: {read: true, with: kube_network_plugin=cilium, default: false, doc: Hubble and its relay.}
    cilium_enable_hubble_ui: {read: true, with: kube_network_plugin=cilium, default: true, doc: 'With Hubble, its web pages.'}
    cilium_enable_prometheus: {read: true, with: kube_network_plugin=cilium, default: false, doc: Serves metrics.}
    cilium_enable_bpf_masquerade: {read: true, with: kube_network_plugin=cilium, default: false, doc: Masquerades by BPF.}
    cilium_enable_bandwidth_manager: {read: true, with: kube_network_plugin=cilium, default: false, doc: Honours pods' limits of bandwidth.}
    cilium_enable_host_firewall: {read: true, with: kube_network_plugin=cilium, default: false, doc: Lets policies select nodes.}
    cilium_l2announcements: {read: true, with: kube_network_plugin=cilium, default: false, doc: Announces Services by ARP. Their pools and policies go under `manifests`.}
    cilium_enable_bgp_control_plane: {read: true, with: kube_network_plugin=cilium, default: false, doc: Speaks BGP. Its objects go under `manifests`.}
    Cilium's data path:
      with: kube_network_plugin=cilium
      asks: a change to Cilium's data path that has no variable here
      fix: 'remove it, and set the chart''s value in `cilium_extra_values`; objects go under `manifests`'
      names: {
        cilium_enable_ipv4: true, cilium_enable_ipv6: false, cilium_identity_allocation_mode: crd,
        cilium_tunnel_mode: vxlan, cilium_loadbalancer_mode: snat, cilium_auto_direct_node_routes: false,
        cilium_native_routing_cidr: ~, cilium_encryption_enabled: false, cilium_ip_masq_agent_enable: false,
        cilium_policy_audit_mode: false, cilium_enable_ipv4_masquerade: true, cilium_loadbalancer_ip_pools: [],
        cilium_bgp_cluster_configs: [], cilium_bgp_peer_configs: [], cilium_bgp_advertisements: [],
        cilium_bgp_node_config_overrides: [], cilium_bgp_peering_policies: [], cilium_pool_cidr: ~,
        cilium_pool_mask_size: ~, cilium_deploy_additionally: false, cilium_install_extra_flags: ~}
    Cilium's others:
      ignored: 'They belong to a feature that is always on or not delivered, to an older Cilium, or to Kubespray''s own steps.'
      names: {
        cilium_cert_dir: /etc/cilium/certs, cilium_enable_portmap: false, cilium_tofqdns_enable_poller: ~,
        cilium_enable_legacy_services: ~, cilium_native_routing_cidr_ipv6: ~, cilium_encryption_type: ipsec,
        cilium_ipsec_node_encryption: ~, cilium_wireguard_userspace_fallback: false, cilium_non_masquerade_cidrs: ~,
        cilium_masq_link_local: false, cilium_ip_masq_resync_interval: 60s, cilium_hubble_install: false,
        cilium_hubble_tls_generate: false, cilium_hubble_peer_service_cluster_domain: ~,
        cilium_enable_ipv6_masquerade: true, cilium_enable_remote_node_identity: true,
        cilium_enable_well_known_identities: false, cilium_disable_cnp_status_updates: true, cilium_pool_cidr_ipv6: ~,
        cilium_pool_mask_size_ipv6: ~, cilium_rolling_restart_wait_retries_count: 30,
        cilium_rolling_restart_wait_retries_delay_seconds: 10}
    Cilium's tuning:
      with: kube_network_plugin=cilium
      asks: a setting of Cilium that has no variable here
      fix: set the chart's value in `cilium_extra_values`
      warns: true
      names: {
        cilium_agent_health_port: '9879', cilium_memory_limit: 500M, cilium_cpu_limit: 500m,
        cilium_memory_requests: 64M, cilium_cpu_requests: 100m, cilium_monitor_aggregation: medium,
        cilium_monitor_aggregation_flags: all, cilium_preallocate_bpf_maps: false,
        cilium_enable_hubble_metrics: false, cilium_hubble_metrics: [], cilium_hubble_event_buffer_capacity: ~,
        cilium_hubble_event_queue_size: ~, cilium_agent_custom_args: [], cilium_agent_extra_volumes: [],
        cilium_agent_extra_volume_mounts: [], cilium_agent_extra_env_vars: [],
        cilium_operator_api_serve_addr: '127.0.0.1:9234', cilium_operator_extra_volumes: [],
        cilium_operator_extra_volume_mounts: [], cilium_operator_custom_args: [],
        cilium_cni_log_file: /var/run/cilium/cilium-cni.log, cilium_cgroup_auto_mount: true,
        cilium_cgroup_host_root: /run/cilium/cgroupv2, cilium_bpf_map_dynamic_size_ratio: '0.0025',
        cilium_enable_host_legacy_routing: false, cilium_clusterrole_rules_operator_extra_vars: ~}

Calico:
  intro: >-
    Calico makes its address pool as it first starts, so the first three cannot change on a running cluster.
  rows:
    calico_vxlan_mode: {read: true, with: kube_network_plugin=calico, default: Always, values: [Always, CrossSubnet], doc: When packets between nodes are wrapped.}
    calico_pool_blocksize: {read: true, with: kube_network_plugin=calico, default: 26, doc: The size of the blocks that nodes take from the pod range.}
    nat_outgoing: {read: true, with: kube_network_plugin=calico, default: true, doc: Masquerades what leaves the pod range.}
    calico_mtu: {read: true, with: kube_network_plugin=calico, form: number, doc: The pods' MTU., unset: Calico finds it out}
    calico_veth_mtu: {read: true, with: kube_network_plugin=calico, form: number, doc: 'The same, and it wins.'}
    calico_ip_auto_method: {read: true, with: kube_network_plugin=calico, default: kubernetes-internal-ip, doc: How Calico picks a node's address.}
    calico_iptables_backend: {read: true, with: kube_network_plugin=calico, default: Auto, values: [Auto, NFT, Legacy], doc: The back end of its rules.}
    calico_endpoint_to_host_action: {read: true, with: kube_network_plugin=calico, default: RETURN, values: [RETURN, ACCEPT, DROP], doc: What becomes of a pod's packet to its own node.}
    calico_node_extra_envs: {read: true, with: kube_network_plugin=calico, default: {}, form: texts, doc: Further environment of calico-node.}
    Calico's data path:
      with: kube_network_plugin=calico
      asks: Calico with other than VXLAN, iptables and the Kubernetes API
      fix: 'remove it; or set `kube_network_plugin: none`, and list Calico''s own chart under `charts`'
      names: {
        peer_with_router: false, calico_ipam_host_local: false, calico_pool_cidr: ~,
        calico_advertise_cluster_ips: false, calico_advertise_service_external_ips: [],
        calico_advertise_service_loadbalancer_ips: [], calico_datastore: kdd, calico_network_backend: vxlan,
        calico_ipip_mode: Never, calico_vxlan_vni: 4096, calico_vxlan_port: 4789, calico_bpf_enabled: false,
        calico_wireguard_enabled: false}
    Calico's others:
      ignored: 'They belong to a feature that is not delivered, or to Kubespray''s own steps.'
      names: {
        nat_outgoing_ipv6: false, calico_pool_cidr_ipv6: ~, global_as_num: '64512', calico_no_global_as_num: ~,
        typha_secure: false, typha_replicas: 1, typha_max_connections_lower_limit: 300, calico_ip6_auto_method: ~,
        calico_bpf_service_mode: Tunnel, calico_bpf_log_level: ~, calico_vxlan_mode_ipv6: Always,
        calico_cni_version: ~}
    Calico's tuning:
      with: kube_network_plugin=calico
      asks: a setting of Calico that has no variable here
      fix: 'a setting of Felix can go into `calico_node_extra_envs`'
      warns: true
      names: {
        calico_cni_name: k8s-pod-network, calico_pool_name: default-pool, typha_enabled: false,
        calico_felix_mtu_iface_pattern: ~, calico_felix_chaininsertmode: Insert,
        calico_use_default_route_src_ipaddr: ~, calico_node_livenessprobe_timeout: ~,
        calico_node_readinessprobe_timeout: ~, calico_apiserver_enabled: false, calico_healthhost: localhost,
        calico_feature_detect_override: ~, calico_node_ignorelooserpf: false,
        calico_cni_log_file_path: /var/log/calico/cni/cni.log}
