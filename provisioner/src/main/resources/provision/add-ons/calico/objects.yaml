kind: ConfigMap
metadata: {name: calico-config}
data: {veth_mtu: "{{ calico_veth_mtu or calico_mtu or 0 }}"}
---
# Calico makes its pool from these as it first starts, and keeps it.
kind: DaemonSet
metadata: {name: calico-node}
spec:
  template:
    metadata:
      annotations: {provision/mtu: "{{ calico_veth_mtu or calico_mtu or 0 }}"}
    spec:
      containers:
        - name: calico-node
          terminationMessagePolicy: FallbackToLogsOnError
          env:
            - {name: CLUSTER_TYPE, value: k8s}
            - {name: CALICO_IPV4POOL_CIDR, value: "{{ kube_pods_subnet }}"}
            - {name: CALICO_IPV4POOL_VXLAN, value: {{ calico_vxlan_mode }}}
            - {name: CALICO_IPV4POOL_BLOCK_SIZE, value: "{{ calico_pool_blocksize }}"}
            - {name: CALICO_IPV4POOL_NAT_OUTGOING, value: "{{ nat_outgoing | to_json }}"}
            - {name: IP_AUTODETECTION_METHOD, value: {{ calico_ip_auto_method | to_json }}}
            - {name: FELIX_IPTABLESBACKEND, value: {{ calico_iptables_backend }}}
            - {name: FELIX_DEFAULTENDPOINTTOHOSTACTION, value: {{ calico_endpoint_to_host_action }}}
            - {name: FELIX_USAGEREPORTINGENABLED, value: "false"}
{% for name, value in calico_node_extra_envs.items() %}
            - {name: {{ name | to_json }}, value: {{ value | to_json }}}
{% endfor %}
