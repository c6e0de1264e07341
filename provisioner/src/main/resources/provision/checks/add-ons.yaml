title: Add-ons and charts
checks:
  - id: workload-not-ready
    summary: A Deployment, DaemonSet, StatefulSet, Job, Pod or APIService of an add-on, a chart or a manifest does not run.
    cause: The finding has the state of its pods and their last warning, such as an image that cannot be pulled, a crash or a lack of room.
    fix: Fix what that names, in the inventory line or the file that the finding points to, and run `up` again.
  - id: add-on-broken
    summary: An add-on runs, and does not do its work when `verify` tries it.
    cause: A policy let a denied connection through, a node has no metrics, a claim is not bound, or a request is not routed.
    fix: Read the log that the finding names.
  - id: add-on-unproven
    summary: '`verify` could not try an add-on, because of how it is set up.'
    cause: No pool has an address to spare, Traefik redirects plain HTTP, or a policy of yours admits all traffic in kube-system.
    fix: None is needed. Try it with a workload of your own.
  - id: add-on-postponed
    summary: An add-on or a chart was not installed, changed or removed in a run with `--limit`.
    cause: The nodes outside the limit would lack its images, or keep its rules.
    fix: Run `up` without `--limit`.
  - id: policy-unenforced
    summary: NetworkPolicies have no effect in this cluster.
    cause: flannel and `routes` enforce none, and the enforcer is off. It stays off on a cluster that has run without it, and where `artifacts_dir` lacks its image.
    fix: "Read the policies, since they take effect at once. Then set `enable_network_policy: true`, and run `up`."
  - id: objects-kept
    summary: Namespaces, CustomResourceDefinitions, claims or volumes are no longer described, and stay in the cluster.
    cause: Deleting them would take data or other objects with them, so they are never pruned.
    fix: Once nothing needs them, remove them with `kubectl delete`.
  - id: removal-misspelt
    summary: An add-on, the charts or the manifests would be removed, and the inventory has a name that looks like their variable.
    cause: A slip in the name leaves the variable unset, which switches the thing off.
    fix: Correct the name. If the removal is meant, also set the right variable, to false or to an empty list.
  - id: chart-invalid
    summary: Helm cannot turn a chart and its values into objects.
    cause: A value breaks the chart's schema or a template, the folder is no chart or lacks its dependencies, or the chart is not for this Kubernetes.
    fix: Correct what Helm names. `helm template` shows the same on your machine.
    unwaivable: always
  - id: objects-refused
    summary: In a dry run, the API refuses an object of a chart, an add-on or a manifest.
    cause: A value has the wrong type or form, the chart is for another Kubernetes, or a field would change that cannot.
    fix: Correct the value behind the field that the finding names. If the field cannot change, delete the object first.
  - id: chart-value
    summary: A chart is given a value that it does not list, and that looks like one that it does.
    cause: Helm passes over a misspelt value.
    fix: Correct the spelling.
  - id: chart-unavailable
    summary: Helm cannot pull a chart.
    cause: The repository does not answer, wants a login, or has no chart of that name and version.
    fix: Correct the entry, or put the chart's archive into `artifacts_dir` under the name that the finding gives.
    unwaivable: always
  - id: chart-images
    summary: Some images of a chart are not delivered, so the nodes pull them.
    cause: They are named by a digest or as `latest`, `artifacts_dir` lacks them, or your machine could not download them.
    fix: None, if the nodes reach the registry. Otherwise give each a fixed tag, and have it in `artifacts_dir` or the bundle.
  - id: address-pool
    summary: An address pool of MetalLB would not work, or would do harm.
    cause: A range is malformed, holds an address of a host, the router or another range, or is announced nowhere.
    fix: Give it free addresses of the nodes' network, and list it under `layer2` or a peer.
  - id: floating-address
    summary: '`kube_vip_address` cannot be used, or several hosts hold it.'
    cause: It is in use or outside the control plane's subnet, or VRRP does not pass between the hosts.
    fix: Choose a free address in that subnet, and let IP protocol 112 pass. Most clouds carry none, and need `loadbalancer_apiserver`.
