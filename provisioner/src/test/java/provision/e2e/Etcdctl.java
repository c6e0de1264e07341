package provision.e2e;

/** Stock etcdctl, on a member's own host. */
record Etcdctl(LabHost host) {
    private static final String PKI = "/etc/kubernetes/pki/etcd";

    String run(String arguments) {
        return attemptAnonymously("--cert %1$s/client.crt --key %1$s/client.key %2$s".formatted(PKI, arguments))
                .output();
    }

    Completed attemptAnonymously(String arguments) {
        return host.attempt(
                "etcdctl --endpoints https://%s:2379 --cacert %s/ca.crt %s".formatted(host.address(), PKI, arguments));
    }
}
