{% set pools = metallb_config.address_pools | default({}) %}
{% set bgp = metallb_config.layer3 | default({}) %}
{% set peers = bgp.metallb_peers | default({}) %}
{% for kind, part in {"Deployment": "controller", "DaemonSet": "speaker"}.items() %}
{% set placing = metallb_config[part] | default({}) %}
---
kind: {{ kind }}
metadata: {name: {{ part }}}
spec:
  template:
    spec:
      nodeSelector: {{ placing.nodeselector | default({}) | to_json }}
      tolerations: {{ ([{"key": "node-role.kubernetes.io/control-plane", "operator": "Exists"}] + (placing.tolerations | default([]))) | to_json }}
      containers:
        - name: {{ part }}
          terminationMessagePolicy: FallbackToLogsOnError
          readinessProbe: {initialDelaySeconds: 0, periodSeconds: 2, failureThreshold: 15}
{% endfor %}
{% for name, pool in pools.items() %}
---
apiVersion: metallb.io/v1beta1
kind: IPAddressPool
metadata: {name: "{{ name }}", namespace: metallb-system}
spec:
  addresses: {{ pool.ip_range | to_json }}
  autoAssign: {{ pool.auto_assign | default(true) | to_json }}
  avoidBuggyIPs: {{ pool.avoid_buggy_ips | default(false) | to_json }}
{% endfor %}
{# Where the inventory names no way to announce the pools, ARP does. #}
{% for name in metallb_config.layer2 | default([] if peers else pools.keys() | list) %}
---
apiVersion: metallb.io/v1beta1
kind: L2Advertisement
metadata: {name: {{ name | string | to_json }}, namespace: metallb-system}
spec:
  ipAddressPools: [{{ name | string | to_json }}]
{% endfor %}
{% for name, given in peers.items() %}
{% set peer = bgp.defaults | default({}) | combine(given) %}
{% set aliases = {"no-export": "65535:65281", "no-advertise": "65535:65282", "local-as": "65535:65283", "nopeer": "65535:65284"} | combine(bgp.communities | default({})) %}
---
apiVersion: metallb.io/v1beta2
kind: BGPPeer
metadata: {name: "{{ name }}", namespace: metallb-system}
spec:
  myASN: {{ peer.my_asn }}
  peerASN: {{ peer.peer_asn }}
  peerAddress: {{ peer.peer_address | to_json }}
{% for key, field in {"peer_port": "peerPort", "router_id": "routerID", "source_address": "sourceAddress", "multihop": "ebgpMultiHop"}.items() %}
{% if key in peer %}
  {{ field }}: {{ peer[key] | to_json }}
{% endif %}
{% endfor %}
{% if "hold_time" in peer %}
  holdTime: {{ peer.hold_time }}
{% endif %}
{% if "password" in peer %}
  passwordSecret: {name: "peer-{{ name }}", namespace: metallb-system}
---
apiVersion: v1
kind: Secret
metadata: {name: "peer-{{ name }}", namespace: metallb-system}
type: kubernetes.io/basic-auth
data: {password: "{{ peer.password | b64encode }}"}
{% endif %}
---
apiVersion: metallb.io/v1beta1
kind: BGPAdvertisement
metadata: {name: "{{ name }}", namespace: metallb-system}
spec:
  peers: ["{{ name }}"]
  ipAddressPools: {{ peer.address_pool | to_json }}
  aggregationLength: {{ peer.aggregation_length | default(32) }}
{% if "localpref" in peer %}
  localPref: {{ peer.localpref }}
{% endif %}
  communities: [{% for community in peer.communities | default([]) %}{{ aliases[community] | default(community) | to_json }}, {% endfor %}]
{% endfor %}
