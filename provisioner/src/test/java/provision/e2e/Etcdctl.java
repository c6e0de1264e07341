package provision.e2e;

import java.util.List;
import java.util.stream.Collectors;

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

    /** Makes this host's member the leader. */
    void lead(List<LabHost> members) {
        String id = run("member list")
                .lines()
                .filter(line -> line.contains(", " + host.name() + ", "))
                .findFirst()
                .orElseThrow()
                .split(",", 2)[0];
        String endpoints =
                members.stream().map(member -> member.address() + ":2379").collect(Collectors.joining(","));
        Await.until(host.name() + " leads", () -> run("--endpoints " + endpoints + " move-leader " + id));
    }
}
