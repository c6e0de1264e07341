variable: metallb_enabled
releases: [metallb]
ports:
  - {tcp: 7946, for: MetalLB's members, if_blocked: several nodes answer for one LoadBalancer address}
  - {udp: 7946, for: MetalLB's members, if_blocked: several nodes answer for one LoadBalancer address}
proof:
  what: a LoadBalancer to get an address
  failure: a LoadBalancer Service gets no address, or no node announces it
  fix: read the logs of the controller and the speakers in metallb-system, and compare metallb_config with the nodes' network
