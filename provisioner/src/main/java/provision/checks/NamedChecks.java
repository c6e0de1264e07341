package provision.checks;

import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import provision.cluster.Role;
import provision.components.controlplane.ApiHealth;
import provision.components.etcd.EtcdHealth;
import provision.components.node.NodeHealth;
import provision.diagnostic.Finding;
import provision.diagnostic.Severity;
import provision.plan.Check;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Site;

/** The checks that a playbook can ask for by id: those that one host's answers decide. */
public final class NamedChecks {
    private static final Map<String, BiFunction<Site, Machine, Optional<Expectation>>> BY_ID = table();

    private NamedChecks() {}

    public static Set<String> ids() {
        return Collections.unmodifiableSet(BY_ID.keySet());
    }

    /** Empty on a host that the check does not concern. */
    public static Optional<Expectation> on(String id, Site site, Machine host) {
        return Objects.requireNonNull(BY_ID.get(id), id).apply(site, host);
    }

    private static Map<String, BiFunction<Site, Machine, Optional<Expectation>>> table() {
        Map<String, BiFunction<Site, Machine, Optional<Expectation>>> table = new TreeMap<>();
        Map<Check, String> preflight = Map.of(
                new HostCapacity(), "host-cpu host-memory",
                new HostCgroups(), "cgroup-controllers cgroup-mode swap-refused",
                new HostDiskSpeed(), "etcd-disk-slow",
                new HostKernel(), "kernel-module kernel-old",
                new HostStorage(), "disk-inodes disk-space folder-file-system folder-noexec folder-read-only",
                new HostSysctls(), "sysctl-overridden sysctl-read-only",
                new HostTools(), "tool-missing",
                new IptablesBackEnds(), "iptables-mixed");
        preflight.forEach((check, ids) -> Arrays.stream(ids.split(" "))
                .forEach(id -> table.put(id, (site, host) -> Optional.of(insisting(id, check, site, host)))));
        table.put("etcd-members", (site, host) -> when(host.is(Role.ETCD), () -> EtcdHealth.members(site, host)));
        table.put(
                "apiserver-endpoints",
                (site, host) -> when(host.is(Role.CONTROL_PLANE), () -> ApiHealth.listedInService(site, host)));
        table.put(
                "certificate-names",
                (site, host) -> when(host.is(Role.CONTROL_PLANE), () -> ApiHealth.servesItsNames(site, host)));
        table.put("node-not-ready", (site, host) -> when(host.node().runsPods(), () -> NodeHealth.ready(site, host)));
        table.put("pod-not-running", (site, host) -> Optional.of(PodHealth.dns()));
        return table;
    }

    private static Optional<Expectation> when(boolean concerned, Supplier<Expectation> check) {
        return concerned ? Optional.of(check.get()) : Optional.empty();
    }

    /** Asked for by name, a check must pass: what preflight would only warn of, or could not see, stops the stage. */
    private static Expectation insisting(String id, Check check, Site site, Machine host) {
        return Expectation.of(
                "the check " + id,
                check.probes(site, host),
                seen -> check.judge(site, host, seen).stream()
                        .filter(finding -> finding.severity() == Severity.UNKNOWN
                                || (finding.id().equals(id) && finding.severity() != Severity.INFO))
                        .map(finding -> Finding.of(id, Severity.ERROR, finding.message())
                                .seen(finding.evidence())
                                .fix(finding.fix()))
                        .toList());
    }
}
