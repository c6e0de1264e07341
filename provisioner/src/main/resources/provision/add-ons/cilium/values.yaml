# The images are delivered by their tags.
image: {useDigest: false}
# Envoy then runs inside the agent, once a policy needs it, and the nodes get one image less.
envoy: {enabled: false, image: {useDigest: false}}
rollOutCiliumPods: true
updateStrategy:
  rollingUpdate: {maxUnavailable: 1}
readinessProbe: {periodSeconds: 5}
operator:
  image: {useDigest: false}
  rollOutPods: true
  replicas: {{ cilium_operator_replicas if cilium_operator_replicas < nodes else nodes }}
kubeProxyReplacement: {{ (not kube_proxy) | to_json }}
{% if kube_proxy %}
# Only this gives pods their hostPorts beside kube-proxy.
cni: {chainingMode: portmap, exclusive: {{ cilium_cni_exclusive | to_json }}}
{% else %}
cni: {exclusive: {{ cilium_cni_exclusive | to_json }}}
k8s: {apiServerURLs: "{{ api_servers }}"}
nodePort: {range: "{{ node_ports | replace('-', ',') }}"}
{% endif %}
{% if in_containers %}
# A host that is a container has neither SYS_MODULE nor SYS_RESOURCE to give. From kernel 5.11 Cilium can do without.
securityContext:
  capabilities:
    ciliumAgent: [CHOWN, KILL, NET_ADMIN, NET_RAW, IPC_LOCK, SYS_ADMIN, DAC_OVERRIDE, FOWNER, SETGID, SETUID, SYSLOG]
    cleanCiliumState: [NET_ADMIN, SYS_ADMIN]
{% endif %}
ipam:
  mode: {{ cilium_ipam_mode }}
  operator:
    clusterPoolIPv4PodCIDRList: ["{{ kube_pods_subnet }}"]
    clusterPoolIPv4MaskSize: {{ kube_network_node_prefix }}
MTU: {{ cilium_mtu }}
debug: {enabled: {{ cilium_debug | to_json }}}
cluster: {name: "{{ cilium_cluster_name }}", id: {{ cilium_cluster_id }}}
bpf: {masquerade: {{ cilium_enable_bpf_masquerade | to_json }}}
l2announcements: {enabled: {{ cilium_l2announcements | to_json }}}
bgpControlPlane: {enabled: {{ cilium_enable_bgp_control_plane | to_json }}}
bandwidthManager: {enabled: {{ cilium_enable_bandwidth_manager | to_json }}}
hostFirewall: {enabled: {{ cilium_enable_host_firewall | to_json }}}
prometheus: {enabled: {{ cilium_enable_prometheus | to_json }}}
extraConfig: {{ cilium_config_extra_vars | to_json }}
hubble:
  enabled: {{ cilium_enable_hubble | to_json }}
  peerService: {clusterDomain: "{{ dns_domain }}"}
  relay: {enabled: {{ cilium_enable_hubble | to_json }}, image: {useDigest: false}}
  ui:
    enabled: {{ (cilium_enable_hubble and cilium_enable_hubble_ui) | to_json }}
    backend: {image: {useDigest: false}}
    frontend: {image: {useDigest: false}}
