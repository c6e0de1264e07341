title: The control plane and certificates
signatures:
  - id: component-flag
    rank: cause
    summary: A daemon refuses one of its flags
    cause: The flag, feature gate or plugin is misspelt, has a bad value, lacks a companion, or does not exist in this version.
    fix: Correct or remove the flag that the line names (with provision, in the component's *_extra_args). Old guides name flags that are gone, such as --insecure-port and --network-plugin.
    match:
      - "unknown {|shorthand }flag:"
      - "flag provided but not defined"
      - "invalid argument * for -* flag"
      - "invalid {|boolean }value * for {flag |}-"
      - "flag needs an argument"
      - "bad flag syntax"
      - "unrecognized feature gate"
      - "cannot set feature gate"
      - "admission-plugins plugin * is unknown"
      - "unknown admission plugin"
      - "is a required flag"
      - "--service-account-issuer are required flags"
      - "--etcd-servers must be specified"
      - "invalid port value *: only zero is allowed"
      - "authorization-mode * is not a valid mode"
      - "does not take any arguments, got"
      - "is not a valid flag"
      - "Reconciler not implemented"
      - "unknown reserved Kubernetes labels specified with --node-labels"
      - "unknown kubernetes.io or k8s.io labels specified"
      - "conflicting environment variable * is shadowed"
  - id: certificate-expiry
    rank: cause
    summary: A certificate has expired, or a clock is wrong
    cause: Cluster certificates usually last a year.
    fix: Check `date`. Then renew them (`provision up`, or `kubeadm certs renew all`), and restart what uses them.
    match:
      - "certificate has expired or is not yet valid"
      - "client certificate * is expired"
      - "tls: expired certificate"
    unless:
      - "current time * is before"
  - id: certificate-names
    rank: cause
    summary: A certificate lacks the name or address by which it was reached
    cause: The address changed, or a load balancer or NAT address was left out.
    fix: Add it (supplementary_addresses_in_ssl_keys, or kubeadm's certSANs), and issue the certificate again.
    match:
      - "x509: certificate is valid for * not"
      - "x509: certificate is not valid for any names"
      - "doesn't contain any IP SANs"
      - "certificate relies on legacy Common Name"
  - id: certificate-authority
    rank: cause
    summary: A certificate is signed by a CA that the other side does not trust
    cause: A kubeconfig or certificate is left from an earlier cluster, or a registry or proxy uses a private CA.
    fix: Replace the stale kubeconfig or certificate. For a registry or proxy, add its CA to the host's trust store.
    match:
      - "certificate signed by unknown authority"
  - id: certificate-key
    rank: cause
    summary: A certificate or key file is damaged, or they are not a pair
    cause: The file is empty or not PEM, or only one of the two was replaced.
    fix: Issue the pair again, and check which files the flags name.
    match:
      - "private key does not match public key"
      - "failed to find any PEM data in"
      - "data does not contain {any valid RSA or ECDSA|a valid RSA or ECDSA}"
  - id: tls-rejected
    rank: symptom
    summary: A peer keeps refusing this side's certificate
    cause: Only the peer's log says what it objects to.
    fix: Explain the log of the peer that the line names, and check that both use one CA.
    times: 3
    match:
      - "remote error: tls: {bad certificate|unknown certificate authority|certificate required}"
  - id: tls-scheme
    rank: cause
    summary: One side speaks TLS and the other plain HTTP
    cause: A URL has the wrong scheme, or a registry has no TLS.
    fix: Correct http:// or https:// in the URL, or give the registry as an http:// mirror.
    match:
      - "server gave HTTP response to HTTPS client"
      - "first record does not look like a TLS handshake"
    unless:
      - "TLS handshake error from"
  - id: api-unauthorized
    rank: cause
    summary: The apiserver does not accept the client's credentials
    cause: Its certificate or token has expired, or is from another cluster.
    fix: Issue its kubeconfig again. The apiserver's log has the reason, after "Unable to authenticate the request".
    match:
      - "You must be logged in to the server"
      - "Unable to register node*Unauthorized"
      - "failed to list *: Unauthorized"
      - "the server has asked for the client to provide credentials"
    cleared:
      - "Successfully registered node"
  - id: api-forbidden
    rank: lead
    summary: The apiserver denies a component what it asks for
    cause: Its certificate has the wrong name or group, or a role binding is missing. This is normal for a new cluster's first seconds.
    fix: If it goes on, compare the user in the line with the node's name and the role bindings.
    match:
      - "is forbidden: User * cannot"
      - "is forbidden: node * is not allowed to modify"
    cleared:
      - "Caches are synced"
      - "successfully acquired lease"
      - "Successfully registered node"
      - "Caches populated"
  - id: apiserver-stopping
    rank: symptom
    summary: The apiserver was shutting down
    cause: It logs this as it withdraws its own address. The line does not say what stopped it.
    fix: "Find what stopped it: read the lines before this one, `journalctl -u kube-apiserver` (or its file in /var/log/upstart) or the kubelet's log for a failed probe, and `dmesg` for a kill. Do not set --endpoint-reconciler-type=none, which leaves the kubernetes Service unmaintained, or --insecure-port, which turns authentication off."
    match:
      - "no {master|API server} IP{s| addresses} were listed in storage"
      - "Shutting down kubernetes service endpoint reconciler"
    unless:
      - "Found stale data"
    cleared:
      - "Serving securely on"
  - id: apiserver-unreachable
    rank: symptom
    summary: The apiserver is not up or not reachable, which the kubelet or other client only reflects
    cause: This is normal for the first seconds of a start. If it lasts, the cause is on the apiserver's side or on the way there.
    fix: Explain the apiserver's own log, then etcd's. If both run, check the address in the kubeconfig, and the firewall.
    match:
      - "{/api/v1|/apis/|/api?timeout|:6443|10.96.0.1:443}*{connection refused|i/o timeout|no route to host}"
      - "Unable to register * with *connection refused"
      - "The connection to the server * was refused"
      - "Unable to connect to the server: {dial tcp|net/http|EOF}"
    cleared:
      - "Successfully registered node"
      - "was previously registered"
      - "successfully acquired lease"
      - "Caches are synced"
      - "initialized successfully"
      - "just became ready"
  - id: leader-lost
    rank: symptom
    summary: The controller manager or scheduler lost its lease, and exited
    cause: It could not renew the lease in time, because the apiserver or etcd was slow or away.
    fix: Explain the logs of the apiserver and etcd for the same minute.
    match:
      - "leaderelection lost"
      - "Leader election lost"
    cleared:
      - "successfully acquired lease"
  - id: pod-range-exhausted
    rank: cause
    summary: The pod range has no block left for a node, or excludes one in use
    cause: Each node takes a /24 by default, and keeps it when the range is changed.
    fix: Use a larger range (kube_pods_subnet) that includes the nodes' present blocks.
    match:
      - "there are no remaining CIDRs left to allocate"
      - "is out the range of cluster cidr"
      - "mask size of cluster CIDR must be less than"
  - id: service-range
    rank: cause
    summary: The Service range is unusable, or an address lies outside it
    cause: The range is too large, or was changed after Services had addresses.
    fix: Correct kube_service_addresses (--service-cluster-ip-range), and keep the DNS address inside it.
    match:
      - "specified --service-cluster-ip-range is too large"
      - "provided IP {|(*) }is not in the valid range"
      - "is not within the service CIDR"
  - id: webhook-unreachable
    rank: cause
    summary: An admission webhook does not answer, so the apiserver refuses requests
    cause: Its pods are down, or the control plane cannot reach the pod network.
    fix: Fix the webhook's pods, or delete its configuration if it was uninstalled.
    match:
      - "Internal error occurred: failed calling webhook"
