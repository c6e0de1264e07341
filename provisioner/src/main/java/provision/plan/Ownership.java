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
 *
 * @param made whether the keys are new, and on no host yet
 */
public record Ownership(String clusterId, Trust trust, boolean made, List<Finding> findings) {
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
            probes.add(FileState.withContent(Rotation.PATH));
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
                .forEach(machine ->
                        Trust.read(Trust.on(seen.apply(machine))).ifPresent(trust -> holders.put(machine, trust)));
        List<Machine> relying = recorded.stream()
                .filter(machine -> relies(machine.node(), seen.apply(machine)))
                .toList();
        Optional<Machine> reference = Stream.of(
                        relying.stream().filter(holders::containsKey), holders.keySet().stream(), recorded.stream())
                .flatMap(Function.identity())
                .findFirst();
        String id =
                reference.map(Ownership::id).orElseGet(() -> UUID.randomUUID().toString());
        Optional<Rotation> rotation = holders.keySet().stream()
                .flatMap(
                        machine -> Trust.on(seen.apply(machine)).apply(Rotation.PATH).flatMap(Rotation::parse).stream())
                .filter(record -> holders.values().stream().allMatch(record::explains))
                .max(Comparator.comparing(Rotation::phase)
                        .thenComparing(record -> record.stale().isPresent()));
        Optional<Trust> held = rotation.map(Rotation::trust).or(() -> reference.map(holders::get));

        List<Finding> findings = new ArrayList<>();
        for (Machine machine : machines) {
            if (machine.record().isEmpty()) {
                strangers(machine, seen.apply(machine)).ifPresent(findings::add);
            } else if (!id(machine).equals(id)) {
                findings.add(foreign(machine, reference.orElseThrow()));
            } else if (rotation.isEmpty()
                    && held.isPresent()
                    && holders.containsKey(machine)
                    && relying.contains(machine)) {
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
        return new Ownership(id, held.orElseGet(() -> Trust.create(clock)), held.isEmpty(), findings);
    }

    /**
     * Why new keys must not be made, given the workers outside the limit.
     *
     * @param seen the answers of those that were reached
     * @param earlier another cluster that this inventory has stood for
     */
    public static Optional<Finding> outsideLimit(
            Site site, List<Node> workers, Map<String, Observations> seen, Optional<String> earlier) {
        Map<Boolean, List<Node>> reached =
                workers.stream().collect(Collectors.partitioningBy(node -> seen.containsKey(node.name())));
        List<String> relying = reached.getOrDefault(true, List.of()).stream()
                .filter(node -> {
                    Observations own = seen.getOrDefault(node.name(), Observations.NONE);
                    return !own.get(HostRecord.probe()).isAbsent() && relies(node, own);
                })
                .map(Node::name)
                .toList();
        String missing = "missing on "
                + site.with(Role.CONTROL_PLANE).stream().map(Machine::name).collect(Collectors.joining(", ")) + ": "
                + Layout.PKI;
        if (!relying.isEmpty()) {
            return Optional.of(lost(missing, relying));
        }
        List<String> away =
                reached.getOrDefault(false, List.of()).stream().map(Node::name).toList();
        return earlier.filter(id -> !away.isEmpty())
                .map(id -> lost(missing, away)
                        .seen(missing + "\nthe state folder is of cluster " + id
                                + ", and these may still be in it, but were not reached: " + String.join(", ", away))
                        .fix(
                                "`provision restore FILE` brings that cluster back from a backup. For a new one, make those hosts"
                                        + " reachable, take them out of the inventory, or give another --state-dir"));
    }

    private static String id(Machine machine) {
        return machine.record().orElseThrow().clusterId();
    }

    private static boolean relies(Node node, Observations seen) {
        return signs(node).stream()
                .anyMatch(path -> !seen.get(Probe.exists(path)).isAbsent());
    }

    /** Keys or data on a host that we have never touched are some other installer's. */
    private static Optional<Finding> strangers(Machine machine, Observations seen) {
        List<String> found = Stream.concat(
                        signs(machine.node()).stream()
                                .filter(path -> seen.get(Probe.exists(path)).isPresent()),
                        Trust.paths().stream()
                                .filter(path ->
                                        seen.get(FileState.withContent(path)).isPresent()))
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
                        "check its address in the inventory; to move it here, run `remove-node` with its own cluster's inventory, which refuses to take that cluster's last copy");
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
                        + String.join(", ", Trust.flaws(Trust.on(seen.apply(machine)))))
                .collect(Collectors.joining("\n"));
        return lost(flaws, relying.stream().map(Machine::name).toList());
    }

    private static Finding lost(String flaws, List<String> relying) {
        return Finding.error(
                        "cluster-keys", "the cluster's keys are on no control-plane host, and new ones would break it")
                .seen(flaws + "\nset up with them: " + String.join(", ", relying))
                .fix("list the cluster's real control plane in kube_control_plane, or put " + Layout.PKI
                        + " back from a copy;"
                        + " else `provision restore FILE` brings back a backup with its keys. With none of these, copy"
                        + " etcd_data_dir and " + Layout.PKI
                        + " off the hosts before you start anew with `provision reset`");
    }
}
