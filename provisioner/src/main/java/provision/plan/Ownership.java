package provision.plan;

import java.time.Clock;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.cluster.Node;
import provision.cluster.Role;
import provision.diagnostic.Finding;
import provision.host.FileState;
import provision.host.HostRecord;
import provision.host.Observations;
import provision.host.Probe;
import provision.kube.Layout;

/**
 * Which cluster the hosts belong to. New secrets are made only when no host shows a sign of having relied on old
 * ones: the {@code certs} stage stores them on a control-plane host before it issues anything.
 */
public record Ownership(String clusterId, Trust trust, List<Finding> findings) {
    private static final List<String> SIGNS = List.of(
            Layout.certificate("apiserver"),
            Layout.certificate("kubelet"),
            Layout.certificate("etcd/server"),
            Layout.kubeconfig("kubelet"));

    public static List<Probe<?>> probes(Node node) {
        List<Probe<?>> probes = new ArrayList<>();
        signs(node).forEach(path -> probes.add(Probe.exists(path)));
        if (node.is(Role.CONTROL_PLANE)) {
            Trust.paths().forEach(path -> probes.add(FileState.withContent(path)));
        }
        return probes;
    }

    private static List<String> signs(Node node) {
        return node.is(Role.ETCD)
                ? Stream.concat(SIGNS.stream(), Stream.of(node.etcdDataDir() + "/member"))
                        .toList()
                : SIGNS;
    }

    /**
     * Judges the reached hosts.
     *
     * @param whole whether every control-plane host is among them
     */
    public static Ownership judge(
            Collection<Machine> machines, Function<Machine, Observations> seen, boolean whole, Clock clock) {
        List<Machine> recorded = machines.stream()
                .filter(machine -> machine.record().isPresent())
                .sorted(Comparator.comparing(machine -> !machine.is(Role.CONTROL_PLANE)))
                .toList();
        Map<Machine, Trust> holders = new LinkedHashMap<>();
        recorded.stream()
                .filter(machine -> machine.is(Role.CONTROL_PLANE))
                .forEach(machine -> Trust.read(seen.apply(machine)).ifPresent(trust -> holders.put(machine, trust)));
        List<Machine> relying = recorded.stream()
                .filter(machine -> relies(machine, seen.apply(machine)))
                .toList();
        Optional<Machine> reference = Stream.of(
                        relying.stream().filter(holders::containsKey), holders.keySet().stream(), recorded.stream())
                .flatMap(Function.identity())
                .findFirst();
        String id =
                reference.map(Ownership::id).orElseGet(() -> UUID.randomUUID().toString());
        Optional<Trust> held = reference.map(holders::get);

        List<Finding> findings = new ArrayList<>();
        for (Machine machine : machines) {
            if (machine.record().isEmpty()) {
                strangers(machine, seen.apply(machine)).ifPresent(findings::add);
            } else if (!id(machine).equals(id)) {
                findings.add(foreign(machine, reference.orElseThrow()));
            } else if (held.isPresent() && holders.containsKey(machine) && relying.contains(machine)) {
                List<String> differences = holders.get(machine).differences(held.get());
                if (!differences.isEmpty()) {
                    findings.add(diverged(machine, reference.orElseThrow(), differences));
                }
            }
        }
        if (held.isEmpty() && whole && !relying.isEmpty()) {
            findings.add(lost(machines, relying, seen));
        }
        if (held.isEmpty() && !whole) {
            findings.add(Finding.error(
                            "control-plane-unreachable",
                            "the cluster's keys may be on a control-plane host that was not reached")
                    .seen("no control-plane host that was reached holds them")
                    .fix("make the control-plane hosts reachable; new keys are never made while old ones may exist"));
        }
        return new Ownership(id, held.orElseGet(() -> Trust.create(clock)), findings);
    }

    private static String id(Machine machine) {
        return machine.record().orElseThrow().clusterId();
    }

    private static boolean relies(Machine machine, Observations seen) {
        return signs(machine.node()).stream()
                .anyMatch(path -> !seen.get(Probe.exists(path)).isAbsent());
    }

    /** Keys or data on a host that we have never touched are some other installer's. */
    private static Optional<Finding> strangers(Machine machine, Observations seen) {
        List<String> found = Stream.concat(
                        signs(machine.node()).stream()
                                .filter(path ->
                                        seen.get(Probe.exists(path)).value().isPresent()),
                        Trust.paths().stream()
                                .filter(path -> seen.get(FileState.withContent(path))
                                        .value()
                                        .isPresent()))
                .toList();
        if (found.isEmpty()) {
            return Optional.empty();
        }
        boolean data = found.stream().anyMatch(path -> path.endsWith("/member"));
        Finding finding = data
                ? Finding.error("etcd-data-foreign", "the etcd data folder holds a cluster that provision did not make")
                        .fix(
                                "point etcd_data_dir at an empty folder; or, if that cluster is finished with, stop its etcd and move these away")
                : Finding.error("cluster-foreign", "the host holds the keys of a cluster that provision did not make")
                        .fix(
                                "take the host out of the inventory; or, if that cluster is finished with, remove it with the tool that made it (kubeadm reset)");
        return Optional.of(finding.on(machine.name()).seen(String.join("\n", found)));
    }

    private static Finding foreign(Machine machine, Machine reference) {
        return Finding.error("cluster-foreign", "the host belongs to another cluster")
                .on(machine.name())
                .seen(HostRecord.PATH + " names cluster " + id(machine) + "; " + reference.name() + " is in "
                        + id(reference))
                .from(machine.node().origin(""))
                .fix(
                        "check its address in the inventory; to move it here, run `remove-node` or `reset` with its own cluster's inventory");
    }

    private static Finding diverged(Machine machine, Machine reference, List<String> differences) {
        return Finding.error("cluster-keys", "the control-plane hosts hold different keys")
                .on(machine.name())
                .seen("these differ from " + reference.name() + "'s: " + String.join(", ", differences))
                .fix(
                        "find out which copy is right, and put it on every control-plane host; provision overwrites neither");
    }

    private static Finding lost(
            Collection<Machine> machines, List<Machine> relying, Function<Machine, Observations> seen) {
        String flaws = machines.stream()
                .filter(machine -> machine.is(Role.CONTROL_PLANE))
                .map(machine -> "missing or damaged on " + machine.name() + ": "
                        + String.join(", ", Trust.flaws(seen.apply(machine))))
                .collect(Collectors.joining("\n"));
        return Finding.error(
                        "cluster-keys", "the cluster's keys are on no control-plane host, and new ones would break it")
                .seen(flaws + "\nset up with them: "
                        + relying.stream().map(Machine::name).collect(Collectors.joining(", ")))
                .fix("put " + Layout.PKI
                        + " back from a backup, or list the cluster's real control plane in kube_control_plane;"
                        + " to start anew, run `provision reset`");
    }
}
