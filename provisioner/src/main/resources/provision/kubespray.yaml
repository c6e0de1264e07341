# Kubespray's variables, as of its v2.31.0: all in its sample inventory and its manual, and the tuning of the daemons.
# A row has the keys that variables.yaml describes, where default is Kubespray's own. After a change here, run
#   mvn test -Dtest=VariableTableTest -Dupdate.docs=true
#
# A row that is honoured without code. It applies if its variable is set, and a later row wins.
#   sets      "DAEMON... --flag"; or kubelet_config, containerd_config or cri, and a path of keys. One, or a list of them,
#             gets the variable's value. In a map each has a value of its own, and a switch must be on. There, $name is
#             a variable, else its default, else left out; "..." merges a map in; and a map for a flag is its file
#   form      number, switch, text, list, map, texts (a map of them), gates, yaml, file, base64, folder or log, where the
#             default does not show it
#   values    all that it takes
#   harmless  values that the daemon has anyway, and which therefore restart nothing
#   when      a switch that must be on; unless, a variable that must be off or unset
#   needs     variables that must be set with it
#   mirrors   the upstream prefix that it replaces in downloads
#   release   the entry of releases.yaml, or the binary, whose URL it is
#
# An entry with names is a title for several rows, each with its default, that share the other keys.

Names and ports:
  intro: >-
    These must not differ between hosts. The port and the size of a node's range cannot change on a running cluster.
  rows:
    cluster_name:
      read: true
      doc: Names a context of the admin kubeconfig. Without `dns_domain` it is also the DNS domain of a new cluster.
      default: cluster.local
    kube_apiserver_port: {read: true, doc: The port of the apiservers., default: '6443'}
    kube_network_node_prefix: {read: true, doc: 'The size of each node''s share of the pod range, from /16 to /28.', default: 24}
    apiserver_loadbalancer_domain_name:
      read: true
      doc: 'A further name for the apiserver''s certificate. Daemons use `loadbalancer_apiserver`, so no host has to resolve it.'
      one_role: true
    etcd_cert_alt_names: {read: true, doc: Further names for etcd's certificates.}
    etcd_cert_alt_ips: {read: true, doc: Further addresses for etcd's certificates., default: []}

Audit:
  intro: >-
    The apiserver keeps an [audit log](security.md#the-audit-log) in any case. These change its place, limits and
    detail.
  rows:
    kubernetes_audit:
      sets:
        kube-apiserver --audit-log-path: $audit_log_path
        kube-apiserver --audit-log-maxage: $audit_log_maxage
        kube-apiserver --audit-log-maxbackup: $audit_log_maxbackups
        kube-apiserver --audit-log-maxsize: $audit_log_maxsize
        kube-apiserver --audit-policy-file:
          apiVersion: audit.k8s.io/v1
          kind: Policy
          omitStages: [RequestReceived]
          rules: $audit_policy_custom_rules
      doc: 'Logs to `audit_log_path`, with the bodies of requests.'
      default: false
    audit_log_path:
      form: log
      read: true
      doc: 'With `kubernetes_audit`, the file on the host; `-` is the service''s own log.'
      default: /var/log/audit/kube-apiserver-audit.log
    audit_log_maxage: {sets: kube-apiserver --audit-log-maxage, default: 30}
    audit_log_maxbackups: {sets: kube-apiserver --audit-log-maxbackup, default: 10}
    audit_log_maxsize: {sets: kube-apiserver --audit-log-maxsize, default: 100}
    audit_policy_custom_rules:
      read: true
      form: yaml
      doc: 'With `kubernetes_audit` or its webhook, the policy''s rules, as a list or as its text.'
      unset: 'No body of a Secret, ConfigMap or token; the request of a read; both ways of a write'
      default:
        - {level: Metadata, resources: [{group: '', resources: [secrets, configmaps, serviceaccounts/token]}, {group: authentication.k8s.io}]}
        - {level: None, nonResourceURLs: [/healthz*, /livez*, /readyz*, /version]}
        - {level: None, verbs: [get, list, watch], userGroups: ['system:nodes']}
        - {level: None, verbs: [get, list, watch], users: ['system:apiserver', 'system:kube-controller-manager', 'system:kube-scheduler', 'system:kube-proxy']}
        - {level: None, verbs: [get, update], resources: [{group: coordination.k8s.io, resources: [leases]}]}
        - {level: None, resources: [{group: '', resources: [events]}, {group: events.k8s.io}]}
        - {level: Request, verbs: [get, list, watch, deletecollection]}
        - {level: Request, resources: [{group: '', resources: [nodes/status, pods/status]}]}
        - {level: RequestResponse}
    kubernetes_audit_webhook:
      sets:
        kube-apiserver --audit-webhook-config-file:
          apiVersion: v1
          kind: Config
          current-context: webhook
          clusters: [{name: webhook, cluster: {server: $audit_webhook_server_url, '...': $audit_webhook_server_extra_args}}]
          users: [{name: webhook}]
          contexts: [{name: webhook, context: {cluster: webhook, user: webhook}}]
        kube-apiserver --audit-policy-file:
          apiVersion: audit.k8s.io/v1
          kind: Policy
          omitStages: [RequestReceived]
          rules: $audit_policy_custom_rules
      needs: [audit_webhook_server_url]
      doc: Sends the events to `audit_webhook_server_url`.
      default: false
    audit_webhook_server_url: {read: true, doc: The webhook's URL.}
    audit_webhook_server_extra_args:
      read: true
      doc: 'More keys for the webhook''s cluster in its kubeconfig, such as `certificate-authority`.'
      default: {}
    audit_webhook_mode: {sets: kube-apiserver --audit-webhook-mode, when: kubernetes_audit_webhook, default: batch}
    audit_webhook_batch_max_size: {sets: kube-apiserver --audit-webhook-batch-max-size, when: kubernetes_audit_webhook, default: 100}
    audit_webhook_batch_max_wait: {sets: kube-apiserver --audit-webhook-batch-max-wait, when: kubernetes_audit_webhook, default: 1s}

Authentication and authorisation:
  intro: >-
    Each of these is a flag of the apiserver, or a file that is delivered for one.
  rows:
    kube_api_anonymous_auth:
      sets: kube-apiserver --anonymous-auth
      harmless: [true]
      unless: kube_apiserver_authentication_config_anonymous
      default: true
    kube_oidc_auth:
      sets: {kube-apiserver --oidc-issuer-url: $kube_oidc_url, kube-apiserver --oidc-client-id: $kube_oidc_client_id}
      needs: [kube_oidc_url, kube_oidc_client_id]
      unless: kube_apiserver_use_authentication_config_file
      doc: Accepts the tokens of an OpenID Connect issuer.
      default: false
    kube_oidc_url: {read: true, doc: The issuer's URL.}
    kube_oidc_client_id: {read: true, doc: The audience of its tokens.}
    kube_oidc_ca_file:
      sets: kube-apiserver --oidc-ca-file
      form: file
      doc: 'The issuer''s CA: a path on the host, or `{file: NAME}`.'
      when: kube_oidc_auth
      unless: kube_apiserver_use_authentication_config_file
    kube_oidc_ca_cert:
      sets: kube-apiserver --oidc-ca-file
      form: base64
      doc: 'The issuer''s CA itself, in base64.'
      when: kube_oidc_auth
      unless: kube_apiserver_use_authentication_config_file
    kube_oidc_username_claim:
      sets: kube-apiserver --oidc-username-claim
      when: kube_oidc_auth
      unless: kube_apiserver_use_authentication_config_file
    kube_oidc_username_prefix:
      sets: kube-apiserver --oidc-username-prefix
      when: kube_oidc_auth
      unless: kube_apiserver_use_authentication_config_file
    kube_oidc_groups_claim: {sets: kube-apiserver --oidc-groups-claim, when: kube_oidc_auth, unless: kube_apiserver_use_authentication_config_file}
    kube_oidc_groups_prefix: {sets: kube-apiserver --oidc-groups-prefix, when: kube_oidc_auth, unless: kube_apiserver_use_authentication_config_file}
    kube_apiserver_use_authentication_config_file:
      sets:
        kube-apiserver --authentication-config:
          apiVersion: apiserver.config.k8s.io/$kube_apiserver_authentication_config_api_version
          kind: AuthenticationConfiguration
          jwt: $kube_apiserver_authentication_config_jwt
          anonymous: $kube_apiserver_authentication_config_anonymous
      doc: 'Structured authentication, in place of the `kube_oidc_*` variables.'
      default: false
    kube_apiserver_authentication_config_api_version: {read: true, default: v1beta1, doc: That file's version.}
    kube_apiserver_authentication_config_jwt: {read: true, doc: Its list of issuers., default: []}
    kube_apiserver_authentication_config_anonymous: {read: true, form: map, doc: Its `anonymous` section.}
    kube_webhook_token_auth:
      sets:
        kube-apiserver --authentication-token-webhook-config-file:
          apiVersion: v1
          kind: Config
          current-context: webhook
          clusters: [{name: webhook, cluster: {server: $kube_webhook_token_auth_url, insecure-skip-tls-verify: $kube_webhook_token_auth_url_skip_tls_verify, certificate-authority-data: $kube_webhook_token_auth_ca_data}}]
          users: [{name: webhook}]
          contexts: [{name: webhook, context: {cluster: webhook, user: webhook}}]
      needs: [kube_webhook_token_auth_url]
      doc: Has a webhook judge bearer tokens.
      default: false
    kube_webhook_token_auth_url: {read: true, doc: That webhook's URL.}
    kube_webhook_token_auth_url_skip_tls_verify: {read: true, doc: Whether its certificate goes unverified., default: false}
    kube_webhook_token_auth_ca_data: {read: true, doc: 'Its CA, in base64.'}
    authorization_modes: {sets: kube-apiserver --authorization-mode, unless: kube_apiserver_use_authorization_config_file, default: [Node, RBAC]}
    kube_webhook_authorization:
      sets:
        kube-apiserver --authorization-webhook-config-file:
          apiVersion: v1
          kind: Config
          current-context: webhook
          clusters: [{name: webhook, cluster: {server: $kube_webhook_authorization_url, insecure-skip-tls-verify: $kube_webhook_authorization_url_skip_tls_verify}}]
          users: [{name: webhook}]
          contexts: [{name: webhook, context: {cluster: webhook, user: webhook}}]
      needs: [kube_webhook_authorization_url]
      unless: kube_apiserver_use_authorization_config_file
      doc: Has a webhook judge requests. `authorization_modes` must list `Webhook`.
      default: false
    kube_webhook_authorization_url: {read: true, doc: That webhook's URL.}
    kube_webhook_authorization_url_skip_tls_verify: {read: true, doc: Whether its certificate goes unverified., default: false}
    kube_apiserver_use_authorization_config_file:
      sets:
        kube-apiserver --authorization-config:
          apiVersion: apiserver.config.k8s.io/$kube_apiserver_authorization_config_api_version
          kind: AuthorizationConfiguration
          authorizers: $kube_apiserver_authorization_config_authorizers
      doc: 'Structured authorisation, in place of `authorization_modes`.'
      default: false
    kube_apiserver_authorization_config_api_version: {read: true, default: v1beta1, doc: That file's version.}
    kube_apiserver_authorization_config_authorizers:
      read: true
      default: [{type: Node, name: node}, {type: RBAC, name: rbac}]
      doc: Its list of authorizers.
    kube_apiserver_service_account_lookup: {sets: kube-apiserver --service-account-lookup, default: true}

Admission:
  intro: >-
    A plugin's settings go into one delivered file. `AlwaysPullImages` needs [no
    registry](registries.md#alwayspullimages) for the cluster's own pods.
  rows:
    kube_apiserver_enable_admission_plugins: {sets: kube-apiserver --enable-admission-plugins, default: []}
    kube_apiserver_disable_admission_plugins: {sets: kube-apiserver --disable-admission-plugins, default: []}
    kube_pod_security_use_default: {read: true, doc: Applies the levels below to every namespace that has no label of its own., default: false}
    kube_pod_security_default_enforce:
      read: true
      values: [privileged, baseline, restricted]
      doc: The level beyond which pods are refused.
      default: baseline
    kube_pod_security_default_enforce_version: {read: true, default: latest, doc: That level's version. `latest` is the cluster's own.}
    kube_pod_security_default_audit:
      read: true
      values: [privileged, baseline, restricted]
      doc: The level beyond which pods are noted in the audit log.
      default: restricted
    kube_pod_security_default_audit_version: {read: true, default: latest, doc: That level's version. `latest` is the cluster's own.}
    kube_pod_security_default_warn:
      read: true
      values: [privileged, baseline, restricted]
      doc: The level beyond which pods get a warning.
      default: restricted
    kube_pod_security_default_warn_version: {read: true, default: latest, doc: That level's version. `latest` is the cluster's own.}
    kube_pod_security_exemptions_usernames: {read: true, doc: Users whose pods are not judged., default: []}
    kube_pod_security_exemptions_runtime_class_names: {read: true, doc: Runtime classes that are not judged., default: []}
    kube_pod_security_exemptions_namespaces: {read: true, doc: Namespaces that are not judged. It must include `kube-system`., default: [kube-system]}
    kube_apiserver_admission_event_rate_limits:
      read: true
      doc: 'For `EventRateLimit`: a map of limits, each `{type, qps, burst, cache_size}`.'
      default: {}
    kube_apiserver_admission_plugins_podnodeselector_default_node_selector:
      read: true
      doc: 'For `PodNodeSelector`: the selector of a namespace that has none.'
    kube_resource_quota_limited_resources: {read: true, doc: 'For `ResourceQuota`: the resources that need a quota.', default: []}

Several daemons:
  intro: >-
    A daemon's own list of feature gates replaces the common one. A gate is written `Name=true`.
  rows:
    tls_min_version:
      sets: [kube-apiserver kube-controller-manager kube-scheduler --tls-min-version, kubelet_config tlsMinVersion]
      values: [VersionTLS10, VersionTLS11, VersionTLS12, VersionTLS13]
    tls_cipher_suites: {sets: [kube-apiserver kube-controller-manager kube-scheduler --tls-cipher-suites, kubelet_config tlsCipherSuites], form: list}
    kube_feature_gates:
      sets:
        - kube-apiserver kube-controller-manager kube-scheduler kube-proxy --feature-gates
        - kubelet_config featureGates
      form: gates
      default: []
    kube_apiserver_feature_gates: {sets: kube-apiserver --feature-gates, form: gates, default: []}
    kube_controller_feature_gates: {sets: kube-controller-manager --feature-gates, form: gates, default: []}
    kube_scheduler_feature_gates: {sets: kube-scheduler --feature-gates, form: gates, default: []}
    kube_proxy_feature_gates: {sets: kube-proxy --feature-gates, form: gates, default: []}
    kubelet_feature_gates: {sets: kubelet_config featureGates, form: gates, default: []}
    kube_profiling: {sets: kube-apiserver kube-controller-manager kube-scheduler --profiling, default: false}
    kubelet_flexvolumes_plugins_dir:
      sets: [kube-controller-manager --flex-volume-plugin-dir, kubelet_config volumePluginDir]
      default: /usr/libexec/kubernetes/kubelet-plugins/volume/exec

The control plane:
  intro: >-
    The controller manager and the scheduler serve their metrics on loopback unless you give an address.
  rows:
    kube_apiserver_bind_address: {sets: kube-apiserver --bind-address, harmless: ['::', 0.0.0.0], default: '::'}
    event_ttl_duration: {sets: kube-apiserver --event-ttl, harmless: [1h0m0s], default: 1h0m0s}
    kube_apiserver_request_timeout: {sets: kube-apiserver --request-timeout, default: 1m0s}
    kube_apiserver_node_port_range: {sets: kube-apiserver --service-node-port-range, default: 30000-32767}
    kube_apiserver_etcd_compaction_interval: {sets: kube-apiserver --etcd-compaction-interval, default: 5m0s}
    kube_apiserver_pod_eviction_not_ready_timeout_seconds: {sets: kube-apiserver --default-not-ready-toleration-seconds, default: '300'}
    kube_apiserver_pod_eviction_unreachable_timeout_seconds: {sets: kube-apiserver --default-unreachable-toleration-seconds, default: '300'}
    kube_api_aggregator_routing: {sets: kube-apiserver --enable-aggregator-routing, default: false}
    kube_api_runtime_config: {sets: kube-apiserver --runtime-config, default: []}
    kubelet_preferred_address_types:
      sets: kube-apiserver --kubelet-preferred-address-types
      default: 'InternalDNS,InternalIP,Hostname,ExternalDNS,ExternalIP'
    kube_apiserver_storage_backend: {sets: kube-apiserver --storage-backend, default: etcd3}
    kube_apiserver_tracing:
      sets:
        kube-apiserver --tracing-config-file:
          apiVersion: apiserver.config.k8s.io/v1beta1
          kind: TracingConfiguration
          endpoint: $kube_apiserver_tracing_endpoint
          samplingRatePerMillion: $kube_apiserver_tracing_sampling_rate_per_million
      doc: Sends the apiserver's traces to a collector.
      default: false
    kube_apiserver_tracing_endpoint: {read: true, doc: That collector's address., default: '[::]:4317'}
    kube_apiserver_tracing_sampling_rate_per_million: {read: true, doc: The share of requests that is traced., default: 100}
    kube_controller_manager_bind_address: {sets: kube-controller-manager --bind-address, default: '::'}
    kube_controller_node_monitor_grace_period: {sets: kube-controller-manager --node-monitor-grace-period, default: 40s}
    kube_controller_node_monitor_period: {sets: kube-controller-manager --node-monitor-period, default: 5s}
    kube_controller_terminated_pod_gc_threshold: {sets: kube-controller-manager --terminated-pod-gc-threshold, default: 12500}
    kube_controller_manager_leader_elect_lease_duration: {sets: kube-controller-manager --leader-elect-lease-duration, default: 15s}
    kube_controller_manager_leader_elect_renew_deadline: {sets: kube-controller-manager --leader-elect-renew-deadline, default: 10s}
    kube_scheduler_bind_address: {sets: kube-scheduler --bind-address, default: '::'}
    kube_scheduler_leader_elect_lease_duration: {sets: kube-scheduler --leader-elect-lease-duration, default: 15s}
    kube_scheduler_leader_elect_renew_deadline: {sets: kube-scheduler --leader-elect-renew-deadline, default: 10s}
    The scheduler's configuration:
      sets:
        kube-scheduler --config:
          apiVersion: kubescheduler.config.k8s.io/v1
          kind: KubeSchedulerConfiguration
          enableProfiling: $kube_profiling
          clientConnection: {kubeconfig: /etc/kubernetes/kube-scheduler.conf, '...': $kube_scheduler_client_conn_extra_opts}
          leaderElection: $kube_scheduler_leader_elect_extra_opts
          profiles: $kube_scheduler_profiles
          extenders: $kube_scheduler_extenders
          ...: $kube_scheduler_config_extra_opts
      doc: Parts of a KubeSchedulerConfiguration.
      names: {
        kube_scheduler_profiles: [], kube_scheduler_extenders: [], kube_scheduler_config_extra_opts: {},
        kube_scheduler_client_conn_extra_opts: {}, kube_scheduler_leader_elect_extra_opts: {}}

etcd:
  intro: >-
    Each is a flag of etcd.
  rows:
    etcd's timing:
      sets: {etcd --heartbeat-interval: $etcd_heartbeat_interval, etcd --election-timeout: $etcd_election_timeout}
      doc: In milliseconds. Either sets both, since etcd holds one against the other.
      names: {etcd_heartbeat_interval: 250, etcd_election_timeout: 5000}
    etcd_compaction_retention: {sets: etcd --auto-compaction-retention, default: '8'}
    etcd_snapshot_count: {sets: etcd --snapshot-count, default: '100000'}
    etcd_quota_backend_bytes: {sets: etcd --quota-backend-bytes, default: '2147483648'}
    etcd_max_request_bytes: {sets: etcd --max-request-bytes, default: '1572864'}
    etcd_max_snapshots: {sets: etcd --max-snapshots, default: 5}
    etcd_max_wals: {sets: etcd --max-wals, default: 5}
    etcd_log_level: {sets: etcd --log-level, default: info}
    etcd_tls_cipher_suites: {sets: etcd --cipher-suites, form: list}
    etcd_metrics: {sets: etcd --metrics, default: basic}
    etcd_listen_metrics_urls: {sets: etcd --listen-metrics-urls}
    etcd_metrics_port: {read: true, doc: 'Serves etcd''s metrics by HTTP at this port, on the host''s address and on loopback.'}

The kubelet:
  intro: >-
    These may differ from host to host. `kubelet_config` is merged over them, and they are judged and rolled out like
    it.
  rows:
    kube_log_level: {sets: kubelet --v, default: 2}
    cloud_provider:
      sets: kubelet --cloud-provider
      values: [external]
      doc: Nodes keep other pods off until the cloud's controller manager has initialised them. List that under `manifests`.
    kube_reserved:
      sets:
        kubelet_config kubeReserved cpu: $kube_cpu_reserved
        kubelet_config kubeReserved memory: $kube_memory_reserved
        kubelet_config kubeReserved ephemeral-storage: $kube_ephemeral_storage_reserved
        kubelet_config kubeReserved pid: $kube_pid_reserved
      doc: Keeps all four amounts below free for Kubernetes' daemons. The daemons stay in their own cgroups.
      default: false
    kube_cpu_reserved: {sets: kubelet_config kubeReserved cpu, form: text, default: 100m}
    kube_memory_reserved: {sets: kubelet_config kubeReserved memory, form: text, default: 256Mi}
    kube_ephemeral_storage_reserved: {sets: kubelet_config kubeReserved ephemeral-storage, form: text, default: 500Mi}
    kube_pid_reserved: {sets: kubelet_config kubeReserved pid, form: text, default: '1000'}
    system_reserved:
      sets:
        kubelet_config systemReserved cpu: $system_cpu_reserved
        kubelet_config systemReserved memory: $system_memory_reserved
        kubelet_config systemReserved ephemeral-storage: $system_ephemeral_storage_reserved
        kubelet_config systemReserved pid: $system_pid_reserved
      doc: Keeps all four amounts below free for the system. The daemons stay in their own cgroups.
      default: false
    system_cpu_reserved: {sets: kubelet_config systemReserved cpu, form: text, default: 500m}
    system_memory_reserved: {sets: kubelet_config systemReserved memory, form: text, default: 512Mi}
    system_ephemeral_storage_reserved: {sets: kubelet_config systemReserved ephemeral-storage, form: text, default: 500Mi}
    system_pid_reserved: {sets: kubelet_config systemReserved pid, form: text, default: '1000'}
    eviction_hard: {sets: kubelet_config evictionHard, default: {}}
    kubelet_max_pods: {sets: kubelet_config maxPods, default: 110}
    kubelet_pod_pids_limit: {sets: kubelet_config podPidsLimit, default: -1}
    kubelet_logfiles_max_nr: {sets: kubelet_config containerLogMaxFiles, default: 5}
    kubelet_logfiles_max_size: {sets: kubelet_config containerLogMaxSize, default: 10Mi}
    kubelet_seccomp_default: {sets: kubelet_config seccompDefault, form: switch}
    kubelet_status_update_frequency: {sets: kubelet_config nodeStatusUpdateFrequency, default: 10s}
    kubelet_event_record_qps: {sets: kubelet_config eventRecordQPS, default: 50}
    kubelet_max_parallel_image_pulls: {sets: kubelet_config maxParallelImagePulls, default: 1}
    kubelet_image_gc_high_threshold: {sets: kubelet_config imageGCHighThresholdPercent, form: number}
    kubelet_image_gc_low_threshold: {sets: kubelet_config imageGCLowThresholdPercent, form: number}
    kubelet_streaming_connection_idle_timeout: {sets: kubelet_config streamingConnectionIdleTimeout}
    kubelet_make_iptables_util_chains: {sets: kubelet_config makeIPTablesUtilChains, form: switch}
    kubelet_cpu_manager_policy: {sets: kubelet_config cpuManagerPolicy}
    kubelet_cpu_manager_policy_options: {sets: kubelet_config cpuManagerPolicyOptions, form: texts}
    kubelet_topology_manager_policy: {sets: kubelet_config topologyManagerPolicy}
    kubelet_topology_manager_scope: {sets: kubelet_config topologyManagerScope}
    kubelet_swap_behavior: {sets: kubelet_config memorySwap swapBehavior, default: LimitedSwap}
    kubelet_bind_address: {sets: kubelet_config address}
    kubelet_healthz_port: {sets: kubelet_config healthzPort, default: 10248}
    kubelet_healthz_bind_address: {sets: kubelet_config healthzBindAddress, default: 127.0.0.1}
    kube_read_only_port: {sets: kubelet_config readOnlyPort, default: 0}
    kubelet_authentication_token_webhook: {sets: kubelet_config authentication webhook enabled, default: true}
    kubelet_protect_kernel_defaults:
      sets: kubelet_config protectKernelDefaults
      doc: 'The kubelet changes no kernel setting, so `prepare` makes the six that it needs.'
      default: true
    A node's shutdown:
      sets:
        kubelet_config shutdownGracePeriod: $kubelet_shutdown_grace_period
        kubelet_config shutdownGracePeriodCriticalPods: $kubelet_shutdown_grace_period_critical_pods
      doc: 'How long a shutdown waits for pods, and how much of that is kept for critical ones.'
      names: {
        kubelet_shutdown_grace_period: 60s, kubelet_shutdown_grace_period_critical_pods: 20s}
    kubelet_tracing:
      sets:
        kubelet_config tracing endpoint: $kubelet_tracing_endpoint
        kubelet_config tracing samplingRatePerMillion: $kubelet_tracing_sampling_rate_per_million
      doc: Sends the kubelet's traces to a collector.
      default: false
    kubelet_tracing_endpoint: {read: true, doc: That collector's address., default: '[::]:4317'}
    kubelet_tracing_sampling_rate_per_million: {read: true, doc: The share of requests that is traced., default: 100}
    kubelet_systemd_hardening:
      read: true
      doc: 'Has systemd drop the kubelet''s traffic with all but loopback, link-local addresses, pods, the control plane and `kubelet_secure_addresses`.'
      default: false
    kubelet_secure_addresses:
      read: true
      doc: 'Addresses and ranges, with spaces between them.'
      unset: The addresses that the inventory gives its hosts

kube-proxy:
  intro: >-
    Each is a flag of kube-proxy. Preflight checks the tools and modules that a mode needs.
  rows:
    kube_proxy_mode: {sets: kube-proxy --proxy-mode, values: [iptables, ipvs, nftables], harmless: [iptables], default: ipvs, unset: iptables}
    kube_proxy_strict_arp: {sets: kube-proxy --ipvs-strict-arp, harmless: [false], default: false}
    kube_proxy_nodeport_addresses: {sets: kube-proxy --nodeport-addresses, default: []}
    kube_proxy_nodeport_addresses_cidr: {sets: kube-proxy --nodeport-addresses, form: list}
    kube_proxy_scheduler: {sets: kube-proxy --ipvs-scheduler, default: rr}
    kube_proxy_exclude_cidrs: {sets: kube-proxy --ipvs-exclude-cidrs, default: []}
    kube_proxy_tcp_timeout: {sets: kube-proxy --ipvs-tcp-timeout, default: 0s}
    kube_proxy_tcp_fin_timeout: {sets: kube-proxy --ipvs-tcpfin-timeout, default: 0s}
    kube_proxy_udp_timeout: {sets: kube-proxy --ipvs-udp-timeout, default: 0s}
    kube_proxy_masquerade_all: {sets: kube-proxy --masquerade-all, default: false}
    kube_proxy_masquerade_bit: {sets: kube-proxy --iptables-masquerade-bit, default: 14}
    kube_proxy_metrics_bind_address: {sets: kube-proxy --metrics-bind-address, default: '127.0.0.1:10249'}
    kube_proxy_healthz_bind_address: {sets: kube-proxy --healthz-bind-address, default: '0.0.0.0:10256'}
    kube_proxy_bind_address: {sets: kube-proxy --bind-address, default: 0.0.0.0}
    kube_proxy_conntrack_max_per_core: {sets: kube-proxy --conntrack-max-per-core, default: 32768}
    kube_proxy_conntrack_min: {sets: kube-proxy --conntrack-min, default: 131072}
    kube_proxy_conntrack_tcp_close_wait_timeout: {sets: kube-proxy --conntrack-tcp-timeout-close-wait, default: 1h0m0s}
    kube_proxy_conntrack_tcp_established_timeout: {sets: kube-proxy --conntrack-tcp-timeout-established, default: 24h0m0s}
    kube_proxy_client_qps: {sets: kube-proxy --kube-api-qps, default: 5}
    kube_proxy_client_burst: {sets: kube-proxy --kube-api-burst, default: 10}
    kube_proxy_config_sync_period: {sets: kube-proxy --config-sync-period, default: 15m0s}
    kube_proxy_enable_profiling: {sets: kube-proxy --profiling, default: false}
    kube_proxy_oom_score_adj: {sets: kube-proxy --oom-score-adj, default: -999}
    kube_proxy_sync_period: {sets: [kube-proxy --iptables-sync-period, kube-proxy --ipvs-sync-period], default: 30s}
    kube_proxy_min_sync_period: {sets: [kube-proxy --iptables-min-sync-period, kube-proxy --ipvs-min-sync-period], default: 0s}

DNS:
  intro: >-
    These must not differ between hosts. They concern pods: a host's own resolver is left as it is.
  rows:
    upstream_dns_servers:
      read: true
      doc: 'Where CoreDNS sends the names that it does not know: addresses, each with an optional port.'
      unset: The node's resolvers
    searchdomains: {read: true, doc: 'Domains that pods search, after the cluster''s and the node''s own.', default: []}
    coredns_external_zones: {read: true, doc: 'Stub zones: a list of `{zones, nameservers, cache, rewrite}`.'}
    nodelocaldns_external_zones: {read: true, doc: 'More of the same. CoreDNS serves them, as there is no node-local cache.'}
    dns_etchosts: {read: true, doc: 'Lines in the form of `/etc/hosts`, which CoreDNS answers from.'}
    dns_min_replicas: {read: true, doc: The number of CoreDNS pods., unset: 'Two, or one on a single node'}
    dns_replicas: {read: true, doc: An older name of `dns_min_replicas`.}
    dns_cpu_requests: {read: true, doc: CoreDNS's request for CPU., default: 100m}
    dns_cpu_limit: {read: true, doc: Its limit for CPU.}
    dns_memory_requests: {read: true, doc: Its request for memory., default: 70Mi}
    dns_memory_limit: {read: true, doc: Its limit for memory., default: 300Mi}
    dns_upstream_forward_extra_opts: {read: true, doc: A map of options for the `forward` plugin.}
    coredns_kubernetes_extra_opts: {read: true, doc: A list of options for the `kubernetes` plugin.}
    coredns_kubernetes_extra_domains: {read: true, doc: More zones for that plugin.}
    enable_coredns_k8s_endpoint_pod_names: {read: true, doc: Names endpoints after their pods., default: false}
    enable_coredns_k8s_external: {read: true, doc: Serves the Services' external addresses., default: false}
    coredns_k8s_external_zone: {read: true, doc: The zone for those., default: k8s_external.local}
    old_dns_domains: {read: true, doc: Domains whose names are answered as those of `dns_domain`., default: []}
    coredns_default_zone_cache_block: {read: true, doc: The `cache` lines of the Corefile., default: cache 30}
    coredns_rewrite_block: {read: true, doc: '`rewrite` lines for the Corefile.'}
    coredns_additional_configs: {read: true, doc: Any other lines for its main block.}

containerd:
  intro: >-
    These may differ from host to host, and `containerd_config` is merged over them. See [registries and
    containerd](registries.md).
  rows:
    containerd_registry_auth: {read: true, doc: 'A list of `{registry, username, password}`, which may also have `ca` and `client`.', default: []}
    containerd_storage_dir:
      sets: containerd_config root
      form: folder
      harmless: [/var/lib/containerd]
      doc: The folder for images and containers. It cannot change on a node that is running.
      default: /var/lib/containerd
    containerd_snapshotter: {sets: cri containerd snapshotter, harmless: [overlayfs], default: overlayfs}
    containerd_default_runtime: {sets: cri containerd default_runtime_name, harmless: [runc], default: runc}
    containerd_additional_runtimes:
      read: true
      doc: 'A list of `{name, type, options}`, as for a GPU. The programs are yours to install.'
      default: []
    containerd_extra_args: {read: true, doc: 'TOML text, which is merged into containerd''s configuration.'}
    containerd_extra_runtime_args: {sets: {cri: $containerd_extra_runtime_args}, default: {}, doc: Keys of the CRI plugin.}
    containerd_oom_score: {sets: containerd_config oom_score, default: 0}
    containerd_grpc_max_recv_message_size: {sets: containerd_config grpc max_recv_message_size, default: 16777216}
    containerd_grpc_max_send_message_size: {sets: containerd_config grpc max_send_message_size, default: 16777216}
    containerd_debug_address: {sets: containerd_config debug address}
    containerd_debug_level: {sets: containerd_config debug level, default: info}
    containerd_debug_format: {sets: containerd_config debug format}
    containerd_debug_uid: {sets: containerd_config debug uid, default: 0}
    containerd_debug_gid: {sets: containerd_config debug gid, default: 0}
    containerd_metrics_address: {sets: containerd_config metrics address}
    containerd_metrics_grpc_histogram: {sets: containerd_config metrics grpc_histogram, default: false}
    containerd_max_container_log_line_size: {sets: cri max_container_log_line_size, default: 16384}
    containerd_enable_unprivileged_ports: {sets: cri enable_unprivileged_ports, default: false}
    containerd_enable_unprivileged_icmp: {sets: cri enable_unprivileged_icmp, default: false}
    containerd_disable_apparmor: {sets: cri disable_apparmor, default: false}
    containerd_image_pull_progress_timeout: {sets: cri image_pull_progress_timeout, default: 5m}
    enable_cdi: {sets: cri enable_cdi, default: false}
    nri_enabled:
      sets: {containerd_config plugins io.containerd.nri.v1.nri disable: false}
      default: false
      doc: 'Turns the Node Resource Interface on, which containerd 2 does by itself.'

Offline:
  intro: >-
    These must not differ between hosts. They say where your machine downloads from, as `download_mirrors` does, which wins for a prefix. Checksums are verified as ever. A mirror needs the binaries of the control plane and kube-proxy beside the
    kubelet's, where Kubespray uses images.
  rows:
    kube_image_repo: {read: true, mirrors: registry.k8s.io, doc: Replaces `registry.k8s.io`.}
    docker_image_repo: {read: true, mirrors: docker.io, doc: Replaces `docker.io`.}
    github_image_repo: {read: true, mirrors: ghcr.io, doc: Replaces `ghcr.io`.}
    quay_image_repo: {read: true, mirrors: quay.io, doc: Replaces `quay.io`.}
    gcr_image_repo: {read: true, mirrors: gcr.io, doc: Replaces `gcr.io`.}
    github_url: {read: true, mirrors: github.com, doc: Replaces `github.com`.}
    dl_k8s_io_url: {read: true, mirrors: dl.k8s.io, doc: Replaces `dl.k8s.io`.}
    get_helm_url: {read: true, mirrors: get.helm.sh, doc: Replaces `get.helm.sh`.}
    storage_googleapis_url: {read: true, mirrors: storage.googleapis.com, doc: Replaces `storage.googleapis.com`.}
    files_repo: {read: true, doc: 'A web server with a folder for each upstream host, such as `dl.k8s.io/release/...`.'}
    kubelet_download_url: {read: true, release: kubernetes, doc: Where that download is. It may use `image_arch` and the version's variable.}
    etcd_download_url: {read: true, release: etcd, doc: Where that download is. It may use `image_arch` and the version's variable.}
    containerd_download_url: {read: true, release: containerd, doc: Where that download is. It may use `image_arch` and the version's variable.}
    runc_download_url: {read: true, release: runc, doc: Where that download is. It may use `image_arch` and the version's variable.}
    crictl_download_url: {read: true, release: cri-tools, doc: Where that download is. It may use `image_arch` and the version's variable.}
    cni_download_url: {read: true, release: cni-plugins, doc: Where that download is. It may use `image_arch` and the version's variable.}
    helm_download_url: {read: true, release: helm, doc: The same for Helm.}
    kubectl_download_url: {read: true, release: kubectl, doc: The same for kubectl.}

Not delivered, and an error:
  intro: >-
    Security, data or the network depend on these, so a value that asks for them is the error `setting-unsupported`.
    So are IPv6 in `ip`, `access_ip`, `cluster_dns` or a range, another network plugin and another flannel backend.
  rows:
    container_manager: {asks: another container runtime, fix: 'set it to containerd, which runs the same images', default: containerd}
    dns_mode: {asks: another cluster DNS, default: coredns}
    IPv6: {only: [false], asks: IPv6, names: {ipv6_stack: null, enable_dual_stack_networks: null}}
    ipv4_stack: {asks: a cluster without IPv4, default: true}
    ingress_alb_enabled: {asks: AWS's ingress controller, fix: 'set it to false, and list its chart under `charts`', default: false}
    kube_network_plugin_multus: {asks: Multus, fix: 'set it to false, and list its YAML under `manifests`', default: false}
    Add-ons for storage:
      only: [false]
      asks: an add-on that stores data
      fix: 'set it to false, and list its YAML under `manifests`'
      names: {
        local_volume_provisioner_enabled: false, aws_ebs_csi_enabled: false,
        azure_csi_enabled: false, gcp_pd_csi_enabled: false, cinder_csi_enabled: false, upcloud_csi_enabled: false,
        vsphere_csi_enabled: false, cephfs_provisioner_enabled: ~, rbd_provisioner_enabled: ~}
    Sandboxes:
      only: [false]
      asks: a sandbox for pods
      fix: 'set it to false, install the runtime yourself, and name it in `containerd_additional_runtimes`'
      names: {
        kata_containers_enabled: false, gvisor_enabled: false}
    podsecuritypolicy_enabled:
      only: [false]
      asks: 'PodSecurityPolicy, which Kubernetes has removed'
      fix: set `kube_pod_security_use_default` in its place
    kube_encryption_resources:
      asks: the encryption of more than Secrets
      fix: deliver a file of your own as `encryption-provider-config` in `kube_apiserver_extra_args`
      default: [secrets]
    kube_encryption_algorithm:
      asks: another way to encrypt Secrets
      fix: 'remove it to have secretbox, or deliver a file of your own as `encryption-provider-config` in `kube_apiserver_extra_args`'
      default: secretbox
    cert_management: {asks: certificates of your own making, fix: remove it; provision makes the authorities and certificates, default: script}
    flannel_vxlan_port: {asks: another port for VXLAN, default: 8472}
    flannel_vxlan_vni: {asks: another VXLAN id, default: 1}
    flannel_interface_regexp: {asks: a pattern for flannel's interface, fix: 'name the interface in `flannel_interface`, or its address in `ip`'}
    kubeadm_patches:
      asks: patches to kubeadm's pods
      fix: 'give the same settings in `kube_apiserver_extra_args` and its like, or in `kubelet_config`'
      default: []
    A network of your own:
      only: []
      asks: a network plugin of your own
      fix: 'set `kube_network_plugin` to none, and list its YAML under `manifests`'
      names: {
        custom_cni_manifests: [], custom_cni_chart_release_name: ~}

Not delivered, and a warning:
  intro: >-
    One warning, `setting-ignored`, lists those of these that ask for something. It also lists every variable that has
    no row and starts as Kubespray's do.
  rows:
    enable_nodelocaldns: {only: [false], asks: a node-local DNS cache, fix: pods ask CoreDNS itself, warns: true, default: true}
    deploy_coredns: {default: true, asks: a cluster without CoreDNS, fix: "remove it; CoreDNS is always installed", warns: true}
    Older names for registries:
      asks: registries, in a form that Kubespray has dropped
      fix: list them in `containerd_registries_mirrors`
      warns: true
      names: {containerd_registries: ~, containerd_insecure_registries: ~}
    Clients:
      only: [false]
      asks: a client program
      fix: 'install it yourself, where you want to use it'
      warns: true
      names: {
        helm_enabled: false, kubectl_localhost: false, krew_enabled: ~}
    Other add-ons:
      only: [false]
      asks: an add-on
      fix: list its YAML under `manifests`
      warns: true
      names: {
        argocd_enabled: false, cert_manager_enabled: false,
        csi_snapshot_controller_enabled: false, dashboard_enabled: ~,
        node_feature_discovery_enabled: false, registry_enabled: false, deploy_netchecker: false,
        scheduler_plugins_enabled: false, prometheus_operator_crds_enabled: false, persistent_volumes_enabled: false}
    external_cloud_provider: {only: [manual], asks: a cloud's controller manager, fix: list its YAML under `manifests`, warns: true}
    nvidia_accelerator_enabled:
      asks: GPU drivers and their plugin
      fix: 'install the drivers yourself, and name their runtime in `containerd_additional_runtimes`'
      warns: true
      default: false
    Other runtimes:
      only: [false]
      asks: another program in place of runc
      fix: 'install it yourself, and name it in `containerd_additional_runtimes`'
      warns: true
      names: {
        crun_enabled: false, youki_enabled: false}
    The clock:
      only: [false]
      asks: a time service
      fix: install chrony yourself; preflight compares the hosts' clocks
      warns: true
      names: {
        ntp_enabled: false, ntp_force_sync_immediately: false}
    ntp_timezone: {asks: a time zone, fix: 'set it with timedatectl, in a stage of your playbook', warns: true}
    The host's packages:
      only: [false]
      asks: a change to the host's packages
      fix: 'make it with `provision exec`, or `provision reboot --run`'
      warns: true
      names: {
        epel_enabled: false, system_upgrade: false}
    The host's resolver:
      only: []
      asks: a change to the host's resolver
      fix: make it on the hosts; `upstream_dns_servers` serves pods
      warns: true
      names: {
        nameservers: [], dns_timeout: ~, dns_attempts: ~}
    disable_host_nameservers:
      asks: a change to the host's resolver
      fix: 'set `upstream_dns_servers`, which pods then use alone'
      warns: true
      default: false
    additional_sysctl: {asks: kernel settings, fix: write them in a stage of your playbook, warns: true, default: []}
    kube_token_auth: {asks: static tokens, fix: deliver a file as `token-auth-file` in `kube_apiserver_extra_args`, warns: true, default: false}
    etcd for events:
      only: [false]
      asks: a second etcd for events
      fix: events are kept in the one etcd
      warns: true
      names: {
        etcd_events_cluster_enabled: false, etcd_events_cluster_setup: false}
    etcd_metrics_service_labels:
      asks: a Service for etcd's metrics
      fix: list one under `manifests`; `etcd_metrics_port` opens the port
      warns: true
    audit_log_hostpath:
      asks: a folder to mount into the apiserver's pod
      fix: put the file's whole path on the host into `audit_log_path`
      warns: true
    kube_override_hostname:
      asks: another name for the node
      fix: 'rename the host in the inventory, and put its address into `ansible_host`'
      warns: true
    kubelet_fail_swap_on: {only: [false], asks: a host without swap, fix: turn it off yourself; no pod uses it, warns: true, default: true}
    kubelet_authorization_mode_webhook:
      asks: a kubelet that lets anyone do anything
      fix: 'set `authorization.mode` in `kubelet_config`, if you mean it'
      warns: true
      default: true
    kubelet_enforce_node_allocatable:
      only: ['""', pods]
      asks: limits on the daemons' own cgroups
      fix: 'set `enforceNodeAllocatable` in `kubelet_config`, with cgroups that you have made'
      warns: true
    kubelet_cgroup_driver: {only: [systemd], asks: another cgroup driver, fix: it follows the init system, warns: true}
    kubelet_systemd_wants_dependencies: {asks: units that start with the kubelet, fix: enable them yourself, warns: true, default: []}
    eviction_hard_control_plane:
      asks: other thresholds on the control plane
      fix: set `eviction_hard` for the group kube_control_plane
      warns: true
      default: {}
    containerd_state_dir:
      asks: another folder for containerd's sockets
      fix: /run/containerd holds nothing that lasts
      warns: true
      default: /run/containerd
    Base specifications:
      only: []
      asks: changes to runc's base specification
      fix: 'put your file on the hosts, and name it as `base_runtime_spec` in `containerd_config`'
      warns: true
      names: {
        containerd_runc_runtime: ~, containerd_base_runtime_specs: ~, containerd_base_runtime_spec_rlimit_nofile: 65535}
    flannel_vxlan_direct_routing:
      asks: routes in place of VXLAN within a subnet
      fix: 'use `flannel_backend_type: host-gw` if all nodes share one'
      warns: true
      default: false
    https_proxy_cert_file: {asks: a proxy's CA, fix: 'add it to the hosts'' trusted CAs, and name it in SSL_CERT_FILE on your machine', warns: true}
    download_validate_certs:
      asks: downloads from a server that is not verified
      fix: name that server's CA in SSL_CERT_FILE
      warns: true
      default: true
    k8s_image_pull_policy:
      asks: another pull policy for the cluster's pods
      fix: their images are delivered over SSH
      warns: true
      default: IfNotPresent
    kube_asymmetric_encryption_algorithm: {asks: another kind of key, fix: the kind is fixed, warns: true, default: RSA-2048}
    deploy_container_engine:
      only: [true]
      asks: a runtime that you installed yourself
      fix: stop yours; provision runs its own containerd
      warns: true
    Pauses in an upgrade:
      only: [false]
      asks: a pause between nodes
      fix: 'upgrade some at a time, with `--limit`'
      warns: true
      names: {
        upgrade_node_confirm: false, upgrade_node_pause_seconds: 0, upgrade_node_post_upgrade_confirm: false,
        upgrade_node_post_upgrade_pause_seconds: 0}
    ansible_ssh_executable:
      only: [ssh, /usr/bin/ssh]
      asks: another ssh program
      fix: put what it adds into ssh_config; provision speaks SSH itself
      warns: true
    ansible_become_exe:
      only: [sudo, /usr/bin/sudo]
      asks: another program in place of sudo
      fix: put it first on the PATH under the name sudo
      warns: true

Without effect:
  intro: >-
    These are silent at any value.
  rows:
    How etcd is deployed:
      ignored: 'etcd is always a service of the host, and provision works out its addresses and files.'
      names: {
        etcd_deployment_type: host, etcd_kubeadm_enabled: ~, etcd_memory_limit: ~, etcd_access_addresses: ~,
        etcd_client_url: ~, kube_etcd_cacert_file: ca.pem, kube_etcd_cert_file: ~, kube_etcd_key_file: ~}
    Renewal:
      ignored: 'A daemon''s certificate lasts as long as its CA, so none runs out unattended.'
      names: {
        auto_renew_certificates: false, auto_renew_certificates_systemd_calendar: 'Mon *-*-1,2,3,4,5,6,7 03:00:00',
        kubelet_rotate_certificates: true, kubeadm_upgrade_auto_cert_renewal: true}
    The kubelet's certificate:
      ignored: 'Every kubelet serves a certificate of the cluster''s CA, which the apiserver verifies.'
      names: {
        kubelet_rotate_server_certificates: false, kubelet_csr_approver_enabled: ~, kubelet_csr_approver_values: {}}
    Encryption: {ignored: Secrets are always encrypted., names: {kube_encrypt_secret_data: false}}
    Anonymous rights: {ignored: kubeadm's binding for anonymous users is never made., names: {remove_anonymous_access: false}}
    The admission file:
      ignored: The file is delivered whenever a plugin has settings.
      names: {
        kube_apiserver_admission_control_config_file: false, kube_apiserver_admission_plugins_needs_configuration: ~}
    The kubeconfig:
      ignored: 'The admin kubeconfig is always fetched, with a context for each way in.'
      names: {
        kubeconfig_localhost: false, kubeconfig_localhost_ansible_host: false}
    Folders and owners:
      ignored: 'provision has its own places for these files, and they are root''s.'
      names: {
        kube_config_dir: /etc/kubernetes, kube_script_dir: ~, kube_manifest_dir: ~, kube_cert_dir: ~, kube_token_dir: ~,
        kubelet_config_dir: ~, default_kubelet_config_dir: ~, credentials_dir: ~, local_release_dir: /tmp/releases,
        sysctl_file_path: /etc/sysctl.d/99-sysctl.conf, audit_policy_file: ~, audit_webhook_config_file: ~,
        kube_owner: kube, kube_cert_group: kube-cert}
    Volumes of the control plane:
      ignored: 'The daemons run on the host, and see its files where they are.'
      names: {
        apiserver_extra_volumes: {}, controller_manager_extra_volumes: {}, scheduler_extra_volumes: {}}
    Daemons' cgroups:
      ignored: Each daemon stays in its service's cgroup.
      names: {
        kubelet_runtime_cgroups: ~, kubelet_kubelet_cgroups: ~, kubelet_runtime_cgroups_cgroupfs: ~,
        kubelet_kubelet_cgroups_cgroupfs: /system.slice/kubelet.service,
        kube_reserved_cgroups_for_service_slice: kube.slice, kube_reserved_cgroups: ~,
        system_reserved_cgroups_for_service_slice: system.slice, system_reserved_cgroups: ~}
    kubeadm:
      ignored: kubeadm is not used.
      names: {
        kubeadm_download_url: ~, kubeadm_certificate_key: ~, kubeadm_patches_dir: ~, kubeadm_feature_gates: [],
        upgrade_cluster_setup: false, kubeadm_ignore_preflight_errors: []}
    The nodes' own balancer:
      ignored: 'With several apiservers and no `loadbalancer_apiserver`, each worker runs HAProxy on loopback.'
      names: {
        loadbalancer_apiserver_localhost: ~, loadbalancer_apiserver_type: nginx, loadbalancer_apiserver_port: 6443,
        loadbalancer_apiserver_healthcheck_port: 8081, nginx_image_repo: ~, loadbalancer_apiserver_pod_name: ~}
    Derived addresses:
      ignored: They follow from the two ranges.
      names: {
        kube_apiserver_ip: ~, kube_service_subnets: ~, kube_pods_subnets: ~, skydns_server_secondary: ~,
        manual_dns_server: ~}
    IPv6 ranges:
      ignored: They count only with `ipv6_stack`.
      names: {
        kube_service_addresses_ipv6: 'fd85:ee78:d8a6:8607::1000/116',
        kube_pods_subnet_ipv6: 'fd85:ee78:d8a6:8607::1:0000/112', kube_network_node_prefix_ipv6: 120, ip6: ~,
        access_ip6: ~}
    Hosts' names and resolvers:
      ignored: A host's name and resolver are left as they are. Pods get theirs from the kubelet.
      names: {
        resolvconf_mode: host_resolvconf, ndots: 2, remove_default_searchdomains: false, override_system_hostname: true}
    The node-local cache:
      ignored: They count only with `enable_nodelocaldns`.
      names: {
        enable_nodelocaldns_secondary: false, nodelocaldns_ip: 169.254.25.10, nodelocaldns_health_port: 9254,
        nodelocaldns_second_health_port: 9256, nodelocaldns_bind_metrics_host_ip: false,
        nodelocaldns_secondary_skew_seconds: 5}
    Kubespray's run:
      ignored: 'They steer Ansible''s tasks. Here preflight checks the hosts, and `--skip-check` waives a finding.'
      names: {
        retry_stagger: 5, unsafe_show_logs: ~, ignore_assert_errors: false, allow_unsupported_distribution_setup: false,
        ping_access_ip: true, sysctl_ignore_unknown_keys: false, system_upgrade_reboot: on-upgrade,
        no_proxy_exclude_workers: false, skip_http_proxy_on_os_packages: false}
    Downloads:
      ignored: 'Your machine downloads each file once, caches it and sends it on.'
      names: {
        download_container: true, containerd_static_binary: false, skip_downloads: false, download_run_once: false,
        download_always_pull: false, download_localhost: false, download_cache_dir: /tmp/kubespray_cache,
        download_force_cache: false, download_keep_remote_cache: false, image_command_tool: ~,
        image_command_tool_on_localhost: ~}
    Parts of other variables:
      ignored: Only other variables use them.
      names: {
        registry_host: ~, yum_repo: ~, debian_repo: ~, ubuntu_repo: ~}
    Programs that are not installed:
      ignored: provision installs none of these programs.
      names: {
        calicoctl_download_url: ~, calico_crds_download_url: ~, ciliumcli_download_url: ~,
        crun_download_url: ~, kata_containers_download_url: ~, cri_dockerd_download_url: ~,
        crio_download_base: ~, crio_download_crio: ~, crio_download_url: ~, skopeo_download_url: ~,
        nerdctl_download_url: ~, gvisor_runsc_download_url: ~, gvisor_containerd_shim_runsc_download_url: ~}
    Distributions' packages:
      ignored: The host's repositories and updates are left as they are.
      names: {
        rh_subscription_username: ~, rh_subscription_password: ~, rh_subscription_org_id: ~,
        rh_subscription_activation_key: ~, rh_subscription_usage: ~, rh_subscription_role: ~, rh_subscription_sla: ~,
        coreos_auto_upgrade: ~, rhel_enable_repos: true, containerd_fedora_repo_base_url: ~,
        containerd_fedora_repo_gpgkey: ~, containerd_debian_repo_base_url: ~, containerd_debian_repo_gpgkey: ~,
        containerd_debian_repo_repokey: ~, containerd_ubuntu_repo_base_url: ~, containerd_ubuntu_repo_gpgkey: ~,
        containerd_ubuntu_repo_repokey: ~, coreos_locksmithd_disable: false, centos_fastestmirror_enabled: false}
    Docker and CRI-O:
      ignored: They count only with another `container_manager`.
      names: {
        crio_insecure_registries: [], crio_registry_auth: [], docker_storage_options: ~,
        docker_container_storage_setup: false, docker_container_storage_setup_devs: ~, docker_cgroup_driver: systemd,
        docker_dns_servers_strict: false, docker_daemon_graph: /var/lib/docker, docker_iptables_enabled: 'false',
        docker_log_opts: --log-opt max-size=50m --log-opt max-file=5, docker_bin_dir: /usr/bin, docker_rpm_keepcache: 1,
        docker_insecure_registries: [], docker_registry_mirrors: [], docker_mount_flags: ~, docker_options: ~,
        docker_rh_repo_base_url: ~, docker_rh_repo_gpgkey: ~, docker_fedora_repo_base_url: ~,
        docker_fedora_repo_gpgkey: ~, docker_debian_repo_base_url: ~, docker_debian_repo_gpgkey: ~,
        docker_ubuntu_repo_base_url: ~, docker_ubuntu_repo_gpgkey: ~, crio_registries: [], crio_runtimes: ~,
        crio_remap_enable: false, crio_default_capabilities: ~, docker_repo_key_keyring: ~, docker_dns_options: ~,
        docker_version: '28.3', docker_containerd_version: 1.6.32, docker_plugins: [], crio_criu_support_enabled: false}
    Kata:
      ignored: They count only with `kata_containers_enabled`.
      names: {
        kata_containers_qemu_overhead: ~, kata_containers_qemu_overhead_fixed_cpu: ~,
        kata_containers_qemu_overhead_fixed_memory: ~, kata_containers_version: ~, kata_containers_qemu_debug: 'false'}
    The time service:
      ignored: They count only with `ntp_enabled`.
      names: {
        ntp_manage_config: false, ntp_servers: ~, ntp_tinker_panic: false, ntp_package: ~}
    GPU drivers:
      ignored: They count only with `nvidia_accelerator_enabled`.
      names: {
        nvidia_gpu_nodes: [], nvidia_driver_version: '390.87', nvidia_gpu_flavor: tesla,
        nvidia_driver_install_centos_container: 'atzedevries/nvidia-centos-driver-installer:2',
        nvidia_driver_install_ubuntu_container: ~, nvidia_gpu_device_plugin_container: ~}
    Clouds:
      ignored: They count only with that cloud's controller manager or storage driver.
      names: {
        aws_ebs_csi_enable_volume_scheduling: true, aws_ebs_csi_enable_volume_snapshot: false,
        aws_ebs_csi_enable_volume_resizing: false, aws_ebs_csi_controller_replicas: 1,
        aws_ebs_csi_plugin_image_tag: latest, aws_ebs_csi_extra_volume_tags: ~, azure_cloud: ~, azure_tenant_id: ~,
        azure_subscription_id: ~, azure_aad_client_id: ~, azure_aad_client_secret: ~, azure_resource_group: ~,
        azure_location: ~, azure_subnet_name: ~, azure_security_group_name: ~, azure_security_group_resource_group: ~,
        azure_vnet_name: ~, azure_vnet_resource_group: ~, azure_route_table_name: ~,
        azure_route_table_resource_group: ~, azure_vmtype: ~, azure_csi_tenant_id: ~, azure_csi_subscription_id: ~,
        azure_csi_aad_client_id: ~, azure_csi_aad_client_secret: ~, azure_csi_location: ~, azure_csi_resource_group: ~,
        azure_csi_vnet_name: ~, azure_csi_vnet_resource_group: ~, azure_csi_subnet_name: ~,
        azure_csi_security_group_name: ~, azure_csi_use_instance_metadata: true, azure_csi_tags: ~,
        azure_csi_controller_replicas: 2, azure_csi_plugin_image_tag: latest, gcp_pd_csi_sa_cred_file: ~,
        gcp_pd_csi_controller_replicas: 1, gcp_pd_csi_driver_image_tag: v0.7.0-gke.0, external_hcloud_cloud: ~,
        external_huaweicloud_lbaas_subnet_id: ~, external_huaweicloud_lbaas_network_id: ~,
        external_huaweicloud_auth_url: ~, external_huaweicloud_access_key: ~, external_huaweicloud_secret_key: ~,
        external_huaweicloud_region: ~, external_huaweicloud_project_id: ~, external_huaweicloud_cloud: ~,
        external_huawei_cloud_controller_image_repo: ~, external_huawei_cloud_controller_image_tag: v0.26.8,
        external_oracle_auth_region: ~, external_oracle_auth_tenancy: ~, external_oracle_auth_user: ~,
        external_oracle_auth_key: ~, external_oracle_auth_passphrase: ~, external_oracle_auth_fingerprint: ~,
        external_oracle_auth_use_instance_principals: false, external_oracle_compartment: ~, external_oracle_vcn: ~,
        external_oracle_load_balancer_subnet1: ~, external_oracle_load_balancer_subnet2: ~,
        external_oracle_load_balancer_security_list_management_mode: All,
        external_oracle_load_balancer_security_lists: {}, external_oracle_ratelimiter_qps_read: 20.0,
        external_oracle_ratelimiter_bucket_read: 5, external_oracle_ratelimiter_qps_write: 20.0,
        external_oracle_ratelimiter_bucket_write: 5, external_oracle_cloud_controller_image_repo: ~,
        external_oracle_cloud_controller_image_tag: v1.29.0, oci_private_key: ~, oci_region_id: ~, oci_tenancy_id: ~,
        oci_user_id: ~, oci_user_fingerprint: ~, oci_compartment_id: ~, oci_vnc_id: ~, oci_subnet1_id: ~,
        oci_subnet2_id: ~, oci_security_list_management: ~, oci_security_lists: ~, oci_use_instance_principals: ~,
        oci_rate_limit: ~, oci_cloud_controller_pull_source: ~, oci_cloud_controller_pull_secret: ~,
        openstack_blockstorage_ignore_volume_az: ~, openstack_lbaas_enabled: false, openstack_lbaas_subnet_id: ~,
        openstack_lbaas_floating_network_id: ~, openstack_lbaas_use_octavia: ~, openstack_lbaas_method: ~,
        openstack_lbaas_provider: ~, openstack_lbaas_create_monitor: 'yes', openstack_lbaas_monitor_delay: 1m,
        openstack_lbaas_monitor_timeout: 30s, openstack_lbaas_monitor_max_retries: '3',
        external_openstack_lbaas_enabled: true, external_openstack_lbaas_floating_network_id: ~,
        external_openstack_lbaas_floating_subnet_id: ~, external_openstack_lbaas_method: ~,
        external_openstack_lbaas_provider: ~, external_openstack_lbaas_subnet_id: ~,
        external_openstack_lbaas_network_id: ~, external_openstack_lbaas_manage_security_groups: ~,
        external_openstack_lbaas_create_monitor: ~, external_openstack_lbaas_monitor_delay: ~,
        external_openstack_lbaas_monitor_max_retries: ~, external_openstack_lbaas_monitor_timeout: ~,
        external_openstack_lbaas_internal_lb: ~, external_openstack_network_ipv6_disabled: false,
        external_openstack_network_internal_networks: [], external_openstack_network_public_networks: [],
        external_openstack_metadata_search_order: ~, external_openstack_application_credential_name: ~,
        external_openstack_application_credential_id: ~, external_openstack_application_credential_secret: ~,
        cinder_csi_attacher_image_tag: v4.4.2, cinder_csi_provisioner_image_tag: v3.6.2,
        cinder_csi_snapshotter_image_tag: v6.3.2, cinder_csi_resizer_image_tag: v1.9.2,
        cinder_csi_livenessprobe_image_tag: v2.11.0, cinder_csi_controller_replicas: 1, storage_classes: ~,
        upcloud_csi_controller_replicas: 1, upcloud_csi_provisioner_image_tag: v3.1.0,
        upcloud_csi_attacher_image_tag: v3.4.0, upcloud_csi_resizer_image_tag: v1.4.0,
        upcloud_csi_plugin_image_tag: v1.1.0, upcloud_csi_node_image_tag: v2.5.0, upcloud_tolerations: [],
        external_vsphere_vcenter_ip: ~, external_vsphere_vcenter_port: '443', external_vsphere_insecure: 'true',
        external_vsphere_user: ~, external_vsphere_password: ~, external_vsphere_datacenter: ~,
        external_vsphere_kubernetes_cluster_id: kubernetes-cluster-id, vsphere_csi_controller_replicas: 1,
        volume_cross_zone_attachment: false, cinder_csi_ignore_volume_az: ~}
    Settings of other add-ons:
      ignored: They count only with their add-on's switch.
      names: {
        registry_namespace: kube-system, registry_storage_class: ~, registry_disk_size: 10Gi,
        local_volume_provisioner_namespace: kube-system, local_volume_provisioner_nodelabels: [],
        local_volume_provisioner_storage_classes: ~, local_volume_provisioner_tolerations: [],
        snapshot_controller_namespace: kube-system, alb_ingress_aws_region: us-east-1, alb_ingress_restrict_scheme: ~,
        alb_ingress_aws_debug: 'false', cert_manager_namespace: cert-manager, cert_manager_tolerations: [],
        cert_manager_affinity: {}, cert_manager_nodeselector: {}, cert_manager_trusted_internal_ca: ~,
        cert_manager_leader_election_namespace: kube-system, cert_manager_dns_policy: ClusterFirst,
        cert_manager_dns_config: {}, cert_manager_controller_extra_args: [], argocd_namespace: argocd,
        argocd_admin_password: ~, node_feature_discovery_gc_sa_name: node-feature-discovery-gc,
        node_feature_discovery_gc_sa_create: true,
        node_feature_discovery_worker_sa_name: node-feature-discovery-worker,
        node_feature_discovery_worker_sa_create: true, node_feature_discovery_master_config: ~,
        scheduler_plugins_enabled_plugins: ~, scheduler_plugins_disabled_plugins: [PrioritySort],
        scheduler_plugins_plugin_config: [{args: {permitWaitingTimeSeconds: 10}, name: Coscheduling}]}
    Other networks:
      ignored: They count only with their network plugin.
      names: {
        custom_cni_chart_namespace: kube-system, custom_cni_chart_repository_name: ~,
        custom_cni_chart_repository_url: ~, custom_cni_chart_ref: ~, custom_cni_chart_version: ~,
        custom_cni_chart_values: {}, kube_ovn_network_type: geneve, kube_ovn_tunnel_type: geneve, kube_ovn_iface: ~,
        kube_ovn_mtu: ~, kube_ovn_hw_offload: false, kube_ovn_traffic_mirror: false, kube_ovn_pool_cidr_ipv6: ~,
        kube_ovn_default_interface_name: ~, kube_ovn_external_address: ~, kube_ovn_external_address_ipv6: ~,
        kube_ovn_external_dns: ~, kube_ovn_default_gateway: ~, kube_ovn_default_gateway_check: true,
        kube_ovn_default_logical_gateway: false, kube_ovn_default_exclude_ips: ~,
        kube_ovn_node_switch_cidr: 100.64.0.0/16, kube_ovn_node_switch_cidr_ipv6: 'fd00:100:64::/64',
        kube_ovn_default_vlan_id: 100, kube_ovn_vlan_name: product, kube_ovn_pod_nic_type: veth_pair,
        kube_ovn_enable_lb: true, kube_ovn_enable_np: true, kube_ovn_enable_external_vpc: true,
        kube_ovn_encap_checksum: true, kube_ovn_enable_ssl: false, kube_ovn_dpdk_enabled: false,
        kube_ovn_ic_enable: false, kube_ovn_ic_autoroute: true, kube_ovn_ic_dbhost: 127.0.0.1,
        kube_ovn_ic_zone: kubernetes, kube_router_run_router: true, kube_router_run_firewall: true,
        kube_router_run_service_proxy: false, kube_router_advertise_cluster_ip: false,
        kube_router_advertise_external_ip: false, kube_router_advertise_loadbalancer_ip: false,
        kube_router_bgp_graceful_restart: true, kube_router_enable_dsr: false, kube_router_extra_args: [],
        kube_router_cluster_asn: ~, kube_router_peer_router_asns: ~, kube_router_peer_router_ips: ~,
        kube_router_peer_router_ports: ~, kube_router_support_hairpin_mode: false,
        kube_router_dns_policy: ClusterFirstWithHostNet, kube_router_annotations_master: [],
        kube_router_annotations_node: [], kube_router_annotations_all: [], kube_router_enable_metrics: false,
        kube_router_metrics_path: /metrics, kube_router_metrics_port: 9255, macvlan_interface: eth0,
        enable_nat_default_gateway: true, multus_namespace_isolation: false}
