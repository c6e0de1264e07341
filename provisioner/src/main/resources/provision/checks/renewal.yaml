title: Certificates and evidence
checks:
  - id: certificates-none
    summary: A host or a cluster has no certificates
    cause: "`up` has not run on it, or it was reset."
    fix: Run `up`.
  - id: renewal-names
    summary: New certificates would not bear the names that a host's daemons go by
    cause: The host's address or name, the Service range or the DNS domain is not in the inventory as the cluster has it.
    fix: Put the inventory back as the cluster has it.
  - id: renewal-restart-put-off
    summary: A daemon has a new certificate and was not restarted
    cause: Other members are down, so the restart would have lost etcd's quorum or the last apiserver. Both load a new certificate as they run.
    fix: Bring the other hosts back, and run `up`.
  - id: certificate-not-served
    summary: A daemon is not seen to serve its new certificate
    cause: Its definition or an override names another file, another program answers on its port, or the control plane cannot reach the kubelet.
    fix: Remove the override or end the other program, and renew again.
  - id: support-bundle-file
    summary: The support bundle cannot be written
    cause: The file exists already, or its folder is missing, full or not yours.
    fix: Name another file.
    unwaivable: always
